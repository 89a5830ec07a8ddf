// Package catalog lists every fact that the log can hold.
package catalog

import (
	"slices"

	"github.com/ramtrail/ramtrail/internal/account"
	"github.com/ramtrail/ramtrail/internal/action"
	"github.com/ramtrail/ramtrail/internal/computer"
	"github.com/ramtrail/ramtrail/internal/credit"
	"github.com/ramtrail/ramtrail/internal/fact"
	"github.com/ramtrail/ramtrail/internal/installation"
	"github.com/ramtrail/ramtrail/internal/notice"
	"github.com/ramtrail/ramtrail/internal/run"
)

// Facts returns the zero value of each type of fact.
func Facts() []fact.Fact {
	return slices.Concat(
		account.Facts(),
		action.Facts(),
		computer.Facts(),
		credit.Facts(),
		installation.Facts(),
		notice.Facts(),
		run.Facts(),
	)
}
