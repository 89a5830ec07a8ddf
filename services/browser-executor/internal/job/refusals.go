package job

import (
	"fmt"
	"slices"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/enforce"
)

// explain puts the gate's refusals into the action's result. Pages make writes
// of their own all the time, so one that was blocked fails the action only if
// it is what the action was for. stayed says that the tab shows the same URL.
func (j *job) explain(dispatched, stayed bool) {
	t := j.session.Enforcer.Traffic()
	a, verb := j.finished.Answer, j.action.Verb
	opens := slices.Contains([]browser.Verb{browser.Open, browser.Create, browser.Navigate, browser.NewTab}, verb)
	submits := t.Intent != nil && (t.Intent.Effect != "" || len(t.Intent.Form) > 0)
	switch held, blocked := t.Held, t.Blocked; {
	case !dispatched:
	// A run's first page is not opened again, and an action is not done again for a beacon's sake.
	case held != nil && verb != browser.Create && verb != browser.Takeover && (!held.Beacon || t.Sent == 0):
		j.askAboutWrite(*held, t)
	case blocked == nil:
	case blocked.Top && a.Code == fault.NavigationFailed:
		j.failFor(*blocked)
	case a.ActionOK && stayed && !opens && (blocked.Top || (submits && blocked.Weight() == 2 && t.Sent == 0)):
		j.failFor(*blocked)
	}
}

func (j *job) failFor(r enforce.Refusal) {
	why := *r.Why
	why.Message = fmt.Sprintf("%s %.200s did not leave the browser: %s", r.Method, r.URL, why.Message)
	j.fail(&why)
}

// askAboutWrite pauses the run for a write that was held. It is never replayed: the action is done again.
func (j *job) askAboutWrite(r enforce.Refusal, t enforce.Traffic) {
	details := api.Details{Origin: r.Origin, Method: r.Method, URL: r.URL, Fingerprint: j.session.Enforcer.Fingerprint(j.action, r.Request.Request)}
	if i := t.Intent; i != nil {
		details.Origin, details.Effect, details.Control, details.Form = i.Origin, i.Effect, i.Control, i.Form
		details.Fingerprint = j.session.Enforcer.Digest(*i)
	}
	if t.Sent > 0 {
		details.Message = fmt.Sprintf("This action had already sent %d other writes. A yes does all of it again.", t.Sent)
	}
	j.finished.Need = &api.Need{Type: api.NeedApproval, Reason: r.Need, Details: details}
	j.failFor(r)
}
