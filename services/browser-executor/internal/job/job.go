// Package job carries out one action that the executor has claimed, and commits what came of it.
package job

import (
	"context"
	"errors"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/platform/sleep"
	"github.com/ramtrail/ramtrail/internal/usecase/google"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/ledger"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/session"
	"github.com/ramtrail/ramtrail/streams"
)

const (
	// reportTime is the part of a run's deadline that is kept for the last answers and the result.
	reportTime  = 10 * time.Second
	reportAgain = 500 * time.Millisecond
)

// job is an action that this process has claimed.
type job struct {
	host    *session.Host
	google  *google.Client
	ledger  *ledger.Ledger
	request action.Requested
	action  browser.Action
	owner   session.Owner
	// scope is the run, or the browser API session. It owns the artifacts.
	scope    string
	session  *session.Session
	finished action.Finished
}

// Run carries out a claimed action, and returns once its result is on record.
func Run(h *session.Host, g *google.Client, l *ledger.Ledger, r action.Requested, claimed time.Time) {
	name := streams.Parse(l.Subject())
	j := &job{
		host: h, google: g, ledger: l, request: r, action: r.Whole(), scope: name.ID, finished: action.Finished{N: r.N},
		owner: session.Owner{Account: name.Account, Key: r.Key, Direct: r.Policy.Direct},
	}
	deadline := r.Deadline
	if j.owner.Direct {
		j.scope = r.Session
	} else {
		j.action.View = j.action.Agent() // It is what a run's model reads.
		deadline = deadline.Add(-min(reportTime, time.Until(deadline)/4))
	}
	ctx, cancel := context.WithDeadline(h.Life, deadline)
	defer cancel()
	if r.Opening != nil {
		defer h.Windows.Of(j.owner.Account).Replenish()
	}
	defer h.Turns.Take(ctx, j.owner.Account)()
	if s, gone, err := h.Enter(ctx, j.owner, r, l); err != nil {
		j.reject(err)
		j.finished.Answer.SessionClosed = gone
		j.report()
	} else {
		j.session = s
		j.runInSession(ctx)
	}
	h.CountAction(j.action.Verb, j.finished.Answer.Code, time.Since(claimed))
}

func (j *job) runInSession(ctx context.Context) {
	s := j.session
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	defer context.AfterFunc(s.Life(), func() { stop(nil) })()
	j.contain(func() {
		s.Begin(j.request, j.ledger, j.scope, stop)
		j.perform(ctx)
	})
	j.conclude(ctx)
	s.Finish()
	if j.owner.Direct {
		// The next request may follow its answer at once.
		s.Leave()
	} else {
		defer s.Leave()
	}
	j.report()
}

// contain turns a panic into the loss of this one session. The action may have had an effect by then.
func (j *job) contain(do func()) {
	defer func() {
		if value := recover(); value != nil {
			failure := j.host.Panicked(value, "session", j.request.Session, "action", j.action.Verb)
			j.finished = action.Finished{N: j.request.N, GrantUsed: true, Answer: browser.Answer{Uncertain: true}}
			j.fail(failure)
		}
	}()
	do()
}

// conclude tells what became of the session, ending it if the action has left it unfit.
func (j *job) conclude(ctx context.Context) {
	s, a := j.session, &j.finished.Answer
	lost := a.Code == fault.OperationTimeout || a.Code == fault.BrowserDisconnected
	switch {
	case s.Crashed():
		s.End(session.ErrCrashed())
	case lost && errors.Is(context.Cause(ctx), session.ErrInterrupted):
		j.fail(fault.New(fault.ActionFailed, "%v", session.ErrInterrupted))
	case lost:
		s.End(fault.New(a.Code, "%s", a.Error))
	case j.owner.Direct && j.request.Opening != nil && !a.ActionOK && s.Life().Err() == nil:
		// Its caller would not know to close it.
		s.End(nil)
		a.SessionID, a.Page, a.View = "", nil, nil
		return
	}
	ended, cause := s.Ended()
	a.SessionID, a.SessionClosed = s.ID, ended
	if cause != nil && !a.ActionOK {
		j.fail(cause)
	}
	switch {
	case ended && !j.owner.Direct:
		<-s.Quiet()
	case !ended && j.owner.Direct:
		a.ExpiresInSeconds = int(s.Lasts().Round(time.Second).Seconds())
	}
}

// report commits the result. Nobody else can learn it, so it tries until the requester gives up.
func (j *job) report() {
	a := &j.finished.Answer
	a.Verb, a.RequestID = j.action.Verb, j.action.RequestID
	var closed []fact.Fact
	switch {
	case j.owner.Direct || !a.SessionClosed:
	case j.session == nil:
		closed = fact.List(action.SessionClosed{Session: j.request.Session, Code: a.Code, Reason: a.Error})
	default:
		closed = j.session.ClosedFact()
	}
	for {
		err := j.ledger.Decide(func(l *action.Ledger) []fact.Fact { return append(l.Finish(j.finished), closed...) })
		if err == nil {
			return
		}
		j.host.Logger.Error("an action's result could not be recorded", "subject", j.ledger.Subject(), "error", err)
		if time.Now().After(j.request.Deadline) || j.host.Conn.IsClosed() || !sleep.For(j.host.Life, reportAgain) {
			break
		}
	}
	if j.session != nil {
		j.session.End(fault.New(fault.BrowserDisconnected, "an action's result could not be recorded"))
	}
}

func (j *job) succeed() { j.finished.Answer.OK, j.finished.Answer.ActionOK = true, true }

// fail says why the action did not complete, and leaves what else its answer holds.
func (j *job) fail(err error) {
	failure := fault.From(err)
	if failure.Code == fault.Internal {
		j.host.Logger.Error("an action failed", "action", j.action.Verb, "subject", j.ledger.Subject(), "error", err)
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
