package scheduler

import (
	"context"
	"errors"

	"github.com/ramtrail/ramtrail/internal/domain/computer"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

func (w *worker) claimant() computer.Acquired {
	r := w.story.State
	return computer.Acquired{Account: r.Account, Run: r.ID, Epoch: r.Epoch, Person: r.Controller}
}

func (w *worker) computer(ctx context.Context) (*eventlog.Subject[*computer.Computer], error) {
	return eventlog.LoadLast(ctx, w.Log, streams.Computer(w.story.State.Request.ComputerID), &computer.Computer{})
}

// acquire waits until the run has its computer. A run whose pool has no browser stays queued.
// A row of a batch shares its computer, and so never holds it.
func (w *worker) acquire(ctx context.Context) error {
	for {
		if w.browser.Ready() {
			if err := w.tryAcquire(context.WithoutCancel(ctx)); !errors.Is(err, eventlog.ErrConflict) {
				return err
			}
		}
		if err := pause(ctx, nil); err != nil {
			return err
		}
	}
}

func (w *worker) tryAcquire(ctx context.Context) error {
	if w.story.State.Row != nil {
		return nil
	}
	c, err := w.computer(ctx)
	if err != nil {
		return err
	}
	facts := c.State.Acquire(w.claimant(), w.story.State.Holder)
	if facts == nil {
		if wanted, err := w.wanted(ctx, c.State.Holder.Account, c.State.Holder.Run); err != nil {
			return err
		} else if wanted {
			return eventlog.ErrConflict
		}
		facts = fact.List(w.claimant())
	}
	_, err = w.Log.Append(ctx, w.actor, c.Change(facts...))
	return err
}

// wanted reports whether a run, or the one that continues it, still claims its
// computer. A scheduler that was ousted may have acquired it for one that does not.
func (w *worker) wanted(ctx context.Context, account, id string) (bool, error) {
	for id != "" && id != w.story.State.ID {
		holder, err := eventlog.Load(ctx, w.Log.Public(), streams.Run(account, id), run.New(account, id))
		if fault.Is(err, fault.HistoryBroken) {
			return false, nil
		} else if err != nil || holder.State.Computer != run.None {
			return true, err
		}
		id = holder.State.ContinuedBy
	}
	return false, nil
}

func (w *worker) release(ctx context.Context) error {
	if w.story.State.Row != nil {
		return nil
	}
	c, err := w.computer(ctx)
	if err != nil {
		return err
	}
	return c.Decide(ctx, w.actor, func(c *computer.Computer) ([]fact.Fact, error) {
		return c.Release(w.claimant(), w.story.State.Holder), nil
	})
}
