package run

import (
	"cmp"
	"slices"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// Learn turns the ledger's evidence for action Ops into facts. This is the
// evidence table of docs/guarantees.md.
func (r *Run) Learn(w World, e action.Evidence) []fact.Fact {
	if e.N != r.Ops {
		return nil
	}
	facts := recorded(e)
	if r.Session == "" && e.Started != nil && !e.Lost && !turnedAway(e) {
		facts = append(facts, Opened{Session: e.Started.Session, Executor: e.Started.Executor})
	}
	seen := r.with(w.Now, facts...)
	switch op := r.op.(type) {
	case Preparing:
		return append(facts, seen.prepared(w, op, e)...)
	case ActionRequested:
		return append(facts, seen.acted(w, op, e)...)
	case Attending:
		if e.Finished != nil && !e.Fenced && op.Person == r.Controller {
			return append(facts, Attended{})
		}
		facts = append(facts, deferred(w, e))
	case Closing:
		if e.Finished != nil && e.Finished.Answer.OK {
			return append(facts, Closed{Artifacts: e.Finished.Artifacts, Traced: traced(e.Finished.Answer)})
		}
		return append(facts, seen.loss(e))
	}
	return append(facts, seen.aftermath(e)...)
}

func recorded(e action.Evidence) []fact.Fact {
	var facts []fact.Fact
	for _, w := range e.Writes {
		facts = append(facts, WriteRecorded{w})
	}
	return facts
}

// turnedAway reports whether the executor had no room or no browser for a new session.
func turnedAway(e action.Evidence) bool {
	if e.Finished == nil || !e.Finished.Answer.Rejected {
		return false
	}
	code := e.Finished.Answer.Code
	return code == fault.CapacityFull || code == fault.Unavailable
}

func deferred(w World, e action.Evidence) Deferred {
	d := Deferred{N: e.N, Reason: cmp.Or(e.Cause, "it was interrupted"), Until: w.Now}
	if f := e.Finished; f != nil && !f.Answer.ActionOK {
		d.Reason, d.Until = f.Answer.Error, w.Now.Add(time.Duration(max(f.Answer.RetryAfter, 1))*time.Second)
	}
	return d
}

func (r *Run) loss(e action.Evidence) SessionLost {
	return SessionLost{Cause: cmp.Or(e.Cause, "the browser closed"), URL: r.URL, Orderly: e.Orderly && !r.Agentic()}
}

// stopping reports whether the run is on its way to a pause or an end, so that no other is needed.
func (r *Run) stopping() bool { return r.Cancelling || r.pausing != nil || r.Need != nil }

// aftermath records what became of the session. A write that was lost with it needs a person.
func (r *Run) aftermath(e action.Evidence) []fact.Fact {
	switch {
	case e.Lost && (r.Session != "" || e.Started != nil) && !turnedAway(e):
		facts := fact.List(r.loss(e))
		if len(r.unanswered) > 0 && r.Need == nil {
			w := r.unanswered[0]
			facts = append(facts, Pausing{api.Need{
				Type: api.NeedTakeover, Reason: api.ReasonUncertainEffect,
				Details: api.Details{Method: w.Method, URL: w.URL, Origin: w.Origin},
			}})
		}
		return facts
	case e.Fenced:
		return fact.List(Fenced{})
	}
	return nil
}

func (r *Run) prepared(w World, op Preparing, e action.Evidence) []fact.Fact {
	opening := op.Executor == ""
	switch {
	case r.Cancelling:
		return r.aftermath(e)
	case e.Started == nil || turnedAway(e) || (!opening && (e.Finished == nil || e.Lost)):
		// Nothing was opened, so asking again repeats nothing.
		return append(fact.List(deferred(w, e)), r.aftermath(e)...)
	case e.Finished != nil && e.Finished.Answer.ActionOK && e.Lost:
		// What it did is known, and its page is gone.
		return append(fact.List(deferred(w, e)), r.aftermath(e)...)
	case e.Finished == nil:
		lost := r.loss(e)
		return fact.List(lost, PreparationUnknown{Cause: lost.Cause})
	}
	a := e.Finished.Answer
	// A continuation's old page may be gone. That is for its next step to find out.
	if !a.ActionOK && r.Previous == "" {
		facts := r.aftermath(e)
		if e.Lost {
			facts = facts[:1]
		}
		return append(facts, Ending{failure(CodePreparationFailed, "The first page could not be opened: %s", a.Error)})
	}
	facts := fact.List(Started{Answer: kept(a), Artifacts: e.Finished.Artifacts, Waiting: e.Finished.Waiting})
	return slices.Concat(facts, challenge(a), r.aftermath(e))
}

func (r *Run) acted(w World, op ActionRequested, e action.Evidence) []fact.Fact {
	if turnedAway(e) && op.Executor == "" {
		return append(fact.List(deferred(w, e)), r.aftermath(e)...)
	}
	done := finished(op, e, r.Grant != nil && len(r.Grant.Requests) == 0)
	var need *api.Need
	if e.Finished != nil {
		need = e.Finished.Need
	}
	denied := need != nil && need.Type == api.NeedApproval && slices.Contains(r.Denied, need.Details.Fingerprint)
	if denied {
		need, done.Again, done.Denied, done.Answer.Code = nil, false, true, fault.WriteBlocked
		done.Answer.Error, done.Answer.RetryNote = "a person said no to this", "Go on without it."
	}
	facts := append(fact.List(done), r.with(w.Now, done).aftermath(e)...)
	after := r.with(w.Now, facts...)
	switch {
	case after.stopping():
		return facts
	case need != nil:
		return append(facts, Pausing{after.withContext(*need)})
	case done.Answer.PageStatus() == browser.VerificationRequired:
		return append(facts, challenge(done.Answer)...)
	case op.Step > 0 && e.Lost:
		return append(facts, after.stepped(w, op, done, new(r.loss(e)))...)
	case op.Step > 0:
		return append(facts, after.stepped(w, op, done, nil)...)
	case op.Call != "":
		return append(facts, after.called(r, done)...)
	}
	return facts
}

// finished is an action's result, from the executor if it gave one and else from the evidence.
func finished(op ActionRequested, e action.Evidence, granted bool) ActionFinished {
	done := ActionFinished{N: op.N, Step: op.Step, Call: op.Call}
	if f := e.Finished; f != nil {
		done.Answer, done.Targets, done.Artifacts, done.GrantUsed = kept(f.Answer), f.Targets, f.Artifacts, f.GrantUsed
		done.Again, done.Expects, done.Denied = f.Need != nil || f.Answer.Rejected, f.Expects, f.Denied
		return done
	}
	cause := cmp.Or(e.Cause, "it was interrupted")
	done.Answer = browser.Answer{Verb: op.Action.Verb, Code: fault.BrowserDisconnected, SessionClosed: e.Lost}
	if !e.Lost {
		done.Answer.Code = fault.ActionFailed
	}
	if e.Started == nil {
		done.Again, done.Answer.Rejected, done.Answer.Error = true, true, "the action never started, so nothing happened: "+cause
	} else {
		done.GrantUsed, done.Answer.Uncertain, done.Answer.Error = granted, true, "the action started and gave no result: "+cause
	}
	return done
}

// kept is as much of an answer as a run's story needs. Nobody reads a script's pages.
func kept(a browser.Answer) browser.Answer {
	if v := a.View; v != nil {
		a.View = &browser.View{TabID: v.TabID, URL: v.URL, Title: v.Title, Status: v.Status, HTTPStatus: v.HTTPStatus, LastDialog: v.LastDialog, Messages: v.Messages}
	}
	a.Screenshot = nil
	return a
}
