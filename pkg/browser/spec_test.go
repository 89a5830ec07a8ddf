package browser

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func action(t *testing.T, text string) (a Action) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &a); err != nil {
		t.Fatal(err)
	}
	return a
}

func TestEveryFieldOfAnActionIsDescribed(t *testing.T) {
	addressing := []string{"action", "mode", "request_id", "session_id", "page_id"}
	for name := range fieldIndex {
		if !slices.Contains(addressing, name) && !slices.ContainsFunc(params, func(p Param) bool { return p.Name == name }) {
			t.Errorf("%s is not in params, so nothing says whether it is secret or takes variables", name)
		}
	}
	for _, p := range params {
		if fieldIndex[p.Name] == nil || (p.schema != "" && !json.Valid([]byte(p.schema))) {
			t.Errorf("%s is no field of an action, or its schema is not JSON", p.Name)
		}
	}
	for _, on := range []Surface{InAgentMode, InLowLevel, InScripts, InTools} {
		for _, s := range Specs(on) {
			var names []string
			for _, p := range s.Fields(on) {
				names = append(names, p.Name)
			}
			if slices.Sort(names); s.Summary == "" || len(slices.Compact(slices.Clone(names))) != len(names) {
				t.Errorf("%s has no summary, or reads a field twice: %v", s.Verb, names)
			}
		}
	}
}

func TestWhatIsTypedIsMasked(t *testing.T) {
	for _, text := range []string{
		`{"action":"type","text":"§"}`, `{"action":"fill","value":"§"}`, `{"action":"fill_form","fields":{"field-1":["§"]}}`,
		`{"action":"press","key":"§"}`, `{"action":"dialog_policy","prompt_text":"§"}`, `{"action":"evaluate","expression":"§"}`,
		`{"action":"click","value":"§"}`, `{"action":"for_each","steps":[{"action":"for_each","steps":[{"action":"type","text":"§"}]}]}`,
	} {
		whole := action(t, text)
		masked, hidden := whole.Masked()
		if !hidden || strings.Contains(string(encode(masked)), "§") || !strings.Contains(string(encode(whole)), "§") {
			t.Errorf("%s became %s, and left %s", text, encode(masked), encode(whole))
		}
	}
	for _, text := range []string{`{"action":"click","text":"Pay"}`, `{"action":"press","key":"Enter"}`, `{"action":"wait","text":"Done"}`} {
		if _, hidden := action(t, text).Masked(); hidden {
			t.Errorf("%s types nothing", text)
		}
	}
}

func TestVariablesReachEveryText(t *testing.T) {
	const text = `{"action":"drag","url":"$","text":"$","row":{"Name":"$"},"file_ids":["$"],"from":{"selector":"$"},"next":{"label":"$"},` +
		`"sends":[{"method":"POST","url":"$"}],"value":"$","as":"kept"}`
	step := action(t, text)
	got := string(encode(step.MapText(func(s string, _ Syntax) string { return strings.ReplaceAll(s, "$", "#") })))
	if strings.Contains(got, "$") || strings.Count(got, "#") != strings.Count(text, "$") || strings.Contains(string(encode(step)), "#") {
		t.Errorf("got %s, from %s", got, encode(step))
	}
}

func TestStepsAreChecked(t *testing.T) {
	nested := `{"action":"back"}`
	for range MaxNesting + 1 {
		nested = `{"action":"for_each","in":"a","as":"b","steps":[` + nested + `]}`
	}
	for text, problem := range map[string]string{
		`{"action":"click","x":1,"y":2,"count":2,"button":"right","modifiers":["Shift"]}`: "",
		`{"action":"click","text":"a","count":4}`:                                         "count must be from 1 to 3",
		`{"action":"click","text":"a","modifiers":["Ctrl"]}`:                              "modifiers must be one of Alt, Control",
		`{"action":"hover","x":1}`:                                                        "y is required",
		`{"action":"type","label":"Notes","text":" "}`:                                    "",
		`{"action":"type"}`:                                                               "text is required",
		`{"action":"drag","from":{"text":"Card"},"to":{"x":1,"y":1}}`:                     "",
		`{"action":"drag","from_x":0,"from_y":0,"to_x":1,"to_y":1}`:                       "",
		`{"action":"drag","from":{"text":"Card"}}`:                                        "to must hold either a locator, or x and y",
		`{"action":"wait","seconds":2.5}`:                                                 "",
		`{"action":"wait","seconds":61}`:                                                  "seconds must be from 0 to 60",
		`{"action":"wait"}`:                                                               "a locator is required",
		`{"action":"upload","label":"Files","file_ids":["a","b"]}`:                        "",
		`{"action":"upload","label":"Files"}`:                                             "file_id is required",
		`{"action":"extract_table","role":"table"}`:                                       "as is required",
		`{"action":"extract_table","role":"table","as":"a","next":{}}`:                    "next.selector",
		`{"action":"expect","url":"*/thanks"}`:                                            "",
		`{"action":"expect","text":"Saved","state":"red"}`:                                "state must be one of",
		`{"action":"click","text":"a","sends":[{"url":"*"}]}`:                             "needs a method",
		`{"action":"for_each","in":"a","as":"b","steps":[{"action":"fly"}]}`:              `its step 1: action "fly"`,
		nested: "nested 3 deep",
	} {
		err := action(t, text).ValidateStep()
		if (err == nil) != (problem == "") || (err != nil && !strings.Contains(err.Error(), problem)) {
			t.Errorf("%s: got %v, want %q", text, err, problem)
		}
	}
}

func TestAnActionBecomesAStep(t *testing.T) {
	operated := []Target{
		{ControlID: "button-1", Locator: Locator{Label: "A"}}, {ControlID: "button-2", Locator: Locator{Label: "B"}},
		{Locator: Locator{Selector: "#no"}, After: "Order "},
	}
	for asked, want := range map[string]string{
		`{"action":"click","target_id":"button-1","count":2,"page_id":"p"}`:               `{"action":"click","label":"A","count":2}`,
		`{"action":"type","target_id":"button-1","text":"hi"}`:                            `{"action":"type","label":"A","text":"hi"}`,
		`{"action":"drag","from":{"target_id":"button-1"},"to":{"x":1,"y":2}}`:            `{"action":"drag","from":{"label":"A"},"to":{"x":1,"y":2}}`,
		`{"action":"extract_table","target_id":"button-1","next_id":"button-2","as":"r"}`: `{"action":"extract_table","label":"A","as":"r","next":{"label":"B"}}`,
		`{"action":"extract","text":"A-17","as":"no"}`:                                    `{"action":"extract","selector":"#no","as":"no","after":"Order "}`,
	} {
		step, ok := action(t, asked).AsStep(operated, func(t Target) Locator { return t.Locator })
		if got := string(encode(step)); !ok || got != string(encode(action(t, want))) || step.ValidateStep() != nil {
			t.Errorf("%s became %s: %v", asked, got, step.ValidateStep())
		}
	}
	if _, ok := action(t, `{"action":"click","target_id":"button-9"}`).AsStep(operated, func(Target) Locator { return Locator{} }); ok {
		t.Error("a control that left no record became a step")
	}
}
