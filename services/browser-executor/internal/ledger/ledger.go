// Package ledger shares the subjects of ACTIONS that an executor has open.
package ledger

import (
	"context"
	"log/slog"
	"sync"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
)

// Ledger is one subject of ACTIONS, shared by an action and the writes of its
// page. Its lock is taken before a session's, never after.
type Ledger struct {
	set     *Set
	mu      sync.Mutex
	subject *eventlog.Subject[*watched]
	// users is guarded by the lock of the set.
	users int
}

// watched tells of a fence however it is learned: from the stream, or from a commit that lost its guard.
type watched struct {
	action.Ledger
	fenced func(action.Interrupted)
}

func (w *watched) Apply(e fact.Entry) {
	w.Ledger.Apply(e)
	if fence, ok := e.Fact.(action.Interrupted); ok && w.fenced != nil {
		w.fenced(fence)
	}
}

// Set is the ledgers that an action or a session uses now.
type Set struct {
	life   context.Context
	log    *eventlog.Log
	actor  fact.Actor
	logger *slog.Logger

	mu   sync.Mutex
	open map[string]*Ledger
}

// NewSet makes a set whose commits are the actor's.
func NewSet(life context.Context, log *eventlog.Log, actor fact.Actor, logger *slog.Logger) *Set {
	return &Set{life: life, log: log, actor: actor, logger: logger, open: map[string]*Ledger{}}
}

// Use reads nothing. Each use needs one Release.
func (s *Set) Use(subject string) *Ledger {
	s.mu.Lock()
	defer s.mu.Unlock()
	l := s.open[subject]
	if l == nil {
		l = &Ledger{set: s, subject: eventlog.At(s.log, subject, &watched{})}
		s.open[subject] = l
	}
	l.users++
	return l
}

// Release stops following the ledger once nobody uses it. It can still be committed to.
func (l *Ledger) Release() {
	l.set.mu.Lock()
	defer l.set.mu.Unlock()
	if l.users--; l.users == 0 {
		delete(l.set.open, l.subject.Name)
	}
}

// Subject is the ledger's name in ACTIONS.
func (l *Ledger) Subject() string { return l.subject.Name }

// Offer folds in a commit from the stream. Unless it is wanted, a ledger that has not been read stays unread.
func (l *Ledger) Offer(r eventlog.Record, wanted bool) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !wanted && l.subject.Head.Seq == 0 {
		return nil
	}
	return l.subject.Offer(l.set.life, r)
}

// Watch calls start with the ledger as it stands, and then fenced at each later fence. Both run under the ledger's lock.
func (l *Ledger) Watch(start func(*action.Ledger), fenced func(action.Interrupted)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.subject.State.fenced = fenced
	start(&l.subject.State.Ledger)
}

// Read looks at the ledger as this process knows it.
func (l *Ledger) Read(look func(*action.Ledger)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	look(&l.subject.State.Ledger)
}

// Decide commits what decide returns, asking again if the ledger has moved on.
func (l *Ledger) Decide(decide func(*action.Ledger) []fact.Fact) error {
	_, err := l.Append(decide)
	return err
}

// Append is Decide that also gives the position of the first fact.
func (l *Ledger) Append(decide func(*action.Ledger) []fact.Fact) (first int, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	err = l.subject.Decide(context.WithoutCancel(l.set.life), l.set.actor, func(w *watched) ([]fact.Fact, error) {
		first = l.subject.Head.Facts + 1
		return decide(&w.Ledger), nil
	})
	return first, err
}

// Record commits a fact that nothing can make untrue. Without it the ledger errs on the side of doubt.
func (l *Ledger) Record(f fact.Fact) {
	if err := l.Decide(func(*action.Ledger) []fact.Fact { return fact.List(f) }); err != nil {
		l.set.logger.Error("a fact could not be recorded", "fact", f.Type(), "subject", l.subject.Name, "error", err)
	}
}
