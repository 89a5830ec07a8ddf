// Package secret finds the values that must not leave a session, however they
// are spelt, and masks them in text and on the screen.
package secret

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

const (
	// A secret shorter than this is masked only as a word of its own, or it would blot out the page.
	shortSecret = 4
	// A secret of this length is recognised in another letter case and in base64 too.
	distinctSecret = 8
	// mostFields bounds what a page can have us remember by making password fields.
	mostFields    = 256
	mostDrafts    = 32
	longestSecret = 1024
	longestEntity = 12
)

// Set holds the values that must not leave a session.
type Set struct {
	mu sync.Mutex
	// given are the values that actions typed. drafts are the values that each
	// password field has held, less those that were only on the way to another.
	given  []string
	drafts map[string][]string
	// forms is every spelling to look for, longest first. It is replaced, never changed.
	forms []string
	// cardFields are the digits that each of a card's fields has held.
	cardFields map[string][]string
	cards      cards
}

// Add notes a value that an action typed.
func (s *Set) Add(value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if value != "" && !slices.Contains(s.given, value) {
		s.given = append(s.given, value)
		s.spell()
	}
}

// Typed notes what a password field holds after a keystroke.
func (s *Set) Typed(field, value string) {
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
	s.drafts[field] = append(held[max(0, len(held)-mostDrafts):], value)
	s.spell()
}

func (s *Set) spell() {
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

func (s *Set) known() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.forms
}

// Empty reports whether there is nothing to mask.
func (s *Set) Empty() bool { return len(s.known()) == 0 && s.knownCards() == cards{} }

// Mask replaces every secret that the set knows of, plain or escaped. A card's number keeps its last four digits.
func (s *Set) Mask(text string) string { return s.knownCards().mask(s.maskPasswords(text)) }

func (s *Set) maskPasswords(text string) string {
	spans := findSecrets(text, s.known())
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

// MaskAcross masks texts that are read as one. A secret that runs through several is masked in the first, and taken out of the rest.
func (s *Set) MaskAcross(texts []*string) {
	if s.Empty() {
		return
	}
	var whole strings.Builder
	for _, text := range texts {
		whole.WriteString(*text)
	}
	spans, from := findSecrets(whole.String(), s.known()), 0
	for _, text := range texts {
		var masked strings.Builder
		at, to := from, from+len(*text)
		for len(spans) > 0 && spans[0].from < to {
			if spans[0].from >= at {
				masked.WriteString((*text)[at-from:spans[0].from-from] + browser.Mask)
			}
			if at = min(spans[0].to, to); spans[0].to > to {
				break
			}
			spans = spans[1:]
		}
		// A neighbour may hide where a short secret ends.
		*text, from = s.Mask(masked.String()+(*text)[at-from:]), to
	}
}

// MaskBytes is Mask for a body, but for cards: to carry one is not to sign in. It may return data itself.
func (s *Set) MaskBytes(data []byte) []byte {
	if len(s.known()) == 0 {
		return data
	}
	return []byte(s.maskPasswords(string(data)))
}

// MaskJSON masks a document's strings and numbers one by one, so that it stays JSON.
func (s *Set) MaskJSON(document json.RawMessage) json.RawMessage {
	if s.knownCards() == (cards{}) && bytes.Equal(s.MaskBytes(document), document) {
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
