package simulation

import (
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/policy"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// session is a browser on the shop, behind the executor's own policy. A click orders, at once or a
// moment after it is answered. Its page may send an order twice, and has a heartbeat.
type session struct {
	id, page string
	// order is what its form holds. The shop's price may differ from one session to the next.
	order  policy.Write
	run    *record
	policy policy.Session
	// parked are the writes that wait, by their tickets. deciding is the enforcer's lock.
	parked   map[int]policy.Write
	deciding bool
}

var (
	orders    = []policy.Write{post("/order", "price=12"), post("/order", "price=120")}
	heartbeat = post("/heartbeat", "")
	buy       = policy.Control{Intent: browser.Intent{Origin: shop, Control: "Buy", Effect: browser.Purchase}}
)

func post(path, body string) policy.Write {
	w := policy.Write{Request: policy.Request{Method: "POST", URL: shop + path, Origin: shop, ContentType: "application/x-www-form-urlencoded"}}
	w.Decoded = w.Decode([]byte(body))
	w.Record = action.Request{Method: w.Method, URL: w.URL, Origin: shop, Content: w.Decoded.Record(strings.Clone, nil)}
	return w
}

func (w *world) newSession(id string) *session {
	return &session{id: id, page: formPage, order: orders[w.rng.IntN(4)/3], parked: map[int]policy.Write{}}
}

// operate does what the executor's job does.
func (t *task) operate(s *session, r action.Requested, done *action.Finished) {
	w := t.w
	s.policy.Begin(r.Policy)
	defer s.policy.End()
	t.nap(time.Second)
	if w.fault(1) {
		t.sleep(time.Minute)
	}
	if w.chance(10) {
		t.send(s, heartbeat)
	}
	if r.Lingers {
		t.nap(3 * time.Second)
	}
	tickets, asked := s.policy.Waiting()
	// Only the button of a sign-in has a selector.
	buys := r.Action.Verb == browser.Click && r.Action.Selector == ""
	switch verb := r.Action.Verb; {
	case verb == browser.Close || verb == browser.Takeover || (asked && w.fault(10)): // The page may give up.
		for _, ticket := range tickets {
			s.policy.Withdraw(ticket)
		}
	case len(tickets) > 0 && r.First:
		done.Waiting = true
		return
	case !asked:
		done.Answer.Rejected = true
	case len(tickets) > 0:
		s.policy.Resume()
		for _, ticket := range tickets {
			t.admit(s, s.parked[ticket], func(*action.Ledger) policy.Verdict { return s.policy.Answer(ticket) })
		}
		if !r.Resumes && buys {
			t.click(s, r.Action.Sends)
		}
	case buys:
		t.click(s, r.Action.Sends)
	}
	done.GrantUsed, done.Expects = s.policy.YesUsed(), s.policy.Expects()
	if r.Action.Verb != browser.Close && r.Action.Verb != browser.Takeover && !r.First {
		done.Need = s.policy.Question()
	}
	if done.Need != nil {
		done.Answer = browser.Answer{Code: fault.ApprovalRequired, Rejected: done.Answer.Rejected}
		return
	}
	done.Answer.Page = &browser.Page{URL: shop, Text: s.page}
	switch verb := r.Action.Verb; {
	case verb == browser.Hover && w.chance(50):
		done.Answer = browser.Answer{Rejected: true, Code: fault.TargetNotFound}
	case verb == browser.Navigate && w.chance(20):
		done.Answer.Page.Status = browser.LoginRequired
	}
}

func (t *task) click(s *session, sends []browser.Write) {
	s.policy.Act(policy.Step{Kind: policy.Inputs, Page: shop, Sends: sends})
	s.policy.Operate(buy)
	if t.w.chance(60) {
		t.submit(s)
		return
	}
	s.page = waitingPage
	t.w.spawn(t.owner, func(t *task) { t.nap(2 * time.Second); t.submit(s) })
}

func (t *task) submit(s *session) {
	// Where the run may buy unasked, nothing stops a page that orders twice.
	if t.send(s, s.order); s.run.chain.asks && t.w.chance(20) {
		t.send(s, s.order)
	}
}

func (t *task) send(s *session, write policy.Write) {
	if s.policy.Screen(write.Request) {
		t.admit(s, write, func(l *action.Ledger) policy.Verdict { return s.policy.Judge(write, l) })
	}
}

// admit is the gate: the write is committed, and only then does the shop see it.
func (t *task) admit(s *session, write policy.Write, judge func(*action.Ledger) policy.Verdict) {
	for s.deciding {
		t.nap(100 * time.Millisecond)
	}
	s.deciding = true
	r := s.run
	ledger := t.w.ledger(r.id)
	var v policy.Verdict
	ledger.decide(t, func(l *action.Ledger) []fact.Fact {
		if v = judge(l); !l.Admits(s.id) {
			v = v.Stopped("it is fenced")
		}
		if v.Outcome != policy.Send {
			return nil
		}
		return fact.List(v.Sent)
	})
	s.parked[s.policy.Record(write, v)], s.deciding = write, false
	page := formPage
	if v.Outcome == policy.Send {
		answer := action.WriteAnswered{Write: ledger.seen, Status: 500}
		t.w.ordered(r, answer.Write)
		if t.nap(time.Second); !t.w.fault(10) {
			answer.Status, page = 200, receiptPage
		}
		ledger.decide(t, func(*action.Ledger) []fact.Fact { return fact.List(answer) })
	}
	if write.URL != heartbeat.URL && s.page != receiptPage {
		s.page = page
	}
}
