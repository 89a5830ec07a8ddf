package llm

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
)

func delta(fields string) string { return `{"choices":[{"delta":{` + fields + `}}],"error":null}` }

const called = `{"choices":[{"delta":{},"finish_reason":"tool_calls"}]}`

func TestStreamedCallsAreJoinedHoweverServersNumberThem(t *testing.T) {
	for name, chunks := range map[string][]string{
		"interleaved": {
			`{"index":0,"id":"a","function":{"name":"click","arguments":"{\"n\""}}`, `{"index":1,"id":"b","function":{"name":"back"}}`,
			`{"index":0,"function":{"arguments":":1}"}}`, `{"index":1,"function":{"arguments":"{}"}}`,
		},
		"all at index 0": {`{"id":"a","function":{"name":"click","arguments":"{\"n\":1}"}}`, `{"id":"b","function":{"name":"back","arguments":"{}"}}`},
		"as objects":     {`{"index":0,"id":"a","function":{"name":"click","arguments":{"n":1}}}`, `{"index":1,"id":"b","function":{"name":"back","arguments":{}}}`},
	} {
		var events []string
		for _, chunk := range chunks {
			events = append(events, delta(`"tool_calls":[`+chunk+`]`))
		}
		got := serve(t, settings.Brain{Stream: true}, streams(append(events, called, "[DONE]")...)).reply(t, request()).Calls
		if want := []chat.ToolCall{{ID: "a", Name: "click", Arguments: `{"n":1}`}, {ID: "b", Name: "back", Arguments: "{}"}}; !slices.Equal(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestCallsWithoutAnIDOfTheirOwnGetOne(t *testing.T) {
	const call = `{"id":"call_0","function":{"name":"back","arguments":"{}"}}`
	s := serve(t, settings.Brain{}, answers(200, `{"choices":[{"message":{"tool_calls":[`+call+`,`+call+`,{"function":{"name":"back"}}]}}]}`))
	first := s.reply(t, request())
	ids := map[string]bool{"": true}
	for _, c := range append(s.reply(t, request(after(first)...)).Calls, first.Calls...) {
		ids[c.ID] = true
	}
	if len(ids) != 7 {
		t.Errorf("six calls have the ids %v", ids)
	}
}

func TestReasoningFieldsGoBack(t *testing.T) {
	s := serve(t, settings.Brain{Stream: true}, streams(
		delta(`"reasoning_content":"Let me ","reasoning":"Hm"`), delta(`"reasoning_content":"see."`),
		delta(`"reasoning_details":[{"type":"reasoning.text","index":0,"text":"One "}]`),
		delta(`"reasoning_details":[{"type":"reasoning.text","index":0,"text":"two","signature":"sig"}]`),
		delta(`"tool_calls":[{"id":"a","extra_content":{"google":{"thought_signature":"ts"}},"function":{"name":"back","arguments":"{}"}}]`),
		called, `{"choices":[],"usage":{"prompt_tokens":70,"completion_tokens":5,"total_tokens":100}}`, "[DONE]"))
	reply := s.reply(t, request())
	if reply.Usage != (chat.Usage{InputTokens: 70, OutputTokens: 30}) {
		t.Errorf("usage is %+v", reply.Usage)
	}
	s.reply(t, request(after(reply)...))
	wantIn(t, s.sent()[1], `"reasoning_content":"Let me see."`, `"reasoning":"Hm"`, `"signature":"sig","text":"One two"`, `"thought_signature":"ts"`)

	other := serve(t, settings.Brain{Provider: anthropicName}, hello(anthropicName))
	other.reply(t, request(after(reply)...))
	wantNotIn(t, other.sent()[0], "Let me see")
}

func TestThinkingGoesBackAsItCameUntilTheHistoryChanges(t *testing.T) {
	s := serve(t, settings.Brain{Provider: anthropicName, Stream: true}, streams(messageStart,
		`{"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":"","signature":""}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"thinking_delta","thinking":"Let me see."}}`,
		`{"type":"content_block_delta","index":0,"delta":{"type":"signature_delta","signature":"sig"}}`,
		`{"type":"content_block_stop","index":0}`,
		`{"type":"content_block_start","index":1,"content_block":{"type":"redacted_thinking","data":"opaque"}}`,
		`{"type":"content_block_stop","index":1}`,
		`{"type":"content_block_start","index":2,"content_block":{"type":"tool_use","id":"a","name":"back","input":{}}}`,
		`{"type":"content_block_delta","index":2,"delta":{"type":"input_json_delta","partial_json":"{\"broken"}}`,
		`{"type":"content_block_stop","index":2}`,
		`{"type":"message_delta","delta":{"stop_reason":"tool_use"},"usage":{"output_tokens":9}}`, `{"type":"message_stop"}`))
	reply := s.reply(t, request())
	if reply.Usage != (chat.Usage{InputTokens: 100, CachedTokens: 90, OutputTokens: 9}) || reply.Calls[0].Arguments != `{"broken` {
		t.Errorf("got %+v", reply)
	}
	history := after(reply)
	s.reply(t, request(history...))
	sent := s.sent()[1]
	wantIn(t, sent, `"thinking":"Let me see."`, `"signature":"sig"`, `"data":"opaque"`, `"input":{}`)
	if strings.Index(sent, "Let me see") > strings.Index(sent, `"type":"tool_use"`) || strings.Count(sent, "cache_control") != 2 {
		t.Errorf("want thinking first, and cache marks on the instructions and the end: %s", sent)
	}
	history[0].Rewritten = true
	s.reply(t, request(history...))
	wantNotIn(t, s.sent()[2], "thinking")
}

func TestStopReasons(t *testing.T) {
	for reason, want := range map[string]chat.Stop{"stop": chat.Done, "tool_calls": chat.Done, "length": chat.Cut, "content_filter": chat.Refused} {
		s := serve(t, settings.Brain{}, answers(200, `{"choices":[{"message":{"content":"Hi"},"finish_reason":"`+reason+`"}]}`))
		if got := s.reply(t, request()).Stop; got != want {
			t.Errorf("%s is %s", reason, got)
		}
	}
	for reason, want := range map[string]chat.Stop{"end_turn": chat.Done, "pause_turn": chat.Done, "max_tokens": chat.Cut, "refusal": chat.Refused} {
		s := serve(t, settings.Brain{Provider: anthropicName}, answers(200, `{"content":[],"stop_reason":"`+reason+`"}`))
		if got := s.reply(t, request()).Stop; got != want {
			t.Errorf("%s is %s", reason, got)
		}
	}
}

func TestAbsentUsageIsEstimatedWithinTheWorstCase(t *testing.T) {
	for _, provider := range providers {
		used := serve(t, settings.Brain{Provider: provider}, hello(provider)).reply(t, request()).Usage
		in, out := request().WorstCase()
		if !used.Estimated || used.InputTokens < 1 || used.InputTokens > in || used.OutputTokens < 1 || used.OutputTokens > out {
			t.Errorf("%s: %+v, with a worst case of %d and %d", provider, used, in, out)
		}
	}
}

func TestAModelThatCannotSeeIsAskedAgainWithoutThePicture(t *testing.T) {
	history := after(chat.Reply{Calls: []chat.ToolCall{{ID: "a", Name: "screenshot"}}})
	history[1].Image = "art_1"
	for _, provider := range providers {
		s := serve(t, settings.Brain{Provider: provider}, answers(400, `{"error":{"message":"image input is not supported"}}`), hello(provider))
		s.reply(t, request(history...))
		wantIn(t, s.sent()[0], "UE5H", "image/png")
		wantIn(t, s.sent()[1], "cannot be shown")
		wantNotIn(t, s.sent()[1], "UE5H")
	}
}

func TestTheNewerNameOfTheLimitIsLearned(t *testing.T) {
	s := serve(t, settings.Brain{}, answers(400, `{"error":{"message":"Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."}}`), hello(openaiName))
	s.reply(t, request())
	s.reply(t, request())
	wantIn(t, s.sent()[0], `"max_tokens":500`)
	wantIn(t, s.sent()[2], `"max_completion_tokens":500`)
	wantNotIn(t, s.sent()[2], `"max_tokens"`)
}

func TestOptionsAreSentAndTheSDKsVariablesAreNot(t *testing.T) {
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_ORG_ID", "ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"} {
		t.Setenv(name, "someone-elses")
	}
	for _, provider := range providers {
		s := serve(t, settings.Brain{Provider: provider, Options: `{"temperature": 0, "thinking": {"type":"adaptive"}}`}, func(w http.ResponseWriter, r *http.Request) {
			var header strings.Builder
			_ = r.Header.Write(&header)
			wantIn(t, header.String(), testKey)
			wantNotIn(t, header.String(), "someone-elses")
			hello(provider)(w, r)
		})
		s.reply(t, request())
		wantIn(t, s.sent()[0], `"temperature":0`, `"thinking":{"type":"adaptive"}`, `"name":"back"`, `"properties":{}`)
	}
}
