package script_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

func steps(t *testing.T, text string) (steps []browser.Action) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &steps); err != nil {
		t.Fatal(err)
	}
	return steps
}

func TestLoopsAreUnrolledInOrder(t *testing.T) {
	all := steps(t, `[{"action":"for_each","in":"none","as":"x","steps":[{"action":"reload"}]},
		{"action":"for_each","in":"{{orders}}","as":"order","steps":[
			{"action":"click","text":"{{order.Order no}}"},
			{"action":"for_each","in":"order.lines","as":"line","steps":[{"action":"click","text":"{{order.order_no}}/{{line}}"}]}]},
		{"action":"click","text":"end"}]`)
	scope := script.Scope{Variables: api.Variables{"none": "[]", "orders": `[{"Order no":"A","lines":[1,"two"]},{"Order no":"B","lines":[]}]`}}
	if err := script.Check(all, scope.Variables, nil); err != nil {
		t.Fatal(err)
	}
	var done []string
	for at, _ := script.Next(all, nil, scope); at != nil; at, _ = script.Next(all, at, scope) {
		step, _ := script.Expand(*script.At(all, at.Path()), script.Enter(all, at, scope))
		done = append(done, at.String()+": "+step.Text)
	}
	if got, want := strings.Join(done, ", "), "2.1 for item 1: A, 2.2.1 for item 1.1: A/1, 2.2.1 for item 1.2: A/two, 2.1 for item 2: B, 3: end"; got != want {
		t.Errorf("got %s", got)
	}
	if needs := strings.Join(script.Needs(all), " "); needs != "none orders" {
		t.Errorf("it needs %s", needs)
	}
}

