package session

import (
	"context"
	"crypto/sha256"
	"errors"
	"sync"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/enforce"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/ledger"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/liveview"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/window"
)

// ErrInterrupted is the cause with which a fence stops an action.
var ErrInterrupted = errors.New("the action was interrupted")

// Session is a window in use, by a run or by a key of the browser API.
type Session struct {
	*window.Window
	ID    string
	Owner Owner
	// Enforcer decides what leaves the session.
	Enforcer *enforce.Enforcer
	// Question, Download and Picture belong to the action that has the turn.
	Question Question
	Download Download
	Picture  Picture

	host *Host
	// computer is whose logins a run's session has.
	computer string
	// shared says that it runs beside other sessions of its computer.
	shared bool
	opened time.Time
	// locale is that of its computer.
	locale string
	// presented are the secrets of sites that its gate has. They change only with the turn.
	presented map[string]account.SiteSecrets
	// home takes what a browser API session does between requests. A run's session has none.
	home *ledger.Ledger
	// turn is held by the action under way.
	turn chan struct{}
	// life ends when the session does, and quiet is closed once nothing more can leave it.
	life         context.Context
	cancel       context.CancelFunc
	quiet        chan struct{}
	recordClosed sync.Once
	logins       logins
	view         *liveview.View

	mu sync.Mutex
	state
}

// Download is a session's newest file, and the verbs that have taken it as browser.LastDownload.
type Download struct {
	ID     string
	UsedBy []browser.Verb
}

// Picture is the last that was stored of a session's page, and the run that has it.
type Picture struct {
	SHA256 [sha256.Size]byte
	Run    string
}

// Question is what one action leaves to the next about the writes that may need a yes.
type Question struct {
	// Picture shows the page as the last control was operated.
	Picture []byte
	// Page is what the page said once the question was put.
	Page api.PageSummary
	// Action is the input that the waiting writes came from, if they stopped an action.
	Action *driver.Result
}

// state is the part of a session that changes.
type state struct {
	// ledger is where its writes are recorded now.
	ledger *ledger.Ledger
	// stop ends the action under way. It is nil between actions.
	stop context.CancelCauseFunc
	// person is who is in control, if anyone is.
	person string
	// sites are those of its account, as of the start of its run.
	sites []account.SiteStored
	// used is when it last did something, and kept until when a takeover holds off its expiry.
	used, kept time.Time
	// cause is why it ended, unless it was asked to.
	ended bool
	cause *fault.Error
}

func (s *Session) now() state {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state
}

func (s *Session) change(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (now state) idle() time.Duration {
	if now.stop != nil || now.person != "" {
		return 0
	}
	return time.Since(now.used)
}

// Life ends when the session does.
func (s *Session) Life() context.Context { return s.life }

// Location is the URL of the active tab.
func (s *Session) Location() string {
	for _, tab := range s.Page.Tabs() {
		if tab.Active {
			return tab.URL
		}
	}
	return ""
}

// Begin gives the session to an action that holds its turn. From here on the
// action's policy and ledger are the session's, and it is shown live under scope.
func (s *Session) Begin(r action.Requested, l *ledger.Ledger, scope string, stop context.CancelCauseFunc) {
	l.Watch(func(recorded *action.Ledger) {
		s.change(func() {
			s.moveTo(l)
			s.stop, s.person, s.used = stop, "", time.Now()
		})
		s.Enforcer.Begin(r)
		switch {
		case recorded.Lost:
			s.fenced(l, action.Interrupted{Reason: "it had been given up", Lost: true})
		case recorded.Fence != nil || recorded.N != r.N:
			stop(ErrInterrupted)
		}
	}, func(fence action.Interrupted) { s.fenced(l, fence) })
	s.Gate.Enforce(s.Enforcer)
	s.view.ShowAs(scope)
}

// Finish ends an action's hold on the session. What was granted to it lapses.
func (s *Session) Finish() {
	s.Enforcer.End()
	s.change(func() {
		s.stop, s.used = nil, time.Now()
		if s.home != nil && s.person == "" {
			s.moveTo(s.home)
		}
	})
	s.logins.askIfChanged()
}

// moveTo needs the session's lock.
func (s *Session) moveTo(l *ledger.Ledger) {
	if s.ended || s.ledger == l {
		return
	}
	if s.ledger != nil {
		s.ledger.Release()
	}
	s.ledger = s.host.Ledgers.Use(l.Subject())
}

// fenced stops the action and the person that a ledger's fence is meant for. It is called under that ledger's lock.
func (s *Session) fenced(l *ledger.Ledger, fence action.Interrupted) {
	now := s.now()
	switch {
	case now.ended:
	case fence.Lost && (now.ledger == l || s.Owner.Direct):
		s.End(fault.New(fault.BrowserDisconnected, "the session was given up: %s", fence.Reason))
	case now.ledger == l:
		if now.stop != nil {
			now.stop(ErrInterrupted)
		}
		s.dismissPerson()
		if !s.Owner.Direct {
			s.Gate.CutChannels()
			s.logins.ask()
		}
	}
}

// HandOver gives a person the browser, unless the action's ctx has ended. With no person, it only keeps the session for one.
func (s *Session) HandOver(ctx context.Context, person string) (ok bool) {
	s.change(func() {
		// A fence stops the action before it dismisses the person, so this cannot undo one.
		if ok = ctx.Err() == nil; ok {
			s.person, s.kept = person, time.Now().Add(s.host.Settings.Runs.PauseHold)
		}
	})
	s.view.PersonChanged()
	return ok
}

// dismissPerson takes the browser back from whoever is in control.
func (s *Session) dismissPerson() {
	s.change(func() {
		if s.person != "" {
			s.person, s.used, s.kept = "", time.Now(), time.Time{}
		}
		if s.home != nil && s.stop == nil {
			s.moveTo(s.home)
		}
	})
	s.view.PersonChanged()
}

// enforced is a session as its enforcer sees it.
type enforced struct{ *Session }

func (e enforced) CookieSet() { e.logins.changed.Store(true) }

func (e enforced) State() enforce.State {
	now := e.now()
	return enforce.State{
		Ledger: now.ledger, Person: now.person, Sites: now.sites, Ended: now.ended, Stopping: e.host.Life.Err() != nil,
		Lost: !e.Owner.Direct && (now.cause != nil || e.Crashed()),
	}
}

func (e enforced) Panicked(value any) { e.End(e.host.Panicked(value, "session", e.ID)) }
