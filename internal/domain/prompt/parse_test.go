package prompt

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
)

func parseOne(request api.RunRequest, tool, arguments string) run.Call {
	return Parse(chat.Reply{Calls: []chat.ToolCall{{ID: "a", Name: tool, Arguments: arguments}}}, request)[0]
}

func TestEveryToolIsUnderstood(t *testing.T) {
	cases := map[string][2]string{
		"navigate":           {`{"url":" https://example.com "}`, `"url":"https://example.com"`},
		"snapshot":           {`{"focus":"Pay","max_chars":"900000","offset":8000.0}`, `"focus":"Pay","max_chars":16000,"offset":8000`},
		"click":              {`{"target_id":"button-4","url":"https://example.com","why":null}`, `{"action":"click","target_id":"button-4"}`},
		"fill_form":          {`{"fields":"{\"field-2\":1.50,\"field-1\":true}"}`, `"fields":{"field-2":"1.50","field-1":true}`},
		"press":              {`{"target_id":"field-1","key":"Enter"}`, `"key":"Enter"`},
		"scroll":             {`{"x":null,"y":-300}`, `{"action":"scroll","y":-300}`},
		"back":               {``, `{"action":"back"}`},
		"switch_tab":         {`{"tab_id":"tab-2"}`, `"tab_id":"tab-2"`},
		"close_tab":          {`{"tab_id":"tab-2"}`, `"tab_id":"tab-2"`},
		"dialog_policy":      {`{"mode":"accept"}`, `"dialog_mode":"accept"`},
		"screenshot":         {`null`, `{"action":"screenshot"}`},
		"upload":             {`{"field_id":"field-1","file_id":"file_1"}`, `"field_id":"field-1","file_id":"file_1"`},
		"hover":              {`{"x":3,"y":0,"target_id":""}`, `{"action":"hover","x":3,"y":0}`},
		"drag":               {`{"from":{"target_id":"button-1"},"to":"{\"x\":1,\"y\":2}"}`, `"from":{"target_id":"button-1"},"to":{"x":1,"y":2}`},
		"type":               {`{"text":"Hello"}`, `{"action":"type","text":"Hello"}`},
		"wait":               {`{"text":"Working","gone":true,"seconds":30}`, `"text":"Working","seconds":30,"gone":true`},
		"read_file":          {`{"file_id":"file_1","offset":0}`, `{"action":"read_file","file_id":"file_1"}`},
		"extract":            {`{"text":"A-17","as":"order"}`, `"text":"A-17","as":"order"`},
		"extract_table":      {`{"target_id":"table-1","as":"rows","next_id":"link-2","max_pages":0}`, `"as":"rows","next_id":"link-2"}`},
		"save_pdf":           {`{}`, `{"action":"save_pdf"}`},
		"note":               {`{"text":"42"}`, `"note":"42"`},
		"fill_credential":    {`{"field_id":"field-1","name":"shop","part":"totp"}`, `"credential":"shop","part":"totp"`},
		"google_request":     {`{"method":"POST","url":"https://example.com","body":{"a":1}}`, `"method":"POST","body":{"a":1}`},
		"request_read":       {`{"reason":"It pages"}`, `"type":"approval","reason":"read_request"`},
		"request_takeover":   {`{"reason":"A code"}`, `"type":"takeover","reason":"agent_request","details":{"message":"A code"}`},
		"request_credential": {`{"name":"shop","origin":"HTTPS://Example.com:443/login"}`, `"name":"shop","origin":"https://example.com"`},
		"request_connection": {`{"provider":"google","scopes":["mail"]}`, `"provider":"google","scopes":["mail"]`},
		"finish":             {`{"outcome":"success","summary":"Done","data":[12345678901234567890]}`, `"data":[12345678901234567890]`},
	}
	for _, tool := range tools().names {
		c, known := cases[tool]
		if !known {
			t.Errorf("%s has no case", tool)
		}
		wantIn(t, jsonOf(parseOne(api.RunRequest{}, tool, c[0])), c[1])
	}
	if len(cases) != len(tools().names) {
		t.Errorf("the tools are %v", tools().names)
	}
}

