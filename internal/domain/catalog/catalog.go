// Package catalog lists every fact that the log can hold.
package catalog

import (
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/batch"
	"github.com/ramtrail/ramtrail/internal/domain/computer"
	"github.com/ramtrail/ramtrail/internal/domain/credit"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/installation"
	"github.com/ramtrail/ramtrail/internal/domain/notice"
	"github.com/ramtrail/ramtrail/internal/domain/recipe"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/domain/schedule"
)

// Facts returns the zero value of each type of fact.
func Facts() []fact.Fact {
	return slices.Concat(
		account.Facts(),
		action.Facts(),
		batch.Facts(),
		computer.Facts(),
		credit.Facts(),
		installation.Facts(),
		notice.Facts(),
		recipe.Facts(),
		run.Facts(),
		schedule.Facts(),
	)
}

// Strict reports whether a fact says what a browser may do, so that a field which is not known must not be passed over.
func Strict(f fact.Fact) bool {
	switch f.(type) {
	case run.Created, batch.Created, schedule.Saved, action.Requested:
		return true
	}
	return false
}
