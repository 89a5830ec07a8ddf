package llm

import (
	"net/http"
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
)

const (
	reasoningItem = `{"type":"reasoning","id":"rs_1","summary":[],"encrypted_content":"opaque"}`
	callItem      = `{"type":"function_call","id":"fc_1","call_id":"a","name":"back","arguments":"{}"}`
)

func responds(output string) http.HandlerFunc {
	return answers(200, `{"status":"completed","error":null,"incomplete_details":null,"output":[`+output+`]}`)
}

func TestOnlyReasoningThatTheServerCanUseGoesBack(t *testing.T) {
	brain := settings.Brain{API: settings.ResponsesAPI}
	s := serve(t, brain, responds(reasoningItem+","+callItem+`,{"type":"reasoning","id":"rs_last","encrypted_content":"x"}`))
	next := request(after(s.reply(t, request()))...)
	s.reply(t, next)
	wantIn(t, s.sent()[1], reasoningItem, `"id":"fc_1"`, `"store":false`, `"strict":false`, "reasoning.encrypted_content")
	wantNotIn(t, s.sent()[1], "rs_last")

	other := serve(t, brain, responds(`{"type":"reasoning","id":"rs_2","summary":[]},`+callItem))
	other.reply(t, next)
	other.reply(t, request(after(other.reply(t, request()))...))
	wantNotIn(t, other.sent()[0]+other.sent()[2], "rs_", "fc_1")
}

func TestAModelThatDoesNotReasonIsNotAskedForItsReasoning(t *testing.T) {
	s := serve(t, settings.Brain{API: settings.ResponsesAPI},
		answers(400, `{"error":{"message":"Encrypted content is not supported with this model.","param":"include"}}`), responds(callItem))
	s.reply(t, request())
	wantNotIn(t, s.sent()[1], "include")
}

func TestAResponseStreamEndsInEachWay(t *testing.T) {
	brain := settings.Brain{API: settings.ResponsesAPI, Stream: true}
	const done = `{"type":"response.output_item.done","item":` + callItem + `}`
	reply := serve(t, brain, streams(done,
		`{"type":"response.incomplete","response":{"status":"incomplete","incomplete_details":{"reason":"max_output_tokens"},"output":[]}}`)).reply(t, request())
	if reply.Stop != chat.Cut || len(reply.Calls) != 1 {
		t.Errorf("got %+v", reply)
	}
	for last, want := range map[string]chat.FailureKind{
		done: chat.Transient,
		`{"type":"error","code":"insufficient_quota","message":"Pay"}`:                                                      chat.Quota,
		`{"type":"response.failed","response":{"status":"failed","error":{"code":"server_error","message":"Oops"}}}`:        chat.Transient,
		`{"type":"response.failed","response":{"status":"failed","error":{"code":"context_length_exceeded","message":""}}}`: chat.Overflow,
		`{"type":"response.failed","response":{"status":"failed","error":{"code":"bio_policy","message":"No"}}}`:            chat.Declined,
	} {
		if got := serve(t, brain, streams(last)).failure(t); got.Kind != want {
			t.Errorf("%s gives %+v", last, *got)
		}
	}
}

func TestChatOptionsAreTranslated(t *testing.T) {
	s := serve(t, settings.Brain{API: settings.ResponsesAPI, Options: `{"reasoning_effort": "low", "reasoning": {"summary": "auto"}, "verbosity": "low",
		"seed": 1, "temperature": 0, "tool_choice": {"type": "function", "function": {"name": "back"}}}`}, responds(callItem))
	s.reply(t, request())
	wantIn(t, s.sent()[0], `"reasoning":{"effort":"low","summary":"auto"}`, `"text":{"verbosity":"low"}`, `"temperature":0`, `"tool_choice":{"name":"back","type":"function"}`)
	wantNotIn(t, s.sent()[0], "reasoning_effort", "seed")
}

func TestAzuresVersionAndKeyHeaderAreSent(t *testing.T) {
	serve(t, settings.Brain{API: settings.ResponsesAPI, URL: "/openai/responses?api-version=preview"}, func(w http.ResponseWriter, r *http.Request) {
		if r.RequestURI != "/openai/responses?api-version=preview" || r.Header.Get("Api-Key") != testKey {
			t.Errorf("got %s with %v", r.RequestURI, r.Header)
		}
		responds(callItem)(w, r)
	}).reply(t, request())
}

func TestAzuresAddressesAsItsPortalShowsThem(t *testing.T) {
	const resource = "https://acme.openai.azure.com"
	for given, want := range map[string]string{
		"/": "/openai/v1", "/openai/v1/": "/openai/v1", "/openai/v1/responses": "/openai/v1",
		"/openai/deployments/big/chat/completions?api-version=1": "/openai/deployments/big",
	} {
		if got, _ := baseURL(settings.Brain{URL: resource + given}); got != resource+want {
			t.Errorf("%s becomes %s", given, got)
		}
	}
}

func FuzzReadResponse(f *testing.F) {
	f.Add(`{"status":"completed","output":[` + reasoningItem + "," + callItem + `]}`)
	f.Fuzz(func(t *testing.T, body string) {
		if reply, err := readResponse([]byte(body), nil, "s"); err == nil && reply.Stop == "" {
			t.Fatalf("%s gives a reply with no stop", body)
		}
	})
}
