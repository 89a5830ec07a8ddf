package recipe_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/recipe"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const site = "https://example.com"

// story is a run's facts. Its actions end on page.
type story struct {
	t       *testing.T
	request api.RunRequest
	entries []fact.Entry
	page    browser.Page
	step    int
}

func begin(t *testing.T, request string) *story {
	s := &story{t: t, request: decode[api.RunRequest](t, request), page: browser.Page{URL: site}}
	s.add(run.Create(s.request, "default"), run.Started{Answer: s.done()})
	return s
}

func agent(t *testing.T) *story { return begin(t, `{"runtime":"agent","start_url":"`+site+`"}`) }

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func (s *story) add(facts ...fact.Fact) {
	for _, f := range facts {
		s.entries = append(s.entries, fact.Entry{Fact: f})
	}
}

func (s *story) done() browser.Answer { return browser.Answer{ActionOK: true, Page: new(s.page)} }

// call is an action of the agent that succeeds.
func (s *story) call(asked string, targets ...browser.Target) { s.try(asked, s.done(), targets...) }

func (s *story) try(asked string, answer browser.Answer, targets ...browser.Target) {
	for i, target := range targets {
		if targets[i].ControlID == "" {
			targets[i].ControlID = decode[browser.Action](s.t, asked).ControlID()
		}
		if answer.ActionOK {
			answer.Applied = append(answer.Applied, target.ControlID)
		}
	}
	s.add(run.ActionRequested{Op: run.Op{Typed: action.Seal(decode[browser.Action](s.t, asked))}, Call: "c"},
		run.ActionFinished{Call: "c", Answer: answer, Targets: targets, Again: answer.Rejected})
}

// next is the script's next step. With no target it was skipped, or has none.
func (s *story) next(targets ...browser.Target) {
	s.step++
	s.add(run.ActionRequested{Op: run.Op{Typed: action.Seal(run.Expand(s.request.Steps[s.step-1], s.request.Variables))}, Step: s.step},
		run.ActionFinished{Step: s.step, Answer: s.done(), Targets: targets})
}

// want ends the story, and compares its recipe with steps one on a line, variables, and a part of each gap.
func (s *story) want(steps string, variables api.Variables, gaps ...string) api.Recipe {
	s.t.Helper()
	s.add(run.Completed{Result: api.Result{Outcome: api.OutcomeSuccess}})
	got, err := recipe.From([][]fact.Entry{s.entries})
	if err != nil {
		s.t.Fatal(err)
	}
	var lines []string
	for _, step := range got.Steps {
		if err := step.ValidateStep(); err != nil {
			s.t.Errorf("%+v: %v", step, err)
		}
		line, _ := json.Marshal(step)
		lines = append(lines, string(line))
	}
	if diff := cmp.Diff(strings.Split(strings.TrimSpace(strings.ReplaceAll(steps, "\t", "")), "\n"), lines) + cmp.Diff(variables, got.Variables); diff != "" {
		s.t.Error(diff)
	}
	if len(got.Gaps) != len(gaps) {
		s.t.Fatalf("want the gaps %q, got %+v", gaps, got.Gaps)
	}
	for i, gap := range got.Gaps {
		if !strings.Contains(gap.Description, gaps[i]) {
			s.t.Errorf("want %q in %+v", gaps[i], gap)
		}
	}
	return got
}

func field(id, label, kind string) browser.Target {
	return browser.Target{ControlID: id, Label: label, Kind: kind, Locator: browser.Locator{Label: label}, Secret: label == "Password"}
}

func control(role, name string) browser.Target {
	return browser.Target{Label: name, Kind: role, Locator: browser.Locator{Role: role, Name: name}}
}

func TestOnlyASuccessHasARecipe(t *testing.T) {
	success := run.Completed{Result: api.Result{Outcome: api.OutcomeSuccess}}
	for _, ending := range [][]fact.Fact{nil, {run.Failed{}}, {run.Completed{Result: api.Result{Outcome: api.OutcomeFailure}}}, {success, run.Created{Previous: "run"}}} {
		s := agent(t)
		s.add(ending...)
		if _, err := recipe.From([][]fact.Entry{s.entries}); !fault.Is(err, fault.Conflict) {
			t.Errorf("after %+v: %v", ending, err)
		}
	}
}

