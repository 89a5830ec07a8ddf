// Package enforce applies a session's policy to what reaches its gate, and
// records each write before it leaves.
package enforce

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/gate"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/ledger"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/policy"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/sleep"
)

const (
	// mostWrites bounds what a page can add to one ledger.
	mostWrites = 20_000
	// mostRefusals is how many different refusals are recorded from one action to the next.
	mostRefusals = 25
	// crashNews is how long after its sockets close the news of a crashed Chromium may come.
	crashNews = 250 * time.Millisecond
)

// Session is what an enforcer needs of its session.
type Session interface {
	State() State
	Life() context.Context
	CookieSet()
	// Panicked ends the session.
	Panicked(value any)
}

// State is a session at one moment.
type State struct {
	// Ledger is where its writes are recorded.
	Ledger *ledger.Ledger
	// Person is who is in control, if anyone is.
	Person string
	// Lost says that a fault has ended a run's session; Stopping, that the executor is going away.
	Ended, Lost, Stopping bool
}

// Options are the parts of a session that never change.
type Options struct {
	Session string
	Page    *driver.Session
	// Home takes what a browser API session writes between requests. It has no fence.
	Home *ledger.Ledger
	// Key keys every digest, since what one covers may have been typed into a password field.
	Key      []byte
	Logger   *slog.Logger
	Requests *prometheus.CounterVec
}

// Enforcer implements gate.Enforcer for one session.
type Enforcer struct {
	Options
	session Session
	// unanswered counts the writes that await their answer.
	unanswered sync.WaitGroup

	mu       sync.Mutex
	standing policy.Standing
	// signIn is the origin of the credential that was filled since the last click or key press.
	signIn   string
	closing  bool
	action   browser.Action
	traffic  *Traffic
	refusals map[string]bool
}

// New makes an enforcer that lets nothing write until Begin.
func New(s Session, o Options) *Enforcer { return &Enforcer{Options: o, session: s} }

func (e *Enforcer) change(change func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	change()
}

// Begin puts an action's policy in force.
func (e *Enforcer) Begin(r action.Requested) {
	e.change(func() {
		v := r.Action.Verb
		scripted := e.standing.Scripted && v != browser.Click && v != browser.Press && v != browser.Navigate && v != browser.Takeover
		e.standing = policy.Standing{Policy: r.Policy, Scripted: scripted || v == browser.Evaluate}
		e.action, e.traffic, e.refusals, e.closing = r.Whole(), &Traffic{}, nil, e.closing || v == browser.Close
		if v == browser.Takeover {
			e.signIn = ""
		}
	})
}

// End takes back what was granted to the action.
func (e *Enforcer) End() {
	e.change(func() { e.traffic, e.standing.SignIn, e.standing.Approver = nil, "", "" })
}

// Close lets no more writes out, waits a while for the answers to those that are, and cuts the rest off.
func (e *Enforcer) Close(patience time.Duration, cut func()) {
	e.change(func() { e.closing = true })
	answered := make(chan struct{})
	go func() {
		e.unanswered.Wait()
		close(answered)
	}()
	select {
	case <-answered:
	case <-time.After(patience):
	}
	cut()
	<-answered
}

// Filled notes that a stored credential was typed at an origin.
func (e *Enforcer) Filled(origin string) { e.change(func() { e.signIn = origin }) }

// Approved reports whether the action under way has used a yes.
func (e *Enforcer) Approved() (is bool) {
	e.change(func() { is = e.standing.Approver != "" })
	return is
}

// Traffic is what the gate has seen of the action under way.
func (e *Enforcer) Traffic() (t Traffic) {
	e.note(func(now *Traffic) { t = *now })
	return t
}

// Permit reports whether a control may be operated with no further yes.
func (e *Enforcer) Permit(intent browser.Intent) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.traffic.Intent = &intent
	if policy.SignsIn(intent) {
		e.standing.SignIn = e.signIn
	}
	if e.useGrant(e.Digest(intent)) || !e.standing.Asks(intent) {
		e.signIn = ""
		return true
	}
	e.standing.SignIn = ""
	return false
}

