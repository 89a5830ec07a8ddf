package recipe

import (
	"encoding/json"
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// shown adds the step that does what a person did. At is its position in the run's ledger, which orders it among the writes.
func (d *draft) shown(f action.Shown, at int) {
	a, target := f.Whole(), browser.Target{}
	if f.Target != nil {
		target = *f.Target
	}
	if a.Verb == browser.DialogPolicy || a.Verb == browser.Upload {
		d.answered(a)
		return
	}
	// A sign-in is over once its password has been submitted.
	if n := len(d.steps); d.signIn.password && (d.steps[n-1].Verb == browser.Click || d.steps[n-1].Verb == browser.Press) {
		d.signIn.end(d.steps)
	}
	if f.Text != "" || (f.URL != "" && f.URL != d.page.url) {
		d.arrive(page{url: f.URL, text: f.Text})
	}
	switch a.Verb {
	case browser.Drag:
		d.gap("A person dragged something at " + d.page.url + ". Add a drag step in place of the click before it.")
		return
	case browser.Fill:
		d.shownEntry(a, target)
	default:
		if a.URL = d.values.literal(a.URL); f.Target != nil {
			a.Locator = d.values.locator(target)
		}
		if n := len(d.steps); a.Count > 1 && n > 0 && d.steps[n-1].Verb == browser.Click {
			d.steps = d.steps[:n-1] // It was the first click of this one.
		}
		d.add(a, target)
	}
	d.steps[len(d.steps)-1].shownAt = at
	d.writes.shown = append(d.writes.shown, d.steps[len(d.steps)-1])
}

// shownEntry adds what a person put into a field. A sign-in's parts are the vault's.
func (d *draft) shownEntry(a browser.Action, target browser.Target) {
	switch {
	case a.Part != "":
		a = browser.Action{Verb: browser.FillCredential, Locator: d.values.locator(target), Credential: script.AnyCredential, Part: a.Part}
		d.signIn.fill(len(d.steps), a, target.Label)
		d.add(a, target)
	case a.Value == nil:
		d.add(browser.Action{Verb: browser.Fill, Locator: d.values.locator(target), Value: quoted(d.values.declare(target.Label, browser.Mask, false))}, target)
	default:
		if target.Kind == "select" && a.Value[0] == '[' {
			target.Options = new([]string{})
			_ = json.Unmarshal(a.Value, target.Options) // The page gave a list of labels.
		}
		d.fill(target, a.Value)
	}
}

// answered completes the last step with what the person gave to the dialog or the file chooser that it opened.
func (d *draft) answered(a browser.Action) {
	n := len(d.steps)
	switch {
	case n == 0:
	case a.Verb == browser.DialogPolicy:
		a.PromptText = d.promptText(a.PromptText)
		d.steps = slices.Insert(d.steps, n-1, &step{Action: a})
	default:
		last := d.steps[n-1]
		last.Action = browser.Action{Verb: browser.Upload, Locator: last.Locator, FileIDs: a.FileIDs}
		d.attach(&last.Action, last.target)
	}
}

// typedOn reports whether a person went on typing into the same field, so that only the later entry counts.
func typedOn(a action.Shown, later fact.Fact) bool {
	b, alsoShown := later.(action.Shown)
	return alsoShown && a.Action.Verb == browser.Fill && b.Action.Verb == browser.Fill && string(encode(a.Target)) == string(encode(b.Target))
}
