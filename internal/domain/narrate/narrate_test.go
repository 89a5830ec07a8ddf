package narrate_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

const shop = "https://shop.example"

func step(n int, a browser.Action, answer browser.Answer, targets ...browser.Target) []fact.Fact {
	answer.ActionOK = answer.Error == ""
	return fact.List(run.ActionRequested{Op: run.Op{N: n, Typed: action.Seal(a)}, Step: n}, run.ActionFinished{N: n, Step: n, Answer: answer, Targets: targets})
}

func fill(n int, value string, target browser.Target) []fact.Fact {
	target.Kind = "text"
	return step(n, browser.Action{Verb: browser.Fill, Value: json.RawMessage(`"` + value + `"`)}, browser.Answer{}, target)
}

func words(by fact.Actor, facts ...[]fact.Fact) (told []string) {
	var story narrate.Story
	id := 0
	for _, commit := range facts {
		for _, f := range commit {
			id++
			story.Apply(fact.Entry{ID: id, Actor: by, Fact: f})
		}
	}
	for _, s := range story.Steps {
		told = append(told, s.Words)
	}
	return told
}

func TestARunReadsAsAStory(t *testing.T) {
	order := action.Write{ID: 1, State: action.Uncertain, Pending: true}
	order.Method, order.URL, order.Origin = "POST", shop+"/order", shop
	answered := order
	answered.State, answered.Status, answered.Pending = action.Answered, 200, false
	click := step(5, browser.Action{Verb: browser.Click}, browser.Answer{}, browser.Target{Kind: "button", Label: "Place order"})
	got := words(fact.Person("person_1").Named("Ada"),
		fact.List(run.Preparing{}, run.Started{Answer: browser.Answer{View: &browser.View{URL: shop + "/", Title: "Teas"}}}),
		fill(2, "4 Quay", browser.Target{Label: "Street address"}),
		fill(3, "hunter2", browser.Target{Label: "Key", Secret: true}),
		fill(4, "4111", browser.Target{Label: "Card number"}),
		fact.List(run.ApprovalDecided{Approved: true}, click[0], run.WriteRecorded{Write: order}, click[1], run.WriteRecorded{Write: answered}),
		step(6, browser.Action{Verb: browser.Extract, As: "dish"}, browser.Answer{Result: json.RawMessage(`["Fish \u0026 chips"]`)}),
		step(7, browser.Action{Verb: browser.Click, Locator: browser.Locator{Text: "Next"}}, browser.Answer{Error: "nothing matches"}))
	want := []string{
		"Opened 'Teas' (https://shop.example/).", "Typed '4 Quay' into Street address.", "Typed a secret into Key.", "Typed a secret into Card number.",
		"Ada approved it.", "Clicked Place order.", "Sent POST /order: 200.", `Read dish: '["Fish & chips"]'.`, "Could not click Next: nothing matches.",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnApprovalOfTheSharedSignInNamesItsSession(t *testing.T) {
	got := words(fact.Person("person_old"), fact.List(run.ApprovalDecided{Approved: true, Person: "person_old"}))
	if want := "Someone with the account's shared sign-in (person_old) approved it."; got[0] != want {
		t.Errorf("got %q", got)
	}
}

func TestEveryVerbHasWords(t *testing.T) {
	for _, spec := range browser.Specs(browser.InScripts | browser.InTools | browser.InAgentMode | browser.InLowLevel) {
		told := words(fact.Actor{}, step(1, browser.Action{Verb: spec.Verb}, browser.Answer{Error: "no"}))
		if len(told) != 1 || strings.HasPrefix(told[0], "Could not do ") {
			t.Errorf("%s is told as %q", spec.Verb, told)
		}
	}
}

// A new fact must be given words, or be listed here as something that no reader needs.
func TestEveryFactOfARunHasWordsOrIsBookkeeping(t *testing.T) {
	const bookkeeping = "run.claimed run.acquired session.opened session.fenced run.pausing control.attending control.attended " +
		"run.releasing run.ending session.closed run.freed run.erased "
	for _, f := range run.Facts() {
		var n narrate.Narrator
		if !n.Knows(f) && !strings.Contains(bookkeeping, f.Type()+" ") {
			t.Errorf("%s has no words", f.Type())
		}
	}
}

func FuzzEvent(f *testing.F) {
	f.Add("action.finished", []byte(`{"targets": [{"kind": "text"}], "answer": {"action_ok": true, "action": "fill_form"}}`))
	f.Add("run.paused", []byte(`[]`))
	f.Fuzz(func(_ *testing.T, kind string, data []byte) {
		new(narrate.Narrator).Event(api.Event{Type: kind, Data: data})
	})
}

func TestAStepIsToldWithoutWhatItTypes(t *testing.T) {
	for source, want := range map[string]string{
		`{"action":"fill","label":"Note","value":"hunter2 {{order}}"}`:    "Fill Note with {{order}}",
		`{"action":"expect","selector":"#error","state":"hidden"}`:        "Check that the page lacks #error",
		`{"action":"for_each","in":"invoices","as":"invoice","steps":[]}`: "For each invoice in invoices",
	} {
		var a browser.Action
		if err := json.Unmarshal([]byte(source), &a); err != nil {
			t.Fatal(err)
		}
		if got := narrate.Step(a); got != want {
			t.Errorf("%s is told as %q, want %q", source, got, want)
		}
	}
}
