package secret

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/request"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

const (
	shortestCard, longestCard = 12, 19
	// nearCode is how far before a card's code the word that gives it away may stand, in bytes.
	nearCode = 60
	// betweenDigits is what may part the digits of a card's number, in text or in a URL.
	betweenDigits = `(?:[\s+.\x{a0}-]|%20){0,3}`
)

// A code is three digits, as are prices and house numbers. So it is masked where it stands alone, or after one of these.
var beforeCode = regexp.MustCompile(`(?i)cv[vcn]|csc|code|c[oó]digo|crypto|pr[uü]f|secur|verif|安全码|` + browser.Mask + `\d{4}`)

// cards are the numbers and the codes that a session's card fields have held.
type cards struct {
	// numbers finds any of the numbers, and codes any of the codes. Either may be nil.
	numbers, codes *regexp.Regexp
}

// TypedCard notes what a field for a card's number or code holds after a keystroke.
func (s *Set) TypedCard(field, value string) {
	digits := request.Digits(value)
	if n := len(digits); n < 3 || (n > 4 && n < shortestCard) || n > longestCard {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cardFields == nil {
		s.cardFields = map[string][]string{}
	}
	held, known := s.cardFields[field]
	if (!known && len(s.cardFields) >= mostFields) || slices.Contains(held, digits) {
		return
	}
	held = slices.DeleteFunc(held, func(old string) bool { return strings.HasPrefix(digits, old) })
	s.cardFields[field] = append(held[max(0, len(held)-mostDrafts):], digits)
	var numbers, codes []string
	all := slices.Concat(slices.Collect(maps.Values(s.cardFields))...)
	slices.SortFunc(all, func(a, b string) int { return len(b) - len(a) })
	for _, each := range all {
		if len(each) < shortestCard {
			codes = append(codes, each)
		} else {
			numbers = append(numbers, strings.Join(strings.Split(each, ""), betweenDigits))
		}
	}
	s.cards = cards{}
	if len(numbers) > 0 {
		s.cards.numbers = regexp.MustCompile(strings.Join(numbers, "|"))
	}
	if len(codes) > 0 {
		s.cards.codes = regexp.MustCompile(`\b(?:` + strings.Join(codes, "|") + `)\b`)
	}
}

func (s *Set) knownCards() cards {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.cards
}

// mask leaves each number's last four digits, and nothing of a code.
func (c cards) mask(text string) string {
	if c.numbers != nil {
		text = c.numbers.ReplaceAllStringFunc(text, func(number string) string {
			return request.LastFour(request.Digits(strings.ReplaceAll(number, "%20", "")))
		})
	}
	if c.codes == nil {
		return text
	}
	var masked strings.Builder
	done := 0
	for _, at := range c.codes.FindAllStringIndex(text, -1) {
		before := text[max(0, at[0]-nearCode):at[0]]
		alone := strings.TrimSpace(text[:at[0]]) == "" && strings.TrimSpace(text[at[1]:]) == ""
		if alone || (beforeCode.MatchString(before) && !strings.HasSuffix(before, browser.Mask)) {
			masked.WriteString(text[done:at[0]] + browser.Mask)
			done = at[1]
		}
	}
	return masked.String() + text[done:]
}