func TestWhatTookEffectBecomesSteps(t *testing.T) {
	s := agent(t)
	drink := field("field-2", "Drink", "select")
	drink.Option = "Jasmine tea"
	s.call(`{"action":"snapshot"}`)
	s.try(`{"action":"click","target_id":"link-9"}`, browser.Answer{Rejected: true})
	s.call(`{"action":"fill_form","fields":{"field-1":"Sencha","field-2":"option-2","field-3":false}}`,
		field("field-1", "Search *", "text"), drink, field("field-3", "Gift", "check"))
	s.call(`{"action":"click","target_id":"link-1"}`, control("link", "Sencha"))
	s.try(`{"action":"fill_form","fields":{"field-1":"Assam","field-2":"refused"}}`, browser.Answer{Applied: []string{"field-1"}},
		field("field-1", "Search", "text"), field("field-2", "Date", "text"))
	s.call(`{"mode":"agent","action":"dialog_policy","dialog_mode":"accept"}`)
	s.call(`{"action":"upload","field_id":"field-1","file_id":"file_1"}`, field("field-1", "Reçu", "file"))
	s.call(`{"action":"press","target_id":"field-1","key":"Enter"}`, field("field-1", "Search", "text"))
	s.want(`
		{"action":"navigate","url":"https://example.com","sign_in":true}
		{"action":"fill","label":"Search *","value":"{{search}}"}
		{"action":"select","label":"Drink","value":"{{drink}}"}
		{"action":"check","label":"Gift","checked":false}
		{"action":"click","role":"link","name":"{{search}}"}
		{"action":"fill","label":"Search","value":"{{search_2}}"}
		{"mode":"accept","action":"dialog_policy"}
		{"action":"upload","label":"Reçu","file_id":"{{reçu}}"}
		{"action":"press","label":"Search","key":"Enter"}`,
		api.Variables{"search": "Sencha", "search_2": "Assam", "drink": "Jasmine tea", "reçu": "file_1"})
}

func TestAPasswordIsInNoPartOfARecipe(t *testing.T) {
	s := agent(t)
	s.call(`{"action":"navigate","url":"https://example.com/?p=hunter2"}`)
	s.call(`{"action":"fill_form","fields":{"field-1":"mine is hunter2","field-2":"hunter2"}}`, field("field-1", "Hint", "text"), field("field-2", "Password", "text"))
	s.call(`{"action":"press","target_id":"field-2","key":"!"}`, field("field-2", "Password", "text"))
	s.want(`
		{"action":"navigate","url":"https://example.com","sign_in":true}
		{"action":"navigate","url":"https://example.com/?p={{password}}"}
		{"action":"fill","label":"Hint","value":"{{hint}}"}
		{"action":"fill","label":"Password","value":"{{password}}"}
		{"action":"press","label":"Password","key":"{{key}}"}`,
		api.Variables{}, "variable password", "variable hint", "variable key")
}

func TestAScriptKeepsItsStepsAndItsSecrets(t *testing.T) {
	s := begin(t, `{"runtime":"script","variables":{"base":"https://example.com","pin":"1234","who":"Ada","to":"Leeds","unused":"x"},"steps":[
		{"action":"navigate","url":"{{base}}/"},
		{"action":"fill","label":"PIN","value":"{{pin}}","if_visible":{"label":"PIN"}},
		{"action":"fill","label":"Password","value":"hunter{{pin}}"},
		{"action":"fill","label":"Greeting","value":"Dear {{who}}"},
		{"action":"fill","selector":"#n","value":2},
		{"action":"evaluate","expression":"login('hunter2')"},
		{"action":"fill","label":"Town","value":"{{to}}"}]}`)
	s.next()
	s.next()
	s.next(field("", "Password", "text"))
	s.next(field("", "Greeting", "text"))
	s.next(field("", "Tins", "text"))
	s.next()
	s.add(run.ActionFinished{Step: 7, Again: true}, run.HandedOver{Step: 7})
	s.call(`{"action":"fill_form","fields":{"field-1":"Leeds"}}`, field("field-1", "City", "text"))
	s.want(`
		{"action":"navigate","url":"{{base}}/","sign_in":true}
		{"action":"fill","label":"PIN","value":"{{pin}}","if_visible":{"label":"PIN"}}
		{"action":"fill","label":"Password","value":"{{password}}"}
		{"action":"fill","label":"Greeting","value":"Dear {{who}}"}
		{"action":"fill","selector":"#n","value":"{{tins}}"}
		{"action":"fill","label":"City","value":"{{to}}"}`,
		api.Variables{"base": site, "who": "Ada", "tins": "2", "to": "Leeds"}, "variable pin", "variable password", "evaluate")
}

