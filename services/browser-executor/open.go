package executor

import (
	"context"
	"time"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/capacity"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver"
	"github.com/ramtrail/ramtrail/streams"
)

// enter finds or opens the action's session, and takes its turn.
func (j *job) enter(ctx context.Context) (*session, error) {
	if j.request.Opening != nil {
		return j.open(ctx)
	}
	s, missing := j.e.sessions.find(j.owner, j.request.Session)
	if missing == nil {
		if err := j.takeTurn(ctx, s); err != nil {
			return nil, err
		}
		// It may have ended meanwhile.
		if _, missing = j.e.sessions.find(j.owner, s.id); missing == nil {
			return s, nil
		}
		<-s.turn
	}
	j.sessionGone = true
	return nil, missing
}

// takeTurn refuses a second request of the browser API. A run's waits, since
// the action before it has been interrupted and is on its way out.
func (j *job) takeTurn(ctx context.Context, s *session) error {
	if !j.owner.direct {
		select {
		case s.turn <- struct{}{}:
			return nil
		case <-ctx.Done():
			return fault.New(fault.SessionBusy, "the action before this one has not ended")
		}
	}
	select {
	case s.turn <- struct{}{}:
	default:
		return fault.New(fault.SessionBusy, "the session is busy with another action")
	}
	if person := s.look().standing.Person; person != "" && person != j.request.Person {
		<-s.turn
		return fault.New(fault.ControlHeld, "a person is in control of the session")
	}
	return nil
}

func (j *job) open(ctx context.Context) (s *session, err error) {
	e := j.e
	j.sessionGone = !j.owner.direct
	if err := e.sessions.reserve(j.owner, e.settings.MaxSessions); err != nil {
		return nil, err
	}
	w, err := j.furnish(ctx)
	if err != nil {
		e.sessions.vacate(j.owner)
		return nil, err
	}
	j.sessionGone = false
	s = &session{
		window: w, e: e, id: j.request.Session, owner: j.owner, computer: j.request.Opening.Computer,
		opened: time.Now(), turn: make(chan struct{}, 1), quiet: make(chan struct{}),
	}
	s.life, s.cancel = context.WithCancel(e.life)
	s.logins.wanted, s.viewer.s = make(chan struct{}, 1), s
	s.turn <- struct{}{}
	s.used = s.opened
	s.moveTo(j.ledger)
	if j.owner.direct {
		s.home = e.useLedger(streams.Action(e.settings.Pool, j.owner.account, s.id))
	}
	e.sessions.add(s)
	e.chores.Go(s.attend)
	return s, nil
}

// furnish makes a window with the size and the logins that the action asks for.
func (j *job) furnish(ctx context.Context) (*window, error) {
	e := j.e
	// A computer does one run at a time, so a session that it still has was given up.
	for _, old := range e.sessions.all() {
		if old.computer != "" && old.computer == j.request.Opening.Computer {
			old.end(fault.New(fault.SessionUnavailable, "its computer has opened another session"))
		}
	}
	state, err := j.storedLogins(ctx)
	if err == nil {
		err = e.admit(capacity.Session)
	}
	if err != nil {
		return nil, err
	}
	w, err := e.browsers.take(ctx)
	if err != nil {
		return nil, err
	}
	options := driver.SessionOptions{ID: j.request.Session, MaxTabs: e.settings.MaxTabs, State: state}
	if j.action.Verb == browser.Create || j.action.Verb == browser.Open {
		options.Width, options.Height = j.action.Width, j.action.Height
	}
	if err := w.page.Assign(ctx, options); err != nil {
		e.logger.Warn("a session could not be set up", "error", err)
		w.gate.Close()
		w.page.Close()
		return nil, errNoBrowser()
	}
	return w, nil
}

// attend saves the session's logins when they change, and ends it with its browser.
func (s *session) attend() {
	for {
		select {
		case <-s.logins.wanted:
			s.saveLogins()
		case <-s.browser.Done():
			s.end(errCrashed())
			return
		case <-s.life.Done():
			return
		}
	}
}

func errCrashed() *fault.Error { return fault.New(fault.BrowserDisconnected, "Chromium stopped") }
