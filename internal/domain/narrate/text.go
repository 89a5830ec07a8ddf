package narrate

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// longestQuote bounds a value inside a sentence.
const longestQuote = 300

// Count is a number with its noun.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func quote(text string) string {
	if letters := []rune(text); len(letters) > longestQuote {
		text = string(letters[:longestQuote]) + "…"
	}
	return "'" + text + "'"
}

// ended is a clause with one full stop.
func ended(clause string) string { return strings.TrimSuffix(strings.TrimSpace(clause), ".") + "." }

var markupEscapes = strings.NewReplacer(`\\`, `\\`, `\u0026`, "&", `\u003c`, "<", `\u003e`, ">")

// Readable is the same JSON without the escapes that Go writes for HTML's sake.
func Readable(data json.RawMessage) string { return markupEscapes.Replace(string(data)) }

var secretWords = regexp.MustCompile(`(?i)pass(word|wort|code|phrase|wd)|pwd|secret|token|api.?key|card.?n|credit.?card|security.?code|verification.?code|one.?time|(^|[^a-z])(pass|pin|t?otp|cvv|cvc|ssn)([^a-z]|$)`)

// LooksSecret reports whether a field's or a variable's name says that its value should not be shown.
func LooksSecret(name string) bool { return secretWords.MatchString(name) }
