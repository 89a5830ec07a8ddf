package executor

import (
	"context"
	"time"

	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

const (
	tendInterval = 500 * time.Millisecond
	// forgotten is how long after a pause's hold a run's session is taken to have lost its scheduler.
	forgotten = time.Hour
)

// tend ends the sessions whose time is up, and watches Chromium's size.
func (e *executor) tend(ctx context.Context) {
	for last := time.Now(); pause(ctx, tendInterval); {
		// Others have given this process up by now. A run's ledger says so; a browser API session has none that could.
		thawed := time.Since(last) > streams.PresenceTTL+tendInterval
		last = time.Now()
		for _, s := range e.sessions.all() {
			if thawed && s.owner.direct {
				s.end(fault.New(fault.BrowserDisconnected, "the browser's executor stood still for too long"))
			}
			s.tend()
		}
		e.mindCeiling()
	}
}

func (s *session) tend() {
	now, limits, runs := s.look(), s.e.settings, s.e.Settings.Runs
	switch {
	case now.job != nil:
	case !s.owner.direct && now.idle() > runs.PauseHold+forgotten:
		s.saveLogins()
		s.end(fault.New(fault.SessionExpired, "its run has not used it for %v", runs.PauseHold+forgotten))
	case !s.owner.direct:
		s.logins.askIfChanged()
	case time.Since(s.opened) >= limits.SessionLife:
		s.retire(fault.New(fault.SessionExpired, "it reached its lifetime of %v", limits.SessionLife))
	case now.standing.Person != "":
		if s.viewer.silence() > runs.ControlLapse {
			s.dismissPerson()
		}
	case s.lasts(now) <= 0:
		s.retire(fault.New(fault.SessionExpired, "it was idle for %v", limits.SessionIdle))
	}
}

// retire ends a session unless an action has just taken it, and reports whether it did.
func (s *session) retire(cause *fault.Error) bool {
	select {
	case s.turn <- struct{}{}:
		s.end(cause)
		<-s.turn
		return true
	default:
		return false
	}
}

// lasts is how long a browser API session has left if nothing more is asked of it.
func (s *session) lasts(now state) time.Duration {
	limits := s.e.settings
	return min(max(limits.SessionIdle-now.idle(), time.Until(now.kept)), limits.SessionLife-time.Since(s.opened))
}
