package action

import (
	"slices"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// Ledger is the state of one subject of ACTIONS. The zero value is empty.
type Ledger struct {
	// N is the highest number that was requested or fenced.
	N int
	// Requested is the newest request. Started and Finished belong to it.
	Requested   *Requested
	RequestedAt time.Time
	Started     *Started
	Finished    *Finished
	// Fence is the interruption since the newest request, if there is one.
	Fence *Interrupted
	// Session is that of the newest action that started.
	Session string
	// Closed is set once that session has closed, and Lost once it has closed or been given up.
	Closed *SessionClosed
	Lost   bool
	// Open says that the session may write.
	Open   bool
	Writes []Write
}

// Apply implements eventlog.State.
func (l *Ledger) Apply(e fact.Entry) {
	switch f := e.Fact.(type) {
	case Requested:
		l.N, l.Requested, l.RequestedAt, l.Started, l.Finished, l.Fence = f.N, &f, e.At, nil, nil, nil
		if f.Opening != nil {
			l.Closed, l.Lost, l.Open = nil, false, false
		}
	case Started:
		if f.Session != l.Session {
			l.Session, l.Closed, l.Lost = f.Session, nil, false
		}
		// Closing a session does not lift a fence: a page's late write must not slip out with it.
		closing := l.Requested != nil && l.Requested.Action.Verb == browser.Close
		l.Started, l.Open = &f, !l.Lost && (l.Open || !closing)
	case Finished:
		l.Finished = &f
	case Interrupted:
		l.N, l.Fence, l.Open, l.Lost = f.N, &f, false, l.Lost || f.Lost
	case SessionClosed:
		if f.Session == l.Session {
			l.Closed, l.Lost, l.Open = &f, true, false
		}
	case WriteSent:
		l.Writes = append(l.Writes, Write{ID: e.ID, Revision: e.ID, At: e.At, N: l.N, WriteSent: f, State: Uncertain, Pending: true})
	case WriteRefused:
		l.Writes = append(l.Writes, Write{ID: e.ID, Revision: e.ID, At: e.At, N: l.N, WriteSent: WriteSent{Request: f.Request}, State: f.State, Reason: f.Reason})
	case WriteAnswered:
		l.revise(f.Write, e.ID, func(w *Write) { w.answer(f) })
	case ChannelClosed:
		l.revise(f.Write, e.ID, func(w *Write) { w.Pending = false })
	}
}

func (l *Ledger) revise(id, revision int, change func(*Write)) {
	if i, found := slices.BinarySearchFunc(l.Writes, id, func(w Write, id int) int { return w.ID - id }); found {
		change(&l.Writes[i])
		l.Writes[i].Revision = revision
	}
}

// Request asks for an action, unless its number was requested or fenced before.
func (l *Ledger) Request(r Requested) []fact.Fact {
	if r.N <= l.N {
		return nil
	}
	return fact.List(r)
}

// Claimable reports whether this executor may start the newest request now.
func (l *Ledger) Claimable(executor string, now time.Time) bool {
	r := l.Requested
	return r != nil && l.Started == nil && l.Fence == nil && now.Before(r.Deadline) && (r.Executor == "" || r.Executor == executor)
}

// Start claims action n. The executor acts only if this very call's facts were committed.
func (l *Ledger) Start(n int, executor string, now time.Time) []fact.Fact {
	if !l.Claimable(executor, now) || l.Requested.N != n {
		return nil
	}
	return fact.List(Started{N: n, Executor: executor, Session: l.Requested.Session})
}

// Finish records a result. It may follow a fence, as evidence, but not a later request.
func (l *Ledger) Finish(f Finished) []fact.Fact {
	if l.Started == nil || l.Started.N != f.N || l.Finished != nil {
		return nil
	}
	return fact.List(f)
}

// Admits reports whether a session's write may be committed as sent, and so forwarded.
func (l *Ledger) Admits(session string) bool { return l.Open && l.Session == session }

// Interrupt fences action n and all before it, whether or not it has been requested yet.
func (l *Ledger) Interrupt(n int, reason string, lost bool) []fact.Fact {
	if n < l.N || (n == l.N && l.Fence != nil && (l.Lost || !lost)) {
		return nil
	}
	return fact.List(Interrupted{N: n, Reason: reason, Lost: lost})
}

// GiveUp is what a requester commits before it reads the evidence for action n,
// once that is over, past its deadline, or in the hands of a dead executor.
func (l *Ledger) GiveUp(n int, dead bool) []fact.Fact {
	switch {
	case l.Lost && l.Over(n):
		return nil
	case dead:
		return l.Interrupt(n, "the browser's executor is gone", true)
	case !l.Over(n):
		return l.Interrupt(n, "the action's deadline passed", true)
	case l.Finished != nil && l.Finished.Answer.SessionClosed:
		return l.Interrupt(n, l.Finished.Answer.Error, true)
	}
	return nil
}

// Over reports whether action n has finished, or never will with any effect.
func (l *Ledger) Over(n int) bool {
	return n < l.N || (n == l.N && (l.Finished != nil || l.Fence != nil || (l.Started != nil && l.Lost)))
}

// Holds reports whether a write in this ledger has put a hold on an origin.
func (l *Ledger) Holds(origin string) bool {
	return slices.ContainsFunc(l.Writes, func(w Write) bool { return w.Origin == origin && w.Holds() })
}

// Awaits reports whether a write is still without its answer. Open channels and the page's own do not count.
func (l *Ledger) Awaits() bool {
	return slices.ContainsFunc(l.Writes, func(w Write) bool { return w.Pending && w.State == Uncertain && !w.Own })
}

// Evidence is what a ledger says of one action, and of the writes up to now.
type Evidence struct {
	N        int
	Started  *Started
	Finished *Finished
	// Fenced says that no further write can leave; Lost, that the session is gone.
	Fenced, Lost bool
	// Orderly says that the session was closed by an executor that was being stopped.
	Orderly bool
	// Cause is why the session is gone or the action was given up.
	Cause string
	// Writes are those that changed after the revision that was asked for.
	Writes []Write
}

// Evidence reads the ledger for action n. Read it only once Over(n) holds.
func (l *Ledger) Evidence(n, revision int) Evidence {
	e := Evidence{N: n, Fenced: !l.Open, Lost: l.Lost, Orderly: l.Closed != nil && l.Closed.Code == fault.SessionUnavailable}
	if l.Requested != nil && l.Requested.N == n {
		e.Started, e.Finished = l.Started, l.Finished
	}
	if l.Closed != nil && l.Closed.Reason != "" {
		e.Cause = l.Closed.Reason
	} else if l.Fence != nil {
		e.Cause = l.Fence.Reason
	}
	for _, w := range l.Writes {
		if w.Revision > revision {
			e.Writes = append(e.Writes, w)
		}
	}
	return e
}
