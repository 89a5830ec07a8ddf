package enforce

import (
	"context"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/policy"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// lateWrite is how long after its control was operated a write is still expected, such as a mail that can be called back.
const lateWrite = 10 * time.Second

// parked is a write that waits for a yes. Its bytes are in this process's memory alone.
type parked struct {
	ticket  int
	write   policy.Write
	decided chan decision
}

// park needs the enforcer's lock.
func (e *Enforcer) park(ticket int, w policy.Write) *parked {
	p := &parked{ticket: ticket, write: w, decided: make(chan decision, 1)}
	e.parked[ticket] = p
	select {
	case <-e.waits:
	default:
		close(e.waits)
	}
	return p
}

// take gives a parked write to the first who asks. They must decide on it.
func (e *Enforcer) take(ticket int) (p *parked) {
	e.change(func() {
		p = e.parked[ticket]
		delete(e.parked, ticket)
	})
	return p
}

// await keeps a write unanswered until it is decided on, or its page gives up.
func (e *Enforcer) await(ctx context.Context, p *parked) decision {
	select {
	case d := <-p.decided:
		return d
	case <-ctx.Done():
		e.withdraw(p.ticket, "the page gave up on it")
	}
	return <-p.decided
}

func (e *Enforcer) withdraw(ticket int, why string) {
	if p := e.take(ticket); p != nil {
		e.Policy(func(s *policy.Session) { s.Withdraw(ticket) })
		refusal := fault.New(fault.ApprovalRequired, "it waited for a person's approval, and %s", why)
		e.refuse(Refusal{Request: p.write.Request, Record: p.write.Record, State: action.Held, Why: refusal})
		p.decided <- decision{refusal: refusal}
	}
}

// Withdraw refuses every write that waits, and says why.
func (e *Enforcer) Withdraw(why string) {
	tickets, _ := e.Waiting()
	for _, ticket := range tickets {
		e.withdraw(ticket, why)
	}
}

// Waits is closed once a write has begun to wait during the action under way.
func (e *Enforcer) Waits() (waits <-chan struct{}) {
	e.change(func() { waits = e.waits })
	return waits
}

// Waiting lists the writes that wait, and says whether a question has shown them all.
func (e *Enforcer) Waiting() (tickets []int, asked bool) {
	e.Policy(func(s *policy.Session) { tickets, asked = s.Waiting() })
	return tickets, asked
}

// HoldsNavigation reports whether a tab's navigation waits. Such a tab answers no call.
func (e *Enforcer) HoldsNavigation() (holds bool) {
	e.change(func() {
		for _, p := range e.parked {
			holds = holds || p.write.Top
		}
	})
	return holds
}

// Answer forwards each of these writes that the action's grant names, and refuses the
// others. It returns how many left, once the site has answered them or ctx has ended.
func (e *Enforcer) Answer(ctx context.Context, tickets []int) (left int) {
	var sent []*receipt
	for _, ticket := range tickets {
		if p := e.take(ticket); p != nil {
			d := e.decide(p.write, func(*action.Ledger) policy.Verdict { return e.policy.Answer(ticket) })
			if p.decided <- d; d.receipt != nil {
				sent = append(sent, d.receipt)
			}
		}
	}
	for _, r := range sent {
		select {
		case <-r.answered:
		case <-ctx.Done():
		}
	}
	return len(sent)
}

// Expects is how much longer the last control that needs a yes may take to send its write.
func (e *Enforcer) Expects() (left time.Duration) {
	e.change(func() {
		if e.policy.Expects() {
			left = max(0, lateWrite-time.Since(e.labelled))
		}
	})
	return left
}
