package driver

import (
	"regexp"
	"strings"
)

// mostSignInFields is the most text fields that a sign-in form has: a company, a user, a password and a code.
const mostSignInFields = 4

var (
	signInWords = regexp.MustCompile(`\b((sign|log) ?[io]n|signin|login|sso|auth|authenticat\w+|authorize|entrar|acessar|iniciar sesion|acceder|anmeld\w+|einloggen|connexion|se connecter)\b|登录|登入`)
	// otherPassword is asked for by one who is signed in already.
	otherPassword = regexp.MustCompile(`\b(new|old|current) ?pass|\b(nova senha|nueva contrasena|neues passwort|nouveau mot de passe)\b|新密码`)
	changeWords   = regexp.MustCompile(`^(save|update|change|create|register|sign up|add|invite|salvar|guardar|alterar|cambiar|speichern|enregistrer)\b|保存|修改|注册`)
)

// signsIn reports whether the control sends a sign-in form that holds a stored credential.
// Empty fields hardly count, since one form may span a page, with its search and its sign-up.
func (f facts) signsIn() bool {
	filled, empty, passwords, vault, code := 0, 0, 0, false, false
	for _, field := range f.Fields {
		switch vault = vault || field.Vault; {
		case field.Kind != "text":
		case field.Value == "":
			empty++
		case field.Password && otherPassword.MatchString(plain(field.Label+" "+field.Name)):
			return false
		case codeField.MatchString(plain(field.Label + " " + field.Hints)), isDigits(field.Value) && (field.Vault || len(field.Value) == 1):
			code = true // It may have a box for each digit.
		case field.Password:
			filled, passwords = filled+1, passwords+1
		default:
			filled++
		}
	}
	if !vault || !f.Activates || passwords > 1 || filled > mostSignInFields || changeWords.MatchString(plain(f.Control)) {
		return false
	}
	// A user name alone is also what a profile holds.
	return passwords == 1 || (code && filled <= 1) || (filled == 1 && empty <= 1 && signInWords.MatchString(plain(f.Around+" "+f.Action+" "+f.Control)))
}

func isDigits(text string) bool { return len(text) <= 8 && strings.Trim(text, "0123456789") == "" }

// signIn remembers where a sign-in has led, until anything else is done. Most
// sites go back to the page that was asked for, which then need not load twice.
type signIn struct {
	begun   bool
	address string
}

func (s *signIn) arrived(address string) {
	if s.begun {
		s.address = address
	}
}

func (s *signIn) acted() {
	if s.address != "" {
		*s = signIn{}
	}
}

func (s signIn) ledTo(address string) bool { return s.address == address || s.address == address+"/" }
