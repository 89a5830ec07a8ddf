package run

import (
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// Create is the first fact of a run with a valid request.
func Create(request api.RunRequest, pool string) Created {
	c := Created{Request: request, Pool: pool}
	if len(request.Steps) == 0 && len(request.Variables) == 0 {
		return c
	}
	c.Sealed = &Script{Steps: request.Steps, Variables: request.Variables}
	c.Request.Steps, c.Request.Variables = slices.Clone(request.Steps), api.Variables{}
	for i, step := range request.Steps {
		c.Request.Steps[i], _ = step.Masked()
	}
	for name := range request.Variables {
		c.Request.Variables[name] = browser.Mask
	}
	return c
}

// Whole is the request as it was made, to a reader that opens seals.
func (c Created) Whole() api.RunRequest {
	if c.Sealed != nil {
		c.Request.Steps, c.Request.Variables = c.Sealed.Steps, c.Sealed.Variables
	}
	return c.Request
}

// Cancel asks a run to stop. It ends once its pending action is closed, which
// for a run with no claim on its computer is at once. Whoever commits this
// then interrupts action Ops in the run's ledger, so that none starts after it.
func (r *Run) Cancel() []fact.Fact {
	switch {
	case r.Ended() || r.Cancelling || r.ending != nil:
		return nil
	case r.Computer == None:
		return fact.List(CancelRequested{}, Cancelled{r.cancelled()})
	}
	return fact.List(CancelRequested{})
}

// TakeControl gives a person the browser of a running or paused run. A running
// one pauses; interrupt its action Ops as after Cancel.
func (r *Run) TakeControl(person string) ([]fact.Fact, error) {
	switch status := r.Status(); {
	case r.Controller == person:
		return nil, nil
	case r.Controller != "":
		return nil, fault.New(fault.ControlHeld, "someone else is in control of this run")
	case r.Cancelling || r.ending != nil || r.Ended():
		return nil, fault.New(fault.Conflict, "the run is over, so it has no browser to control")
	case status != api.Running && status != api.Waiting:
		return nil, fault.New(fault.Conflict, "the run is %s, and has no browser yet", status)
	}
	return fact.List(ControlTaken{Person: person}), nil
}

// ReleaseControl ends a person's control. The reason is empty when they end it themselves.
func (r *Run) ReleaseControl(person, reason string) []fact.Fact {
	if r.Controller == "" || r.Controller != person {
		return nil
	}
	return fact.List(ControlReleased{Person: person, Reason: reason})
}

// Decide records a person's answer to the approval that they were shown.
func (r *Run) Decide(person, fingerprint string, approved bool) ([]fact.Fact, error) {
	switch {
	case r.Ended() || r.Cancelling || r.Need == nil || r.Need.Type != api.NeedApproval:
		return nil, fault.New(fault.Conflict, "the run is not waiting for an approval")
	case r.Need.Details.Fingerprint != fingerprint:
		return nil, fault.New(fault.Conflict, "the run is waiting for another approval than the one shown")
	case r.Decision != nil && r.Decision.Approved != approved:
		return nil, fault.New(fault.Conflict, "this approval has been decided already")
	case r.Decision != nil:
		return nil, nil
	}
	return fact.List(ApprovalDecided{Approved: approved, Person: person, Fingerprint: fingerprint}), nil
}

// Reconcile settles an unknown preparation, given the ledger's evidence for action Ops.
func (r *Run) Reconcile(e action.Evidence) ([]fact.Fact, error) {
	switch {
	case r.Ended() || r.Preparation != api.PreparationUnknown:
		return nil, nil
	case !r.Settled():
		return nil, fault.New(fault.RunActive, "the run is still freeing its computer").Advise("Try again in a moment.")
	case e.Finished != nil:
		return append(recorded(e), Reconciled{}), nil
	}
	return append(recorded(e), Failed{failure(CodePreparationUnknown,
		"The browser was lost while the first page was opening, and no result was stored.")}), nil
}

// Restored pauses a run that was open when a backup was made, given the
// evidence of its fenced ledger. What it did afterwards is unknown, so every origin is held.
func (r *Run) Restored(e action.Evidence) []fact.Fact {
	if !r.Exists() || r.Ended() {
		return nil
	}
	const cause = "the installation was restored from a backup"
	facts := recorded(e)
	if requested, ok := r.op.(ActionRequested); ok {
		e.Cause = cause
		facts = append(facts, finished(requested, e, r.Grant != nil))
	}
	facts = append(facts, r.ReleaseControl(r.Controller, cause)...)
	facts = append(facts, SessionLost{Cause: cause, URL: r.URL, Everywhere: true})
	if r.Computer != None {
		facts = append(facts, Freed{})
	}
	switch {
	case r.Cancelling || r.ending != nil:
		return append(facts, r.last())
	case r.Need == nil || r.Need.Type == api.NeedApproval:
		// A yes may have been spent since the backup, so it does not pass on.
		return append(facts, Paused{api.Need{Type: api.NeedTakeover, Reason: api.ReasonRestored, Details: api.Details{URL: r.URL}}})
	}
	return facts
}
