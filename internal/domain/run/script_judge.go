package run

import (
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// How many seconds a script waits after a step: for a write to leave, for its answer, and between two looks at the ledger.
const (
	sendPatience   = 12.0
	answerPatience = 60.0
	firstLook      = 0.1
	slowestLook    = 2.0
)

// stepFailure is why a script cannot go on from a step.
type stepFailure struct {
	at     script.Position
	reason string
	code   fault.Code
	// untouched says that nothing of the step reached the page, and lost that the browser is gone.
	untouched, lost bool
	// final says that it is no matter for the model, nor for an optional step to pass over.
	final bool
}

// stepFailed passes an optional step over, gives the model what it may mend or finish, and otherwise ends the run.
func (r *Run) stepFailed(w World, f stepFailure) []fact.Fact {
	through, helped := script.Forgiven(r.Request.Steps, f.at), r.Request.Prompt != "" && w.Brain && !f.final
	switch {
	case through != nil && !f.lost && (!f.final || f.code == fault.WriteBlocked):
		return fact.List(StepSkipped{At: f.at, Reason: f.reason, Through: through})
	case helped && r.Request.Recipe == "":
		return fact.List(HandedOver{Step: f.at[0].Step, Reason: f.reason})
	case helped && r.repairable(f):
		return fact.List(r.askForRepair(f))
	}
	return fact.List(Ending{r.failedAt(f)})
}

func (r *Run) failedAt(f stepFailure) api.Result {
	code := CodeStepFailed
	if f.lost {
		code = CodeSessionLost
	}
	result := failure(code, "Step %s (%s) failed: %s", f.at, script.Describe(r.written(f.at)), f.reason)
	result.Warnings = r.warnings()
	return result
}

// verdict is what the writes of the last steps say of the first that did not simply work.
func (r *Run) verdict(next script.Position) (script.Attempt, script.Verdict) {
	for i, a := range r.Progress.Attempts {
		if !a.Done || !script.MayWrite(r.written(a.At)) {
			continue
		}
		last := a.Edit && i == len(r.Progress.Attempts)-1 && !r.writesFrom(next)
		tolerated := slices.DeleteFunc(slices.Clone(a.Sends), func(w browser.Write) bool { return !w.Optional })
		if v := a.Judge(tolerated, last); v.Outcome != script.Worked {
			return a, v
		}
	}
	return script.Attempt{}, script.Verdict{}
}

// writesFrom reports whether a step that may write is still to come.
func (r *Run) writesFrom(next script.Position) bool {
	return next != nil && slices.ContainsFunc(r.Request.Steps[next[0].Step-1:], func(step browser.Action) bool {
		return script.MayWrite(step) || step.Verb == browser.ForEach
	})
}

// judgeWrites waits for the writes of the last steps, and stops a script whose writes did not do their job.
func (r *Run) judgeWrites(w World, next script.Position) []fact.Fact {
	a, v := r.verdict(next)
	if v.Outcome == script.Worked {
		return nil
	}
	patience := map[script.Outcome]float64{script.Missing: sendPatience, script.Awaited: answerPatience}[v.Outcome]
	if limit := r.written(a.At).TimeoutMS; limit != nil && v.Outcome == script.Missing {
		patience = float64(*limit) / 1000
	}
	switch waited := r.attempt().Waited; {
	case waited < patience && r.Session != "":
		return fact.List(r.aside(browser.Action{Verb: browser.Wait, Seconds: min(max(waited/2, firstLook), slowestLook), Sends: a.Sends}))
	case v.Outcome == script.Awaited || v.Outcome == script.Unknown:
		return fact.List(Pausing{api.Need{Type: api.NeedTakeover, Reason: api.ReasonUncertainEffect, Details: api.Details{
			Method: v.Write.Method, URL: v.Write.URL, Origin: v.Write.Origin, Message: "Step " + a.At.String() + ": " + v.Reason + ".",
		}}})
	}
	return r.stepFailed(w, stepFailure{at: a.At, reason: v.Reason, final: v.Write.State == action.Held})
}

// outcome is the result that the run ends with. A write that failed while the browser closed takes a script's success back.
func (r *Run) outcome() api.Result {
	if r.ending.Outcome != api.OutcomeSuccess || r.Agentic() {
		return *r.ending
	}
	if a, v := r.verdict(nil); v.Outcome != script.Worked && script.Forgiven(r.Request.Steps, a.At) == nil {
		return r.failedAt(stepFailure{at: a.At, reason: v.Reason})
	}
	return *r.ending
}
