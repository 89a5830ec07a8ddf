// Package enforce runs a session's policy on what reaches its gate. It records
// each write before it leaves, and keeps those that wait for a yes. The rules
// themselves are in internal/domain/policy.
package enforce

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/policy"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/ledger"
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
	// Sites are those of the session's account.
	Sites []account.SiteStored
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
	// deciding is held from a write's verdict until the policy has heard of it, so
	// that no two writes spend one yes. It is taken before a ledger's lock, and mu after.
	deciding sync.Mutex
	// unanswered counts the writes that await their answer, and awaited those of them that are not the page's own.
	unanswered, awaited sync.WaitGroup

	mu      sync.Mutex
	policy  policy.Session
	closing bool
	// traffic is that of the action under way, if there is one.
	traffic *Traffic
	// parked are the writes that wait, by their tickets. waits is closed once one does during the action under way.
	parked map[int]*parked
	waits  chan struct{}
	// labelled is when a control that needs a yes was last operated.
	labelled time.Time
	// refusals are those that are on record since the last action began.
	refusals map[string]bool
}

// New makes an enforcer that lets no write out until Begin.
func New(s Session, o Options) *Enforcer {
	return &Enforcer{Options: o, session: s, parked: map[int]*parked{}, waits: make(chan struct{})}
}

// Policy gives an input to the session's policy, or asks it something.
func (e *Enforcer) Policy(use func(*policy.Session)) { e.change(func() { use(&e.policy) }) }

func (e *Enforcer) change(change func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	change()
}

// Begin puts an action's policy in force.
func (e *Enforcer) Begin(r action.Requested) {
	e.change(func() {
		e.policy.Begin(r.Policy)
		e.traffic, e.waits, e.refusals, e.closing = &Traffic{}, make(chan struct{}), nil, e.closing || r.Action.Verb == browser.Close
	})
}

// End takes back what was granted to the action.
func (e *Enforcer) End() {
	e.change(func() {
		e.policy.End()
		e.traffic = nil
	})
}

// Close lets no more writes out, waits a while for the answers to those of actions, and cuts the rest off.
func (e *Enforcer) Close(patience time.Duration, cut func()) {
	e.deciding.Lock()
	e.change(func() { e.closing = true })
	e.deciding.Unlock()
	answered := make(chan struct{})
	go func() {
		e.awaited.Wait()
		close(answered)
	}()
	select {
	case <-answered:
	case <-time.After(patience):
	}
	cut()
	e.unanswered.Wait()
}

// Operate tells the policy of a control that is about to be operated, and reports whether its writes could need a yes.
func (e *Enforcer) Operate(c policy.Control) (mayAsk bool) {
	e.withLedger(func(l *action.Ledger) {
		if e.policy.Operate(c); e.policy.Expects() {
			e.labelled = time.Now()
		}
		e.traffic.Control, mayAsk = &c, e.policy.MayAsk(l)
	})
	return mayAsk
}

// AsksFirst is the question to ask before the control is operated, or nil.
func (e *Enforcer) AsksFirst(intent browser.Intent) (need *api.Need) {
	mac := hmac.New(sha256.New, e.Key)
	_ = json.NewEncoder(mac).Encode(intent) // It came from JSON.
	e.withLedger(func(l *action.Ledger) { need = e.policy.AsksFirst(hex.EncodeToString(mac.Sum(nil)), l) })
	return need
}

func (e *Enforcer) withLedger(use func(*action.Ledger)) {
	e.session.State().Ledger.Read(func(l *action.Ledger) { e.change(func() { use(l) }) })
}

// Screen implements gate.Enforcer.
func (e *Enforcer) Screen(r policy.Request) (write bool, refusal *fault.Error) {
	defer e.contain(&refusal)
	reaches := false
	e.change(func() {
		reaches = e.policy.Reaches(r.Origin)
		write = reaches && e.policy.Screen(r)
	})
	if !reaches {
		refusal = fault.New(fault.DestinationBlocked, "%s is not among this run's allowed_origins", r.Origin).
			Advise("Stay on the origins that the run's policy allows.")
		e.Refused(r, refusal)
	}
	return write, refusal
}

// CookieSet implements gate.Enforcer.
func (e *Enforcer) CookieSet() { e.session.CookieSet() }

// Refused implements gate.Enforcer.
func (e *Enforcer) Refused(r policy.Request, why *fault.Error) {
	e.refuse(Refusal{Request: r, Record: e.record(r), Why: why, State: action.Blocked})
}

// contain, when deferred, turns a panic into a refusal and the end of this one session.
func (e *Enforcer) contain(refusal **fault.Error) {
	if value := recover(); value != nil {
		e.session.Panicked(value)
		*refusal = errClosing()
	}
}

func errClosing() *fault.Error { return fault.New(fault.WriteBlocked, "the session is closing") }
