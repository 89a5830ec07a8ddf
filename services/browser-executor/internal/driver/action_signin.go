package driver

import (
	"regexp"
	"strings"
)

// mostSignInFields is the most text fields that a sign-in form has: a company, a user, a password and a code.
const mostSignInFields = 4

var (
	signInWords = regexp.MustCompile(`\b((sign|log) ?[io]n|signin|login|sso|auth\w*|entrar|acessar|iniciar sesion|acceder|anmeld\w+|einloggen|connexion|se connecter)\b|登录|登入`)
	newPassword = regexp.MustCompile(`\bnew ?pass|\b(nova senha|nueva contrasena|neues passwort|nouveau mot de passe)\b|新密码`)
	changeWords = regexp.MustCompile(`^(save|update|change|create|register|sign up|add|invite|salvar|guardar|alterar|cambiar|speichern|enregistrer)\b|保存|修改|注册`)
)

// signsIn reports whether the control sends a sign-in form that holds a stored credential.
func (f facts) signsIn() bool {
	texts, passwords, vault, code := 0, 0, false, false
	for _, field := range f.Fields {
		words := plain(field.Label + " " + field.Hints)
		switch vault = vault || field.Vault; {
		case field.Password && newPassword.MatchString(plain(field.Label+" "+field.Name)):
			return false
		case codeField.MatchString(words) || (field.Vault && isDigits(field.Value)):
			code = true // It may have a box for each digit.
		case field.Password:
			texts, passwords = texts+1, passwords+1
		case field.Kind == "text":
			texts++
		}
	}
	label := plain(f.Control)
	if !vault || !f.Activates || passwords > 1 || texts > mostSignInFields || changeWords.MatchString(label) {
		return false
	}
	// A user name alone is also what a profile holds.
	return passwords == 1 || code || (texts == 1 && signInWords.MatchString(plain(f.Around+" "+f.Action+" "+f.Control)))
}

func isDigits(text string) bool {
	return text != "" && len(text) <= 8 && strings.Trim(text, "0123456789") == ""
}
