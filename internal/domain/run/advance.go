package run

import (
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// World is what a decision needs to know besides the run.
type World struct {
	Now time.Time
	// Self is the scheduler that asks.
	Self string
	// Brain says that it has a model to call.
	Brain     bool
	PauseHold time.Duration
}

// Task is a kind of Work.
type Task int

// The tasks, each with the method that turns its outcome into facts.
const (
	// Quit: the run is inactive, or another scheduler's.
	Quit Task = iota
	// Wait until Work.Until, or until the run changes.
	Wait
	// Acquire the computer, giving up at Work.Until if it is set. Then state Acquired.
	Acquire
	// Release the computer. Then state Freed.
	Release
	// Perform the request that Requested gives, and wait until it is over. Then Learn.
	Perform
	// Fence action Ops. Then Learn.
	Fence
	// Attend until the session that a person controls is lost. Then Learn.
	Attend
	// Reserve the credits of the next model call. Then Reserved.
	Reserve
	// Ask the model. Then Answered or Unanswered.
	Ask
)

// Work is what a scheduler does once the facts that came with it are committed.
type Work struct {
	Task  Task
	Until time.Time
}

// Claim takes an active run over, unless its owner is alive.
func (r *Run) Claim(self string, alive func(scheduler string) bool) []fact.Fact {
	if !r.Active() || (r.Scheduler != "" && r.Scheduler != self && alive(r.Scheduler)) {
		return nil
	}
	return fact.List(Claimed{Scheduler: self, Epoch: r.Epoch + 1})
}

// Advance extends the outcome of the last work with every intent that follows
// from it, so that they share one commit, and says what to do after that commit.
func (r *Run) Advance(w World, outcome []fact.Fact) ([]fact.Fact, Work) {
	next := r.with(w.Now, outcome...)
	if r.Ended() || next.Scheduler != w.Self {
		return do(Quit)
	}
	for {
		facts, work := next.step(w)
		if len(facts) == 0 {
			return outcome, work
		}
		outcome, next = append(outcome, facts...), next.with(w.Now, facts...)
	}
}

// with is a copy of the run as it will be after these facts.
func (r *Run) with(now time.Time, facts ...fact.Fact) *Run {
	next := *r
	for _, f := range facts {
		next.Apply(fact.Entry{ID: next.LastEvent + 1, At: now, Fact: f})
	}
	return &next
}

func state(facts ...fact.Fact) ([]fact.Fact, Work) { return facts, Work{} }
func do(task Task) ([]fact.Fact, Work)             { return nil, Work{Task: task} }
func wait(until time.Time) ([]fact.Fact, Work)     { return nil, Work{Task: Wait, Until: until} }

// step is one transition: facts to state, or else work to do.
func (r *Run) step(w World) ([]fact.Fact, Work) {
	_, closing := r.op.(Closing)
	switch {
	case r.Ended():
		return do(Quit)
	case closing:
		return do(Perform)
	case r.unfenced && (r.Cancelling || r.pausing != nil):
		return do(Fence)
	case r.Cancelling || r.ending != nil:
		return r.finish()
	case r.pausing != nil:
		return state(Paused{*r.pausing})
	case r.Computer == Leaving:
		return r.leave()
	case r.Need != nil:
		return r.rest(w)
	case !r.Active():
		return do(Quit)
	case r.op != nil:
		return do(Perform)
	case w.Now.Before(r.notBefore):
		return wait(r.notBefore)
	case r.Preparation != api.PreparationReady:
		return r.prepare(w)
	case r.Agentic():
		return r.answerWaiting(r.converse(w))
	}
	return r.answerWaiting(r.runScript(w))
}

// finish winds the run down. The computer is free before the last event, so
// that whoever sees the end finds it available.
func (r *Run) finish() ([]fact.Fact, Work) {
	switch {
	case r.Controller != "":
		return state(r.ReleaseControl(r.Controller, "the run ended")...)
	case r.Computer != None:
		return r.leave()
	}
	return state(r.last())
}

func (r *Run) last() fact.Fact {
	switch {
	case r.Cancelling:
		return Cancelled{r.cancelled()}
	case r.outcome().Outcome == api.OutcomeError:
		return Failed{r.outcome()}
	}
	return Completed{*r.ending}
}