// AdmitScripted is Admit for a request that the executor itself sends.
func (e *Enforcer) AdmitScripted(r gate.Request, body []byte, effect browser.Effect) (_ gate.Receipt, approved bool, _ *fault.Error) {
	var scripted bool
	e.change(func() { scripted, e.standing.Scripted, e.standing.Effect = e.standing.Scripted, true, effect })
	receipt, refused := e.Admit(r, body)
	approved = e.Approved()
	e.change(func() { e.standing.Scripted, e.standing.Effect, e.standing.Approver = scripted, "", "" })
	return receipt, approved, refused
}

func (e *Enforcer) useGrant(fingerprint string) bool {
	grant := e.standing.Grant
	if grant == nil || grant.Fingerprint != fingerprint {
		return false
	}
	e.standing.Approver = grant.Person
	return true
}

// Fingerprint stands for a write by an action that operates no control.
func (e *Enforcer) Fingerprint(a browser.Action, r action.Request) string {
	values := []json.RawMessage{a.Value, a.Body}
	for _, field := range a.Fields {
		values = append(values, field.Value)
	}
	return e.Digest([]any{a.Verb, a.URL, a.Locator, a.Expression, a.Checked, a.FileID, values, r.Method, policy.Bare(r.URL)})
}

// Digest is a keyed hash.
func (e *Enforcer) Digest(what any) string {
	mac := hmac.New(sha256.New, e.Key)
	_ = json.NewEncoder(mac).Encode(what) // It came from JSON.
	return hex.EncodeToString(mac.Sum(nil))
}

// Screen implements gate.Enforcer.
func (e *Enforcer) Screen(r gate.Request) (bool, *fault.Error) {
	var standing policy.Standing
	e.change(func() { standing = e.standing })
	if !standing.Reaches(r.Origin) {
		why := fault.New(fault.DestinationBlocked, "%s is not among this run's allowed_origins", r.Origin).
			Advise("Stay on the origins that the run's policy allows.")
		e.Refused(r, why)
		return false, why
	}
	return standing.Writes(r.Request), nil
}

// CookieSet implements gate.Enforcer.
func (e *Enforcer) CookieSet() { e.session.CookieSet() }

// Refused implements gate.Enforcer.
func (e *Enforcer) Refused(r gate.Request, why *fault.Error) {
	r.Request = e.masked(r.Request, nil)
	e.refuse(Refusal{Request: r, Why: why, State: action.Blocked})
}

// Admit implements gate.Enforcer. The verdict and its commit share one guard, so
// a fence or a hold that the ledger has gained meanwhile cannot be missed.
func (e *Enforcer) Admit(r gate.Request, body []byte) (gate.Receipt, *fault.Error) {
	r.Request = e.masked(r.Request, body)
	now := e.session.State()
	e.change(func() {
		if now.Ended = now.Ended || e.closing; !now.Ended {
			e.unanswered.Add(1)
		}
	})
	if now.Ended {
		return nil, fault.New(fault.WriteBlocked, "the session is closing")
	}
	var verdict policy.Verdict
	id, err := now.Ledger.Append(func(recorded *action.Ledger) []fact.Fact {
		if verdict = e.judge(r, now, recorded); verdict.Refused != "" {
			return nil
		}
		return fact.List(verdict.Sent)
	})
	if err == nil && verdict.Refused == "" {
		e.Requests.WithLabelValues("sent").Inc()
		e.note(func(t *Traffic) { t.Sent++ })
		return receipt{e, now.Ledger, id}, nil
	}
	e.unanswered.Done()
	refused := Refusal{Request: r, State: verdict.Refused, Need: verdict.Need, Why: fault.New(fault.WriteBlocked, "%s", verdict.Reason)}
	switch {
	case err != nil:
		e.Logger.Error("a write could not be recorded, and did not leave", "subject", now.Ledger.Subject(), "error", err)
		refused.Why = fault.New(fault.From(err).Code, "it could not be recorded: %s", fault.From(err).Message)
		e.note(func(t *Traffic) { t.refused(refused) })
		return nil, refused.Why
	case verdict.Refused == action.Held:
		refused.Why = fault.New(fault.ApprovalRequired, "%s", verdict.Reason)
	}
	e.refuse(refused)
	return nil, refused.Why
}

