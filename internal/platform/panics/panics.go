// Package panics keeps a panic in one run, commit or delivery from ending the process.
package panics

import (
	"runtime/debug"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

// Contain calls do. A panic becomes fault.HistoryBroken with its stack, so that the caller
// sets that one thing aside: trying it again would panic again.
func Contain(do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fault.New(fault.HistoryBroken, "its facts break an invariant: %v\n%s", cause, debug.Stack())
		}
	}()
	return do()
}
