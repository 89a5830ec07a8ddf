// Package schedules keeps schedules in the log, and makes the runs and batches of their firings.
package schedules

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/domain/schedule"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/usecase/admission"
	"github.com/ramtrail/ramtrail/internal/usecase/batches"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

const (
	// watchInterval is how often a running firing is looked at.
	watchInterval = time.Second
	// longestSleep bounds a wait for the next time, since a timer does not follow the clock when that is set or the machine sleeps.
	longestSleep = 10 * time.Second
)

// Store is the schedules of every account.
type Store struct {
	node      *node.Node
	admission *admission.Admission
	batches   *batches.Store
}

// New makes the store of a process.
func New(n *node.Node, admits *admission.Admission, b *batches.Store) *Store {
	return &Store{node: n, admission: admits, batches: b}
}

// Driver moves one schedule on. Any number may do so at once. It is not safe for concurrent use.
type Driver struct {
	*eventlog.Subject[*schedule.Schedule]
	store *Store
	// account is as Allowed last read it.
	account *eventlog.Subject[*account.Account]
	// watched is the newest run of the firing with the number watching.
	watched  *eventlog.Subject[*run.Run]
	watching int
}

// At is a schedule that is not yet read. CatchUp reads it.
func (s *Store) At(accountID, id string) *Driver {
	return &Driver{
		Subject: eventlog.At(s.node.Log, streams.Schedule(accountID, id), schedule.New(accountID, id)), store: s,
	}
}

// Drive fires the schedule until it is deleted, or ctx ends. Changed signals a commit to it.
func (d *Driver) Drive(ctx context.Context, actor fact.Actor, changed <-chan struct{}) error {
	for {
		next, err := d.Advance(ctx, actor)
		if err != nil || !d.State.Exists() {
			return err
		}
		sleep := longestSleep
		if _, running := d.State.Running(); running {
			sleep = watchInterval
		}
		if !next.IsZero() {
			sleep = min(sleep, time.Until(next))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-changed:
		case <-time.After(sleep):
		}
	}
}

// Advance reads the schedule, commits its decisions and acts on them, until it has nothing more to say. It returns the next time.
func (d *Driver) Advance(ctx context.Context, actor fact.Actor) (next time.Time, err error) {
	err = d.CatchUp(ctx)
	for before := (eventlog.Head{}); err == nil && before != d.Head && d.State.Exists(); {
		var world schedule.World
		if world.Allowed, err = d.Allowed(ctx); err != nil {
			break
		}
		if firing, running := d.State.Running(); running {
			if world.Ended, err = d.observe(ctx, firing); err != nil {
				break
			}
		}
		// A decision rests on the author and the firing as they were read, so a conflict starts over.
		before, world.Now = d.Head, time.Now().UTC()
		var facts []fact.Fact
		if facts, next = d.State.Advance(world); len(facts) > 0 {
			_, err = d.store.node.Log.Append(context.WithoutCancel(ctx), actor, d.Change(facts...))
			if before = (eventlog.Head{}); err == nil || errors.Is(err, eventlog.ErrConflict) {
				err = d.CatchUp(ctx)
			}
		}
	}
	return next, err
}

// Allowed reports whether the schedule's author may still start runs.
func (d *Driver) Allowed(ctx context.Context) (may bool, err error) {
	if d.account, err = d.store.node.Accounts.Load(ctx, d.State.Account); err == nil {
		may = admission.MayStart(d.account.State, d.State.Author, d.State.Request.Run.Policy)
	}
	return may, err
}

// observe says what a running firing has come to, if it has ended. It makes its run or batch if that is missing.
func (d *Driver) observe(ctx context.Context, f api.Firing) (*schedule.FiringEnded, error) {
	state, err := d.stateOf(ctx, f)
	if state == "" && err == nil {
		if state, err = api.FiringRunning, d.start(ctx, f); errors.Is(err, eventlog.ErrConflict) {
			err = nil
		}
	}
	switch {
	case admission.Passing(err):
		return nil, err
	case err != nil:
		return &schedule.FiringEnded{Number: f.Number, State: api.FiringFailed, Error: err.Error()}, nil
	case state == api.FiringRunning:
		return nil, nil
	}
	return &schedule.FiringEnded{Number: f.Number, State: state}, nil
}

// stateOf is empty for a firing whose run or batch has not been made.
func (d *Driver) stateOf(ctx context.Context, f api.Firing) (api.FiringState, error) {
	accountID := d.State.Account
	if f.BatchID != "" {
		tally, err := d.store.batches.Progress(ctx, accountID, f.BatchID)
		return schedule.StateOfBatch(tally.State.BatchProgress), err
	}
	for id := f.RunID; ; id = d.watched.State.ContinuedBy {
		if d.watching != f.Number || id != f.RunID {
			d.watched, d.watching = eventlog.At(d.store.node.Log.Public(), streams.Run(accountID, id), run.New(accountID, id)), f.Number
		}
		if err := d.watched.Refresh(ctx); err != nil || d.watched.State.Status() != api.Continued {
			return schedule.StateOfRun(d.watched.State), err
		}
	}
}

func (d *Driver) start(ctx context.Context, f api.Firing) error {
	s := d.State
	switch {
	case !admission.MayStart(d.account.State, s.Author, s.Request.Run.Policy):
		return fault.New(fault.Forbidden, "whoever saved the schedule may no longer start runs")
	case s.Halt != nil && s.Halt.Reason == api.ReasonRestored && f.Time.Before(s.PausedAt):
		return fault.New(fault.Conflict, "it may have run after the backup that was restored")
	case (f.BatchID != "") != (s.Sealed.Batch != nil):
		return fault.New(fault.Conflict, "the schedule was changed between a run and a batch as it fired")
	}
	w, err := d.store.prepare(ctx, s.Account, d.account.State, *s.Sealed, s.Key(f))
	if err != nil {
		return err
	}
	if f.BatchID != "" {
		return d.store.batches.Create(ctx, s.Author, s.Account, f.BatchID, w.plan, s.Name)
	}
	_, err = d.store.admission.Queue(ctx, s.Author, s.Account, f.RunID, w.created)
	return err
}

// work is a firing's run or batch, admitted and not yet stored.
type work struct {
	created run.Created
	plan    batches.Plan
}

// Check returns why a schedule could not fire now, if it could not.
func (s *Store) Check(ctx context.Context, accountID string, a *account.Account, r api.ScheduleRequest) error {
	_, err := s.prepare(ctx, accountID, a, r, "check")
	return err
}

// prepare admits what a schedule would start now. A recipe with no version is taken at its newest.
func (s *Store) prepare(ctx context.Context, accountID string, a *account.Account, r api.ScheduleRequest, key string) (w work, err error) {
	if r.Batch != nil {
		request := api.BatchRequest{IdempotencyKey: key, Run: r.Run, BatchSpec: *r.Batch}
		request.Name = cmp.Or(request.Name, strings.TrimPrefix(key, "schedule/"))
		w.plan, err = s.batches.Plan(ctx, accountID, a, batches.Request{BatchRequest: request})
		return w, err
	}
	request, err := s.admission.Resolve(ctx, accountID, admission.Inferred(r.Run))
	if request.IdempotencyKey = key; err == nil {
		request, err = admission.Check(request)
	}
	if err == nil {
		w.created, err = s.admission.Admit(ctx, a, request)
	}
	return w, err
}
