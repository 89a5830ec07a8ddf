package simulation

import (
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/domain/computer"
	"github.com/ramtrail/ramtrail/internal/domain/credit"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

const (
	pauseHold = 20 * time.Second
	poll      = 700 * time.Millisecond
	worstCase = 10
	maxSpins  = 100
)

// startScheduler starts one that ignores the order of queues, so that runs compete for their computers too.
func (w *world) startScheduler() {
	p := w.boot("scheduler")
	w.schedulers = append(w.schedulers, p)
	working := map[string]bool{}
	w.spawn(p, func(t *task) {
		for ; ; t.nap(2 * poll) {
			for _, r := range w.runs {
				if !working[r.id] && len(r.run.refresh().Claim(p.boot, w.present)) > 0 {
					working[r.id] = true
					w.spawn(p, func(t *task) {
						(&worker{task: t, w: w, id: r.id}).work()
						working[r.id] = false
					})
				}
			}
		}
	})
}

// worker performs a run's work as the scheduler's does.
type worker struct {
	*task
	w       *world
	id      string
	run     *view[*run.Run]
	ledger  *view[*action.Ledger]
	epoch   int
	settled bool
}

type outcome func(*run.Run, run.World) []fact.Fact

func just(facts ...fact.Fact) outcome { return func(*run.Run, run.World) []fact.Fact { return facts } }

func (k *worker) work() {
	k.run, k.ledger = k.w.story(k.id), k.w.ledger(k.id)
	r := k.run.state
	next := outcome(func(r *run.Run, _ run.World) []fact.Fact { return r.Claim(k.owner.boot, k.w.present) })
	for spins, since := 0, k.w.now; ; spins++ {
		if !k.w.now.Equal(since) {
			spins, since = 0, k.w.now
		} else if spins > maxSpins {
			k.w.expect(false, "the worker of %s spins without committing or waiting", k.id)
			return
		}
		var work run.Work
		k.run.decide(k.task, func(r *run.Run) (facts []fact.Fact) {
			world := run.World{Now: k.w.now, Self: k.owner.boot, Brain: true, PauseHold: pauseHold}
			facts, work = r.Advance(world, next(r, world))
			return facts
		})
		if r.Scheduler == k.owner.boot {
			k.epoch = r.Epoch
		}
		if !k.settled && k.epoch > 0 && (!r.Asking() || r.Epoch != k.epoch) {
			k.settled = true
			k.w.credits().decide(k.task, func(l *credit.Ledger) []fact.Fact { return l.Settle(k.id, k.epoch, r.LastAnswer) })
		}
		if work.Task == run.Quit {
			return
		}
		if next = k.perform(work); next == nil {
			k.run.refresh()
			next = just()
		} else if k.w.chance(30) {
			k.run.refresh()
		}
	}
}

// until waits for done, and reports false if news of the run or the time limit comes first.
func (k *worker) until(limit time.Time, done func() bool) bool {
	for !done() {
		if (k.run.stale() && k.w.chance(70)) || (!limit.IsZero() && !k.w.now.Before(limit)) {
			return false
		}
		k.nap(poll)
	}
	return true
}

func (k *worker) perform(work run.Work) outcome {
	r := k.run.state
	me := computer.Acquired{Run: k.id, Epoch: r.Epoch}
	switch work.Task {
	case run.Acquire:
		if k.until(work.Until, func() bool { return k.acquire(me) }) {
			return just(run.Acquired{})
		}
	case run.Release:
		k.w.computer(r.Request.ComputerID).decide(k.task, func(c *computer.Computer) []fact.Fact { return c.Release(me, r.Holder) })
		return just(run.Freed{})
	case run.Perform:
		if !k.dead() {
			k.ledger.decide(k.task, func(l *action.Ledger) []fact.Fact { return l.Request(r.Requested(k.w.now)) })
		}
		return k.await(func(l *action.Ledger) bool {
			return l.Over(r.Ops) || l.N < r.Ops || k.w.now.After(l.Requested.Deadline)
		})
	case run.Fence:
		k.ledger.decide(k.task, func(l *action.Ledger) []fact.Fact { return l.Interrupt(r.Ops, "stopping", false) })
		return k.await(func(*action.Ledger) bool { return k.w.chance(60) })
	case run.Attend:
		return k.await(func(l *action.Ledger) bool { return !l.Open })
	case run.Reserve:
		call, covered := r.NextCall("model", nil), false
		call.Reserved, k.settled = worstCase, false
		k.w.credits().decide(k.task, func(l *credit.Ledger) (facts []fact.Fact) {
			facts, covered = l.Reserve(credit.Reservation{Run: k.id, Epoch: r.Epoch, Attempt: call.Attempt, Amount: worstCase})
			return facts
		})
		return func(r *run.Run, _ run.World) []fact.Fact { return r.Reserved(call, covered) }
	case run.Ask:
		return k.ask()
	case run.Wait, run.Quit:
		k.until(work.Until, func() bool { return false })
	}
	return nil
}

func (k *worker) acquire(me computer.Acquired) bool {
	c := k.w.computer(k.run.state.Request.ComputerID)
	k.pause()
	if c.state.Acquire(me, k.run.state.Holder) == nil {
		for id := c.state.Holder.Run; id != "" && id != k.id; id = k.w.record(id).run.state.ContinuedBy {
			if k.w.record(id).run.refresh().Computer != run.None {
				return false
			}
		}
	}
	k.pause()
	return c.commit(me)
}

func (k *worker) dead() bool {
	executor := k.run.state.Executor
	if s := k.ledger.state.Started; s != nil && s.N == k.run.state.Ops {
		executor = s.Executor
	}
	return executor != "" && !k.w.present(executor)
}

func (k *worker) await(done func(*action.Ledger) bool) outcome {
	r := k.run.state
	if !k.until(time.Time{}, func() bool { return done(k.ledger.refresh()) || k.dead() }) {
		return nil
	}
	k.ledger.decide(k.task, func(l *action.Ledger) []fact.Fact { return l.GiveUp(r.Ops, k.dead()) })
	e := k.ledger.state.Evidence(r.Ops, r.Copied)
	return func(r *run.Run, w run.World) []fact.Fact { return r.Learn(w, e) }
}

// ask is a stubborn model: it orders whenever its page is not a receipt or a wait for one.
func (k *worker) ask() outcome {
	k.nap(time.Second)
	if k.w.fault(8) {
		kinds := []chat.FailureKind{chat.Transient, chat.Transient, chat.Overflow, chat.Quota}
		failure := chat.Failure{Kind: kinds[k.w.rng.IntN(len(kinds))]}
		return func(r *run.Run, w run.World) []fact.Fact { return r.Unanswered(w, failure) }
	}
	calls := []run.Call{{ID: "call", Action: &browser.Action{Verb: browser.Click}}}
	switch page := k.lastPage(); {
	case k.w.fault(5):
		calls = nil
	case k.w.fault(5): //nolint:gocritic // each call is a new throw of the dice
		calls = []run.Call{{ID: "call", Need: &api.Need{Type: api.NeedTakeover}}}
	case k.w.fault(3):
		calls = append([]run.Call{{ID: "broken", Problem: "there is no such tool"}}, calls...)
	case k.w.fault(2):
		calls = []run.Call{{ID: "call", Need: &api.Need{Type: api.NeedApproval, Reason: api.ReasonReadRequest}}}
	case page == receiptPage || (k.run.state.Progress.Repair != nil && k.w.chance(50)):
		calls = []run.Call{{ID: "call", Finish: &api.Result{Outcome: api.OutcomeSuccess}}}
	case page == waitingPage:
		calls = []run.Call{{ID: "note", Note: "waiting"}, {ID: "call", Action: &browser.Action{Verb: browser.Snapshot}}}
	}
	cost := k.w.rng.Int64N(worstCase + 3)
	return func(r *run.Run, _ run.World) []fact.Fact { return r.Answered(chat.Reply{}, calls, cost) }
}

func (k *worker) lastPage() (page string) {
	for _, e := range (*k.run.log)[:k.run.seen] {
		var a browser.Answer
		switch f := e.Fact.(type) {
		case run.Started:
			a = f.Answer
		case run.ActionFinished:
			a = f.Answer
		case run.SessionLost:
			page = ""
		}
		if a.Page != nil {
			page = a.Page.Text
		}
	}
	return page
}