func TestABadScriptNamesItsStep(t *testing.T) {
	list := "[" + strings.Repeat(`"x",`, 999) + `"x"]`
	for text, want := range map[string]string{
		`[{"action":"click","text":"{{total}}"},{"action":"extract","text":"a","as":"total"}]`:                                            "step 1: uses {{total}}",
		`[{"action":"for_each","in":"word","as":"x","steps":[{"action":"reload"}]}]`:                                                      "is not a list",
		`[{"action":"for_each","in":"list","as":"x","steps":[{"action":"click","text":"{{x.a}}"}]}]`:                                      "step 1.1: uses {{x.a}}",
		`[{"action":"for_each","in":"list","as":"x","steps":[{"action":"for_each","in":"list","as":"y","steps":[{"action":"reload"}]}]}]`: "more than 20000 steps",
	} {
		if err := script.Check(steps(t, text), api.Variables{"word": "a, b", "list": list}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestAValueIsFollowedOnlyAsWholeWords(t *testing.T) {
	got := script.Generalize("Row 7, not 70, 1.7 or {{n7}}; Ada L and Ada.", browser.PlainText, api.Variables{"id": "7", "first": "Ada", "name": "Ada L"})
	if got != "Row {{id}}, not 70, 1.7 or {{n7}}; {{name}} and {{first}}." {
		t.Error(got)
	}
}

func TestNumbers(t *testing.T) {
	for text, want := range map[string]string{
		"€1,234.50": "1234.5", "1.234,50 €": "1234.5", "1,234": "1234", "0,125": "0.125", "12,5": "12.5", "1 234 567": "1234567", "12 items": "12", "1,23,456": "123456",
		"-$3.10": "-3.1", "Balance: −7": "-7", "(45.00)": "-45", "(3)": "3", "INV-7": "7", ".5": "0.5", "3 of 4": "", "1.2k": "", "2027-01-05": "", "none": "", "1,2,3": "",
	} {
		if got := script.Number(text); got != want {
			t.Errorf("%q is %q, want %q", text, got, want)
		}
	}
}

func TestDataTakesTheShapeOfItsSchema(t *testing.T) {
	schema := `{"type":"object","$defs":{"row":{"type":"object","properties":{"unit_price":{"type":["number","null"]},"paid":{"type":"boolean"}}}},
		"properties":{"rows":{"type":"array","items":{"$ref":"#/$defs/row"}},"sum":{"type":"object","properties":{"net":{"type":"integer"}}}}}`
	got := script.Shape([]byte(`{"rows":[{"Unit price":"€2.50","Paid":"Yes"},{"Unit price":"","Paid":"maybe"}],"sum.net":"1,000"}`), []byte(schema))
	if string(got) != `{"rows":[{"paid":true,"unit_price":2.5},{"paid":"maybe","unit_price":null}],"sum":{"net":1000}}` {
		t.Error(string(got))
	}
}

func TestWhatAStepsWritesSayOfIt(t *testing.T) {
	const site = "https://shop.example"
	write := func(address string, status int) (w action.Write) {
		w.Method, w.URL, w.Origin, w.Status, w.State = "POST", address, address[:strings.LastIndex(address, "/")], status, action.Answered
		switch {
		case status < 0:
			w.State, w.Status = action.Blocked, 0
		case status == 0 || status >= 500:
			w.State, w.Pending = action.Uncertain, status == 0
		}
		return w
	}
	save := []browser.Write{{Method: "POST", URL: "/save"}}
	for name, c := range map[string]struct {
		script.Attempt
		want script.Outcome
	}{
		"answered":                       {script.Attempt{Writes: []action.Write{write(site+"/save", 302)}}, script.Worked},
		"refused after a check":          {script.Attempt{Writes: []action.Write{write(site+"/check", 200), write(site+"/save", 422)}}, script.Failed},
		"refused, and then retried":      {script.Attempt{Writes: []action.Write{write(site+"/save", 401), write(site+"/save", 200)}}, script.Worked},
		"broken":                         {script.Attempt{Writes: []action.Write{write(site+"/save", 500)}}, script.Failed},
		"blocked":                        {script.Attempt{Writes: []action.Write{write(site+"/save", -1)}}, script.Failed},
		"unanswered":                     {script.Attempt{Writes: []action.Write{write(site+"/save", 0)}}, script.Awaited},
		"another site's, blocked":        {script.Attempt{Writes: []action.Write{write("https://ads.example/e", -1)}}, script.Worked},
		"the next page's, blocked":       {script.Attempt{Moved: true, Writes: []action.Write{write(site+"/seen", -1)}}, script.Worked},
		"a suggestion, blocked":          {script.Attempt{Edit: true, Writes: []action.Write{write(site+"/suggest", -1)}}, script.Worked},
		"declared, and not sent":         {script.Attempt{Sends: save}, script.Missing},
		"declared, and sent after a try": {script.Attempt{Sends: save, Writes: []action.Write{write(site+"/save", 409), write(site+"/save", 200)}}, script.Worked},
	} {
		if c.Page = "https://www.shop.example/cart"; c.Judge(nil, false).Outcome != c.want {
			t.Errorf("%s: %+v", name, c.Judge(nil, false))
		}
	}
}

func FuzzTexts(f *testing.F) {
	f.Add("Row {{a}} 7 \xff{{{", "7")
	f.Add("-€1.234,5", `"}`)
	f.Fuzz(func(t *testing.T, text, value string) {
		if number := script.Number(text); number != "" && !json.Valid([]byte(number)) {
			t.Errorf("%q is the number %q", text, number)
		}
		scope := script.Scope{Variables: api.Variables{"v": value}}
		if step, _ := script.Expand(browser.Action{Value: []byte(`"{{v}}"`)}, scope); !json.Valid(step.Value) {
			t.Errorf("%q breaks out of its string: %s", value, step.Value)
		}
		general := browser.Action{Key: script.Generalize(text, browser.PlainText, scope.Variables)}
		if back, _ := script.Expand(general, scope); !strings.ContainsAny(text, "{}") && back.Key != text {
			t.Errorf("%q came back as %q", text, back.Key)
		}
		if json.Valid([]byte(text)) && !json.Valid(script.Shape([]byte(text), []byte(value))) {
			t.Errorf("%s is no JSON in the shape %s", text, value)
		}
	})
}
