package request

import (
	"regexp"
	"strings"
	"unicode"
)

// Each of these is matched against a name's words, in lower case and parted by spaces.
var (
	secretName = regexp.MustCompile(`\b(pass(word|wd|phrase|code)?|pwd?|secret|t?otp|pin|api ?key|private key|saml response|(access|refresh|id|auth|bearer) token)( (\d|confirm|confirmation|again|repeat|text|code))*$|passw(or)?d\d?$`)
	codeName   = regexp.MustCompile(`\b(cvv|cvc|csc|ccv|cvn|cv 2)\b|(card|cc)(cv[vc]|code)|\b(security|sec|card|cc) ?code\b|\bcard (verification|security)|verification value`)
	numberName = regexp.MustCompile(`\b(card|cc) ?(num|number|no|nr)$|\bpan$|\bcredit ?card$|^card$`)
	tokenName  = regexp.MustCompile(`[cx]srf|anti ?forgery|authenticity token|request ?verification ?token|form (key|token)$|sesskey$|(wp|ajax|\b)nonce$`)
	// maybeToken is a token's name only if its value looks like one.
	maybeToken    = regexp.MustCompile(`^(request |security |sec )?token$`)
	randomValue   = regexp.MustCompile(`^[\w+/=.:~-]{16,}$`)
	operationName = regexp.MustCompile(`\b(action|act|op|operation|do|cmd|command|method|func|function|fn|task|route|mode|verb|intent|event|eventtarget|handler|controller|module|procedure|service|sql|statement)( (name|type|id|query|\d))?$`)
	pagingName    = regexp.MustCompile(`^(page|paged|p|offset|cursor|after|before|pos|start|skip|limit|(page|per) (size|page|number|index|token))$`)
	sqlValue      = regexp.MustCompile(`(?i)^[\s(]*(select|with|show|insert|update|delete|drop|alter|create|truncate|replace|call|exec|grant|describe|explain)\s`)
)

// words spells cardNumber, card_number and payment[card][number] alike.
func words(name string) string {
	var spaced strings.Builder
	last := ' '
	for _, r := range name[max(0, len(name)-MaxName):] {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		} else if (unicode.IsUpper(r) && unicode.IsLower(last)) || unicode.IsDigit(r) != unicode.IsDigit(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		last = r
	}
	return strings.Join(strings.Fields(spaced.String()), " ")
}

// NamesOperation reports whether a field's name is one that sites use to say what a request does, such as action or op.
func NamesOperation(name string) bool { return operationName.MatchString(words(name)) }

// isToken reports whether a field is an anti-forgery token. A bare "token" may
// as well name a coin or a stored card, so there the value must look random.
func (f Field) isToken() bool {
	if f.File != nil || len(f.Value) > 1024 {
		return false
	}
	name := words(f.Name)
	if tokenName.MatchString(name) {
		// A payment provider's "nonce" stands for a card.
		return !strings.Contains(name, "payment") || strings.Contains(name, "srf")
	}
	if f.Name == "_token" {
		return true
	}
	return maybeToken.MatchString(name) && randomValue.MatchString(f.Value) &&
		!strings.HasPrefix(f.Value, "0x") && !strings.HasPrefix(f.Value, "tok_")
}
