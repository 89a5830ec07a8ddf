package run

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/schemacheck"
	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// runScript requests a script's next step, once those before it are known to have worked, or ends it.
func (r *Run) runScript(w World) ([]fact.Fact, Work) {
	if r.Request.Record {
		return state(r.recordPerson())
	}
	if facts := r.redoInNewSession(); facts != nil {
		return state(facts...)
	}
	if asides := r.Progress.Asides; len(asides) > 0 {
		return state(r.aside(asides[0]))
	}
	at, err := script.Next(r.Request.Steps, r.done(), r.scope())
	if facts := r.judgeWrites(w, at); facts != nil {
		return state(facts...)
	}
	if facts := r.signIn(w, at); facts != nil && err == nil {
		return state(facts...)
	}
	switch {
	case err != nil:
		return state(r.stepFailed(w, stepFailure{at: at, reason: err.Error()})...)
	case at == nil:
		return state(r.endScript())
	}
	step, undefined := r.prepareStep(at)
	if len(undefined) > 0 {
		return state(r.stepFailed(w, stepFailure{at: at, reason: fmt.Sprintf("{{%s}} has no value", undefined[0])})...)
	}
	if script.Announced(step, r.Progress.Messages) {
		step = browser.Action{Verb: browser.Snapshot, Brief: true}
	}
	return state(ActionRequested{Op: r.nextOp(step), Step: at[0].Step, Inner: at[1:]})
}

// signIn answers a page that asks for a sign-in, if the script may. A step that met one in place of doing its job has failed.
func (r *Run) signIn(w World, next script.Position) []fact.Fact {
	p, last := r.Progress, r.written(r.done())
	failed := func(reason string) []fact.Fact {
		return r.stepFailed(w, stepFailure{at: r.done(), reason: reason, final: true})
	}
	switch {
	case !p.MaySignIn || !p.Asked || script.SignsOut(last) || last.Verb == browser.FillCredential || r.written(next).Verb == browser.FillCredential:
		return nil
	case p.SignedIn:
		return failed("the site still asks for a sign-in after the stored credential was given")
	case last.Verb != browser.Navigate && (next == nil || (r.attempt() != nil && r.attempt().Wrote())):
		return failed("the site answered it by asking for a sign-in")
	}
	return fact.List(SigningIn{URL: r.URL})
}

// recordPerson waits for a person to do the job, and then looks at how they left the page.
func (r *Run) recordPerson() fact.Fact {
	switch {
	case !r.Progress.Recorded:
		return Pausing{api.Need{Type: api.NeedTakeover, Reason: api.ReasonRecording, Details: api.Details{URL: r.URL}}}
	case !r.Progress.Seen && r.Session != "":
		return ActionRequested{Op: r.nextOp(browser.Action{Mode: browser.ModeAgent, Verb: browser.Snapshot}), Step: 1, Aside: true}
	}
	return Ending{api.Result{Outcome: api.OutcomeSuccess, Summary: "What was done is recorded. Save this run's recipe to repeat it."}}
}

func (r *Run) scope() script.Scope {
	return script.Scope{Variables: r.Request.Variables, Extracted: r.Data, Latest: r.Progress.Latest}
}

// prepareStep is a step as the browser gets it, and the placeholders in it that have no value.
func (r *Run) prepareStep(at script.Position) (browser.Action, []string) {
	scope := script.Enter(r.Request.Steps, at, r.scope())
	step, undefined := script.Expand(script.Relocate(r.written(at), at.Path(), r.Progress.Mends), scope)
	if step.Sends != nil {
		step.Sends = append(script.Required(step.Sends), r.tolerated(scope)...)
	}
	step.Brief = true
	return step, undefined
}

func (r *Run) expanded(at script.Position) browser.Action {
	step, _ := r.prepareStep(at)
	return step
}

// tolerated lists the writes that the script's steps mark as optional. They may come during any of them.
func (r *Run) tolerated(scope script.Scope) (sends []browser.Write) {
	script.Walk(r.Request.Steps, func(_ script.Position, step *browser.Action) {
		for _, send := range step.Sends {
			if send.Optional && !slices.Contains(sends, send) {
				sends = append(sends, send)
			}
		}
	})
	all, _ := script.Expand(browser.Action{Sends: sends}, scope)
	return all.Sends
}

