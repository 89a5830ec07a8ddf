package session

import (
	"context"
	"time"

	"github.com/ramtrail/ramtrail/internal/platform/sleep"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

const (
	expiryInterval = 500 * time.Millisecond
	// forgotten is how long after a pause's hold a run's session is taken to have lost its scheduler.
	forgotten = time.Hour
)

// Expire ends the sessions whose time is up, and watches Chromium's size.
func (h *Host) Expire(ctx context.Context) {
	for last := time.Now(); sleep.For(ctx, expiryInterval); {
		// Others have given this process up by now. A run's ledger says so; a browser API session has none that could.
		thawed := time.Since(last) > streams.PresenceTTL+expiryInterval
		last = time.Now()
		for _, s := range h.sessions.all() {
			if thawed && s.Owner.Direct {
				s.End(fault.New(fault.BrowserDisconnected, "the browser's executor stood still for too long"))
			}
			s.expireIfDue()
		}
		h.enforceCeiling()
		h.Windows.StopUnneeded(h.sessions.has)
	}
}

func (s *Session) expireIfDue() {
	defer s.Recover()
	now, limits, runs := s.now(), s.host.limits, s.host.Settings.Runs
	switch {
	case s.stoppedForMemory() != nil:
		s.End(s.stoppedForMemory())
	case now.stop != nil:
	case !s.Owner.Direct && now.idle() > runs.PauseHold+forgotten:
		s.SaveLogins()
		s.End(fault.New(fault.SessionExpired, "its run has not used it for %v", runs.PauseHold+forgotten))
	case !s.Owner.Direct:
		s.logins.askIfChanged()
	case time.Since(s.opened) >= limits.SessionLife:
		s.retire(fault.New(fault.SessionExpired, "it reached its lifetime of %v", limits.SessionLife))
	case now.person != "":
		if s.view.Silence() > runs.ControlLapse {
			s.dismissPerson()
		}
	case s.Lasts() <= 0:
		s.retire(fault.New(fault.SessionExpired, "it was idle for %v", limits.SessionIdle))
	}
}

// retire ends a session unless an action has just taken it, and reports whether it did.
func (s *Session) retire(cause *fault.Error) bool {
	select {
	case s.turn <- struct{}{}:
		s.End(cause)
		<-s.turn
		return true
	default:
		return false
	}
}

// Lasts is how long a browser API session has left if nothing more is asked of it.
func (s *Session) Lasts() time.Duration {
	now, limits := s.now(), s.host.limits
	return min(max(limits.SessionIdle-now.idle(), time.Until(now.kept)), limits.SessionLife-time.Since(s.opened))
}
