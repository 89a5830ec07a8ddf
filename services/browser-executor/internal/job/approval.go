package job

import (
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// permit has the last word before a click, a key press or a drag.
func (j *job) permit(intent browser.Intent) error {
	e := j.session.Enforcer
	if e.Permit(intent) {
		return nil
	}
	j.finished.Need = &api.Need{Type: api.NeedApproval, Reason: api.ReasonSensitiveEffect, Details: api.Details{
		Origin: intent.Origin, Effect: intent.Effect, Control: intent.Control, Form: intent.Form, Fingerprint: e.Digest(intent),
	}}
	return fault.New(fault.ApprovalRequired, "%q looks like a sensitive effect (%s), which needs a person's approval", intent.Control, intent.Effect)
}
