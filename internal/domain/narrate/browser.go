package narrate

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

func (n *Narrator) browser(e fact.Entry) (Line, bool) {
	switch f := e.Fact.(type) {
	case run.Preparing:
		return Line{Doing: "opening the browser"}, true
	case run.PreparationUnknown:
		return trouble(api.StepRun, "The browser was lost while the first page was opening: %s", ended(f.Cause)), true
	case run.Deferred:
		return Line{Detail: f.Reason, Doing: "waiting for a browser: " + f.Reason}, true
	case run.Started:
		if f.Waiting {
			return Line{Detail: "Went back to the page whose request waits.", Doing: "running"}, true
		}
		if n.page = f.Answer.Location(); !strings.HasPrefix(n.page, "http") {
			return Line{Detail: "Opened an empty page.", Doing: "running"}, true
		}
		return say(api.StepAction, "Opened %s", place(f.Answer)).doing("running"), true
	case run.ActionRequested:
		n.asked = f
		return Line{Detail: Action(f.Action), Doing: Action(f.Action)}, true
	case run.ActionFinished:
		return n.finished(f), true
	case run.WriteRecorded:
		line := n.written(f.Write)
		if f.Own && !f.Holds() && f.ApprovedBy == "" {
			// A list of writes sums the page's own up.
			line.Kind, line.Trouble = "", false
		}
		return line, true
	case run.WriteSettled:
		return settled(f), true
	case run.SessionLost:
		return trouble(api.StepRun, "The browser was lost: %s", ended(f.Cause)), true
	case run.Closing:
		return Line{Doing: "saving logins"}, true
	case run.Closed:
		if len(f.Artifacts) > 0 {
			return say(api.StepRun, "Closed the browser."), true
		}
		return Line{}, true
	}
	return Line{}, false
}

func (n *Narrator) finished(f run.ActionFinished) Line {
	asked, a := n.asked.Whole(), f.Answer
	if n.asked.N != f.N || asked.Verb == "" {
		asked = browser.Action{Verb: a.Verb}
	}
	from := n.page
	n.page = cmp.Or(a.Location(), from)
	d := deed{asked, f}
	switch {
	case n.asked.Resumes && f.Denied:
		return say(api.StepAction, "Dropped the request that was refused.")
	case n.asked.Resumes && a.ActionOK:
		return say(api.StepAction, "Let the approved request go.")
	case a.Skipped:
		return say(api.StepAction, "Did not %s, since it was not needed.", d.intent())
	case a.Uncertain:
		return trouble(api.StepAction, "Tried to %s, and cannot tell what came of it: %s", d.intent(), ended(a.Error))
	case a.Code == fault.ApprovalRequired && !a.Rejected && asked.Verb.Spec().Operates:
		// The control was used, and its request is what waits.
		return say(api.StepAction, "%s", d.done())
	case a.Code == fault.ApprovalRequired:
		return say(api.StepAction, "Went to %s, which needs an approval.", d.intent())
	case !a.ActionOK:
		return trouble(api.StepAction, "Could not %s: %s", d.intent(), ended(a.Error))
	}
	line := say(api.StepAction, "%s", d.done())
	if n.page != from && from != "" && !asked.Verb.Spec().Opens && strings.HasPrefix(n.page, "http") {
		line.Detail += " Came to " + place(a)
	}
	for _, file := range a.Downloads {
		line.Detail += fmt.Sprintf(" Saved the file %s.", quote(file.Name))
	}
	// The run's own looks and waits are bookkeeping, unless they brought something.
	own := f.Step == 0 && f.Call == "" || n.asked.Aside && asked.Verb == browser.Wait
	if own && len(a.Downloads) == 0 {
		line.Kind = ""
	}
	return line
}

func (n *Narrator) written(w action.Write) Line {
	address := w.URL
	if path, sameSite := strings.CutPrefix(w.URL, w.Origin+"/"); sameSite && strings.HasPrefix(n.page+"/", w.Origin+"/") {
		address = "/" + path
	}
	sent := "Sent"
	if w.Person != "" {
		sent = cmp.Or(n.controller, "A person") + " sent"
	}
	switch {
	case !w.Left():
		return trouble(api.StepWrite, "%s %s %s: %s", w.Method, w.URL, w.State, ended(w.Reason))
	case w.Channel != "" && w.State == action.Answered:
		return say(api.StepWrite, "Opened a %s to %s", w.Channel, address)
	case w.Pending:
		return say(api.StepWrite, "%s %s %s, with no answer yet.", sent, w.Method, address)
	case w.State == action.Uncertain && w.Status != 0:
		return trouble(api.StepWrite, "%s %s %s: %d. It may have gone through.", sent, w.Method, address, w.Status)
	case w.State == action.Uncertain:
		return trouble(api.StepWrite, "%s %s %s, and got no answer. It may have gone through.", sent, w.Method, address)
	}
	return say(api.StepWrite, "%s %s %s: %d.", sent, w.Method, address, w.Status)
}

// place is a page by its title and address. No full stop follows an address, so that it can be copied.
func place(a browser.Answer) string {
	title := ""
	if a.Page != nil {
		title = a.Page.Title
	} else if a.View != nil {
		title = a.Title
	}
	if title == "" {
		return a.Location()
	}
	return fmt.Sprintf("%s (%s).", quote(title), a.Location())
}

// Action names an action and what it aims at, and never what it types.
func Action(a browser.Action) string {
	aim := a.Aim()
	words := []string{string(a.Verb), a.URL, a.ControlID(), aim.Role, aim.Selector}
	if name := cmp.Or(aim.Label, aim.Text, a.Name); name != "" {
		words = append(words, fmt.Sprintf("%q", name))
	}
	for _, field := range a.Fields {
		words = append(words, field.ID)
	}
	if a.As != "" {
		words = append(words, "as", a.As)
	}
	return strings.Join(strings.Fields(strings.Join(append(words, a.Key), " ")), " ")
}
