// Package narrate puts a run's events into a line each, for those who watch it.
// A line may quote a page or a model: whoever shows it must treat it as text.
package narrate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// Line is what there is to say of an event beside its type.
type Line struct {
	Detail string
	// Doing is what the run is busy with from now on, if that has changed.
	Doing string
	// Notable is false for bookkeeping. Trouble marks what did not go as asked.
	Notable, Trouble bool
}

// Event tells of one event. One of an unknown type has an empty Line.
func Event(e api.Event) Line {
	if tell, known := tellers[e.Type]; known {
		return tell(e.Data)
	}
	return Line{}
}

type teller func(data json.RawMessage) Line

func from[F any](tell func(F) Line) teller {
	return func(data json.RawMessage) Line {
		var f F
		_ = json.Unmarshal(data, &f) // a newer server's event is told as far as it is understood
		return tell(f)
	}
}

func always(l Line) teller { return func(json.RawMessage) Line { return l } }

func notef(format string, args ...any) Line {
	return Line{Detail: strings.TrimSpace(fmt.Sprintf(format, args...)), Notable: true}
}

func troublef(format string, args ...any) Line {
	l := notef(format, args...)
	l.Trouble = true
	return l
}

func (l Line) doing(what string) Line {
	l.Doing = what
	return l
}

var tellers = map[string]teller{
	run.Created{}.Type():            from(created),
	run.Preparing{}.Type():          always(Line{Doing: "opening the browser"}),
	run.PreparationUnknown{}.Type(): from(func(f run.PreparationUnknown) Line { return troublef("%s", f.Cause) }),
	run.Deferred{}.Type():           from(func(f run.Deferred) Line { return Line{Detail: f.Reason, Doing: "waiting for a browser: " + f.Reason} }),
	run.Started{}.Type():            from(func(f run.Started) Line { return notef("%s", place(f.Answer)).doing("running") }),
	run.ActionRequested{}.Type():    from(func(f run.ActionRequested) Line { return notef("%s", Action(f.Action)).doing(Action(f.Action)) }),
	run.ActionFinished{}.Type():     from(finished),
	run.WriteRecorded{}.Type():      from(written),
	run.SessionLost{}.Type():        from(func(f run.SessionLost) Line { return troublef("%s", f.Cause) }),
	run.HandedOver{}.Type():         from(func(f run.HandedOver) Line { return troublef("at step %d: %s", f.Step, f.Reason) }),
	run.StepSkipped{}.Type():        from(func(f run.StepSkipped) Line { return troublef("optional step %s: %s", f.At, f.Reason) }),
	run.SigningIn{}.Type():          from(func(f run.SigningIn) Line { return notef("at %s", f.URL).doing("signing in") }),
	run.Rewound{}.Type():            from(func(f run.Rewound) Line { return notef("the steps since %s are done again", f.URL) }),
	run.Repaired{}.Type():           always(notef("the recipe goes on")),
	run.ModelRequested{}.Type():     from(func(f run.ModelRequested) Line { return Line{Detail: f.Model, Doing: "asking " + f.Model} }),
	run.ModelFailed{}.Type():        from(func(f run.ModelFailed) Line { return troublef("%s", f.Message).doing("waiting to ask again") }),
	run.ModelAnswered{}.Type():      from(answered),
	run.Noted{}.Type():              from(func(f run.Noted) Line { return notef("%s", f.Text) }),
	run.Paused{}.Type(): from(func(f run.Paused) Line {
		return troublef("%s (%s)", f.Need.Type, f.Reason).doing("waiting for a person")
	}),
	run.ControlTaken{}.Type():    always(notef("").doing("a person is in control")),
	run.ControlReleased{}.Type(): from(func(f run.ControlReleased) Line { return notef("%s", f.Reason).doing("waiting to be continued") }),
	run.ApprovalDecided{}.Type(): from(func(f run.ApprovalDecided) Line { return notef("approved: %t", f.Approved) }),
	run.Closing{}.Type():         always(Line{Doing: "saving logins"}),
	run.Continued{}.Type():       from(func(f run.Continued) Line { return notef("by %s", f.By) }),
	run.CancelRequested{}.Type(): always(troublef("").doing("stopping")),
	run.Cancelled{}.Type():       always(troublef("")),
	run.Completed{}.Type():       from(func(f run.Completed) Line { return notef("%s", f.Result.Outcome) }),
	run.Failed{}.Type():          from(func(f run.Failed) Line { return troublef("%s", f.Result.Code) }),
}

func created(f run.Created) Line {
	switch {
	case f.Previous != "":
		return notef("goes on from %s", f.Previous)
	case f.Request.Runtime == api.Script:
		return notef("script of %s", Count(len(f.Request.Steps), "step"))
	}
	return notef("%s", f.Request.Prompt)
}

// Count is a number with its noun.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func finished(f run.ActionFinished) Line {
	switch a := f.Answer; {
	case a.Skipped:
		return notef("skipped")
	case a.Uncertain:
		return troublef("uncertain: %s", a.Error)
	case !a.ActionOK:
		return troublef("%s: %s", a.Code, a.Error)
	case len(a.Result) > 0:
		return notef("%s", a.Result)
	}
	return Line{Detail: place(f.Answer)}
}

func written(f run.WriteRecorded) Line {
	l := notef("%s %s %s", f.Method, f.URL, f.State)
	if f.Status != 0 {
		l.Detail += fmt.Sprintf(" %d", f.Status)
	}
	if f.Reason != "" {
		l.Detail += ": " + f.Reason
	}
	l.Trouble = !f.Left() || f.Holds()
	return l
}

func answered(f run.ModelAnswered) Line {
	var tools []string
	for _, call := range f.Calls {
		tools = append(tools, call.Tool)
	}
	return notef("%s", cmp.Or(f.Text, strings.Join(tools, ", ")))
}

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
	return fmt.Sprintf("%q %s", title, a.Location())
}

// Action names an action and what it aims at, and never what it types.
func Action(a browser.Action) string {
	words := []string{string(a.Verb), a.URL, a.ControlID(), a.Role, a.Selector}
	if name := cmp.Or(a.Label, a.Text, a.Name); name != "" {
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
