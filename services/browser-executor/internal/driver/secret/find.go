package secret

import (
	"html"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// span is the place of a secret in a text, in bytes.
type span struct{ from, to int }

// findSecrets finds each form, with any of its characters escaped as in a URL,
// in JSON or in HTML. Encoders differ in which characters they escape.
func findSecrets(text string, forms []string) []span {
	if len(forms) == 0 {
		return nil
	}
	var opens [256]bool
	for _, first := range []byte(`%\&+`) {
		opens[first] = true
	}
	for _, form := range forms {
		opens[form[0]] = true
	}
	var spans []span
	for at := range len(text) {
		if !opens[text[at]] {
			continue
		}
		for _, form := range forms {
			length := spelledAt(text[at:], form)
			if length < 0 || (utf8.RuneCountInString(form) < shortSecret && !standsAlone(text, at, at+length)) {
				continue
			}
			if last := len(spans) - 1; last >= 0 && at < spans[last].to {
				spans[last].to = max(spans[last].to, at+length)
			} else {
				spans = append(spans, span{at, at + length})
			}
			break
		}
	}
	return spans
}

func standsAlone(text string, from, to int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:from])
	after, _ := utf8.DecodeRuneInString(text[to:])
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	return !inWord(before) && !inWord(after)
}

// spelledAt gives the length of the spelling of form with which text begins, or -1.
func spelledAt(text, form string) int {
	if !strings.HasPrefix(text, form) {
		return escapedAt(text, form)
	}
	return max(len(form), escapedAt(text, form))
}

// escapedAt is spelledAt that reads an escape wherever one fits.
func escapedAt(text, form string) int {
	at := 0
	for form != "" {
		if at == len(text) {
			return -1
		}
		if plain, length := unescape(text[at:], form[0]); length > 0 && strings.HasPrefix(form, plain) {
			at, form = at+length, form[len(plain):]
		} else if text[at] == form[0] {
			at, form = at+1, form[1:]
		} else {
			return -1
		}
	}
	return at
}

// unescape reads the escape with which text begins, if it does. Where one can
// be read in two ways, it prefers the way that gives the wanted byte.
func unescape(text string, want byte) (plain string, length int) {
	hex := func(from, to int) (rune, bool) {
		n, err := strconv.ParseUint(text[min(from, len(text)):min(to, len(text))], 16, 16)
		return rune(n), err == nil && to <= len(text)
	}
	switch text[0] {
	case '+':
		return " ", 1
	case '%':
		// A URL inside a URL is escaped twice.
		if twice, ok := hex(3, 5); ok && text[1:3] == "25" && byte(twice) == want { //nolint:gosec // two hex digits
			return string([]byte{want}), 5
		}
		if b, ok := hex(1, 3); ok {
			return string([]byte{byte(b)}), 3 //nolint:gosec // two hex digits
		}
	case '&':
		if end := strings.IndexByte(text[:min(len(text), longestEntity)], ';'); end > 0 {
			return html.UnescapeString(text[:end+1]), end + 1
		}
	case '\\':
		if r, ok := hex(2, 6); ok && text[1] == 'u' {
			if low, ok := hex(8, 12); ok && utf16.IsSurrogate(r) {
				return string(utf16.DecodeRune(r, low)), 12
			}
			return string(r), 6
		}
		if i := strings.Index(`"\/'tnr`, text[1:min(2, len(text))]); i >= 0 && len(text) > 1 {
			return "\"\\/'\t\n\r"[i : i+1], 2
		}
	}
	return "", 0
}
