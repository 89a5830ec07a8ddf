package run

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// maxWarnings bounds the warnings of a result. One more says that there were others.
const maxWarnings = 50

// Progress is where a script stands, beside Inherited's StepsDone and Data.
type Progress struct {
	// Inner leads from step StepsDone, if that is a loop, to the last step that is done.
	Inner script.Position `json:"inner,omitempty"`
	// Latest is what the steps of loops extracted for the current item. Data has it for all.
	Latest   map[string]json.RawMessage `json:"latest,omitempty"`
	Warnings []string                   `json:"warnings,omitempty"`
	// Attempts are the last two steps that may have written, oldest first.
	Attempts []script.Attempt `json:"attempts,omitempty"`
	// Asides are actions that no step names, to be done before the next one.
	Asides []browser.Action `json:"asides,omitempty"`
	// Dialogs is the last dialog_policy that was done.
	Dialogs script.Position `json:"dialogs,omitempty"`
	// Messages came and went during the last step that may write, and the waits after it.
	Messages []string `json:"messages,omitempty"`
	// Recorded says that a person has had the browser of a run that records, and Seen that the run has looked at the page since.
	Recorded bool `json:"recorded,omitempty"`
	Seen     bool `json:"seen,omitempty"`
	// Downloading says that a file is still on its way.
	Downloading bool `json:"downloading,omitempty"`

	// MaySignIn says that a step had sign_in. Asked says that the page asks for one, and SignedIn that this one was answered.
	MaySignIn bool `json:"may_sign_in,omitempty"`
	Asked     bool `json:"asked,omitempty"`
	SignedIn  bool `json:"signed_in,omitempty"`

	Redo   Redo          `json:"redo,omitzero"`
	Repair *Repair       `json:"repair,omitempty"`
	Mends  []script.Mend `json:"mends,omitempty"`
	// Repairs counts the times that the model was given a step.
	Repairs int `json:"repairs,omitempty"`
}

// Position is the step of a script that the action is, or follows.
func (f ActionRequested) Position() script.Position { return position(f.Step, f.Inner) }

func position(step int, inner script.Position) script.Position {
	if step == 0 {
		return nil
	}
	return append(script.Position{{Step: step}}, inner...)
}

func (r *Run) done() script.Position { return position(r.StepsDone, r.Progress.Inner) }

func (r *Run) moveTo(at script.Position) {
	if r.StepsDone, r.Progress.Inner = 0, nil; len(at) > 0 {
		r.StepsDone, r.Progress.Inner = at[0].Step, at[1:]
	}
}

// written is the step at a position, as its script has it.
func (r *Run) written(at script.Position) browser.Action {
	if step := script.At(r.Request.Steps, at.Path()); step != nil {
		return *step
	}
	return browser.Action{}
}

// applyScript comes before applyBrowser, since it needs the pending op and the page as they were.
func (r *Run) applyScript(e fact.Entry) {
	if r.Request.Runtime != api.Script {
		return
	}
	p := &r.Progress
	switch f := e.Fact.(type) {
	case ActionRequested:
		r.beginStep(f)
	case WriteRecorded:
		r.attribute(f.Write)
	case ActionFinished:
		if op, ok := r.op.(ActionRequested); ok && op.Step > 0 && !f.Again {
			r.finishStep(op, f)
		}
	case StepSkipped:
		r.skip(f)
	case SigningIn:
		p.Asides, p.SignedIn = script.SignInSteps(), true
		if last := r.written(r.done()); last.Verb == browser.Navigate {
			// A sign-in may end anywhere.
			p.Asides = append(p.Asides, browser.Action{Verb: browser.Navigate, URL: r.expanded(r.done()).URL, SignIn: true})
		}
	case Attended:
		p.Recorded, p.Seen = r.Request.Record, false
	case HandedOver:
		p.Asides = nil
	case Ending:
		if f.Result.Code == CodeStepFailed {
			p.Attempts, p.Asides, p.Asked, p.SignedIn, p.Repair = nil, nil, false, false, nil
			r.HandedOver = r.HandedOver && r.Request.Recipe == ""
			r.warn("The run was continued after a failure. " + f.Result.Summary)
		}
	}
	r.applyRedo(e.Fact)
	r.applyRepair(e.Fact)
}

func (r *Run) beginStep(f ActionRequested) {
	if f.Step == 0 || f.Aside {
		return
	}
	p, at := &r.Progress, f.Position()
	step := r.written(at)
	p.MaySignIn = p.MaySignIn || step.SignIn
	attempt := script.Attempt{At: at, Op: f.N, Page: r.URL, Sends: f.Action.Sends, Edit: script.Edits(step)}
	if last := r.attempt(); last != nil && !last.Done && slices.Equal(last.At, at) {
		// It is the same attempt, which a pause had stopped before it was done.
		r.changeAttempt(func(a *script.Attempt) {
			a.Writes = slices.DeleteFunc(slices.Clone(a.Writes), func(w action.Write) bool { return !w.Left() })
		})
	} else if script.MayWrite(step) || step.Verb.Spec().Opens || goesElsewhere(step) {
		attempt.Moved = !script.MayWrite(step)
		p.Attempts = append(slices.Clone(p.Attempts[max(0, len(p.Attempts)-1):]), attempt)
	}
}

func goesElsewhere(step browser.Action) bool {
	return slices.Contains([]browser.Verb{browser.Back, browser.Forward, browser.Reload, browser.SwitchTab, browser.CloseTab}, step.Verb)
}

// attempt is the newest, if there is one.
func (r *Run) attempt() *script.Attempt {
	if n := len(r.Progress.Attempts); n > 0 {
		return &r.Progress.Attempts[n-1]
	}
	return nil
}

