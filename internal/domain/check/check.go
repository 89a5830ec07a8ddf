// Package check holds the small rules that input from outside must meet. Each
// fails with fault.InvalidRequest, and names the field.
package check

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

// The lengths of a name and of an idempotency key, in characters.
const (
	MaxName = 120
	MaxKey  = 160
)

// Invalid is the error for input that breaks a rule.
func Invalid(format string, args ...any) error {
	return fault.New(fault.InvalidRequest, format, args...)
}

// First returns the first error that is not nil.
func First(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// Key requires an idempotency key.
func Key(key string) error { return Line("idempotency_key", key, MaxKey) }

// Line requires one line of text.
func Line(field, value string, limit int) error {
	switch {
	case strings.TrimSpace(value) == "":
		return Invalid("%s is required", field)
	case strings.ContainsFunc(value, unicode.IsControl):
		return Invalid("%s may not hold line breaks or other control characters", field)
	}
	return Text(field, value, limit)
}

// Text allows UTF-8 of at most limit characters.
func Text(field, value string, limit int) error {
	if !utf8.ValidString(value) {
		return Invalid("%s is not valid UTF-8", field)
	}
	return AtMost(field, utf8.RuneCountInString(value), limit, "characters")
}

// AtMost bounds a size, which is counted in unit.
func AtMost(field string, size, limit int, unit string) error {
	if size > limit {
		return Invalid("%s has %d %s, and the limit is %d", field, size, unit, limit)
	}
	return nil
}

// Between bounds a number. Both ends are allowed.
func Between[N int | int64 | float64](field string, value, low, high N) error {
	if value >= low && value <= high {
		return nil
	}
	return Invalid("%s must be from %v to %v", field, low, high)
}

// OneOf requires one of a few words.
func OneOf[S ~string](field string, value S, allowed ...S) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	choices := strings.ReplaceAll(strings.Trim(fmt.Sprint(allowed), "[]"), " ", ", ")
	if value == "" {
		return Invalid("%s is required: one of %s", field, choices)
	}
	return Invalid("%s must be one of %s, not %.40q", field, choices, value)
}
