package simulation

import (
	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const (
	shop        = "https://shop.example"
	formPage    = "form"
	waitingPage = "waiting"
	receiptPage = "receipt"
)

func (w *world) startExecutor() {
	p := w.boot("executor")
	w.executors = append(w.executors, p)
	sessions := map[string]*session{}
	w.spawn(p, func(t *task) {
		for ; ; t.nap(poll) {
			for _, r := range w.runs {
				// It may hear of one request more than once.
				if l := r.ledger.refresh(); l.Claimable(p.boot, w.now) {
					n := l.N
					w.spawn(p, func(t *task) { t.execute(sessions, r, n) })
				}
			}
		}
	})
}

func (t *task) execute(sessions map[string]*session, r *record, n int) {
	w, ledger := t.w, t.w.ledger(r.id)
	if !ledger.decide(t, func(l *action.Ledger) []fact.Fact { return l.Start(n, t.owner.boot, w.now) }) {
		return
	}
	request := *ledger.state.Requested
	w.dispatched(r, request)
	done := action.Finished{N: n, Answer: browser.Answer{OK: true, ActionOK: true}}
	s := sessions[request.Session]
	switch {
	case request.Opening != nil && w.fault(5):
		s, done.Answer = nil, browser.Answer{Rejected: true, Code: fault.CapacityFull, RetryAfter: 2}
	case request.Opening != nil:
		s = w.newSession(request.Session)
	case s == nil || w.fault(2):
		s, done.Answer = nil, browser.Answer{Rejected: true, SessionClosed: true, Code: fault.SessionUnavailable}
	}
	if s != nil {
		s.run = r
		t.operate(s, request, &done)
	}
	if request.Action.Verb == browser.Close {
		s = nil
	}
	sessions[request.Session] = s
	ledger.decide(t, func(l *action.Ledger) []fact.Fact {
		if s == nil {
			return append(l.Finish(done), action.SessionClosed{Session: request.Session})
		}
		return l.Finish(done)
	})
}
