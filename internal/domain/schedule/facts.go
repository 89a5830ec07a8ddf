package schedule

import (
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// Saved makes or replaces a schedule. Whoever commits it lends its firings their rights.
type Saved struct {
	Name string `json:"name"`
	// Request has its run masked, and no rows.
	Request api.ScheduleRequest  `json:"request"`
	Sealed  *api.ScheduleRequest `json:"-"`
}

// Deleted ends a schedule. A firing under way goes on.
type Deleted struct{}

// Paused keeps a schedule from firing by the clock.
type Paused struct{ api.Halt }

// Fired enters a firing in the history: queued, skipped or missed. No time is entered twice.
type Fired struct{ api.Firing }

// FiringStarted is the intent to make a firing's run or batch.
type FiringStarted struct {
	Number  int    `json:"number"`
	RunID   string `json:"run_id,omitempty"`
	BatchID string `json:"batch_id,omitempty"`
}

// FiringEnded is what a firing came to.
type FiringEnded struct {
	Number int             `json:"number"`
	State  api.FiringState `json:"state"`
	Error  string          `json:"error,omitempty"`
}

// Facts lists every fact of a schedule.
func Facts() []fact.Fact {
	return fact.List(Saved{}, Deleted{}, Paused{}, Fired{}, FiringStarted{}, FiringEnded{})
}

func (Saved) Type() string         { return "schedule.saved" }
func (Deleted) Type() string       { return "schedule.deleted" }
func (Paused) Type() string        { return "schedule.paused" }
func (Fired) Type() string         { return "schedule.fired" }
func (FiringStarted) Type() string { return "schedule.firing_started" }
func (FiringEnded) Type() string   { return "schedule.firing_ended" }
