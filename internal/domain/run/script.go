package run

import (
	"encoding/json"
	"fmt"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/schemacheck"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// recite requests a script's next step, or ends it.
func (r *Run) recite() ([]fact.Fact, Work) {
	steps := r.Request.Steps
	if r.StepsDone < len(steps) {
		step := Expand(steps[r.StepsDone], r.Request.Variables)
		return state(ActionRequested{Op: r.nextOp(step), Step: r.StepsDone + 1})
	}
	data := json.RawMessage("{}")
	if r.Data != nil {
		data, _ = json.Marshal(r.Data) // its values were read from JSON
	}
	if err := schemacheck.Check(r.Request.ResultSchema, data); err != nil {
		result := failure(CodeResultInvalid, "The extracted data does not meet result_schema: %v", err)
		result.Data = data
		return state(Ending{result})
	}
	return state(Ending{api.Result{Outcome: api.OutcomeSuccess, Summary: fmt.Sprintf("The script ran to its end, at step %d.", len(steps)), Data: data}})
}

// stepped decides whether a script can go on after a step. It never starts
// over: a fresh browser is good only for a step that opens its own page.
func (r *Run) stepped(w World, done ActionFinished, lost bool) []fact.Fact {
	steps, code := r.Request.Steps, CodeStepFailed
	switch {
	case done.Answer.ActionOK && (!lost || r.StepsDone == len(steps)):
		return nil
	case lost && (done.Again || done.Answer.ActionOK) && steps[r.StepsDone].Verb == browser.Navigate && done.N <= 2*len(steps)+maxReopenings:
		return nil
	case lost:
		code = CodeSessionLost
	}
	reason := done.Answer.Error
	if reason == "" {
		reason = "the browser was lost after it"
	}
	if r.Request.Prompt != "" && w.Brain {
		return fact.List(HandedOver{Step: done.Step, Reason: reason})
	}
	return fact.List(Ending{failure(code, "Step %d (%s) failed: %s", done.Step, describe(steps[done.Step-1]), reason)})
}

// maxReopenings bounds how often a script asks for a fresh browser.
const maxReopenings = 8

func describe(step browser.Action) string {
	for _, target := range []string{step.Label, step.Name, step.Text, step.Selector, step.URL} {
		if target != "" {
			return fmt.Sprintf("%s %q", step.Verb, target)
		}
	}
	return string(step.Verb)
}