func TestAPagesBracesAreNoPlaceholder(t *testing.T) {
	s := agent(t)
	s.call(`{"action":"click","target_id":"link-1"}`, control("link", "Hello {{password}}"))
	got := s.want(`
		{"action":"navigate","url":"https://example.com","sign_in":true}
		{"action":"click","role":"link","name":"Hello {{braces}}password}}"}`, api.Variables{"braces": "{{"})
	got.Variables["password"] = "hunter2"
	if name := run.Expand(got.Steps[1], got.Variables).Name; name != "Hello {{password}}" {
		t.Errorf("the step looks for %q", name)
	}
}

func TestASignInIsSkippedWhenTheSiteDoesNotAsk(t *testing.T) {
	s := agent(t)
	s.page = browser.Page{URL: site + "/who", Controls: []browser.Control{{Label: "Email"}}}
	s.call(`{"action":"click","target_id":"link-1"}`, control("link", "Log in"))
	s.call(`{"action":"fill_credential","field_id":"field-1","credential":"shop","part":"username"}`, field("field-1", "Email", "text"))
	s.page = browser.Page{URL: site + "/password", Status: browser.LoginRequired, Controls: []browser.Control{{Label: "Password"}}}
	s.call(`{"action":"click","target_id":"button-1"}`, control("button", "Next"))
	s.call(`{"action":"fill_form","fields":{"field-2":true}}`, field("field-2", "Remember me", "check"))
	s.call(`{"action":"fill_credential","field_id":"field-1","credential":"shop","part":"password"}`, field("field-1", "Password", "text"))
	s.page = browser.Page{URL: site}
	s.call(`{"action":"click","target_id":"button-1"}`, control("button", "Go"))
	s.call(`{"action":"click","target_id":"link-1"}`, control("link", "Orders"))
	s.want(`
		{"action":"navigate","url":"https://example.com"}
		{"action":"click","role":"link","name":"Log in","if_visible":{"role":"link","name":"Log in"}}
		{"action":"fill_credential","name":"shop","label":"Email","part":"username","if_visible":{"label":"Email"}}
		{"action":"click","role":"button","name":"Next","if_visible":{"label":"Email"}}
		{"action":"check","label":"Remember me","checked":true,"if_visible":{"label":"Password"}}
		{"action":"fill_credential","name":"shop","label":"Password","part":"password","if_visible":{"label":"Password"}}
		{"action":"click","role":"button","name":"Go","if_visible":{"label":"Password"}}
		{"action":"click","role":"link","name":"Orders"}`, api.Variables{})
}

func TestWhatNoStepRepeatsIsAGap(t *testing.T) {
	s := agent(t)
	write := action.Write{State: action.Answered, WriteSent: action.WriteSent{Person: "owner", Request: action.Request{Method: "POST", URL: site + "/code?n=1"}}}
	s.add(run.ControlTaken{}, run.WriteRecorded{Write: write}, run.WriteRecorded{Write: write}, run.Closed{}, run.Created{Previous: "run"})
	s.page.URL = site + "/home"
	s.add(run.Started{Answer: s.done()})
	s.try(`{"action":"click","target_id":"button-1"}`, browser.Answer{Uncertain: true})
	got := s.want(`
		{"action":"navigate","url":"https://example.com","sign_in":true}
		{"action":"navigate","url":"https://example.com/home"}`, api.Variables{}, "took control", "POST https://example.com/code.", "may have taken effect")
	if got.Gaps[0].AfterStep != 1 || got.Gaps[2].AfterStep != 2 {
		t.Errorf("the gaps are misplaced: %+v", got.Gaps)
	}
}
