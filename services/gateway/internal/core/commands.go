package core

import (
	"context"
	"errors"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/ops/erase"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/projection"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// settleLimit is how long a command waits for a stopped run to put its browser aside.
const settleLimit = 15 * time.Second

type story = eventlog.Subject[*run.Run]

// story reads one of the caller's runs from the log, with its seals open.
func (c *Core) story(ctx context.Context, who Caller, id string) (*story, error) {
	if err := who.May(Operate); err != nil {
		return nil, err
	}
	return c.loadRun(ctx, who.Account, id)
}

// loadRun is story, and authorises nobody.
func (c *Core) loadRun(ctx context.Context, accountID, id string) (*story, error) {
	if err := checkRunID(id); err != nil {
		return nil, err
	}
	s, err := eventlog.Load(ctx, c.node.Log, streams.Run(accountID, id), run.New(accountID, id))
	if err != nil {
		return nil, err
	}
	return s, present(s.State)
}

func present(r *run.Run) error {
	switch {
	case r.Erased:
		return erased(r.ID)
	case !r.Exists():
		return noSuch("run", r.ID)
	}
	return nil
}

// command commits a decision about one of the caller's runs, and returns the run as that left it.
func (c *Core) command(ctx context.Context, who Caller, id string, decide func(*run.Run) ([]fact.Fact, error)) (r *run.Run, committed bool, err error) {
	if err := who.May(Operate); err != nil {
		return nil, false, err
	}
	return c.amendRun(ctx, who.Actor(), who.Account, id, decide)
}

// amendRun is command, and authorises nobody.
func (c *Core) amendRun(ctx context.Context, actor fact.Actor, accountID, id string, decide func(*run.Run) ([]fact.Fact, error)) (r *run.Run, committed bool, err error) {
	s, err := c.loadRun(ctx, accountID, id)
	if err != nil {
		return nil, false, err
	}
	err = s.Decide(context.WithoutCancel(ctx), actor, func(r *run.Run) ([]fact.Fact, error) {
		if err := present(r); err != nil {
			return nil, err
		}
		facts, err := decide(r)
		committed = len(facts) > 0
		return facts, err
	})
	return s.State, committed && err == nil, err
}

func (c *Core) actions(ctx context.Context, r *run.Run) (*eventlog.Subject[*action.Ledger], error) {
	return eventlog.Load(ctx, c.node.Log.Public(), streams.Action(r.Pool, r.Account, r.ID), &action.Ledger{})
}

// interrupt is a command that stops a run's browser. It succeeds only once that is fenced.
func (c *Core) interrupt(ctx context.Context, who Caller, id, reason string, decide func(*run.Run) ([]fact.Fact, error)) (*run.Run, error) {
	r, committed, err := c.command(ctx, who, id, decide)
	if err == nil && (committed || r.AwaitsFence()) {
		err = c.fence(ctx, who, r, reason)
	}
	return r, err
}

// fence interrupts the action that was pending when a command was committed, so
// that nothing starts and no write leaves after the caller has its answer.
func (c *Core) fence(ctx context.Context, who Caller, r *run.Run, reason string) error {
	// A run that is leaving its computer is fenced already, and has its logins to save.
	if r.Ops == 0 || r.Ended() || r.Computer == run.Leaving {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	ledger, err := c.actions(ctx, r)
	if err != nil {
		return err
	}
	return ledger.Decide(ctx, who.Actor(), func(l *action.Ledger) ([]fact.Fact, error) {
		if l.Requested != nil && l.Requested.N == r.Ops && l.Requested.Action.Verb == browser.Close {
			return nil, nil
		}
		return l.Interrupt(r.Ops, reason, false), nil
	})
}

// settle gives a stopped run the moments that it needs to come to rest.
func settle(ctx context.Context, s *story) error {
	waiting, cancel := context.WithTimeout(ctx, settleLimit)
	defer cancel()
	err := s.Wait(waiting, func(r *run.Run) bool { return r.Settled() || !r.Stopped() || r.Controller != "" || r.Cancelling })
	if errors.Is(waiting.Err(), context.DeadlineExceeded) {
		// The decision that follows says that the run is not at rest.
		return ctx.Err()
	}
	return err
}

// Cancel asks a run to stop. What it did before is not undone.
func (c *Core) Cancel(ctx context.Context, who Caller, id string) (api.RunAnswer, error) {
	r, err := c.interrupt(ctx, who, id, "the run was cancelled", func(r *run.Run) ([]fact.Fact, error) { return r.Cancel(), nil })
	if r != nil && c.node.Embedded() && (fault.Is(err, fault.StorageFull) || fault.Is(err, fault.Unavailable) && c.node.Stalled() != nil) {
		err, r.Cancelling = c.node.KeepCancel(who.Actor(), who.Account, id), true
	}
	if err != nil {
		return api.RunAnswer{}, err
	}
	return c.answer(ctx, who, projection.View(r))
}

// Reconcile settles an unknown preparation from stored evidence alone. It leaves any other run as it is.
func (c *Core) Reconcile(ctx context.Context, who Caller, id string) (api.RunAnswer, error) {
	s, err := c.story(ctx, who, id)
	if err == nil && s.State.Preparation == api.PreparationUnknown {
		err = settle(ctx, s)
	}
	if err != nil {
		return api.RunAnswer{}, err
	}
	err = s.Decide(context.WithoutCancel(ctx), who.Actor(), func(r *run.Run) ([]fact.Fact, error) {
		if r.Preparation != api.PreparationUnknown {
			return nil, present(r)
		}
		ledger, err := c.actions(ctx, r)
		if err != nil {
			return nil, err
		}
		return r.Reconcile(ledger.State.Evidence(r.Ops, r.Copied))
	})
	if err != nil {
		return api.RunAnswer{}, err
	}
	return c.answer(ctx, who, projection.View(s.State))
}

// Erase removes an ended run of any account, and returns once its rows are gone too.
func (c *Core) Erase(ctx context.Context, who Caller, id string) error {
	if err := first(who.May(Administer), checkRunID(id)); err != nil {
		return err
	}
	read := func(ctx context.Context) (readmodel.Run, error) { return c.db.Run(ctx, id) }
	r, err := current(ctx, c, streams.Runs, "", read)
	if err != nil {
		return err
	} else if r.Account == "" {
		return noSuch("run", id)
	}
	if err := erase.Run(context.WithoutCancel(ctx), c.node, who.Actor(), r.Account, id); err != nil {
		return err
	}
	_, err = current(ctx, c, streams.Runs, "", read)
	return err
}