// aside requests an action between two steps.
func (r *Run) aside(a browser.Action) ActionRequested {
	a.Brief = true
	return ActionRequested{Op: r.nextOp(a), Step: max(r.StepsDone, 1), Inner: r.Progress.Inner, Aside: true}
}

func (r *Run) endScript() fact.Fact {
	if r.Progress.Downloading && r.Session != "" {
		return r.aside(browser.Action{Verb: browser.Wait, Downloads: true, Seconds: browser.MaxWaitSeconds})
	}
	data, schema := json.RawMessage("{}"), r.Request.ResultSchema
	if r.Data != nil {
		data, _ = json.Marshal(r.Data) // its values were read from JSON
	}
	err := schemacheck.Check(schema, data)
	if err != nil {
		data = script.Shape(data, schema)
		err = schemacheck.Check(schema, data)
	}
	result := api.Result{Outcome: api.OutcomeSuccess, Summary: fmt.Sprintf("The script ran to its end, at step %d.", len(r.Request.Steps))}
	if err != nil {
		result = failure(CodeResultInvalid, "The extracted data does not meet result_schema: %v", err)
	}
	if result.Data, result.Warnings = data, r.warnings(); len(result.Warnings) > 0 {
		result.Summary += " " + result.Warnings[0]
	}
	if more := len(result.Warnings) - 1; more > 0 {
		result.Summary += fmt.Sprintf(" The result's warnings have %d more.", more)
	}
	return Ending{result}
}

// warnings are the script's own, after the gaps of a recipe that nobody has accepted.
func (r *Run) warnings() (warnings []string) {
	for _, gap := range r.Request.Gaps {
		if !gap.Accepted && gap.Variable == "" {
			warnings = append(warnings, fmt.Sprintf("The recipe has a gap after step %d: %s", gap.AfterStep, gap.Description))
		}
	}
	return append(warnings, r.Progress.Warnings...)
}

// stepped decides whether a script can go on after a step. It never starts over: a fresh browser
// is good only for a step that opens its own page, or after an orderly stop of the last one.
func (r *Run) stepped(w World, op ActionRequested, done ActionFinished, lost *SessionLost) []fact.Fact {
	at, a := op.Position(), done.Answer
	next, _ := script.Next(r.Request.Steps, r.done(), r.scope())
	switch {
	case lost == nil && a.ActionOK:
		if reason := r.objection(op, done, next); reason != "" {
			return r.stepFailed(w, stepFailure{at: at, reason: reason})
		}
		return nil
	case lost == nil:
		if op.Aside && r.Progress.SignedIn {
			a.Error = "signing in did not work: " + a.Error
		}
		return r.stepFailed(w, stepFailure{at: at, reason: a.Error, code: a.Code, untouched: !op.Aside && a.Rejected, final: op.Aside || done.Denied})
	case a.ActionOK && next == nil && len(r.Progress.Asides) == 0:
		return nil
	case lost.Orderly && r.canResume():
		return r.rewind()
	case (done.Again || a.ActionOK) && r.written(next).Verb == browser.Navigate && r.Progress.Redo.Sessions <= 2*len(r.Request.Steps)+maxReopenings:
		return nil
	}
	return r.stepFailed(w, stepFailure{at: at, reason: cmp.Or(a.Error, "the browser was lost after it"), lost: true})
}

// maxReopenings bounds how often a script asks for a fresh browser.
const maxReopenings = 8

// objection is why a step that the browser carried out has not done its job, apart from its writes.
func (r *Run) objection(op ActionRequested, done ActionFinished, next script.Position) string {
	step, a := r.written(op.Position()), done.Answer
	if op.Aside || a.Skipped {
		return ""
	}
	if _, err := script.Project(step, a.Result); err != nil {
		return err.Error()
	}
	if a.View == nil || a.LastDialog == nil || a.LastDialog.Accepted || !script.MayWrite(step) || a.URL != r.attempt().Page {
		return ""
	}
	// A script that sets a dialog policy, before the step or to do it again, means what comes of it.
	dialog := a.LastDialog
	if (dialog.Type != "confirm" && dialog.Type != "prompt") || r.Progress.Dialogs != nil || r.written(next).Verb == browser.DialogPolicy || r.attempt().Wrote() {
		return ""
	}
	return fmt.Sprintf(`the page's %s %.200q was dismissed; to accept it, put {"action": "dialog_policy", "mode": "accept"} before this step`, dialog.Type, dialog.Message)
}
