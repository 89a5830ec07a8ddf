package scheduler

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/ramtrail/ramtrail/internal/platform/panics"
	"github.com/ramtrail/ramtrail/internal/platform/sleep"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/internal/usecase/admission"
	"github.com/ramtrail/ramtrail/internal/usecase/batches"
	"github.com/ramtrail/ramtrail/internal/usecase/schedules"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// setback is the pause before a batch or a schedule that met an error is taken up again.
const setback = time.Second

// driveFunc moves one subject on until it needs nothing more. Changed signals a commit to it.
type driveFunc func(ctx context.Context, name streams.Name, changed <-chan struct{}) error

// lead drives the batches and schedules whenever this scheduler is the first of those alive, until ctx ends.
// That only spares work, and lets one scheduler share the rows among accounts: two that both lead do no harm.
func (s *scheduler) lead(ctx context.Context, admits *admission.Admission) {
	store := batches.New(s.Node, admits)
	clocks := schedules.New(s.Node, admits, store)
	drives := map[string]driveFunc{
		streams.Batch("*", "*"): func(ctx context.Context, name streams.Name, changed <-chan struct{}) error {
			return store.Drive(ctx, name.Account, name.ID, s.turns, changed)
		},
		streams.Schedule("*", "*"): func(ctx context.Context, name streams.Name, changed <-chan struct{}) error {
			return clocks.At(name.Account, name.ID).Drive(ctx, s.actor, changed)
		},
	}
	for s.awaitLead(ctx, true) {
		leading, resign := context.WithCancel(ctx)
		var supervisors sync.WaitGroup
		for pattern, drive := range drives {
			supervisors.Go(func() { (&supervisor{scheduler: s, pattern: pattern, drive: drive}).run(leading) })
		}
		s.awaitLead(ctx, false)
		resign()
		supervisors.Wait()
	}
}

// awaitLead waits until this scheduler leads, or does not. It reports false once ctx has ended.
func (s *scheduler) awaitLead(ctx context.Context, wanted bool) bool {
	for ctx.Err() == nil {
		ahead := slices.ContainsFunc(s.Presence.Members(presence.Scheduler), func(m presence.Member) bool { return m.Boot < s.Boot })
		if ahead != wanted {
			return true
		}
		sleep.For(ctx, sweepInterval)
	}
	return false
}

// supervisor keeps a driver running for each subject under a wildcard that needs one.
type supervisor struct {
	*scheduler
	pattern string
	drive   driveFunc

	mu      sync.Mutex
	running map[string]chan struct{}
	drivers sync.WaitGroup
}

func (s *supervisor) run(ctx context.Context) {
	s.running = map[string]chan struct{}{}
	defer s.drivers.Wait()
	for ctx.Err() == nil {
		if err := s.follow(ctx); ctx.Err() == nil {
			s.logger.Warn("batches or schedules are held up", "subjects", s.pattern, "error", err)
			sleep.For(ctx, setback)
		}
	}
}

func (s *supervisor) follow(ctx context.Context) error {
	newest, _, err := s.Log.Last(ctx, streams.Account("*"))
	if own, _, failure := s.Log.Last(ctx, s.pattern); err == nil {
		newest.Seq, err = max(newest.Seq, own.Seq), failure
	}
	if err != nil {
		return err
	}
	subjects, err := s.Log.Subjects(ctx, s.pattern)
	if err != nil {
		return err
	}
	for i, subject := range subjects {
		// Most batches ended long ago, and their drivers return at once. They are not all started together.
		if s.wake(ctx, subject); i%100 == 99 {
			sleep.For(ctx, 10*time.Millisecond)
		}
	}
	return s.Log.Follow(ctx, eventlog.Span{Stream: streams.Accounts, Subject: s.pattern, After: newest.Seq}, func(records []eventlog.Record) error {
		for _, r := range records {
			s.wake(ctx, r.Subject)
		}
		return nil
	})
}

// wake tells a subject's driver of a commit, and starts one if there is none.
func (s *supervisor) wake(ctx context.Context, subject string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if changed, ok := s.running[subject]; ok {
		select {
		case changed <- struct{}{}:
		default:
		}
		return
	}
	changed := make(chan struct{}, 1)
	s.running[subject] = changed
	s.drivers.Go(func() {
		for again := true; again; {
			err := panics.Contain(func() error { return s.drive(ctx, streams.Parse(subject), changed) })
			again = s.again(ctx, subject, err)
		}
	})
}

// again reports whether a driver that has returned is needed once more, and else forgets it.
func (s *supervisor) again(ctx context.Context, subject string, err error) bool {
	switch {
	case ctx.Err() != nil:
		return false
	case fault.Is(err, fault.HistoryBroken):
		s.logger.Error("a batch or a schedule is set aside, and will not move until its history is whole", "subject", subject, "error", err)
	case err != nil:
		if !errors.Is(err, context.Canceled) {
			s.logger.Warn("a batch or a schedule is held up, and will be tried again", "subject", subject, "error", err)
		}
		sleep.For(ctx, setback)
		return true
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case <-s.running[subject]:
		return true
	default:
		delete(s.running, subject)
		return false
	}
}
