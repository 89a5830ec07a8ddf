package batch

import (
	"cmp"
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// The reasons for which a row runs again by itself, beside api.ReasonSignInTurn.
const (
	ReasonBrowserLost = "browser_lost"
	ReasonThrottled   = "throttled"
)

// Trail is one of a row's runs, with what a batch needs to know of its history.
type Trail struct {
	*run.Run
	writes map[int]action.Write
	// settlements are what people found of its writes, and of those of the runs before it.
	settlements []run.WriteSettled
	// lost says that the browser went before the run had come to its result.
	lost, concluded     bool
	restored, throttled bool
	// yielded says that it paused so as not to sign in, and interrupted that it stopped for a person after a fault.
	yielded, interrupted bool
	// signIn is the newest write that signed in. inside says that a step worked after it.
	signIn action.Write
	inside bool
	page   browser.PageStatus
}

// NewTrail is a run before its first fact.
func NewTrail(account, id string) *Trail {
	return &Trail{Run: run.New(account, id), writes: map[int]action.Write{}}
}

// Apply implements eventlog.State.
func (t *Trail) Apply(e fact.Entry) {
	t.Run.Apply(e)
	switch f := e.Fact.(type) {
	case run.WriteRecorded:
		t.writes[f.ID] = f.Write
		t.throttled = t.throttled || f.Status == statusTooManyRequests
		if f.SignIn && f.Left() {
			t.signIn, t.inside = f.Write, false
		}
	case run.WriteSettled:
		t.settlements = append(t.settlements, f)
	case run.Started:
		t.see(f.Answer)
	case run.ActionFinished:
		t.see(f.Answer)
		worked := f.Answer.ActionOK && !f.Answer.Skipped && !slices.Contains(worksAnywhere, f.Answer.Verb)
		t.inside = t.inside || (worked && f.N > t.signIn.N && t.page != browser.LoginRequired)
	case run.SessionLost:
		t.lost, t.restored = t.lost || !t.concluded, t.restored || f.Everywhere
	case run.Paused:
		t.yielded, t.interrupted = f.Reason == api.ReasonSignInTurn, f.Reason == api.ReasonUncertainEffect
	case run.PreparationUnknown:
		t.interrupted = true
	case run.Ending:
		t.concluded = true
	}
}

// worksAnywhere are the verbs whose success does not show that a site has let a run in.
var worksAnywhere = []browser.Verb{browser.Navigate, browser.Snapshot, browser.Screenshot, browser.Wait, browser.FillCredential}

const statusTooManyRequests = 429

func (t *Trail) see(a browser.Answer) {
	if status := a.PageStatus(); status != "" {
		t.page = status
	}
	t.throttled = t.throttled || (a.View != nil && a.HTTPStatus == statusTooManyRequests) || (a.Page != nil && a.Page.HTTPStatus == statusTooManyRequests)
}

// declares reports whether a step says that it must send a write. That is the row's, though the page may send its like unprompted.
func (t *Trail) declares(w action.Write) (declared bool) {
	script.Walk(t.Request.Steps, func(_ script.Position, step *browser.Action) {
		declared = declared || action.Declared(script.Required(step.Sends), w.Method, w.URL)
	})
	return declared
}

// mayWriteMore reports whether the run stopped short of something that could have been part of its entry.
func (t *Trail) mayWriteMore() bool {
	writes := func(step browser.Action) bool { return script.MayWrite(step) || len(step.Steps) > 0 }
	steps := t.Request.Steps
	return t.Agentic() || len(t.Progress.Inner) > 0 || slices.ContainsFunc(steps[min(t.StepsDone, len(steps)):], writes)
}

// turnedBack reports whether the run signed in and the site did not let it through.
func (t *Trail) turnedBack() bool {
	redirected := t.signIn.Status/100 == 3
	return t.signIn.Left() && !t.inside && (!redirected || t.page != browser.Ready)
}

// Report is what a row's attempt has come to so far.
type Report struct {
	Attempt int
	Standing
	Signs
	// Ended says that none of its runs will act again.
	Ended bool
	// Abandon asks for its run to be cancelled, so that the row can start afresh.
	Abandon                 bool
	Throttled, SignInFailed bool
}

// evidence is what the runs of an attempt show together.
type evidence struct {
	// sent: a write may have taken effect. doubtful: nobody knows whether one did. undone: a person says that one did not.
	sent, doubtful, undone bool
	// confirmed: a person says that one did.
	confirmed       bool
	lost, throttled bool
}

func wordOn(chain []*Trail, runID string, write int) *api.Settlement {
	for _, t := range chain {
		for _, s := range t.settlements {
			if s.Run == runID && s.Write == write {
				return &s.Settlement
			}
		}
	}
	return nil
}

func gather(chain []*Trail) (e evidence) {
	for _, t := range chain {
		// What an erased run did is unknown, and so is what a restored one did after the backup.
		unknown := t.Erased || t.restored
		e.sent, e.doubtful = e.sent || unknown, e.doubtful || unknown
		e.lost, e.throttled = e.lost || t.lost, e.throttled || t.throttled
		for _, w := range t.writes {
			if !w.Left() || w.SignIn || (w.Own && !t.declares(w)) {
				continue
			}
			w.Settled = cmp.Or(w.Settled, wordOn(chain, t.ID, w.ID))
			e.sent, e.undone = e.sent || w.MayHaveHappened(), e.undone || !w.MayHaveHappened()
			e.confirmed = e.confirmed || (w.Settled != nil && w.Settled.Happened)
			e.doubtful = e.doubtful || (w.State == action.Uncertain && w.Settled == nil)
		}
	}
	return e
}

// Judge reports on an attempt, given its first run and each continuation in turn.
func Judge(attempt int, chain []*Trail) Report {
	last, e := chain[len(chain)-1], gather(chain)
	r := Report{Attempt: attempt, Standing: Standing{State: api.RowRunning, Run: last.ID}, Throttled: e.throttled}
	switch {
	case last.Ended() && last.ContinuedBy == "":
		r.Ended, r.Sent = true, e.sent
		r.conclude(last, e)
	case last.yielded || last.Preparation == api.PreparationUnknown || (last.interrupted && !e.sent && !e.undone):
		// All that can be in doubt is a sign-in, or a write of the page's own.
		r.Abandon = true
	case last.Need != nil && last.ContinuedBy == "":
		r.State, r.Reason, r.Sent = api.RowWaiting, last.Need.Reason, e.sent
		r.Failure = r.Reason == api.ReasonUncertainEffect && !last.lost
	}
	asks := r.State == api.RowWaiting && last.Need != nil && last.Need.Type == api.NeedApproval
	r.Admitted = r.State != api.RowRunning && !e.throttled && (r.State == api.RowSucceeded || r.Sent || asks || (last.inside && last.signIn.Left()))
	return r
}

func (r *Report) conclude(last *Trail, e evidence) {
	var outcome api.Outcome
	if result := last.Result(); result != nil {
		outcome = result.Outcome
	}
	switch succeeded := outcome == api.OutcomeSuccess; {
	case succeeded && (e.sent || !e.undone) && (!e.doubtful || last.Agentic() || last.Previous != ""):
		// A model has looked at the page since a write in doubt, or a person has let the run go on.
		r.State = api.RowSucceeded
	case e.confirmed && !e.doubtful && !e.undone && !last.mayWriteMore():
		r.State = api.RowSucceeded
	case e.doubtful || e.confirmed || (e.sent && last.lost && outcome != api.OutcomeFailure):
		r.State, r.Reason, r.Failure = api.RowWaiting, api.ReasonUncertainEffect, !e.lost && outcome != api.OutcomeCancelled
	case !e.sent && last.yielded:
		r.State, r.Reason = api.RowQueued, api.ReasonSignInTurn
	case outcome == api.OutcomeCancelled && (e.sent || e.undone || !last.interrupted):
		r.State = api.RowCancelled
	case e.sent || e.undone:
		r.State, r.Failure = api.RowFailed, !e.lost
	case last.lost:
		r.State, r.Reason = api.RowQueued, ReasonBrowserLost
	case e.throttled:
		r.State, r.Reason = api.RowQueued, ReasonThrottled
	default:
		r.State, r.Failure, r.SignInFailed = api.RowFailed, true, last.turnedBack()
	}
}

// Unreadable reports on an attempt whose history is broken. Only a person can say what it did.
func Unreadable(attempt int, runID string) Report {
	return Report{Attempt: attempt, Ended: true, Standing: Standing{State: api.RowWaiting, Run: runID, Reason: api.ReasonUncertainEffect, Sent: true}}
}
