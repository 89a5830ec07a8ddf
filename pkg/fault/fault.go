// Package fault is the one shape in which ramtrail fails: a code for programs,
// a cause for people, and what to do next.
package fault

import (
	"errors"
	"fmt"
)

// Error is a failure that may be shown to the caller as it is.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"error"`
	// RetryNote says what the caller can do about it.
	RetryNote string `json:"retry_note"`
	// RetryAfter is the number of seconds to wait before a new attempt.
	RetryAfter int `json:"retry_after,omitempty"`
	// ContinuedBy names the run that took over, with AlreadyContinued.
	ContinuedBy string `json:"continued_by,omitempty"`
}

// New makes an error that carries its code's usual advice.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...), RetryNote: code.Advice()}
}

// Advise replaces the usual advice with something more to the point.
func (e *Error) Advise(format string, args ...any) *Error {
	e.RetryNote = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) Error() string { return e.Message }

// From returns the Error inside err. Any other error becomes Internal, without
// its text, which was not written for callers.
func From(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	return New(Internal, "the service failed unexpectedly")
}

// Is reports whether err is an Error with this code.
func Is(err error, code Code) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}
