package enforce

import (
	"context"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/policy"
	"github.com/ramtrail/ramtrail/internal/domain/site"
	"github.com/ramtrail/ramtrail/internal/platform/sleep"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/gate"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/ledger"
)

const (
	// mostWrites bounds what a page can add to one ledger.
	mostWrites = 20_000
	// crashNews is how long after its sockets close the news of a crashed Chromium may come.
	crashNews = 250 * time.Millisecond
)

// decision is what became of a write. With none of the three, it only reads.
type decision struct {
	receipt *receipt
	refusal *fault.Error
	parked  *parked
}

// Admit implements gate.Enforcer.
func (e *Enforcer) Admit(ctx context.Context, r policy.Request, body []byte) (_ gate.Receipt, refusal *fault.Error) {
	defer e.contain(&refusal)
	return e.AdmitWrite(ctx, e.Describe(r, body))
}

// AdmitWrite is Admit for a write that has been described.
func (e *Enforcer) AdmitWrite(ctx context.Context, w policy.Write) (gate.Receipt, *fault.Error) {
	now := e.session.State()
	w.Person, w.Site = now.Person, site.RulesOf(now.Sites, w.Origin)
	d := e.decide(w, func(l *action.Ledger) policy.Verdict { return e.policy.Judge(w, l) })
	if d.parked != nil {
		d = e.await(ctx, d.parked)
	}
	if d.receipt == nil {
		return nil, d.refusal
	}
	return d.receipt, nil
}

// decide commits a write's verdict. The two share one guard, so a fence or a
// hold that the ledger has gained meanwhile cannot be missed.
func (e *Enforcer) decide(w policy.Write, judge func(*action.Ledger) policy.Verdict) decision {
	e.deciding.Lock()
	defer e.deciding.Unlock()
	now := e.session.State()
	var v policy.Verdict
	id, err := now.Ledger.Append(func(l *action.Ledger) []fact.Fact {
		e.change(func() {
			switch v = judge(l); {
			case now.Ended || e.closing:
				v = v.Stopped("the session is closing")
			case now.Ledger != e.Home && !l.Admits(e.Session):
				v = v.Stopped("the browser was paused or stopped")
			case len(l.Writes) >= mostWrites:
				v = v.Stopped("the page has made too many writes")
			}
		})
		if v.Outcome != policy.Send {
			return nil
		}
		return fact.List(v.Sent)
	})
	var d decision
	e.change(func() {
		if ticket := e.policy.Record(w, v); v.Outcome == policy.Wait {
			d.parked = e.park(ticket, w)
		}
	})
	refused := Refusal{Request: w.Request, Record: v.Sent.Request, State: action.Blocked, Why: fault.New(fault.WriteBlocked, "%s", v.Reason)}
	switch {
	case v.Outcome == policy.Read || v.Outcome == policy.Wait:
		return d
	case err != nil:
		e.Logger.Error("a write could not be recorded, and did not leave", "subject", now.Ledger.Subject(), "error", err)
		refused.Why = fault.New(fault.From(err).Code, "it could not be recorded: %s", fault.From(err).Message)
		e.note(func(t *Traffic) { t.refused(refused) })
		return decision{refusal: refused.Why}
	case v.Outcome == policy.Send:
		return decision{receipt: e.sent(now.Ledger, id, v.Sent)}
	case v.Outcome == policy.Hold:
		refused.State, refused.Why = action.Held, fault.New(fault.ApprovalRequired, "%s", v.Reason)
	}
	// A page may load its data by a POST of its own, and a ruling on that needs all of its fields.
	refused.Record.Content = w.Record.Content
	e.refuse(refused)
	return decision{refusal: refused.Why}
}

// receipt records the rest of a write in the ledger that has its beginning.
// What was open when a run's session is lost stays open there, which makes the run ask a person.
type receipt struct {
	e      *Enforcer
	ledger *ledger.Ledger
	id     int
	own    bool
	// answered is closed once the site's answer, or the lack of one, is on record.
	answered chan struct{}
}

func (e *Enforcer) sent(l *ledger.Ledger, id int, sent action.WriteSent) *receipt {
	e.Requests.WithLabelValues("sent").Inc()
	if e.unanswered.Add(1); !sent.Own {
		e.awaited.Add(1)
		e.note(func(t *Traffic) { t.Sent++ })
	}
	return &receipt{e: e, ledger: l, id: id, own: sent.Own, answered: make(chan struct{})}
}

// Answered implements gate.Receipt.
func (r *receipt) Answered(status int, failure string) {
	defer close(r.answered)
	defer r.e.unanswered.Done()
	if !r.own {
		defer r.e.awaited.Done()
	}
	if failure == "" || !r.e.session.State().Lost {
		r.ledger.Record(action.WriteAnswered{Write: r.id, Status: status, Failure: failure})
	}
}

// Closed implements gate.Receipt.
func (r *receipt) Closed() {
	sleep.For(r.e.session.Life(), crashNews)
	if now := r.e.session.State(); !now.Lost && !now.Stopping {
		r.ledger.Record(action.ChannelClosed{Write: r.id})
	}
}
