package executor

import (
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/gate"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/policy"
)

const (
	// mostWrites bounds what a page can add to one ledger.
	mostWrites = 20_000
	// mostRefusals is how many different refusals are recorded from one action to the next.
	mostRefusals = 25
	// crashNews is how long after its sockets close the news of a crashed Chromium may come.
	crashNews = 250 * time.Millisecond
)

// keeper is a session as its gate sees it.
type keeper struct{ *session }

// Screen implements gate.Keeper.
func (k keeper) Screen(r gate.Request) (bool, *fault.Error) {
	standing := k.look().standing
	if !standing.Reaches(r.Origin) {
		why := fault.New(fault.DestinationBlocked, "%s is not among this run's allowed_origins", r.Origin).
			Advise("Stay on the origins that the run's policy allows.")
		k.Refused(r, why)
		return false, why
	}
	return standing.Writes(r.Request), nil
}

// CookieSet implements gate.Keeper.
func (k keeper) CookieSet() { k.logins.changed.Store(true) }

// Refused implements gate.Keeper.
func (k keeper) Refused(r gate.Request, why *fault.Error) {
	r.Request = k.masked(r.Request, nil)
	k.refuse(refusal{Request: r, why: why, state: action.Blocked})
}

// Admit implements gate.Keeper. The verdict and its commit share one guard, so
// a fence or a hold that the ledger has gained meanwhile cannot be missed.
func (k keeper) Admit(r gate.Request, body []byte) (gate.Receipt, *fault.Error) {
	r.Request = k.masked(r.Request, body)
	var now state
	k.change(func() {
		if now = k.state; !now.closing {
			k.unanswered.Add(1)
		}
	})
	if now.closing {
		return nil, fault.New(fault.WriteBlocked, "the session is closing")
	}
	var verdict policy.Verdict
	l, id := now.ledger, 0
	err := l.decide(func(recorded *action.Ledger) []fact.Fact {
		if verdict, id = k.judge(r, l, recorded), l.subject.Head.Facts+1; verdict.Refused != "" {
			return nil
		}
		return fact.List(verdict.Sent)
	})
	if err == nil && verdict.Refused == "" {
		k.e.metrics.writes.WithLabelValues("sent").Inc()
		k.note(func(t *traffic) { t.sent++ })
		return receipt{k.session, l, id}, nil
	}
	k.unanswered.Done()
	refused := refusal{Request: r, state: verdict.Refused, need: verdict.Need, why: fault.New(fault.WriteBlocked, "%s", verdict.Reason)}
	switch {
	case err != nil:
		k.e.logger.Error("a write could not be recorded, and did not leave", "subject", l.subject.Name, "error", err)
		refused.why = fault.New(fault.From(err).Code, "it could not be recorded: %s", fault.From(err).Message)
		k.note(func(t *traffic) { t.refused(refused) })
		return nil, refused.why
	case verdict.Refused == action.Held:
		refused.why = fault.New(fault.ApprovalRequired, "%s", verdict.Reason)
	}
	k.refuse(refused)
	return nil, refused.why
}

func (s *session) judge(r gate.Request, l *ledger, recorded *action.Ledger) policy.Verdict {
	switch {
	case l != s.home && !recorded.Admits(s.id):
		return policy.Verdict{Refused: action.Blocked, Reason: "the browser was paused or stopped"}
	case len(recorded.Writes) >= mostWrites:
		return policy.Verdict{Refused: action.Blocked, Reason: "the page has made too many writes"}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	verdict := s.standing.Judge(r.Request, recorded)
	if verdict.Refused == action.Held && s.job != nil && s.job.useGrant(s.job.fingerprint(r.Request)) {
		return s.standing.Judge(r.Request, recorded)
	}
	return verdict
}

// masked is a request as it may be stored. A hash of a secret would let it be guessed.
func (s *session) masked(r action.Request, body []byte) action.Request {
	r.URL = s.page.Mask(r.URL)
	r.URL = strings.ToValidUTF8(r.URL[:min(len(r.URL), browser.MaxURL)], "")
	if len(body) > 0 {
		sum := sha256.Sum256(s.page.MaskBytes(body))
		r.BodySHA256 = hex.EncodeToString(sum[:])
	}
	return r
}

// refuse tells the action under way, and the ledger unless it has just heard the same.
func (s *session) refuse(r refusal) {
	s.e.metrics.writes.WithLabelValues(string(r.state)).Inc()
	s.note(func(t *traffic) { t.refused(r) })
	kind := r.Method + " " + policy.Bare(r.URL)
	if r.Method == http.MethodGet && !r.Navigation && r.Channel == "" {
		kind = r.Origin
	}
	var l *ledger
	s.change(func() {
		if s.closing || s.refusals[kind] || (len(s.refusals) >= mostRefusals && !r.Top) {
			return
		}
		if s.refusals == nil {
			s.refusals = map[string]bool{}
		}
		if len(s.refusals) < 2*mostRefusals {
			s.refusals[kind], l = true, s.ledger
		}
	})
	if l != nil {
		l.record(action.WriteRefused{Request: r.Request.Request, State: r.state, Reason: r.why.Message})
	}
}

// note adds to the traffic of the action under way, if there is one.
func (s *session) note(add func(*traffic)) {
	s.change(func() {
		if s.job != nil {
			add(&s.job.traffic)
		}
	})
}

// receipt records the rest of a write in the ledger that has its beginning.
type receipt struct {
	s      *session
	ledger *ledger
	id     int
}

// lost reports whether a fault has ended a run's session. What was open then
// stays open in the ledger, which makes the run ask a person.
func (r receipt) lost() bool {
	return !r.s.owner.direct && (r.s.look().cause != nil || gone(r.s.browser))
}

// Answered implements gate.Receipt.
func (r receipt) Answered(status int, failure string) {
	defer r.s.unanswered.Done()
	if failure == "" || !r.lost() {
		r.ledger.record(action.WriteAnswered{Write: r.id, Status: status, Failure: failure})
	}
}

// Closed implements gate.Receipt.
func (r receipt) Closed() {
	if pause(r.s.life, crashNews); !r.lost() && r.s.e.life.Err() == nil {
		r.ledger.record(action.ChannelClosed{Write: r.id})
	}
}
