package eventlog

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const (
	// maxConflicts bounds how often one decision is made anew.
	maxConflicts = 200
	// recheck is how often a waiting reader asks for commits that it was not told of.
	recheck = time.Second
	// inboxSize is how many unread notices a watcher keeps. Past it, it reads the stream.
	inboxSize = 32
)

// State is what a subject's facts fold into.
type State interface{ Apply(fact.Entry) }

// Subject is one subject's state, kept in step with the log. It is not safe
// for concurrent use.
type Subject[S State] struct {
	Name  string
	State S
	Head  Head

	log   *Log
	inbox chan Record
	// blind is set until the first read after watching began.
	blind bool
	// unknown is the first thing in its commits that this release does not know.
	unknown string
}

// At returns a subject that is taken to be empty. Nothing is read until
// Refresh, or until an append proves that wrong.
func At[S State](l *Log, name string, empty S) *Subject[S] {
	return &Subject[S]{Name: name, State: empty, log: l}
}

// Load reads a subject's whole history into its empty state.
func Load[S State](ctx context.Context, l *Log, name string, empty S) (*Subject[S], error) {
	s := At(l, name, empty)
	return s, s.Refresh(ctx)
}

// LoadLast reads only the newest commit, for a subject each of whose commits
// states everything that matters.
func LoadLast[S State](ctx context.Context, l *Log, name string, empty S) (*Subject[S], error) {
	s := At(l, name, empty)
	r, found, err := l.Last(ctx, name)
	if err != nil || !found {
		return s, err
	}
	c, err := l.Decode(ctx, r)
	if err == nil {
		s.Take(c)
	}
	return s, err
}

// Refresh reads what was committed since the subject last looked.
func (s *Subject[S]) Refresh(ctx context.Context) error {
	commits, err := s.log.Read(ctx, s.Name, s.Head)
	if err != nil {
		return err
	}
	for _, c := range commits {
		s.Take(c)
	}
	s.blind = false
	return nil
}

// Take folds in a commit that is known to be the next.
func (s *Subject[S]) Take(c Commit) {
	for _, e := range c.Entries {
		s.State.Apply(e)
	}
	s.Head, s.unknown = c.Head(), cmp.Or(s.unknown, c.Unknown)
}

// Offer folds in a record from Follow or Watch. It skips one that it has, and
// reads the stream if some are missing between.
func (s *Subject[S]) Offer(ctx context.Context, r Record) error {
	if r.Seq <= s.Head.Seq {
		return nil
	}
	c, err := s.log.Decode(ctx, r)
	if err != nil {
		return err
	}
	if c.Follows(s.Head) != nil {
		return s.Refresh(ctx)
	}
	s.Take(c)
	return nil
}

// Change is these facts, guarded by the subject's head, for Log.Append.
func (s *Subject[S]) Change(facts ...fact.Fact) Change {
	return Change{Subject: s.Name, After: s.Head, Facts: facts, unknown: s.unknown}
}

// Decide commits what decide returns. If the subject has moved on, it catches
// up and asks again, so decide must only look. An error or an empty result
// commits nothing, and rests on the state as last read.
func (s *Subject[S]) Decide(ctx context.Context, actor fact.Actor, decide func(S) ([]fact.Fact, error)) error {
	for range maxConflicts {
		facts, err := decide(s.State)
		if err != nil || len(facts) == 0 {
			return err
		}
		commits, err := s.log.Append(ctx, actor, s.Change(facts...))
		if err == nil {
			s.Take(commits[0])
			return nil
		}
		if !errors.Is(err, ErrConflict) {
			return err
		}
		before := s.Head
		if err := s.Refresh(ctx); err != nil {
			return err
		}
		if s.Head == before {
			// The other write is still on its way through the cluster.
			time.Sleep(retryPause / 10)
		}
	}
	return fault.New(fault.Unavailable, "%s is being written by too many at once", s.Name)
}

// Watch starts listening for the subject's commits, so that Wait need not.
// Watching before an append spares Wait a read: nothing after it can be missed.
func (s *Subject[S]) Watch() (stop func(), err error) {
	inbox := make(chan Record, inboxSize)
	unwatch, err := s.log.Watch(s.Name, func(r Record) {
		for {
			select {
			case inbox <- r:
				return
			default:
			}
			// Dropping the oldest leaves a gap before the newest, which Offer fills.
			select {
			case <-inbox:
			default:
			}
		}
	})
	if err != nil {
		return nil, err
	}
	s.inbox, s.blind = inbox, false
	return func() { unwatch(); s.inbox = nil }, nil
}

// Wait returns once done holds, or with ctx's error. It asks done after each
// commit and at least once a second.
func (s *Subject[S]) Wait(ctx context.Context, done func(S) bool) error {
	if s.inbox == nil {
		stop, err := s.Watch()
		if err != nil {
			return err
		}
		defer stop()
		s.blind = true
	}
	tick := time.NewTicker(recheck)
	defer tick.Stop()
	for !done(s.State) {
		var err error
		if s.blind {
			err = s.Refresh(ctx)
		} else {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case r := <-s.inbox:
				err = s.Offer(ctx, r)
			case <-tick.C:
				err = s.Refresh(ctx)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