func (r *Run) changeAttempt(change func(*script.Attempt)) {
	if r.Progress.Attempts = slices.Clone(r.Progress.Attempts); r.attempt() != nil {
		change(r.attempt())
	}
}

// attribute gives a write to the step that it came during or after. A person's is no step's.
func (r *Run) attribute(w action.Write) {
	attempts := slices.Clone(r.Progress.Attempts)
	for i, a := range slices.Backward(attempts) {
		if a.Op <= w.N && w.Person == "" {
			attempts[i], r.Progress.Attempts = a.With(w), attempts
			return
		}
	}
}

func (r *Run) finishStep(op ActionRequested, f ActionFinished) {
	p, at := &r.Progress, op.Position()
	if f.Answer.Location() != "" {
		p.Asked = script.AsksToSignIn(op.Action, f.Answer)
		// The answer to a navigation may be a file that the site is still making.
		p.Downloading = len(f.Answer.Arriving) > 0 || f.Answer.PageStatus() == browser.Loading
	}
	if !op.Aside && script.MayWrite(op.Action) {
		p.Messages = nil
	}
	if f.Answer.View != nil && len(p.Messages) < maxWarnings {
		p.Messages = slices.Concat(p.Messages, f.Answer.Messages)
	}
	if op.Aside {
		r.finishAside(op)
		return
	}
	r.moveTo(at)
	step := r.written(at)
	if p.SignedIn = false; step.Verb == browser.DialogPolicy && !f.Answer.Skipped {
		p.Dialogs = at
	}
	r.finishAttempt(at, f)
	if result, err := script.Project(step, f.Answer.Result); step.As != "" && err == nil && (f.Answer.ActionOK || result != nil) {
		r.extract(at, result)
	}
}

func (r *Run) finishAside(op ActionRequested) {
	switch p := &r.Progress; {
	case r.Request.Record:
		p.Seen = true
	case op.Action.Downloads:
		p.Downloading = false
	case op.Action.Verb == browser.Wait:
		r.changeAttempt(func(a *script.Attempt) { a.Waited += op.Action.Seconds })
	case len(p.Asides) > 0:
		p.Asides = p.Asides[1:]
	}
}

func (r *Run) finishAttempt(at script.Position, f ActionFinished) {
	r.changeAttempt(func(a *script.Attempt) {
		if !slices.Equal(a.At, at) {
			return
		}
		link := slices.ContainsFunc(f.Targets, func(t browser.Target) bool { return t.Kind == "link" })
		a.Done, a.Moved = true, a.Moved || link || (f.Answer.Location() != "" && f.Answer.Location() != a.Page)
		if f.Answer.Skipped {
			a.Sends = nil
		}
	})
}

// extract keeps a step's value. In a loop, it adds to a list with an entry for each item, which is null if there was no value.
func (r *Run) extract(at script.Position, value json.RawMessage) {
	name := r.written(at).As
	if len(at) == 1 {
		r.Data = withEntry(r.Data, name, value)
		return
	}
	if value == nil {
		value = json.RawMessage("null")
	}
	r.Progress.Latest = withEntry(r.Progress.Latest, name, value)
	list := []byte("[")
	if earlier, ok := bytes.CutSuffix(r.Data[name], []byte("]")); ok && len(earlier) > 1 {
		list = slices.Concat(earlier, []byte(","))
	}
	r.Data = withEntry(r.Data, name, slices.Concat(list, value, []byte("]")))
}

// withEntry is a copy of a map with one more value.
func withEntry(values map[string]json.RawMessage, name string, value json.RawMessage) map[string]json.RawMessage {
	if _, stale := values[name]; value == nil && !stale {
		return values
	}
	changed := map[string]json.RawMessage{}
	maps.Copy(changed, values)
	if changed[name] = value; value == nil {
		delete(changed, name)
	}
	return changed
}

func (r *Run) skip(f StepSkipped) {
	step := r.written(f.At)
	r.warn(fmt.Sprintf("Optional step %s (%s) failed: %s", f.At, script.Describe(step), f.Reason))
	r.Progress.Attempts = slices.DeleteFunc(slices.Clone(r.Progress.Attempts), func(a script.Attempt) bool { return slices.Equal(a.At, f.At) })
	if r.done().Compare(f.Through) >= 0 {
		return
	}
	if r.moveTo(f.Through); step.As != "" && step.Verb != browser.ForEach && len(f.At) > 1 {
		r.extract(f.At, nil)
	}
}

func (r *Run) warn(text string) {
	switch warnings := slices.Clip(r.Progress.Warnings); {
	case len(warnings) < maxWarnings:
		r.Progress.Warnings = union(warnings, text)
	case len(warnings) == maxWarnings:
		r.Progress.Warnings = union(warnings, "There are more warnings; the run's events have them all.")
	}
}

// carried is the progress for a continuation, whose ledger numbers its actions and writes anew.
func (p Progress) carried(approved bool) Progress {
	p.Attempts = slices.Clone(p.Attempts)
	for i := range p.Attempts {
		a := &p.Attempts[i]
		// The write that a person has approved is recorded again when it leaves.
		a.Op, a.Waited, a.Writes = 0, 0, slices.DeleteFunc(slices.Clone(a.Writes), func(w action.Write) bool { return approved && !w.Left() })
		for k := range a.Writes {
			w := &a.Writes[k]
			if w.ID, w.Pending = -1-k, false; w.State == action.Uncertain && w.Status == 0 && w.Settled == nil {
				// Whoever continues was told to check the site, and lets the script go on.
				w.Settled = &api.Settlement{Happened: true}
			}
		}
	}
	return p
}
