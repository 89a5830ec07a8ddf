package recipe

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// scriptRun is how far a run's own script has become the draft's steps.
type scriptRun struct {
	// kept counts the script's steps that are in the draft.
	kept int
	// targets are the controls that its steps met, by their paths.
	targets   map[string]browser.Target
	mends     []script.Mend
	repairing bool
}

func (d *draft) scriptStep(at script.Position, f run.ActionFinished) {
	if len(f.Targets) > 0 {
		d.script.targets[fmt.Sprint(at.Path())] = f.Targets[0]
	}
	// A loop is kept once it is over, when all its fields are known.
	if d.keepScript(at[0].Step - 1); len(at) == 1 && f.Answer.ActionOK {
		d.keepScript(at[0].Step)
	}
}

func (d *draft) handedOver(f run.HandedOver) {
	d.keepScript(f.Step - 1)
	if d.script.repairing = f.Repair != nil; d.script.repairing {
		return
	}
	if d.agentic = true; f.Step <= len(d.request.Steps) && d.request.Steps[f.Step-1].Verb == browser.ForEach {
		d.gap(fmt.Sprintf("The loop at step %d of the script failed, and the agent went on. No step repeats the loop.", f.Step))
	}
}

func (d *draft) repaired(f run.Repaired) {
	d.script.repairing, d.script.mends = false, append(d.script.mends, f.Mend)
	if f.Done && len(f.Path) == 1 {
		d.keepScript(f.Path[0])
		if n := len(d.steps); n > 1 {
			// The write of the repair came after the step before it.
			d.steps[n-1].during, d.steps[n-2].late = d.steps[n-2].late, nil
		}
	}
}

// keepScript adds the script's own steps up to a number, as they were written and mended.
func (d *draft) keepScript(through int) {
	for ; d.script.kept < min(through, len(d.request.Steps)); d.script.kept++ {
		number := d.script.kept + 1
		for _, a := range d.keepSteps(script.Clone(d.request.Steps[number-1:number]), nil, number) {
			s := d.add(a, browser.Target{})
			s.written, s.signsIn = true, a.Verb == browser.FillCredential || a.IfVisible != nil
			d.signIn.met = d.signIn.met || a.Verb == browser.FillCredential
		}
	}
}

// keepSteps gives steps with what they type as variables. First is the number of the first among those around it.
func (d *draft) keepSteps(steps []browser.Action, around []int, first int) (kept []browser.Action) {
	for i, a := range steps {
		path := append(slices.Clip(around), first+i)
		for _, mend := range d.script.mends {
			if mend.Before != nil && slices.Equal(mend.Path, path) {
				kept = append(kept, *mend.Before)
			}
		}
		switch a = script.Relocate(a, path, d.script.mends); a.Verb {
		case browser.Evaluate:
			d.gap(fmt.Sprintf("Step %d of the script is an evaluate. Its expression may hold a password, so copy it from the script.", path[0]))
		case browser.ForEach:
			d.values.cleared[script.ListName(a.In)] = !slices.ContainsFunc(a.Steps, d.typesSecret(path))
			if a.Steps = d.keepSteps(a.Steps, path, 1); len(a.Steps) > 0 {
				kept = append(kept, a)
			}
		default:
			kept = append(kept, d.keepStep(a, path))
		}
	}
	return kept
}

// typesSecret returns a test of a loop's steps, in order, for one that may put its item into a password field.
func (d *draft) typesSecret(loop []int) func(browser.Action) bool {
	number := 0
	return func(a browser.Action) bool {
		number++
		return a.Steps != nil || (d.targetAt(a, append(slices.Clip(loop), number)).Secret && (a.Value != nil || a.Verb == browser.Type))
	}
}

// targetAt is the control that a script's step met. One that was skipped never met its field, which may take a password.
func (d *draft) targetAt(a browser.Action, path []int) browser.Target {
	if target, met := d.script.targets[fmt.Sprint(path)]; met {
		return target
	}
	return browser.Target{Secret: a.Verb != browser.Select && a.Verb != browser.Expect, Label: cmp.Or(a.Label, a.Name)}
}

func (d *draft) keepStep(a browser.Action, path []int) browser.Action {
	target := d.targetAt(a, path)
	shown := a
	if target.Secret {
		shown, _ = a.Masked()
		shown.PromptText = a.PromptText
	}
	d.values.clear(shown)
	if text, isText := textOf(a.Value); isText && a.Verb != browser.Expect {
		if typed := d.typedVariable(text, target); typed != text {
			a.Value = quoted(typed)
		}
	}
	if a.Verb == browser.Type {
		a.Text = d.typedVariable(a.Text, target)
	}
	a.Key = d.key(a.Key, target)
	if len(script.Placeholders(browser.Action{PromptText: a.PromptText})) == 0 {
		a.PromptText = d.promptText(a.PromptText)
	}
	return a
}

// typedVariable is what a script's step types, as a variable unless it is written with some and shows no password.
func (d *draft) typedVariable(text string, target browser.Target) string {
	written := len(script.Placeholders(browser.Action{URL: text})) > 0
	if text == "" || (written && (!target.Secret || onlyPlaceholder.MatchString(text))) {
		return text
	}
	return d.values.declare(target.Label, text, !target.Secret)
}
