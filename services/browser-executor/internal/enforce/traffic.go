package enforce

import (
	"net/http"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/policy"
	"github.com/ramtrail/ramtrail/internal/domain/request"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// mostRefusals is how many different refusals are recorded from one action to the next.
const mostRefusals = 25

// Refusal is a request that did not leave.
type Refusal struct {
	policy.Request
	// Record is the request as it may be stored and shown.
	Record action.Request
	State  action.WriteState
	Why    *fault.Error
}

// Traffic is what the gate saw during one action, less the page's own writes.
type Traffic struct {
	// Control is what the action operated, if it did.
	Control *policy.Control
	Sent    int
	// Refused is the refusal that most likely is what the action was for.
	Refused *Refusal
}

// Traffic is what the gate has seen of the action under way.
func (e *Enforcer) Traffic() (t Traffic) {
	e.note(func(now *Traffic) { t = *now })
	return t
}

// ForgetTraffic starts the action's traffic anew.
func (e *Enforcer) ForgetTraffic() { e.note(func(t *Traffic) { *t = Traffic{} }) }

// note adds to the traffic of the action under way, if there is one.
func (e *Enforcer) note(add func(*Traffic)) {
	e.change(func() {
		if e.traffic != nil {
			add(e.traffic)
		}
	})
}

func (t *Traffic) refused(r Refusal) {
	if !r.Record.Own && (t.Refused == nil || r.weight() > t.Refused.weight()) {
		t.Refused = &r
	}
}

// Writes reports whether the request is a plain write, rather than a channel or something that a page loads.
func (r Refusal) Writes() bool {
	return r.Channel == "" && !r.Beacon && (r.Method != http.MethodGet || r.Record.Content != nil)
}

func (r Refusal) weight() int {
	switch {
	case r.Top:
		return 3
	case r.Writes():
		return 2
	case r.Channel != "":
		return 1
	}
	return 0
}

// refuse tells the action under way, and the ledger unless it has just heard the same.
func (e *Enforcer) refuse(r Refusal) {
	e.Requests.WithLabelValues(string(r.State)).Inc()
	e.note(func(t *Traffic) { t.refused(r) })
	kind := r.Method + " " + request.Address(r.Record.URL)
	if content := r.Record.Content; content != nil && !r.Record.Own {
		kind = content.Digest
	} else if r.Method == http.MethodGet && !r.Navigation && r.Channel == "" {
		kind = r.Origin
	}
	now, news := e.session.State(), false
	e.change(func() {
		// What a page sends as it closes is of no interest. What waited until then is.
		if now.Ended || (e.closing && r.State != action.Held) || e.refusals[kind] || (len(e.refusals) >= mostRefusals && !r.Top) {
			return
		}
		if e.refusals == nil {
			e.refusals = map[string]bool{}
		}
		if len(e.refusals) < 2*mostRefusals {
			e.refusals[kind], news = true, true
		}
	})
	if news {
		now.Ledger.Record(action.WriteRefused{Request: r.Record, State: r.State, Reason: r.Why.Message})
	}
}
