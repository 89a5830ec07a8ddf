package core

import (
	"github.com/ramtrail/ramtrail/internal/domain/check"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const maxName = check.MaxName

// Short names for the rules that nearly every method uses.

func invalid(format string, args ...any) error       { return check.Invalid(format, args...) }
func first(errs ...error) error                      { return check.First(errs...) }
func checkKey(key string) error                      { return check.Key(key) }
func checkLine(field, value string, limit int) error { return check.Line(field, value, limit) }
func checkText(field, value string, limit int) error { return check.Text(field, value, limit) }

func between[N int | int64 | float64](field string, value, low, high N) error {
	return check.Between(field, value, low, high)
}

func oneOf[S ~string](field string, value S, allowed ...S) error {
	return check.OneOf(field, value, allowed...)
}

// noSuch is also the answer for what belongs to another account.
func noSuch(what, id string) error {
	return fault.New(fault.NotFound, "there is no %s %.140q", what, id)
}
