package executor

import (
	"context"
	"sync"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
)

// ledger is one subject of ACTIONS, shared by an action and the writes of its
// page. Its lock is taken before a session's, never after.
type ledger struct {
	e       *executor
	mu      sync.Mutex
	subject *eventlog.Subject[*watched]
	// users is guarded by the lock of ledgers.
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

// ledgers are those that an action or a session uses now.
type ledgers struct {
	mu   sync.Mutex
	open map[string]*ledger
}

// useLedger reads nothing. Each use needs one release.
func (e *executor) useLedger(subject string) *ledger {
	e.ledgers.mu.Lock()
	defer e.ledgers.mu.Unlock()
	if e.ledgers.open == nil {
		e.ledgers.open = map[string]*ledger{}
	}
	l := e.ledgers.open[subject]
	if l == nil {
		l = &ledger{e: e, subject: eventlog.At(e.Log, subject, &watched{})}
		e.ledgers.open[subject] = l
	}
	l.users++
	return l
}

// release stops following the ledger once nobody uses it. It can still be committed to.
func (l *ledger) release() {
	l.e.ledgers.mu.Lock()
	defer l.e.ledgers.mu.Unlock()
	if l.users--; l.users == 0 {
		delete(l.e.ledgers.open, l.subject.Name)
	}
}

// decide commits what decide returns, asking again if the ledger has moved on.
func (l *ledger) decide(decide func(*action.Ledger) []fact.Fact) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.subject.Decide(context.WithoutCancel(l.e.life), l.e.actor,
		func(w *watched) ([]fact.Fact, error) { return decide(&w.Ledger), nil })
}

// record commits a fact that nothing can make untrue. Without it the ledger errs on the side of doubt.
func (l *ledger) record(f fact.Fact) {
	if err := l.decide(func(*action.Ledger) []fact.Fact { return fact.List(f) }); err != nil {
		l.e.logger.Error("a fact could not be recorded", "fact", f.Type(), "subject", l.subject.Name, "error", err)
	}
}
