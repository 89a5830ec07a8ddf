package request

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

var (
	// issued matches the prefixes and lengths that card networks use.
	issued = regexp.MustCompile(`^(4(\d{12}|\d{15}|\d{18})|(5\d|2[2-7]|35)\d{14}|3[47]\d{13}|3[0689]\d{12}|6\d{15,18})$`)
	// beforeCode matches the name before a card's code in text that was not taken apart, such as XML.
	beforeCode = regexp.MustCompile(`(?i)(?:cv[vc]2?|\bcsc|(?:security|card)[ _-]?code)(?:[\s"'\\:=>\]]|%22|%3A|%3D|%5D){1,12}$`)
	shortCode  = regexp.MustCompile(`^\d{3,4}$`)
)

// IsCardNumber reports whether digits have a card network's prefix, length and check digit.
func IsCardNumber(digits string) bool {
	if !issued.MatchString(digits) {
		return false
	}
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2%10 + digit/5
		}
		sum += digit
	}
	return sum%10 == 0
}

// Digits is the digits of a text, and nothing else.
func Digits(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}

// LastFour is how a card's number is shown.
func LastFour(digits string) string { return browser.Mask + digits[max(0, len(digits)-4):] }

// MaskCards masks each card number in a text but for its last four digits, and each card code that stands beside its name.
func MaskCards(text string) string {
	const nameRoom = 48
	var masked strings.Builder
	done := 0
	for from := 0; from < len(text); {
		if text[from] == '%' && escapes.Replace(text[from:min(len(text), from+3)]) == "" {
			from += 3
			continue
		} else if !isDigit(text[from]) {
			from++
			continue
		}
		to, shown := endOfDigits(text, from), ""
		if end, digits := cardAt(text, from); end > 0 {
			to, shown = end, LastFour(digits)
		} else if before := text[max(0, from-nameRoom):from]; (to-from == 3 || to-from == 4) && mayNameCode(before) && beforeCode.MatchString(before) {
			shown = browser.Mask
		}
		if shown != "" {
			masked.WriteString(text[done:from] + shown)
			done = to
		}
		from = to
	}
	if done == 0 {
		return text
	}
	return masked.String() + text[done:]
}

// escapes are those that may stand just before a number, and whose own digits are no part of it.
var escapes = strings.NewReplacer("%20", "", "%22", "", "%3A", "", "%3D", "", "%5D", "")

// mayNameCode spares most numbers of a large body the regular expression.
func mayNameCode(before string) bool {
	before = strings.ToLower(before)
	return strings.Contains(before, "cv") || strings.Contains(before, "csc") || strings.Contains(before, "code")
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func endOfDigits(text string, at int) int {
	for at < len(text) && isDigit(text[at]) {
		at++
	}
	return at
}

// separators are what may part the groups of a card's number, in text or in a URL.
var separators = []string{" ", "-", ".", "+", "%20", "\u00a0"}

// cardAt finds the end of a card's number that begins here. It tries each group in turn, since a date or a code may follow.
func cardAt(text string, at int) (end int, number string) {
	const shortest, longest = 13, 19
	digits := make([]byte, 0, longest)
	for {
		if end = endOfDigits(text, at); end == at || len(digits)+end-at > longest {
			return 0, ""
		}
		if digits = append(digits, text[at:end]...); len(digits) >= shortest && IsCardNumber(string(digits)) {
			return end, string(digits)
		}
		next := slices.IndexFunc(separators, func(s string) bool { return strings.HasPrefix(text[end:], s) })
		if next < 0 {
			return 0, ""
		}
		at = end + len(separators[next])
	}
}

// MaskURL masks a URL's card numbers, its parameters that are named as secrets, and what mask knows of.
func MaskURL(url string, mask func(string) string) string {
	address, query, found := strings.Cut(MaskCards(mask(url)), "?")
	if !found {
		return address
	}
	parameters := strings.Split(query, "&")
	for i, parameter := range parameters {
		if name, value, _ := strings.Cut(parameter, "="); value != "" && isSecret(words(unescape(name))) {
			parameters[i] = name + "=" + browser.Mask
		}
	}
	return address + "?" + strings.Join(parameters, "&")
}

func isSecret(name string) bool { return secretName.MatchString(name) || codeName.MatchString(name) }

// shown is a field's value as a person may see it. Beside a card's number, any short "code" is the card's.
func (f Field) shown(mask func(string) string, besideCard bool) string {
	name := words(f.Name)
	switch {
	case f.Value == "" || (f.literal && Digits(f.Value) == ""):
		return f.Value
	case f.File != nil:
		return mask(f.Value)
	case isSecret(name), besideCard && shortCode.MatchString(f.Value) && (name == "code" || name == "cid" || strings.Contains(name, "verif")):
		return browser.Mask
	case numberName.MatchString(name) && len(f.Value) < 40 && len(Digits(f.Value)) >= 12:
		return LastFour(Digits(f.Value))
	}
	return MaskCards(mask(f.Value))
}
