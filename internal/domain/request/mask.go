package request

import (
	"regexp"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

var (
	// digitRun finds digits, perhaps in groups, as a text or a URL writes them.
	digitRun = regexp.MustCompile(`\d(?:(?:[ +.\x{a0}-]|%20)?\d){12,}`)
	group    = regexp.MustCompile(`%20|\d+`)
	// issued matches the prefixes and lengths that card networks use.
	issued = regexp.MustCompile(`^(4(\d{12}|\d{15}|\d{18})|(5\d|2[2-7]|35)\d{14}|3[47]\d{13}|3[0689]\d{12}|6\d{15,18})$`)
	// codeInText finds a card's code beside its name in text that was not taken apart, such as XML.
	codeInText = regexp.MustCompile(`(?i)((?:cv[vc]2?|\bcsc|(?:security|card)[ _-]?code)(?:[\s"'\\:=>\]]|%22|%3A|%3D|%5D){1,12})\d{3,4}\b`)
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
	return codeInText.ReplaceAllString(digitRun.ReplaceAllStringFunc(text, maskRun), "${1}"+browser.Mask)
}

// maskRun looks at each span of whole groups, since a date or a code may follow the number.
func maskRun(run string) string {
	var groups [][]int
	for _, at := range group.FindAllStringIndex(run, -1) {
		if run[at[0]] != '%' {
			groups = append(groups, at)
		}
	}
	var masked strings.Builder
	done := 0
	for first := 0; first < len(groups); first++ {
		digits := ""
		for last := first; last < len(groups) && len(digits) < 19; last++ {
			if digits += run[groups[last][0]:groups[last][1]]; len(digits) >= 13 && IsCardNumber(digits) {
				masked.WriteString(run[done:groups[first][0]] + LastFour(digits))
				done, first = groups[last][1], last
				break
			}
		}
	}
	return masked.String() + run[done:]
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