func (e *Enforcer) judge(r gate.Request, now State, recorded *action.Ledger) policy.Verdict {
	switch {
	case now.Ledger != e.Home && !recorded.Admits(e.Session):
		return policy.Verdict{Refused: action.Blocked, Reason: "the browser was paused or stopped"}
	case len(recorded.Writes) >= mostWrites:
		return policy.Verdict{Refused: action.Blocked, Reason: "the page has made too many writes"}
	}
	person := e.session.State().Person
	e.mu.Lock()
	defer e.mu.Unlock()
	e.standing.Person = person
	verdict := e.standing.Judge(r.Request, recorded)
	if verdict.Refused == action.Held && e.traffic != nil && e.useGrant(e.Fingerprint(e.action, r.Request)) {
		return e.standing.Judge(r.Request, recorded)
	}
	return verdict
}

// masked is a request as it may be stored. A hash of a secret would let it be guessed.
func (e *Enforcer) masked(r action.Request, body []byte) action.Request {
	r.URL = e.Page.Mask(r.URL)
	r.URL = strings.ToValidUTF8(r.URL[:min(len(r.URL), browser.MaxURL)], "")
	if len(body) > 0 {
		sum := sha256.Sum256(e.Page.MaskBytes(body))
		r.BodySHA256 = hex.EncodeToString(sum[:])
	}
	return r
}

// refuse tells the action under way, and the ledger unless it has just heard the same.
func (e *Enforcer) refuse(r Refusal) {
	e.Requests.WithLabelValues(string(r.State)).Inc()
	e.note(func(t *Traffic) { t.refused(r) })
	kind := r.Method + " " + policy.Bare(r.URL)
	if r.Method == http.MethodGet && !r.Navigation && r.Channel == "" {
		kind = r.Origin
	}
	now, news := e.session.State(), false
	e.change(func() {
		if now.Ended || e.closing || e.refusals[kind] || (len(e.refusals) >= mostRefusals && !r.Top) {
			return
		}
		if e.refusals == nil {
			e.refusals = map[string]bool{}
		}
		if len(e.refusals) < 2*mostRefusals {
			e.refusals[kind], news = true, true
		}
	})
	if news {
		now.Ledger.Record(action.WriteRefused{Request: r.Request.Request, State: r.State, Reason: r.Why.Message})
	}
}

// note adds to the traffic of the action under way, if there is one.
func (e *Enforcer) note(add func(*Traffic)) {
	e.change(func() {
		if e.traffic != nil {
			add(e.traffic)
		}
	})
}

// receipt records the rest of a write in the ledger that has its beginning.
// What was open when a run's session is lost stays open there, which makes the run ask a person.
type receipt struct {
	e      *Enforcer
	ledger *ledger.Ledger
	id     int
}

// Answered implements gate.Receipt.
func (r receipt) Answered(status int, failure string) {
	defer r.e.unanswered.Done()
	if failure == "" || !r.e.session.State().Lost {
		r.ledger.Record(action.WriteAnswered{Write: r.id, Status: status, Failure: failure})
	}
}

// Closed implements gate.Receipt.
func (r receipt) Closed() {
	sleep.For(r.e.session.Life(), crashNews)
	if now := r.e.session.State(); !now.Lost && !now.Stopping {
		r.ledger.Record(action.ChannelClosed{Write: r.id})
	}
}
