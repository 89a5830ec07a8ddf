package core

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

const (
	maxName           = 120
	maxIdempotencyKey = 160
)

func invalid(format string, args ...any) error {
	return fault.New(fault.InvalidRequest, format, args...)
}

// noSuch is also the answer for what belongs to another account.
func noSuch(what, id string) error {
	return fault.New(fault.NotFound, "there is no %s %.140q", what, id)
}

func first(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

func checkKey(key string) error { return checkLine("idempotency_key", key, maxIdempotencyKey) }

// checkLine requires one line of text.
func checkLine(field, value string, limit int) error {
	switch {
	case strings.TrimSpace(value) == "":
		return invalid("%s is required", field)
	case strings.ContainsFunc(value, unicode.IsControl):
		return invalid("%s may not hold line breaks or other control characters", field)
	}
	return checkText(field, value, limit)
}

func checkText(field, value string, limit int) error {
	if !utf8.ValidString(value) {
		return invalid("%s is not valid UTF-8", field)
	}
	return atMost(field, utf8.RuneCountInString(value), limit, "characters")
}

func atMost(field string, size, limit int, unit string) error {
	if size > limit {
		return invalid("%s has %d %s, and the limit is %d", field, size, unit, limit)
	}
	return nil
}

func between[N int | int64 | float64](field string, value, low, high N) error {
	if value >= low && value <= high {
		return nil
	}
	return invalid("%s must be from %v to %v", field, low, high)
}

func oneOf[S ~string](field string, value S, allowed ...S) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	choices := strings.ReplaceAll(strings.Trim(fmt.Sprint(allowed), "[]"), " ", ", ")
	if value == "" {
		return invalid("%s is required: one of %s", field, choices)
	}
	return invalid("%s must be one of %s, not %.40q", field, choices, value)
}
