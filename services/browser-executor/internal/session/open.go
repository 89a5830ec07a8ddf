package session

import (
	"cmp"
	"context"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/capacity"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/enforce"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/ledger"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/liveview"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/window"
	"github.com/ramtrail/ramtrail/streams"
)

// Enter finds or opens the session of an action, and takes its turn, which the
// caller gives back with Leave. With an error, gone says that there is no such session.
func (h *Host) Enter(ctx context.Context, owner Owner, r action.Requested, l *ledger.Ledger) (s *Session, gone bool, err error) {
	if r.Opening != nil {
		s, err = h.open(ctx, owner, r, l)
		return s, err != nil && !owner.Direct, err
	}
	s, missing := h.sessions.find(owner, r.Session)
	if missing == nil {
		if err := s.takeTurn(ctx, r.Person); err != nil {
			return nil, false, err
		}
		// It may have ended meanwhile.
		if _, missing = h.sessions.find(owner, s.ID); missing == nil {
			if !owner.Direct && s.now().ledger != l {
				s.refreshSites(ctx)
			}
			return s, false, nil
		}
		s.Leave()
	}
	return nil, true, missing
}

// Leave lets the next action have the session.
func (s *Session) Leave() { <-s.turn }

// takeTurn refuses a second request of the browser API. A run's waits, since
// the action before it has been interrupted and is on its way out.
func (s *Session) takeTurn(ctx context.Context, asker string) error {
	if !s.Owner.Direct {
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
	if person := s.now().person; person != "" && person != asker {
		s.Leave()
		return fault.New(fault.ControlHeld, "a person is in control of the session")
	}
	return nil
}

func (h *Host) open(ctx context.Context, owner Owner, r action.Requested, l *ledger.Ledger) (*Session, error) {
	known, err := h.Accounts.Load(ctx, owner.Account)
	if err != nil {
		return nil, err
	}
	computer, _ := known.State.Computer(r.Opening.Computer)
	if err := h.sessions.reserve(owner, h.limits.MaxSessions); err != nil {
		return nil, err
	}
	w, state, err := h.prepareWindow(ctx, owner, r, computer.Display)
	if err != nil {
		h.sessions.vacate(owner)
		return nil, err
	}
	s := &Session{
		Window: w, host: h, ID: r.Session, Owner: owner, computer: r.Opening.Computer, shared: r.Opening.Shared,
		locale: computer.Locale, opened: time.Now(), turn: make(chan struct{}, 1), quiet: make(chan struct{}),
	}
	s.life, s.cancel = context.WithCancel(h.Life)
	s.logins.wanted, s.logins.saved = make(chan struct{}, 1), state
	s.view = &liveview.View{Life: s.life, Conn: h.Conn, Page: w.Page, Account: owner.Account, Person: func() string { return s.now().person }}
	s.turn <- struct{}{}
	s.used = s.opened
	s.moveTo(l)
	s.useSites(known.State.Sites)
	if owner.Direct {
		s.home = h.Ledgers.Use(streams.Action(h.limits.Pool, owner.Account, s.ID))
	}
	s.view.Attendant = driver.Attendant{File: s.chosenFile, Login: s.answerChallenges()}
	s.Enforcer = enforce.New(enforced{s}, enforce.Options{
		Session: s.ID, Page: w.Page, Home: s.home, Key: h.Vault.Secret("approval"), Logger: h.Logger, Requests: h.metrics.writes,
	})
	h.sessions.add(s)
	h.Background.Go(s.supervise)
	return s, nil
}

// prepareWindow makes a window with the size and the logins that the action asks for, and returns those logins too.
func (h *Host) prepareWindow(ctx context.Context, owner Owner, r action.Requested, display api.Display) (*window.Window, []byte, error) {
	// But for the rows of batches, a computer does one run at a time. So a session that it still has was given up.
	for _, old := range h.sessions.all() {
		if old.computer != "" && old.computer == r.Opening.Computer && !old.shared && !r.Opening.Shared {
			old.End(fault.New(fault.SessionUnavailable, "its computer has opened another session"))
		}
	}
	a := r.Whole()
	stored := h.loginsLock(r.Opening.Computer)
	stored.RLock()
	state, err := h.storedLogins(ctx, owner.Account, a.Profile, r.Opening.Computer)
	stored.RUnlock()
	if err == nil {
		err = h.MakeRoom(capacity.Session)
	}
	if err != nil {
		return nil, nil, err
	}
	w, err := h.Windows.Of(owner.Account).Take(ctx, window.Use{Account: owner.Account, Computer: r.Opening.Computer, Display: display})
	if err != nil {
		return nil, nil, err
	}
	if w.Reused {
		h.metrics.reused.Inc()
	}
	options := driver.SessionOptions{ID: r.Session, MaxTabs: h.limits.MaxTabs, State: state, Width: display.Width, Height: display.Height}
	if a.Verb == browser.Create || a.Verb == browser.Open {
		options.Width, options.Height = cmp.Or(a.Width, display.Width), cmp.Or(a.Height, display.Height)
	}
	if err := w.Page.Assign(ctx, options); err != nil {
		h.Logger.Warn("a session could not be set up", "error", err)
		w.Gate.Close()
		w.Page.Close()
		return nil, nil, window.ErrNoBrowser()
	}
	return w, state, nil
}

// supervise saves the session's logins when they change, and ends it with its browser.
func (s *Session) supervise() {
	defer s.Recover()
	for {
		select {
		case <-s.logins.wanted:
			s.SaveLogins()
		case <-s.Browser.Done():
			s.End(ErrCrashed())
			return
		case <-s.life.Done():
			return
		}
	}
}

// ErrCrashed is why a session ends whose Chromium is gone.
func ErrCrashed() *fault.Error { return fault.New(fault.BrowserDisconnected, "Chromium stopped") }
