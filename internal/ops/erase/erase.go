// Package erase removes history, and leaves signed facts that explain the gaps.
//
// An erasure is journalled, then tombstoned, then purged. Each step may be
// repeated, by any number of processes at once, so whoever finds one in the
// journal can finish it.
package erase

import (
	"context"
	"errors"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/installation"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// Eraser removes history in the name of one actor.
type Eraser struct {
	Store *node.Store
	Actor fact.Actor
	// Held, if set, reports whether purging must wait. An erasure then stops at its tombstone.
	Held func() bool
}

// On is the eraser of a serving process. It purges nothing while a backup is being made.
func On(n *node.Node, actor fact.Actor) Eraser {
	return Eraser{Store: n.Store, Actor: actor, Held: func() bool { return len(n.Presence.Members(presence.Backup)) > 0 }}
}

// Run erases an ended run that has no open continuation. Erasing it again is no error.
func Run(ctx context.Context, n *node.Node, actor fact.Actor, account, id string) error {
	e, name := On(n, actor), installation.RunName{Account: account, Run: id}
	if err := e.Erasable(ctx, name); err != nil {
		return err
	}
	return e.Runs(ctx, installation.ByRequest, name)
}

// Erasable returns why a run cannot be erased now, if it cannot: fault.NotFound or fault.RunActive.
func (e Eraser) Erasable(ctx context.Context, name installation.RunName) error {
	if !streams.Token(name.Account) || !streams.Token(name.Run) {
		return fault.New(fault.NotFound, "no such run")
	}
	r, err := e.load(ctx, name.Account, name.Run)
	if err != nil {
		return err
	}
	return e.erasable(ctx, r.State)
}

func (e Eraser) erasable(ctx context.Context, r *run.Run) error {
	switch {
	case !r.Exists():
		return fault.New(fault.NotFound, "no such run")
	case !r.Ended():
		return fault.New(fault.RunActive, "the run has not ended").Advise("Cancel the run, then erase it.")
	}
	for r.ContinuedBy != "" {
		next, err := e.load(ctx, r.Account, r.ContinuedBy)
		if err != nil {
			return err
		}
		if r = next.State; !r.Ended() {
			return fault.New(fault.RunActive, "the run's continuation %s has not ended", r.ID).Advise("Cancel the continuation, then erase the run.")
		}
	}
	return nil
}

func (e Eraser) load(ctx context.Context, account, id string) (*eventlog.Subject[*run.Run], error) {
	return eventlog.Load(ctx, e.Store.Log.Public(), streams.Run(account, id), run.New(account, id))
}

// Runs erases runs that were found Erasable. If some no longer are, it erases the rest and returns why.
func (e Eraser) Runs(ctx context.Context, reason string, names ...installation.RunName) error {
	if err := e.note(ctx, func(j *installation.Journal) []fact.Fact { return j.Begin(names, reason) }); err != nil {
		return err
	}
	var buried, refused []installation.RunName
	var refusals error
	for _, name := range names {
		switch err := e.bury(ctx, name); {
		case err == nil:
			buried = append(buried, name)
		case Refusal(err):
			refused, refusals = append(refused, name), errors.Join(refusals, err)
		default:
			return err
		}
	}
	if e.held() {
		names = refused
	} else if err := e.purgeRuns(ctx, reason, buried); err != nil {
		return err
	}
	return errors.Join(e.note(ctx, func(j *installation.Journal) []fact.Fact { return j.End(names) }), refusals)
}

// Refusal reports whether an error is about one run, and says nothing of the others.
func Refusal(err error) bool {
	return fault.Is(err, fault.RunActive) || fault.Is(err, fault.NotFound) || fault.Is(err, fault.HistoryBroken)
}

// Resume finishes the erasures that the journal holds.
func (e Eraser) Resume(ctx context.Context) error {
	journal, err := Journal(ctx, e.Store.Log)
	if err != nil || len(journal.State.Erasing) == 0 || e.held() {
		return err
	}
	return e.Runs(ctx, installation.Resumed, journal.State.Erasing...)
}

func (e Eraser) held() bool { return e.Held != nil && e.Held() }

// bury settles what a run owes and commits its tombstone.
func (e Eraser) bury(ctx context.Context, name installation.RunName) error {
	subject, err := e.load(ctx, name.Account, name.Run)
	if err != nil {
		return err
	}
	return subject.Decide(ctx, e.Actor, func(r *run.Run) ([]fact.Fact, error) {
		if err := e.erasable(ctx, r); err != nil || r.Erased {
			return nil, err
		}
		if err := Settle(ctx, e.Store.Log, e.Actor, name); err != nil {
			return nil, err
		}
		records, err := e.Store.Log.Records(ctx, subject.Name)
		return fact.List(run.Erased{Sequences: sequences(records)}), err
	})
}

// Journal reads the upkeep subject.
func Journal(ctx context.Context, log *eventlog.Log) (*eventlog.Subject[*installation.Journal], error) {
	return eventlog.LoadLast(ctx, log, streams.Upkeep, &installation.Journal{})
}

func (e Eraser) note(ctx context.Context, decide func(*installation.Journal) []fact.Fact) error {
	journal, err := Journal(ctx, e.Store.Log)
	if err != nil {
		return err
	}
	return journal.Decide(ctx, e.Actor, func(j *installation.Journal) ([]fact.Fact, error) { return decide(j), nil })
}
