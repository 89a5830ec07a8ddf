package backup

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/computer"
	"github.com/ramtrail/ramtrail/internal/domain/credit"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/installation"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/ops/erase"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

const cause = "the installation was restored from a backup"

// halter stops what was under way at a backup: the world has moved on since, in ways that the streams do not know.
type halter struct {
	Outcome
	log   *eventlog.Log
	actor fact.Actor
}

func halt(ctx context.Context, store *node.Store, backupAt time.Time) (Outcome, error) {
	signers, err := store.Signers(ctx)
	if err != nil {
		return Outcome{}, err
	}
	// A key that was added after the backup is not known to these streams until a server starts.
	known := store.Vault.Until(signers.State.Newest())
	h := &halter{log: store.Log.WithVault(known).Public(), actor: fact.Service("restore", node.RandomID("boot"))}
	for _, step := range []struct {
		subjects string
		// open says whether a subject needs stopping, given whether it did before this fact.
		open func(bool, fact.Fact) bool
		stop func(context.Context, string) error
	}{
		{streams.Action("*", "*", "*"), actionOpen, h.interrupt},
		{streams.Run("*", "*"), func(_ bool, f fact.Fact) bool { return !run.Ends(f.Type()) }, h.pause},
		{streams.Batch("*", "*"), batchOpen, h.pauseBatch},
		{streams.Schedule("*", "*"), func(bool, fact.Fact) bool { return true }, h.pauseSchedule},
		{streams.Computer("*"), func(_ bool, f fact.Fact) bool { return f.Type() == computer.Acquired{}.Type() }, h.free},
		{streams.Credit("*"), func(bool, fact.Fact) bool { return true }, h.settle},
	} {
		subjects, err := h.find(ctx, step.subjects, step.open)
		if err != nil {
			return Outcome{}, err
		}
		for _, subject := range subjects {
			// What is broken never moves, and verification names it.
			if err := step.stop(ctx, subject); err != nil && !fault.Is(err, fault.HistoryBroken) {
				return Outcome{}, err
			}
		}
	}
	journal, err := erase.Journal(ctx, h.log)
	if err != nil {
		return Outcome{}, err
	}
	return h.Outcome, journal.Decide(ctx, h.actor, func(j *installation.Journal) ([]fact.Fact, error) { return j.Restore(backupAt), nil })
}

func (h *halter) find(ctx context.Context, subjects string, open func(bool, fact.Fact) bool) ([]string, error) {
	found := map[string]bool{}
	_, err := h.log.Scan(ctx, eventlog.Span{Stream: streams.Parse(subjects).Stream(), Subject: subjects}, func(r eventlog.Record, _ time.Time) error {
		c, err := h.log.Decode(ctx, r)
		if fault.Is(err, fault.HistoryBroken) {
			return nil
		}
		for _, e := range c.Entries {
			if found[r.Subject] = open(found[r.Subject], e.Fact); !found[r.Subject] {
				delete(found, r.Subject)
			}
		}
		return err
	})
	return slices.Sorted(maps.Keys(found)), err
}

func actionOpen(was bool, f fact.Fact) bool {
	switch f.(type) {
	case action.Requested:
		return true
	case action.Finished, action.Interrupted:
		return false
	}
	return was
}

func (h *halter) interrupt(ctx context.Context, subject string) error {
	ledger, err := eventlog.Load(ctx, h.log, subject, &action.Ledger{})
	if err != nil {
		return err
	}
	h.InterruptedActions++
	return ledger.Decide(ctx, h.actor, func(l *action.Ledger) ([]fact.Fact, error) { return l.Interrupt(l.N, cause, true), nil })
}

// ledgerAt is a ledger that remembers the result of one action. It was saved later than its run, and may have gone past it.
type ledgerAt struct {
	action.Ledger
	n        int
	finished *action.Finished
}

func (l *ledgerAt) Apply(e fact.Entry) {
	if l.Ledger.Apply(e); l.Finished != nil && l.Finished.N == l.n {
		l.finished = l.Finished
	}
}

func (h *halter) pause(ctx context.Context, subject string) error {
	name := streams.Parse(subject)
	story, err := eventlog.Load(ctx, h.log, subject, run.New(name.Account, name.ID))
	if err != nil || story.State.Ended() {
		return err
	}
	r := story.State
	ledger, err := eventlog.Load(ctx, h.log, streams.Action(r.Pool, r.Account, r.ID), &ledgerAt{n: r.Ops})
	if err == nil && r.Ops > 0 {
		err = ledger.Decide(ctx, h.actor, func(l *ledgerAt) ([]fact.Fact, error) { return l.Interrupt(max(l.N, r.Ops), cause, true), nil })
	}
	if err != nil {
		return err
	}
	// An action that had not started by the backup may have since.
	evidence := ledger.State.Evidence(r.Ops, r.Copied)
	evidence.Started, evidence.Finished = &action.Started{N: r.Ops}, ledger.State.finished
	err = story.Decide(ctx, h.actor, func(r *run.Run) ([]fact.Fact, error) { return r.Restored(evidence), nil })
	if !r.Ended() {
		h.PausedRuns++
	}
	return err
}

func (h *halter) free(ctx context.Context, subject string) error {
	held, err := eventlog.LoadLast(ctx, h.log, subject, &computer.Computer{})
	if err != nil {
		return err
	}
	return held.Decide(ctx, h.actor, func(c *computer.Computer) ([]fact.Fact, error) { return c.Release(c.Holder, ""), nil })
}

func (h *halter) settle(ctx context.Context, subject string) error {
	ledger, err := eventlog.LoadLast(ctx, h.log, subject, &credit.Ledger{})
	if err != nil {
		return err
	}
	for _, reservation := range ledger.State.Open {
		if err := erase.Settle(ctx, h.log, h.actor, installation.RunName{Account: streams.Parse(subject).Account, Run: reservation.Run}); err != nil {
			return err
		}
	}
	return nil
}
