package driver

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"html"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

const (
	// A secret shorter than this is masked only as a word of its own, or it would blot out the page.
	shortSecret = 4
	// A secret of this length is recognised in another letter case and in base64 too.
	distinctSecret = 8
	// mostFields bounds what a page can have us remember by making password fields.
	mostFields    = 256
	longestSecret = 1024
	longestEntity = 12
)

// secrets are the values that must not leave a session.
type secrets struct {
	mu sync.Mutex
	// given are the values that actions typed. drafts are the values that each
	// password field has held, less those that were only on the way to another.
	given  []string
	drafts map[string][]string
	// forms is every spelling to look for, longest first. It is replaced, never changed.
	forms []string
}

func (s *secrets) add(value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if value != "" && !slices.Contains(s.given, value) {
		s.given = append(s.given, value)
		s.spell()
	}
}

// typed notes what a password field holds after a keystroke.
func (s *secrets) typed(field, value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.drafts == nil {
		s.drafts = map[string][]string{}
	}
	held, known := s.drafts[field]
	if value == "" || len(value) > longestSecret || (!known && len(s.drafts) >= mostFields) {
		return
	}
	// Backspace leaves the beginning of a value, which may be the real password but not if it is tiny.
	if len(value) < shortSecret && slices.ContainsFunc(held, func(old string) bool { return strings.HasPrefix(old, value) }) {
		return
	}
	if last := len(held) - 1; last >= 0 && strings.HasPrefix(value, held[last]) {
		held = held[:last]
	}
	const mostDrafts = 32
	s.drafts[field] = append(held[max(0, len(held)-mostDrafts):], value)
	s.spell()
}

func (s *secrets) spell() {
	var forms []string
	for _, value := range slices.Concat(append(slices.Collect(maps.Values(s.drafts)), s.given)...) {
		forms = append(forms, value, strings.Join(strings.Fields(value), " "))
		if len(value) >= distinctSecret {
			forms = append(forms, strings.ToUpper(value), strings.ToLower(value), base64.RawStdEncoding.EncodeToString([]byte(value)))
			for _, between := range []string{" ", "\n"} { // A page may give each character a box.
				forms = append(forms, strings.Join(strings.Split(value, ""), between))
			}
		}
	}
	forms = slices.DeleteFunc(forms, func(form string) bool { return strings.TrimSpace(form) == "" })
	slices.SortFunc(forms, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	s.forms = slices.Compact(forms)
}

func (s *secrets) known() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.forms
}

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

// Mask replaces every secret that the session knows of, plain or escaped.
func (s *Session) Mask(text string) string {
	spans := findSecrets(text, s.secrets.known())
	if len(spans) == 0 {
		return text
	}
	var masked strings.Builder
	at := 0
	for _, secret := range spans {
		masked.WriteString(text[at:secret.from] + browser.Mask)
		at = secret.to
	}
	return masked.String() + text[at:]
}

// MaskBytes is Mask for a body. It may return data itself.
func (s *Session) MaskBytes(data []byte) []byte {
	if len(s.secrets.known()) == 0 {
		return data
	}
	return []byte(s.Mask(string(data)))
}

// maskJSON masks a document's strings and numbers one by one, so that it stays JSON.
func (s *Session) maskJSON(document json.RawMessage) json.RawMessage {
	if bytes.Equal(s.MaskBytes(document), document) {
		return document
	}
	return jsonScalar.ReplaceAllFunc(document, func(token []byte) []byte {
		text := string(token)
		_ = json.Unmarshal(token, &text) // A number stays as it is written.
		if masked := s.Mask(text); masked != text {
			token, _ = json.Marshal(masked)
		}
		return token
	})
}

var jsonScalar = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*`)

// show masks a page's words and then cuts them, in that order.
func (s *Session) show(text string, most int) string { return clip(s.Mask(text), most) }

func clip(text string, most int) string {
	if len(text) <= most || utf8.RuneCountInString(text) <= most {
		return text
	}
	return string([]rune(text)[:most-1]) + "…"
}
