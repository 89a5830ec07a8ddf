// Package narrate tells a run in sentences: "Clicked Place order. Sent POST /order: 200."
// The console, the CLI, replays and reports all take their words from here.
// A sentence may quote a page or a model: whoever shows it must treat it as text.
package narrate

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// Line is what there is to say of a fact beside its type.
type Line struct {
	Detail string
	// Doing is what the run is busy with from now on, if that has changed.
	Doing string
	// Kind is empty for bookkeeping, which a story leaves out. Trouble marks what did not go as asked.
	Kind    api.StepKind
	Trouble bool
}

// Notable reports whether the line belongs in a story.
func (l Line) Notable() bool { return l.Kind != "" }

func say(kind api.StepKind, format string, args ...any) Line {
	return Line{Detail: strings.TrimSpace(fmt.Sprintf(format, args...)), Kind: kind}
}

func trouble(kind api.StepKind, format string, args ...any) Line {
	l := say(kind, format, args...)
	l.Trouble = true
	return l
}

func (l Line) doing(what string) Line {
	l.Doing = what
	return l
}

// Narrator tells one run's facts, given in order. The zero value is ready, and may begin in the middle.
// It says what was typed if the facts' seals are open, or else as far as the page showed it afterwards.
type Narrator struct {
	asked run.ActionRequested
	// page is the address that the browser was last seen at.
	page string
	// controller is the name of the person who last took control.
	controller string
}

// Tell tells the next fact. One that it does not know has an empty Line.
func (n *Narrator) Tell(e fact.Entry) Line {
	line, _ := n.tell(e)
	return line
}

// Knows reports whether there are words for this type of fact.
func (n Narrator) Knows(f fact.Fact) bool {
	_, known := n.tell(fact.Entry{Fact: f})
	return known
}

func (n *Narrator) tell(e fact.Entry) (Line, bool) {
	for _, tell := range []func(fact.Entry) (Line, bool){n.life, n.browser, n.people, model, scriptLine} {
		if line, known := tell(e); known {
			return line, true
		}
	}
	return Line{}, false
}

func (n *Narrator) life(e fact.Entry) (Line, bool) {
	switch f := e.Fact.(type) {
	case run.Created:
		if f.Inherited != nil {
			n.page = f.Inherited.URL
		}
		return created(f, e.Actor), true
	case run.Moved:
		return say(api.StepRun, "Its computer was moved to the pool %s.", f.Pool), true
	case run.Paused:
		return trouble(api.StepRun, "Paused. %s", why(f.Need)).doing("waiting for a person"), true
	case run.Continued:
		return Line{Detail: "It goes on as " + f.By + "."}, true
	case run.CancelRequested:
		return trouble(api.StepPerson, "%s cancelled the run.", Who(e.Actor)).doing("stopping"), true
	case run.Cancelled:
		return trouble(api.StepRun, "%s", cmp.Or(f.Result.Summary, "The run was cancelled.")), true
	case run.Completed:
		if f.Result.Outcome == api.OutcomeFailure {
			return trouble(api.StepRun, "Finished without reaching its goal."), true
		}
		return say(api.StepRun, "Finished."), true
	case run.Failed:
		return trouble(api.StepRun, "Failed (%s).", f.Result.Code), true
	}
	return Line{}, false
}

func created(f run.Created, by fact.Actor) Line {
	switch r := f.Request; {
	case f.Previous != "" && f.Message != "":
		return say(api.StepPerson, "%s continued the run, and said: %s", Who(by), quote(f.Message))
	case f.Previous != "":
		return say(api.StepPerson, "%s continued the run.", Who(by))
	case r.Record:
		return say(api.StepPerson, "%s started a recording.", Who(by))
	case r.Recipe != "":
		return say(api.StepPerson, "%s started the recipe %s.", Who(by), r.Recipe)
	case r.Runtime == api.Script:
		return say(api.StepPerson, "%s started a script of %s.", Who(by), Count(len(r.Steps), "step"))
	}
	return say(api.StepPerson, "%s set the goal: %s", Who(by), f.Request.Prompt)
}

// why is the cause of a pause: its explanation's first sentence, without what to do about it.
func why(need api.Need) string {
	if need.Reason == api.ReasonAgentRequest {
		return "The agent asks for a person: " + quote(need.Details.Message)
	}
	explained := run.Explain(need)
	if at := strings.LastIndex(explained, ". "); at > 0 {
		return explained[:at+1]
	}
	return explained
}

func (n *Narrator) people(e fact.Entry) (Line, bool) {
	switch f := e.Fact.(type) {
	case run.ControlTaken:
		n.controller = Who(e.Actor)
		return say(api.StepPerson, "%s took control of the browser.", n.controller).doing("a person is in control"), true
	case run.ControlReleased:
		if f.Reason != "" {
			return say(api.StepPerson, "Control was taken back: %s", ended(f.Reason)).doing("waiting to be continued"), true
		}
		return say(api.StepPerson, "%s released control.", Who(e.Actor)).doing("waiting to be continued"), true
	case run.ApprovalDecided:
		if f.Approved {
			return say(api.StepPerson, "%s approved it.", Who(e.Actor)), true
		}
		return trouble(api.StepPerson, "%s refused it.", Who(e.Actor)), true
	case run.Reconciled:
		return say(api.StepPerson, "%s reconciled the run: its first page had opened.", Who(e.Actor)), true
	}
	return Line{}, false
}

func model(e fact.Entry) (Line, bool) {
	switch f := e.Fact.(type) {
	case run.ModelRequested:
		return Line{Detail: f.Model, Doing: "asking " + f.Model}, true
	case run.ModelFailed:
		return trouble(api.StepRun, "The model gave no answer: %s", ended(f.Message)).doing("waiting to ask again"), true
	case run.ModelAnswered:
		if strings.TrimSpace(f.Text) != "" {
			return say(api.StepReason, "%s", f.Text), true
		}
		var tools []string
		for _, call := range f.Calls {
			tools = append(tools, call.Tool)
		}
		return Line{Detail: strings.Join(tools, ", ")}, true
	case run.Noted:
		return say(api.StepReason, "Noted: %s", f.Text), true
	case run.CallsDropped:
		return Line{Detail: fmt.Sprintf("Left %s undone: %s", Count(len(f.Calls), "call"), ended(f.Reason))}, true
	case run.CallRefused:
		return Line{Detail: "Turned a call down: " + ended(f.Reason)}, true
	case run.Nudged:
		return Line{Detail: f.Text}, true
	}
	return Line{}, false
}

func scriptLine(e fact.Entry) (Line, bool) {
	switch f := e.Fact.(type) {
	case run.HandedOver:
		return trouble(api.StepRun, "The agent took over at step %d: %s", f.Step, ended(f.Reason)), true
	case run.StepSkipped:
		return trouble(api.StepRun, "Went on without the optional step %s: %s", f.At, ended(f.Reason)), true
	case run.SigningIn:
		return say(api.StepRun, "The site asked for a sign-in at %s", f.URL).doing("signing in"), true
	case run.Rewound:
		return say(api.StepRun, "Went back to do again the steps that the page had lost."), true
	case run.Repaired:
		return say(api.StepRun, "The agent handed back to the recipe."), true
	}
	return Line{}, false
}

// Who is the author of a commit, as the subject of a sentence.
func Who(actor fact.Actor) string {
	switch {
	case actor.Name != "":
		return actor.Name
	case actor.Kind == fact.Person("").Kind:
		return fmt.Sprintf("Someone with the account's shared sign-in (%s)", actor.ID)
	case actor.Kind == fact.Key("").Kind:
		return "An API client"
	}
	return "The service"
}
