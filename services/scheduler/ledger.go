package scheduler

import (
	"context"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/streams"
)

const (
	// lastWords is how long a fenced browser gets to report what was in flight.
	lastWords = 3 * time.Second
	// lookAgain is how often a run asks whether its pool or its computer is there for it.
	lookAgain = 100 * time.Millisecond
)

// Browser is a run's way to its browser. Each method gives the evidence for the run's newest op.
type Browser interface {
	// Ready reports whether a new session could be opened.
	Ready() bool
	// Perform requests the op, unless it was requested before, and waits until
	// it is over. It makes no new request once draining is closed.
	Perform(ctx context.Context, draining <-chan struct{}, request func(now time.Time) action.Requested) (action.Evidence, error)
	// Fence closes the op, and lets no further write leave.
	Fence(ctx context.Context) (action.Evidence, error)
	// Attend waits for as long as the session may write.
	Attend(ctx context.Context) (action.Evidence, error)
	Close()
}

// ledger reaches a browser through the run's subject of ACTIONS.
type ledger struct {
	node    *node.Node
	run     *run.Run
	subject *eventlog.Subject[*action.Ledger]
	unwatch func()
}

func newLedger(n *node.Node, r *run.Run) *ledger {
	return &ledger{node: n, run: r}
}

func (l *ledger) open(ctx context.Context) (err error) {
	if l.unwatch != nil {
		return nil
	}
	// A run may move to another pool until its first op, so the subject is named only now.
	l.subject = eventlog.At(l.node.Log.Public(), streams.Action(l.run.Pool, l.run.Account, l.run.ID), &action.Ledger{})
	if l.unwatch, err = l.subject.Watch(); err == nil {
		err = l.subject.Refresh(context.WithoutCancel(ctx))
	}
	return err
}

func (l *ledger) Close() {
	if l.unwatch != nil {
		l.unwatch()
	}
}

func (l *ledger) Ready() bool {
	_, ready := l.node.Presence.Pool(l.run.Pool)
	return ready
}

// dead reports whether the executor that has the run's session has left presence.
func (l *ledger) dead() bool {
	executor := l.run.Executor
	if started := l.subject.State.Started; started != nil && started.N == l.run.Ops {
		executor = started.Executor
	}
	return executor != "" && !l.node.Presence.Alive(presence.Executor, executor)
}

func (l *ledger) decide(ctx context.Context, decide func(*action.Ledger) []fact.Fact) error {
	return l.subject.Decide(context.WithoutCancel(ctx), l.node.Actor(presence.Scheduler),
		func(s *action.Ledger) ([]fact.Fact, error) { return decide(s), nil })
}

func (l *ledger) Perform(ctx context.Context, draining <-chan struct{}, request func(time.Time) action.Requested) (action.Evidence, error) {
	n := l.run.Ops
	err := l.open(ctx)
	for err == nil && l.subject.State.N < n && l.run.Executor == "" && !l.Ready() {
		err = pause(ctx, draining)
	}
	if err == nil {
		err = ctx.Err()
	}
	if err == nil && !l.dead() {
		err = l.decide(ctx, func(s *action.Ledger) []fact.Fact { return s.Request(request(time.Now().UTC())) })
	}
	if err != nil {
		return action.Evidence{}, err
	}
	return l.await(ctx, func(s *action.Ledger) bool {
		return s.Over(n) || s.N < n || time.Now().After(s.Requested.Deadline)
	})
}

func (l *ledger) Attend(ctx context.Context) (action.Evidence, error) {
	if err := l.open(ctx); err != nil {
		return action.Evidence{}, err
	}
	return l.await(ctx, func(s *action.Ledger) bool { return !s.Open })
}

// await waits until done holds or the executor dies. It gives up on what is still open before it reads.
func (l *ledger) await(ctx context.Context, done func(*action.Ledger) bool) (action.Evidence, error) {
	err := l.subject.Wait(ctx, func(s *action.Ledger) bool { return done(s) || l.dead() })
	if err == nil {
		err = l.decide(ctx, func(s *action.Ledger) []fact.Fact { return s.GiveUp(l.run.Ops, l.dead()) })
	}
	return l.subject.State.Evidence(l.run.Ops, l.run.Copied), err
}

func (l *ledger) Fence(ctx context.Context) (action.Evidence, error) {
	err := l.open(ctx)
	if err == nil {
		err = l.decide(ctx, func(s *action.Ledger) []fact.Fact { return s.Interrupt(l.run.Ops, "the run is stopping", false) })
	}
	if err != nil {
		return action.Evidence{}, err
	}
	// A cancelled run need not wait for its writes here: closing the session does.
	limit := time.Now().Add(lastWords)
	return l.await(ctx, func(s *action.Ledger) bool {
		inFlight := (s.Started != nil && s.Finished == nil) || (s.Awaits() && !l.run.Cancelling)
		return !inFlight || s.Lost || time.Now().After(limit)
	})
}

// pause waits a moment, or says why it should not.
func pause(ctx context.Context, draining <-chan struct{}) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-draining:
		return context.Canceled
	case <-time.After(lookAgain):
		return nil
	}
}
