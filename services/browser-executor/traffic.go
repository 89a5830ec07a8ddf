package executor

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/gate"
)

// refusal is a request that did not leave, masked.
type refusal struct {
	gate.Request
	state action.WriteState
	why   *fault.Error
	// need is the reason of the pause, for a write that was held.
	need string
}

// traffic is what the gate saw during one action.
type traffic struct {
	// intent is the control that the action operated, if it did.
	intent *browser.Intent
	sent   int
	// held and blocked are the most telling refusal of each kind.
	held, blocked *refusal
}

func (t *traffic) refused(r refusal) {
	kept := &t.blocked
	if r.state == action.Held {
		kept = &t.held
	}
	if *kept == nil || r.weight() > (*kept).weight() {
		*kept = &r
	}
}

// weight says how likely a request is to be what the action was for.
func (r refusal) weight() int {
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

// explain puts the gate's refusals into the action's result. Pages make writes
// of their own all the time, so one that was blocked fails the action only if
// it is what the action was for. stayed says that the tab shows the same URL.
func (j *job) explain(dispatched, stayed bool) {
	var t traffic
	j.session.change(func() { t = j.traffic })
	a, verb := j.finished.Answer, j.action.Verb
	opens := slices.Contains([]browser.Verb{browser.Open, browser.Create, browser.Navigate, browser.NewTab}, verb)
	submits := t.intent != nil && (t.intent.Effect != "" || len(t.intent.Form) > 0)
	switch held, blocked := t.held, t.blocked; {
	case !dispatched:
	// A run's first page is not opened again, and an action is not done again for a beacon's sake.
	case held != nil && verb != browser.Create && verb != browser.Takeover && (!held.Beacon || t.sent == 0):
		j.askAboutWrite(*held, t)
	case blocked == nil:
	case blocked.Top && a.Code == fault.NavigationFailed:
		j.failFor(*blocked)
	case a.ActionOK && stayed && !opens && (blocked.Top || (submits && blocked.weight() == 2 && t.sent == 0)):
		j.failFor(*blocked)
	}
}

func (j *job) failFor(r refusal) {
	why := *r.why
	why.Message = fmt.Sprintf("%s %.200s did not leave the browser: %s", r.Method, r.URL, why.Message)
	j.fail(&why)
}

// askAboutWrite pauses the run for a write that was held. It is never replayed: the action is done again.
func (j *job) askAboutWrite(r refusal, t traffic) {
	details := api.Details{Origin: r.Origin, Method: r.Method, URL: r.URL, Fingerprint: j.fingerprint(r.Request.Request)}
	if i := t.intent; i != nil {
		details.Origin, details.Effect, details.Control, details.Form = i.Origin, i.Effect, i.Control, i.Form
		details.Fingerprint = j.digest(*i)
	}
	if t.sent > 0 {
		details.Message = fmt.Sprintf("This action had already sent %d other writes. A yes does all of it again.", t.sent)
	}
	j.finished.Need = &api.Need{Type: api.NeedApproval, Reason: r.need, Details: details}
	j.failFor(r)
}
