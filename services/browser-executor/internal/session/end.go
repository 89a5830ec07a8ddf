package session

import (
	"cmp"
	"sync"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/ledger"
)

// lastAnswers is how long a session that has ended waits for the answers to its writes.
const lastAnswers = 5 * time.Second

// End stops the session at once, and clears up behind it. A nil cause says that it was asked to close.
func (s *Session) End(cause *fault.Error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return
	}
	if tooLarge := s.stoppedForMemory(); tooLarge != nil {
		cause = tooLarge
		s.host.sessions.coolDown(s.Owner.Account, time.Now().Add(s.host.limits.BrowserCooldown))
	}
	s.ended, s.cause = true, cause
	s.host.sessions.remove(s, cause)
	s.cancel()
	if cause != nil {
		s.host.Logger.Info("a session ended", "session", s.ID, "code", cause.Code, "cause", cause.Message)
	}
	s.host.metrics.closures.WithLabelValues(cmp.Or(string(s.closed().Code), "closed")).Inc()
	go s.clearUp()
}

// Recover ends this one session for a panic, in place of the process. It must be deferred.
func (s *Session) Recover() {
	if value := recover(); value != nil {
		s.End(s.host.Panicked(value, "session", s.ID))
	}
}

// Ended reports whether the session has ended, and why unless it was asked to.
func (s *Session) Ended() (bool, *fault.Error) {
	now := s.now()
	return now.ended, now.cause
}

// Quiet is closed once the session has ended and nothing more can leave it.
func (s *Session) Quiet() <-chan struct{} { return s.quiet }

// ClosedFact is the fact of the session's end, for the first who asks. They must commit it.
func (s *Session) ClosedFact() (facts []fact.Fact) {
	s.recordClosed.Do(func() { facts = fact.List(s.closed()) })
	return facts
}

func (s *Session) clearUp() {
	defer s.host.sessions.ending.Done()
	defer s.Recover()
	var pageGone sync.WaitGroup
	defer pageGone.Wait()
	keepFor := s.host.limits.WindowReuse
	keep := keepFor > 0 && s.computer != "" && s.now().cause == nil && s.Page.Renewable()
	if !keep {
		pageGone.Go(s.Page.Close)
	}
	s.view.Stop()
	s.Enforcer.Close(lastAnswers, func() {
		if s.Gate.Close(); keep {
			s.Keep(keepFor)
		}
	})
	close(s.quiet)

	// An action that was under way reports first, and a run's commits the end with its result.
	s.turn <- struct{}{}
	defer s.Leave()
	last := s.now().ledger
	for _, closed := range s.ClosedFact() {
		cmp.Or(s.home, last).Record(closed)
	}
	for _, l := range []*ledger.Ledger{last, s.home} {
		if l != nil {
			l.Release()
		}
	}
}

func (s *Session) closed() action.SessionClosed {
	if s.cause == nil {
		return action.SessionClosed{Session: s.ID}
	}
	return action.SessionClosed{Session: s.ID, Code: s.cause.Code, Reason: s.cause.Message}
}