func TestABadCallSaysWhatIsWrongAndNotWhatItTypes(t *testing.T) {
	for _, c := range [][3]string{
		{"type_text", `{"text":"hunter2"}`, `no tool "type_text"; the tools are navigate,`},
		{"fill_form", `{"fields":{"field-1":"hunter2"`, "not valid JSON"},
		{"fill_form", `["hunter2"]`, "must be a JSON object"},
		{"fill_form", `{"fields":{"field-1":{"value":"hunter2"}}}`, "/fields/field-1"},
		{"fill_form", `{"fields":"hunter2"}`, "want object"},
		{"fill_form", `{"fields":{}}`, "/fields"},
		{"click", `{"id":"button-1"}`, "target_id"},
		{"type", `{"text":"hunter2","target_id":7}`, "/target_id"},
		{"drag", `{"from":{"x":1},"to":{"x":1,"y":1}}`, "from must hold either target_id, or x and y"},
		{"wait", `{}`, "text, or seconds alone"},
		{"scroll", `{"y":1e999}`, "out of range"},
		{"finish", `{"outcome":"error","summary":""}`, "'success', 'failure'"},
		{"request_credential", `{"name":"shop","origin":"example.com"}`, "a scheme and a host"},
	} {
		call := parseOne(api.RunRequest{}, c[0], c[1])
		wantIn(t, call.Problem, c[2])
		wantNotIn(t, jsonOf(call), "hunter2", `"action"`, `"need"`, `"finish":`)
	}
}

func TestNothingRunsFromWhereAReplyWasStopped(t *testing.T) {
	back := chat.ToolCall{Name: "back", Arguments: "{}"}
	for _, c := range []struct {
		stop       chat.Stop
		calls, run int
	}{{chat.Done, 2, 2}, {chat.Cut, 2, 1}, {chat.Refused, 2, 0}, {chat.Done, 1000, mostCalls}} {
		calls := Parse(chat.Reply{Stop: c.stop, Calls: slices.Repeat([]chat.ToolCall{back}, c.calls)}, api.RunRequest{})
		if got := strings.Count(jsonOf(calls), `"action":"back"`); got != c.run || len(calls) != c.calls {
			t.Errorf("%+v: %d of %d calls can run", c, got, len(calls))
		}
	}
}

func TestTheResultSchemaIsEnforced(t *testing.T) {
	request := api.RunRequest{ResultSchema: json.RawMessage(`{"type":"object","properties":{"total":{"type":"number"}},"required":["total"]}`)}
	for arguments, want := range map[string]string{
		`"outcome":"success","data":{"total":18}`:     `"data":{"total":18}`,
		`"outcome":"success","data":"{\"total\":18}"`: `"data":{"total":18}`,
		`"outcome":"success","data":{"total":"18"}`:   `"problem":"data does not meet the result schema: at '/total'`,
		`"outcome":"success"`:                         `"problem"`,
		`"outcome":"failure","data":{"total":"none"}`: `"outcome":"failure"`,
	} {
		got := jsonOf(parseOne(request, "finish", `{"summary":"",`+arguments+`}`))
		wantIn(t, got, want)
		wantNotIn(t, got, "none")
	}
}

// Whatever a model writes, a call is either a problem or one thing that can be stored and run.
func FuzzParse(f *testing.F) {
	for _, arguments := range []string{
		``, `null`, `{"target_id":"button-1","count":"2","modifiers":["Shift"]}`, `{"fields":{"field-1":[],"field-2":-1e3}}`,
		`{"from":{"x":1,"y":2,"row":{"a":"b"}},"to":{"TARGET_ID":"link-1"},"via":[{}]}`, `{"text":"{{a}}","as":"b","seconds":1e-9}`,
		`{"outcome":"success","summary":"","data":"["}`, `{"name":"a","origin":"http://[::1"}`, `{"offset":1e400,"file_id":"f"}`,
	} {
		for i := range tools().names {
			f.Add(uint8(i), arguments)
		}
	}
	f.Fuzz(func(t *testing.T, tool uint8, arguments string) {
		name := tools().names[int(tool)%len(tools().names)]
		call := parseOne(api.RunRequest{Variables: api.Variables{"a": `"`}}, name, arguments)
		kinds := slices.DeleteFunc([]bool{call.Problem != "", call.Action != nil, call.Finish != nil, call.Need != nil, call.Note != ""}, func(is bool) bool { return !is })
		if _, err := json.Marshal(call); err != nil || len(kinds) != 1 {
			t.Fatalf("%s %q became %+v: %v", name, arguments, call, err)
		}
		if a := call.Action; a != nil && (string(a.Verb) != name || a.Mode != "" || a.Sends != nil || a.Selector != "" || a.ValidateCall() != nil) {
			t.Fatalf("%s %q became %+v", name, arguments, a)
		}
	})
}
