package job

import (
	"fmt"

	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/enforce"
)

// explain puts the gate's refusals into the action's result. One fails the
// action only if it is what the action was for. stayed says that the tab shows the same URL.
func (j *job) explain(stayed bool) {
	t, a := j.session.Enforcer.Traffic(), j.finished.Answer
	submits := t.Control != nil && (t.Control.Effect != "" || len(t.Control.Form) > 0)
	switch r := t.Refused; {
	case r == nil:
	case r.Top && a.Code == fault.NavigationFailed:
		j.failFor(*r)
	case a.ActionOK && stayed && !j.action.Verb.Spec().Opens && (r.Top || (submits && r.Writes() && t.Sent == 0)):
		j.failFor(*r)
	}
}

func (j *job) failFor(r enforce.Refusal) {
	why := *r.Why
	why.Message = fmt.Sprintf("%s %.200s did not leave the browser: %s", r.Method, r.Record.URL, why.Message)
	if why.Code == fault.ApprovalRequired {
		why.Code, why.RetryNote = fault.WriteBlocked, "Go on without it." // No question comes with it.
	}
	j.fail(&why)
}
