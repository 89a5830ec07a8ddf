package executor

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

const (
	// reportTime is the part of a run's deadline that is kept for the last answers and the result.
	reportTime  = 10 * time.Second
	reportAgain = 500 * time.Millisecond
)

// job is an action that this process has claimed.
type job struct {
	e       *executor
	ledger  *ledger
	request action.Requested
	action  browser.Action
	owner   owner
	// scope is the run, or the browser API session. It owns the artifacts.
	scope   string
	session *session
	stop    context.CancelCauseFunc
	// sessionGone says that there was no session to act in.
	sessionGone bool
	finished    action.Finished
	// traffic is guarded by the session's lock.
	traffic traffic
}

func newJob(e *executor, l *ledger, r action.Requested) *job {
	name := streams.Parse(l.subject.Name)
	j := &job{
		e: e, ledger: l, request: r, action: r.Whole(), scope: name.ID,
		owner: owner{account: name.Account, key: r.Key, direct: r.Policy.Direct},
	}
	if j.owner.direct {
		j.scope = r.Session
	}
	j.finished = action.Finished{N: r.N}
	return j
}

func (j *job) run(claimed time.Time) {
	deadline := j.request.Deadline
	if !j.owner.direct {
		deadline = deadline.Add(-min(reportTime, time.Until(deadline)/4))
	}
	timed, cancel := context.WithDeadline(j.e.life, deadline)
	defer cancel()
	ctx, stop := context.WithCancelCause(timed)
	defer stop(nil)
	j.stop = stop
	if j.request.Opening != nil {
		defer j.e.browsers.replenish()
	}
	if s, err := j.enter(ctx); err != nil {
		j.reject(err)
		j.finished.Answer.SessionClosed = j.sessionGone
		j.report()
	} else {
		j.session = s
		j.runInSession(ctx)
	}
	j.e.metrics.actions.WithLabelValues(string(j.action.Verb), cmp.Or(string(j.finished.Answer.Code), "ok")).
		Observe(time.Since(claimed).Seconds())
}

func (j *job) runInSession(ctx context.Context) {
	s := j.session
	defer context.AfterFunc(s.life, func() { j.stop(nil) })()
	s.begin(j)
	s.gate.Keep(keeper{s})
	s.viewer.showAs(j.scope)
	j.perform(ctx)
	j.conclude(ctx)
	s.rest()
	if j.owner.direct {
		// The next request may follow its answer at once.
		<-s.turn
	} else {
		defer func() { <-s.turn }()
	}
	j.report()
	s.logins.askIfChanged()
}

// conclude tells what became of the session, ending it if the action has left it unfit.
func (j *job) conclude(ctx context.Context) {
	s, a := j.session, &j.finished.Answer
	lost := a.Code == fault.OperationTimeout || a.Code == fault.BrowserDisconnected
	switch {
	case gone(s.browser):
		s.end(errCrashed())
	case lost && errors.Is(context.Cause(ctx), errInterrupted):
		j.fail(fault.New(fault.ActionFailed, "%v", errInterrupted))
	case lost:
		s.end(fault.New(a.Code, "%s", a.Error))
	case j.owner.direct && j.request.Opening != nil && !a.ActionOK && s.life.Err() == nil:
		// Its caller would not know to close it.
		s.end(nil)
		a.SessionID, a.Page, a.View = "", nil, nil
		return
	}
	now := s.look()
	a.SessionID, a.SessionClosed = s.id, now.ended
	if now.cause != nil && !a.ActionOK {
		j.fail(now.cause)
	}
	switch {
	case now.ended && !j.owner.direct:
		<-s.quiet
	case !now.ended && j.owner.direct:
		a.ExpiresInSeconds = int(s.lasts(now).Round(time.Second).Seconds())
	}
}

// report commits the result. Nobody else can learn it, so it tries until the requester gives up.
func (j *job) report() {
	a := &j.finished.Answer
	a.Verb, a.RequestID = j.action.Verb, j.action.RequestID
	var closed []fact.Fact
	switch {
	case j.owner.direct || !a.SessionClosed:
	case j.session == nil:
		closed = fact.List(action.SessionClosed{Session: j.request.Session, Code: a.Code, Reason: a.Error})
	default:
		j.session.farewell.Do(func() { closed = fact.List(j.session.closed()) })
	}
	for {
		err := j.ledger.decide(func(l *action.Ledger) []fact.Fact { return append(l.Finish(j.finished), closed...) })
		if err == nil {
			return
		}
		j.e.logger.Error("an action's result could not be recorded", "subject", j.ledger.subject.Name, "error", err)
		if time.Now().After(j.request.Deadline) || j.e.Conn.IsClosed() || !pause(j.e.life, reportAgain) {
			break
		}
	}
	if j.session != nil {
		j.session.end(fault.New(fault.BrowserDisconnected, "an action's result could not be recorded"))
	}
}

func (j *job) succeed() { j.finished.Answer.OK, j.finished.Answer.ActionOK = true, true }

// fail says why the action did not complete, and leaves what else its answer holds.
func (j *job) fail(err error) {
	failure := fault.From(err)
	if failure.Code == fault.Internal {
		j.e.logger.Error("an action failed", "action", j.action.Verb, "subject", j.ledger.subject.Name, "error", err)
	}
	a := &j.finished.Answer
	a.OK, a.ActionOK = false, false
	a.Code, a.Error, a.RetryNote, a.RetryAfter = failure.Code, failure.Message, failure.RetryNote, failure.RetryAfter
}

// reject is fail for an action that has done nothing.
func (j *job) reject(err error) {
	j.fail(err)
	j.finished.Answer.Rejected = true
}
