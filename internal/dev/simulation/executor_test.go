package simulation

import (
	"slices"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const (
	shop        = "https://shop.example"
	formPage    = "form"
	waitingPage = "waiting"
	receiptPage = "receipt"
)

// session is a browser on the shop. A click orders, at once or a moment after it is answered.
type session struct {
	id     string
	page   string
	run    *record
	ledger *view[*action.Ledger]
	policy action.Policy
}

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
		s = &session{id: request.Session, page: formPage}
	case s == nil || w.fault(2):
		s, done.Answer = nil, browser.Answer{Rejected: true, SessionClosed: true, Code: fault.SessionUnavailable}
	}
	if s != nil {
		s.run, s.ledger, s.policy = r, ledger, request.Policy
		t.operate(s, request.Action.Verb, &done)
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

func (t *task) operate(s *session, verb browser.Verb, done *action.Finished) {
	w := t.w
	t.nap(time.Second)
	if w.fault(1) {
		t.sleep(time.Minute)
	}
	if verb == browser.Click {
		grant := s.policy.Grant
		switch {
		case grant == nil && (slices.Contains(s.policy.Held, shop) || s.ledger.refresh().Holds(shop) || s.ledger.state.Awaits()):
			done.Need = &api.Need{Type: api.NeedApproval, Details: api.Details{Fingerprint: "order"}}
			done.Answer = browser.Answer{Code: fault.ApprovalRequired}
		case w.chance(40):
			s.page, done.GrantUsed = waitingPage, grant != nil
			w.spawn(t.owner, func(t *task) { t.nap(2 * time.Second); t.post(s, grant) })
		default:
			done.GrantUsed = grant != nil
			t.post(s, grant)
		}
	}
	done.Answer.Page = &browser.Page{URL: shop, Text: s.page}
}

// post is the gate: the write is committed, and only then does the shop see it.
func (t *task) post(s *session, grant *action.Grant) {
	r := s.run
	ledger := t.w.ledger(r.id)
	sent := action.WriteSent{Request: action.Request{Method: "POST", Origin: shop}}
	if grant != nil {
		sent.ApprovedBy = grant.Person
	}
	page := formPage
	if ledger.decide(t, func(l *action.Ledger) []fact.Fact {
		if !l.Admits(s.id) {
			return nil
		}
		return fact.List(sent)
	}) {
		answer := action.WriteAnswered{Write: ledger.seen, Status: 500}
		t.w.ordered(r, answer.Write)
		if t.nap(time.Second); !t.w.fault(10) {
			answer.Status, page = 200, receiptPage
		}
		ledger.decide(t, func(*action.Ledger) []fact.Fact { return fact.List(answer) })
	}
	s.page = page
}
