package executor

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/policy"
)

// permit has the last word before a click, a key press or a drag.
func (j *job) permit(intent browser.Intent) error {
	s := j.session
	if j.owner.direct {
		s.note(func(t *traffic) { t.intent = &intent })
		return nil
	}
	fingerprint := j.digest(intent)
	s.mu.Lock()
	defer s.mu.Unlock()
	j.traffic.intent = &intent
	if policy.SignsIn(intent) {
		s.standing.SignIn = s.signIn
	}
	if j.useGrant(fingerprint) || !s.standing.Asks(intent) {
		s.signIn = ""
		return nil
	}
	s.standing.SignIn = ""
	j.finished.Need = &api.Need{Type: api.NeedApproval, Reason: api.ReasonSensitiveEffect, Details: api.Details{
		Origin: intent.Origin, Effect: intent.Effect, Control: intent.Control, Form: intent.Form, Fingerprint: fingerprint,
	}}
	return fault.New(fault.ApprovalRequired, "%q looks like a sensitive effect (%s), which needs a person's approval", intent.Control, intent.Effect)
}

// useGrant approves the action's writes if a person said yes to exactly this. It needs the session's lock.
func (j *job) useGrant(fingerprint string) bool {
	grant := j.request.Policy.Grant
	if grant == nil || grant.Fingerprint != fingerprint {
		return false
	}
	j.session.standing.Approver = grant.Person
	return true
}

// fingerprint stands for a write by an action that operates no control. It
// leaves out ids and tokens, which differ when the action is done again.
func (j *job) fingerprint(r action.Request) string {
	a := j.action
	values := []json.RawMessage{a.Value, a.Body}
	for _, field := range a.Fields {
		values = append(values, field.Value)
	}
	return j.digest([]any{a.Verb, a.URL, a.Locator, a.Expression, a.Checked, a.FileID, values, r.Method, policy.Bare(r.URL)})
}

// digest is keyed, since what it covers may have been typed into a password field.
func (j *job) digest(what any) string {
	mac := hmac.New(sha256.New, j.e.Vault.Secret("approval"))
	_ = json.NewEncoder(mac).Encode(what) // It came from JSON.
	return hex.EncodeToString(mac.Sum(nil))
}
