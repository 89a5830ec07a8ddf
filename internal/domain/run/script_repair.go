package run

import (
	"fmt"
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// maxRepairs bounds how often a run gives its model a step, and maxRepairCalls the model's calls for each.
const (
	maxRepairs     = 5
	maxRepairCalls = 5
)

// Repair is a step of a saved recipe on which the model works.
type Repair struct {
	At     script.Position `json:"at"`
	Reason string          `json:"reason"`
	// Covered says that the step's control was found, and something is in its way.
	Covered bool `json:"covered,omitempty"`
	Calls   int  `json:"calls,omitempty"`
	// Approved says that a person let a write out meanwhile, which a step that cannot write does not count as its own.
	Approved bool `json:"approved,omitempty"`
	// Tried is the verb of the model's last action, and Target its control once it has worked.
	Tried  browser.Verb    `json:"tried,omitempty"`
	Target *browser.Target `json:"target,omitempty"`
}

// repairable reports whether the model may look for a step's control. It may not where the step
// has reached the page, or where what is missing may be the record and not the control.
func (r *Run) repairable(f stepFailure) bool {
	step := r.written(f.at)
	named := step.Row == nil && len(script.Placeholders(browser.Action{Locator: step.Aim()})) > 0
	last := r.attempt()
	wrote := last != nil && slices.Equal(last.At, f.at) && last.Wrote()
	unfound := f.code == fault.TargetNotFound || (f.code == fault.TargetAmbiguous && step.Row == nil)
	return f.untouched && !f.lost && !wrote && r.Progress.Repairs < maxRepairs && family(step.Verb) != "" && step.Located() &&
		(f.code == fault.TargetBlocked || (unfound && !named))
}

// family is the tool with which a model does what a verb does, if it can in one call.
func family(v browser.Verb) browser.Verb {
	switch v {
	case browser.Click, browser.Follow:
		return browser.Click
	case browser.Fill, browser.Select, browser.Check, browser.FillForm:
		return browser.FillForm
	case browser.Hover, browser.Press, browser.Type, browser.Upload, browser.FillCredential, browser.Extract, browser.ExtractTable:
		return v
	}
	return ""
}

func (r *Run) askForRepair(f stepFailure) HandedOver {
	// The model is told which control is meant, and nothing that the step would type.
	shown, _ := r.expanded(f.at).Masked()
	shown.Sends, shown.Brief, shown.Or, shown.Body = nil, false, nil, nil
	return HandedOver{Step: f.at[0].Step, Reason: f.reason, Repair: &shown, Inner: f.at[1:], Covered: f.code == fault.TargetBlocked}
}

func (r *Run) applyRepair(f fact.Fact) {
	p := &r.Progress
	if f, ok := f.(HandedOver); ok && f.Repair != nil {
		p.Repair, p.Repairs = &Repair{At: position(f.Step, f.Inner), Reason: f.Reason, Covered: f.Covered}, p.Repairs+1
	}
	if p.Repair == nil {
		return
	}
	repair := *p.Repair
	p.Repair = &repair
	switch f := f.(type) {
	case ModelAnswered:
		repair.Calls++
	case ActionRequested:
		if f.Call != "" {
			repair.Tried = f.Action.Verb
		}
	case ActionFinished:
		if f.Answer.ActionOK && len(f.Targets) > 0 && repair.Tried != "" {
			repair.Target = &f.Targets[0]
		}
	case WriteRecorded:
		repair.Approved = repair.Approved || f.ApprovedBy != ""
	case Repaired:
		r.resume(f)
	}
}

func (r *Run) resume(f Repaired) {
	p := &r.Progress
	at, target := p.Repair.At, p.Repair.Target
	p.Repair, r.HandedOver = nil, false
	if f.Locator != nil || f.Before != nil {
		p.Mends = append(slices.Clip(p.Mends), f.Mend)
		r.warn(fmt.Sprintf("The model repaired step %s (%s), and a new version of the recipe is proposed.", at, script.Describe(r.written(at))))
	}
	if f.Done {
		r.moveTo(at)
		r.finishAttempt(at, ActionFinished{Targets: []browser.Target{*target}})
		if p.Redo.Done.Compare(at) < 0 && r.attempt() != nil && r.attempt().Wrote() {
			r.markRedo("", false)
		}
	}
}

// confine keeps a model's action to the step under repair: it takes the step's values, row and writes.
func (r *Run) confine(a browser.Action) browser.Action {
	repair := r.Progress.Repair
	if repair == nil {
		return a
	}
	step := r.expanded(repair.At)
	if family(a.Verb) != family(step.Verb) || repair.Covered {
		a.Sends = append([]browser.Write{}, r.tolerated(r.scope())...)
		return a
	}
	if a.Verb == browser.FillForm && len(a.Fields) > 0 {
		value := step.Value
		if value == nil {
			value = fmt.Appendf(nil, "%t", step.Checked == nil || *step.Checked)
		}
		a.Fields = browser.Fields{{ID: a.Fields[0].ID, Value: value}}
	}
	if a.Verb == browser.Type {
		a.Text = step.Text
	}
	if a.Verb == browser.FillCredential {
		a.Name, a.Credential, a.Part = "", step.CredentialName(), step.Part
	}
	a.Key, a.Times, a.FileID, a.FileIDs, a.Count, a.Button, a.Modifiers = step.Key, step.Times, step.FileID, step.FileIDs, step.Count, step.Button, step.Modifiers
	a.Row, a.Sends, a.As = step.Row, step.Sends, ""
	return a
}

// repairStep ends a repair once the model has acted, has finished or has had its calls. Until then it gives nil.
func (r *Run) repairStep() []fact.Fact {
	repair := r.Progress.Repair
	if repair == nil || r.asking || r.blind {
		return nil
	}
	giveUp := func(why string) []fact.Fact {
		return fact.List(Ending{r.failedAt(stepFailure{at: repair.At, reason: repair.Reason + ". " + why})})
	}
	resume := func(f Repaired) []fact.Fact { return append(r.drop("the recipe goes on by itself"), f) }
	wrote := repair.Approved || (r.attempt() != nil && slices.Equal(r.attempt().At, repair.At) && r.attempt().Wrote())
	switch {
	case repair.Target != nil:
		if f := r.mended(*repair, wrote); f.Done || !wrote {
			return resume(f)
		}
		fallthrough
	case wrote:
		return giveUp("A write left while the model worked on it, so it is not tried again.")
	case len(r.calls) > 0 && r.calls[0].Finish != nil && r.calls[0].Finish.Outcome == api.OutcomeSuccess:
		return resume(Repaired{Mend: script.Mend{Path: repair.At.Path()}})
	case len(r.calls) > 0 && r.calls[0].Finish != nil:
		return giveUp("The model could not repair it: " + r.calls[0].Finish.Summary)
	case len(r.calls) == 0 && repair.Calls >= maxRepairCalls:
		return giveUp(fmt.Sprintf("The model did not repair it in %d calls.", maxRepairCalls))
	}
	return nil
}

// mended is what the model's action means for the recipe: the step's new control, or something to do before the step.
func (r *Run) mended(repair Repair, wrote bool) Repaired {
	step, target := r.written(repair.At), *repair.Target
	f := Repaired{Mend: script.Mend{Path: repair.At.Path()}}
	locator := target.Locator
	prepares := family(repair.Tried) != family(step.Verb) || repair.Covered || (!wrote && target.Dialog && script.Dismisses(target.Label) && !script.Dismisses(step.Caption+step.Name))
	if prepares {
		if verb := family(repair.Tried); verb == browser.Click || verb == browser.Hover {
			f.Before = &browser.Action{Verb: verb, Locator: locator, Optional: true, TimeoutMS: new(script.DismissTimeout), Sends: []browser.Write{}}
		}
		return f
	}
	if step.Row != nil && target.Record != nil {
		locator = target.Record.Locator
		locator.Frame = target.Locator.Frame
	}
	// Only the variables that name the step's row can be in its control's words by more than chance.
	naming := api.Variables{}
	for _, name := range script.Placeholders(browser.Action{Locator: browser.Locator{Row: step.Row}}) {
		naming[name], _ = script.Enter(r.Request.Steps, repair.At, r.scope()).Text(name)
	}
	locator = script.Follow(locator, naming)
	locator.Row = step.Row
	// A step that reads is done again, so that its value is kept as the step says.
	f.Locator, f.Done = &locator, step.As == ""
	return f
}

// Mended is the repairs of a run that is about to succeed with them.
func (r *Run) Mended() []script.Mend {
	if r.ending == nil || r.Cancelling || r.outcome().Outcome != api.OutcomeSuccess {
		return nil
	}
	return r.Progress.Mends
}
