package run

import (
	"cmp"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// ContinuationID is the id of the run that continues this one under a key.
func (r *Run) ContinuationID(key string) string { return fact.DeriveID("run", r.Account, r.ID, key) }

// Continuable returns why the run cannot be continued now, if it cannot. Met
// says whether the account has the credential, connection or credits that Need names.
func (r *Run) Continuable(met bool) error {
	switch {
	case r.ContinuedBy != "":
		err := fault.New(fault.AlreadyContinued, "the run has been continued already, by %s", r.ContinuedBy)
		err.ContinuedBy = r.ContinuedBy
		return err
	case r.Ended() && r.Row != nil:
		// Its batch may rely on what the run has sent being all that it ever will.
		return fault.New(fault.Conflict, "the run has ended, and belongs to row %d of the batch %s", r.Row.Number, r.Row.Batch).Advise("Retry the batch instead.")
	case r.Ended():
		return nil
	case r.Controller != "":
		return fault.New(fault.ControlHeld, "a person is still in control of the run's browser")
	case r.Need == nil && r.Preparation == api.PreparationUnknown:
		return fault.New(fault.RunActive, "the run's preparation is unknown").Advise("Reconcile the run first.")
	case r.Need == nil || r.Cancelling:
		return fault.New(fault.RunActive, "the run has neither paused nor ended")
	}
	switch r.Need.Type {
	case api.NeedApproval:
		met = r.Decision != nil
	case api.NeedTakeover, api.NeedContinue:
		met = true
	case api.NeedCredential, api.NeedConnection, api.NeedCredits:
	}
	if !met {
		return fault.New(fault.RequirementUnmet, "%s", Explain(*r.Need))
	}
	return nil
}

// Continue returns the last fact of this run and the first of the next, to be
// committed as one batch. The run must have been read with its seals open.
func (r *Run) Continue(c api.ContinueRequest, met bool) (Continued, Created, error) {
	if err := r.Continuable(met); err != nil {
		return Continued{}, Created{}, err
	}
	if !r.Settled() {
		return Continued{}, Created{}, fault.New(fault.RunActive, "the run is still putting its browser aside").
			Advise("Try again in a moment, with the same idempotency_key.")
	}
	request := r.Request
	request.IdempotencyKey, request.StartBy, request.MaxCalls = c.IdempotencyKey, nil, cmp.Or(c.MaxCalls, request.MaxCalls)
	child := Create(request, r.Pool)
	child.Previous, child.Root, child.Message, child.Inherited = r.ID, r.Root, c.Message, r.bequest()
	child.Row = r.Row
	return Continued{By: r.ContinuationID(c.IdempotencyKey)}, child, nil
}

func (r *Run) bequest() *Inherited {
	left := r.Inherited
	left.Held = r.heldWithUnanswered()
	if r.Computer == Held {
		left.Holder = r.ID
	}
	if r.Ended() {
		left.Extracted = nil // A follow-up has a result of its own.
	}
	r.passOnAnswer(&left)
	left.Progress = left.Progress.carried(left.Grant != nil)
	return &left
}
