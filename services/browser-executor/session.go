package executor

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/policy"
)

// lastAnswers is how long a session that has ended waits for the answers to its writes.
const lastAnswers = 5 * time.Second

var errInterrupted = errors.New("the action was interrupted")

// session is a window in use, by a run or by a key of the browser API.
type session struct {
	*window
	e     *executor
	id    string
	owner owner
	// computer is whose logins a run's session has.
	computer string
	opened   time.Time
	// home takes what a browser API session does between requests. A run's session has none.
	home *ledger
	// turn is held by the action under way.
	turn chan struct{}
	// life ends when the session does, and quiet is closed once nothing more can leave it.
	life   context.Context
	cancel context.CancelFunc
	quiet  chan struct{}
	// unanswered counts the writes that await their answer.
	unanswered sync.WaitGroup
	farewell   sync.Once
	logins     logins
	viewer     viewer

	mu sync.Mutex
	state
}

// state is the part of a session that changes.
type state struct {
	// ledger is where its writes are recorded now.
	ledger   *ledger
	standing policy.Standing
	job      *job
	// used is when it last did something, and kept until when a takeover holds off its expiry.
	used, kept time.Time
	// signIn is the origin of the credential that was filled since the last click or key press.
	signIn string
	// closing stops all writes. cause is why it ended, unless it was asked to.
	closing, ended bool
	cause          *fault.Error
	// refusals are those that are on record since the last action began.
	refusals map[string]bool
}

func (s *session) look() state {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state
}

func (s *session) change(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (now state) idle() time.Duration {
	if now.job != nil || now.standing.Person != "" {
		return 0
	}
	return time.Since(now.used)
}

// begin gives the session to an action that holds its turn. From here on the
// action's policy and ledger are the session's.
func (s *session) begin(j *job) {
	l := j.ledger
	l.mu.Lock()
	defer l.mu.Unlock()
	s.change(func() {
		s.moveTo(l)
		// A script may go on writing after its evaluate has answered.
		scripted := s.standing.Scripted && !moves(j.action.Verb)
		s.standing = policy.Standing{Policy: j.request.Policy, Scripted: scripted || j.action.Verb == browser.Evaluate}
		s.job, s.used, s.refusals, s.closing = j, time.Now(), nil, s.closing || j.action.Verb == browser.Close
	})
	state := l.subject.State
	state.fenced = func(fence action.Interrupted) { s.fenced(l, fence) }
	switch {
	case state.Lost:
		s.fenced(l, action.Interrupted{Reason: "it had been given up", Lost: true})
	case state.Fence != nil || state.N != j.request.N:
		j.stop(errInterrupted)
	}
}

// moves reports whether a verb hands the page back from a script to its controls.
func moves(v browser.Verb) bool {
	return v == browser.Click || v == browser.Press || v == browser.Navigate || v == browser.Takeover
}

// rest ends an action's hold on the session. What was granted to it lapses.
func (s *session) rest() {
	s.change(func() {
		s.job, s.used, s.standing.SignIn, s.standing.Approver = nil, time.Now(), "", ""
		if s.home != nil && s.standing.Person == "" {
			s.moveTo(s.home)
		}
	})
}

// moveTo needs the session's lock.
func (s *session) moveTo(l *ledger) {
	if s.ended || s.ledger == l {
		return
	}
	if s.ledger != nil {
		s.ledger.release()
	}
	s.ledger = s.e.useLedger(l.subject.Name)
}

// fenced stops the action and the person that a ledger's fence is meant for. It is called under that ledger's lock.
func (s *session) fenced(l *ledger, fence action.Interrupted) {
	now := s.look()
	switch {
	case now.ended:
	case fence.Lost && (now.ledger == l || s.owner.direct):
		s.end(fault.New(fault.BrowserDisconnected, "the session was given up: %s", fence.Reason))
	case now.ledger == l:
		if now.job != nil {
			now.job.stop(errInterrupted)
		}
		s.dismissPerson()
		if !s.owner.direct {
			s.gate.CutChannels()
			s.logins.ask()
		}
	}
}

// end stops the session at once, and clears up behind it. A nil cause says that it was asked to close.
func (s *session) end(cause *fault.Error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ended {
		return
	}
	s.ended, s.closing, s.cause = true, true, cause
	s.e.sessions.remove(s, cause)
	s.cancel()
	if cause != nil {
		s.e.logger.Info("a session ended", "session", s.id, "code", cause.Code, "cause", cause.Message)
	}
	s.e.metrics.closures.WithLabelValues(cmp.Or(string(s.closed().Code), "closed")).Inc()
	go s.clearUp()
}

// close ends the session, and returns once nothing more can leave it.
func (s *session) close(cause *fault.Error) {
	s.end(cause)
	<-s.quiet
}

func (s *session) clearUp() {
	defer s.e.sessions.ending.Done()
	var pageGone sync.WaitGroup
	pageGone.Go(s.page.Close)
	defer pageGone.Wait()
	s.viewer.stop()
	answered := make(chan struct{})
	go func() {
		s.unanswered.Wait()
		close(answered)
	}()
	select {
	case <-answered:
	case <-time.After(lastAnswers):
	}
	s.gate.Close()
	<-answered
	close(s.quiet)

	// An action that was under way reports first, and a run's says farewell with its result.
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	last := s.look().ledger
	s.farewell.Do(func() { cmp.Or(s.home, last).record(s.closed()) })
	for _, l := range []*ledger{last, s.home} {
		if l != nil {
			l.release()
		}
	}
}

// closed is the fact of a session that has ended.
func (s *session) closed() action.SessionClosed {
	if s.cause == nil {
		return action.SessionClosed{Session: s.id}
	}
	return action.SessionClosed{Session: s.id, Code: s.cause.Code, Reason: s.cause.Message}
}
