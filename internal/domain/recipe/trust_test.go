package recipe_test

import (
	"encoding/json"
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/recipe"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

const opening = `{"action":"navigate","url":"https://example.com","sign_in":true}` + "\n"

func writer(t *testing.T, goal string) *story {
	return begin(t, `{"runtime":"agent","allow_mutations":true,"prompt":"`+goal+`","start_url":"`+site+`"}`)
}

func post(path string, status int) action.Write {
	w := action.Write{State: action.Answered, Status: status}
	w.Method, w.URL, w.Origin = "POST", site+path, site
	return w
}

// submit is a click that sends writes, and leads to a page with this text.
func (s *story) submit(target browser.Target, text string, writes ...action.Write) {
	n := len(s.entries)
	target.ControlID, s.page.Text = "button-1", text
	s.add(run.ActionRequested{Op: run.Op{N: n, Typed: action.Seal(browser.Action{Verb: browser.Click, TargetID: "button-1"})}, Call: "c"})
	for i, w := range writes {
		w.ID, w.N = 100*n+i, n
		s.add(run.WriteRecorded{Write: w})
	}
	s.add(run.ActionFinished{Call: "c", Answer: s.done(), Targets: []browser.Target{target}})
}

func (s *story) recipe(data string) api.Recipe {
	s.t.Helper()
	s.add(run.Completed{Result: api.Result{Outcome: api.OutcomeSuccess, Data: json.RawMessage(data)}})
	got, err := recipe.From([][]fact.Entry{s.entries})
	if err != nil {
		s.t.Fatal(err)
	}
	return got
}

func TestIDsAndTokensBecomePatterns(t *testing.T) {
	for path, want := range map[string]string{
		"/orders?nonce=9f3a": "/orders",
		"/api/v2/orders/1842/lines/9b1deb4d-3b7d-4bad-9bdd-2b0d7b3dcb6d": "/api/v2/orders/*/lines/*",
		"/index.php?rest_route=%2Fwp%2Fv2%2Fposts%2F61&_locale=user":     "/index.php?rest_route=/wp/v2/posts/*",
		"/?_task=mail&_action=send&_unlock=loading17":                    "/?_task=mail&_action=send",
		"/posts/tide-tables/publish":                                     "/posts/*/publish",
	} {
		s := writer(t, "")
		s.call(`{"action":"fill_form","fields":{"field-1":"Tide tables"}}`, field("field-1", "Title", "text"))
		s.submit(control("button", "Save"), "", post(path, 200))
		if got := s.recipe("").Steps[2].Sends; len(got) != 1 || got[0] != (browser.Write{Method: "POST", URL: site + want}) {
			t.Errorf("%s became %+v", path, got)
		}
	}
}

func TestAnExpectKeepsWhatWillReadTheSame(t *testing.T) {
	for page, want := range map[string]string{
		"Users\nNew user created. Edit user\nada@example.com":              "New user created.",
		"Order ORD-7X2 placed for ada@example.com on 3 March 2027":         "placed for {{email}} on",
		"Saving…\nWelcome, ada@example.com":                                "Welcome, {{email}}",
		"Draft\nPublished\nNews\nWeather\n1 post moved to the Trash. Undo": "moved to the Trash.",
	} {
		s := writer(t, "")
		s.call(`{"action":"fill_form","fields":{"field-1":"ada@example.com"}}`, field("field-1", "Email", "text"))
		s.submit(control("button", "Save"), page, post("/users", 200))
		if steps := s.recipe("").Steps; len(steps) != 4 || steps[3].Verb != browser.Expect || steps[3].Text != want {
			t.Errorf("after %q: %+v", page, steps[3:])
		}
	}
}

func TestARowIsKnownByWhatTheGoalNames(t *testing.T) {
	s := writer(t, "Delete the invoice of Ada.")
	remove := control("button", "Delete invoice of Ada")
	remove.Record = &browser.Record{Locator: remove.Locator, Cells: []browser.Cell{{Column: "No.", Text: "7", Unique: true}, {Column: "Customer", Text: "Ada", Unique: true}}}
	remove.Locator.Row = &browser.Row{"No.": "7"}
	s.page.LastDialog = &browser.Dialog{Type: "confirm"}
	s.submit(remove, "")
	s.page.LastDialog = nil
	s.call(`{"mode":"agent","action":"dialog_policy","dialog_mode":"accept"}`)
	heartbeat := post("/state", 200)
	heartbeat.Own = true
	s.submit(remove, "", post("/invoices/7/delete", 200), heartbeat)
	s.want(opening+`{"mode":"accept","action":"dialog_policy"}
		{"action":"click","role":"button","name":"Delete invoice of {{customer}}","row":{"Customer":"{{customer}}"},"sends":[`+
		`{"method":"POST","url":"https://example.com/invoices/*/delete"},{"method":"POST","url":"https://example.com/state","optional":true}]}`,
		api.Variables{"customer": "Ada"})
}

func TestOnlyANoticeIsOptional(t *testing.T) {
	s := writer(t, "")
	inDialog := func(label string) browser.Target {
		target := control("button", label)
		target.Dialog = true
		return target
	}
	s.submit(inDialog("Accept all"), "", post("/consent", 200))
	s.submit(control("button", "Invitation"), "")
	s.submit(inDialog("Accept"), "", post("/join", 200))
	if steps := s.recipe("").Steps; !steps[1].Optional || !steps[1].Sends[0].Optional || steps[3].Optional || steps[3].Sends[0].Optional {
		t.Errorf("%+v", steps)
	}
}

func TestWhatCannotBeTrustedIsAGap(t *testing.T) {
	s := writer(t, "")
	s.submit(control("button", "Save"), "", post("/users", 422))
	s.submit(browser.Target{Label: "Gear", Locator: browser.Locator{Selector: "body > a:nth-child(3)"}}, "")
	got := s.recipe(`{"sum":12}`)
	if len(got.Gaps) != 3 || got.Gaps[0].AfterStep != 1 || got.Gaps[1].AfterStep != 2 || got.Gaps[2].AfterStep != 3 {
		t.Errorf("%+v", got.Gaps)
	}
}

func TestATableThatWasReportedUnderOtherNames(t *testing.T) {
	s, answer := agent(t), browser.Answer{ActionOK: true, Result: json.RawMessage(`[{"Item":"Tea","Price":"€1,200.50","Note":""}]`)}
	s.try(`{"action":"extract_table","target_id":"table-1","as":"rows"}`, answer, browser.Target{Locator: browser.Locator{Selector: "table"}})
	got := s.recipe(`{"prices":[{"name":"Tea","euros":1200.5}]}`)
	if step, _ := json.Marshal(got.Steps[1]); string(step) != `{"action":"extract_table","selector":"table","as":"prices","columns":{"euros":"Price","name":"Item"}}` || len(got.Gaps) > 0 {
		t.Errorf("%s, with the gaps %+v", step, got.Gaps)
	}
}

func TestWhatAPersonShowed(t *testing.T) {
	s := begin(t, `{"runtime":"script","record":true,"start_url":"`+site+`"}`)
	at := 0
	show := func(a string, target browser.Target, text string) {
		at += 2
		s.entries = append(s.entries, fact.Entry{ID: at, Fact: action.Shown{Typed: action.Seal(decode[browser.Action](t, a)), Target: &target, URL: site, Text: text}})
	}
	show(`{"action":"fill","part":"password"}`, field("", "Password", "text"), "")
	show(`{"action":"press","key":"Enter"}`, field("", "Password", "text"), "Sign in")
	show(`{"action":"fill","value":"A"}`, field("", "Name", "text"), "")
	show(`{"action":"fill","value":"Ada"}`, field("", "Name", "text"), "")
	show(`{"action":"click"}`, control("button", "Add"), "People")
	for id, path := range map[int]string{5: "/login", 11: "/people"} {
		w := post(path, 200)
		w.ID, w.Person = id, "person"
		s.add(run.WriteRecorded{Write: w})
	}
	s.page.Text = "People\nAda was added."
	s.add(run.ActionRequested{Step: 1, Aside: true}, run.ActionFinished{Answer: s.done()})
	got := s.want(`{"action":"navigate","url":"https://example.com"}
		{"action":"fill_credential","label":"Password","credential":"*","part":"password","if_visible":{"label":"Password"}}
		{"action":"press","label":"Password","key":"Enter","if_visible":{"label":"Password"}}
		{"action":"fill","label":"Name","value":"{{name}}","sends":[]}
		{"action":"click","role":"button","name":"Add","sends":[{"method":"POST","url":"https://example.com/people"}]}
		{"action":"expect","text":"{{name}} was added.","exact":true}`, api.Variables{"name": "Ada"})
	if !got.AllowMutations {
		t.Error("a recipe that writes does not say so")
	}
}

func TestAnAnswerInWordsAloneIsAGap(t *testing.T) {
	for goal, gaps := range map[string]int{"Find the price of tea.": 1, "Open the price list.": 0} {
		if got := writer(t, goal).recipe(""); len(got.Gaps) != gaps {
			t.Errorf("%s: %+v", goal, got.Gaps)
		}
	}
}
