package enforce

import (
	"net/http"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/gate"
)

// Refusal is a request that did not leave, masked.
type Refusal struct {
	gate.Request
	State action.WriteState
	Why   *fault.Error
	// Need is the reason of the pause, for a write that was held.
	Need string
}

// Traffic is what the gate saw during one action.
type Traffic struct {
	// Intent is the control that the action operated, if it did.
	Intent *browser.Intent
	Sent   int
	// Held and Blocked are the most telling refusal of each kind.
	Held, Blocked *Refusal
}

func (t *Traffic) refused(r Refusal) {
	kept := &t.Blocked
	if r.State == action.Held {
		kept = &t.Held
	}
	if *kept == nil || r.Weight() > (*kept).Weight() {
		*kept = &r
	}
}

// Weight says how likely a request is to be what the action was for.
func (r Refusal) Weight() int {
	switch {
	case r.Top:
		return 3
	case r.Beacon || (r.Method == http.MethodGet && r.Channel == ""):
		return 0
	case r.Channel != "":
		return 1
	}
	return 2
}
