// Package run is the core: what a run's facts add up to, and what comes next.
// It decides and never does. Time, and everything that it learns of the world,
// are arguments.
package run

import (
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// Holding is a run's claim on its computer.
type Holding int

// The claims on a computer. With any but None, the run may be its holder.
const (
	None Holding = iota
	Wanted
	Held
	Leaving
)

// Run is the state of a run. Apply never changes what a copy shares with it.
type Run struct {
	ID, Account string
	// Request has its steps and variables only for a reader that opens seals.
	Request                 api.RunRequest
	Pool                    string
	Previous, Root, Message string
	ContinuedBy             string
	CreatedAt, UpdatedAt    time.Time
	// LastEvent is the id of the newest fact. It is 0 for a run that does not exist.
	LastEvent int
	Erased    bool
	// Row is set for a run of a batch.
	Row *Row

	Scheduler   string
	Epoch       int
	Computer    Holding
	Preparation api.PreparationState
	Usage       api.Usage
	Inherited

	// Need is set while the run is paused, and stays once it is continued.
	Need *api.Need
	// Decision is the answer to an approval pause.
	Decision *ApprovalDecided
	// Controller is the person in control.
	Controller string
	Cancelling bool
	// Ops counts the requests to the browser. Copied is the ledger revision up to which writes are recorded.
	Ops, Copied int

	// op is the Preparing, ActionRequested, Attending or Closing that has no result yet.
	op pending
	// unfenced says that the ledger may admit writes.
	unfenced    bool
	unanswered  []action.Write
	refused     []refusal
	settlements []WriteSettled
	pageID      string
	notBefore   time.Time

	pausing        *api.Need
	attended       bool
	idleSince      time.Time
	ending, result *api.Result

	conversation
	waitingWrites
	whereStopped
}

// pending is a fact that holds an Op.
type pending interface{ op() Op }

func (o Op) op() Op { return o }

// New is a run before its first fact.
func New(account, id string) *Run {
	return &Run{ID: id, Account: account, Root: id, Preparation: api.PreparationPending}
}

// ID is the id of the run that an account makes with an idempotency key.
func ID(account, key string) string { return fact.DeriveID("run", account, key) }

// Exists reports whether the run has been created.
func (r *Run) Exists() bool { return r.LastEvent > 0 }

// Status is where the run stands.
func (r *Run) Status() api.Status {
	switch {
	case r.result != nil && r.result.Outcome == api.OutcomeCancelled:
		return api.Cancelled
	case r.result != nil && r.result.Outcome == api.OutcomeError:
		return api.Failed
	case r.result != nil:
		return api.Completed
	case r.ContinuedBy != "":
		return api.Continued
	case r.Need != nil:
		return api.Waiting
	case r.Preparation == api.PreparationPending:
		return api.Queued
	case r.Preparation == api.PreparationReady:
		return api.Running
	}
	return api.Preparing
}

// Result is what the run has to say once it has paused or ended, else nil.
func (r *Run) Result() *api.Result {
	if r.result == nil && r.Need != nil {
		return &api.Result{Outcome: api.OutcomeNeedsInput, Summary: Explain(*r.Need)}
	}
	return r.result
}

// Ended reports whether the run will never act or pause again.
func (r *Run) Ended() bool { return r.Erased || r.result != nil || r.ContinuedBy != "" }

// Stopped reports whether the run has ended or waits for a person. Waiters wake at this.
func (r *Run) Stopped() bool {
	return r.Ended() || r.Need != nil || r.Preparation == api.PreparationUnknown
}

// Active reports whether a scheduler has anything left to do for the run, now or later.
func (r *Run) Active() bool {
	return r.Exists() && !r.Ended() && (r.Computer != None || !r.Stopped())
}

// Settled reports whether the run is stopped with nothing under way. A stopped
// run that nobody controls settles within moments; wait for that before Continue or Reconcile.
func (r *Run) Settled() bool {
	atRest := r.Computer == None || (r.Computer == Held && r.Need != nil && r.op == nil && !r.unfenced)
	return r.Ended() || (r.Stopped() && atRest && r.Controller == "" && !r.Cancelling)
}

// Agentic reports whether a model decides the next step.
func (r *Run) Agentic() bool { return r.Request.Runtime == api.Agent || r.HandedOver }
