package llm

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
)

// The errors here are in the providers' own words, as their users have reported them.

func TestProvidersErrorsAreUnderstood(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		kind   chat.FailureKind
		says   string
		wait   time.Duration
	}{
		{429, `[{"error":{"code":429,"message":"You exceeded your current quota.","status":"RESOURCE_EXHAUSTED","details":[{"retryDelay": "37.5s"}]}}]`,
			chat.Transient, "429: You exceeded", 37500 * time.Millisecond},
		{429, `[{"error":{"code":429,"message":"Your prepayment credits are depleted.","status":"RESOURCE_EXHAUSTED"}}]`, chat.Quota, "429: Your prepayment", 0},
		{400, `{"error":{"message":"Function tools with reasoning_effort are not supported in /v1/chat/completions. Please use /v1/responses instead."}}`,
			chat.Rejected, "Check RAM_BRAIN_API.", 0},
		{400, `{"error":{"message":"This API key needs the anthropic-workspace-id header."}}`, chat.Rejected, "RAM_BRAIN_HEADERS", 0},
		{400, `{"error":{"message":"Provider returned error","code":400,"metadata":{"raw":"temperature is too high"}}}`, chat.Rejected, "too high", 0},
		{400, `{"error":{"code":"content_filter","message":"The prompt triggered the content management policy."}}`, chat.Declined, "content management", 0},
	} {
		failure := serve(t, settings.Brain{}, answers(c.status, c.body)).failure(t)
		if failure.Kind != c.kind || failure.RetryAfter != c.wait {
			t.Errorf("%s gives %+v", c.body, *failure)
		}
		wantIn(t, failure.Message, c.says)
	}
}

func TestACallThatTheServerCannotParseIsAReplyWithNoCall(t *testing.T) {
	const failed = `{"error":{"message":"Failed to call a function.","code":"tool_use_failed","failed_generation":"context window"}}`
	for stream, handler := range map[bool]http.HandlerFunc{false: answers(400, failed), true: streams(failed)} {
		if reply := serve(t, settings.Brain{Stream: stream}, handler).reply(t, request()); len(reply.Calls) > 0 || reply.Stop != chat.Done {
			t.Errorf("got %+v", reply)
		}
	}
}

func TestEmptyReasoningContentGoesBack(t *testing.T) {
	s := serve(t, settings.Brain{}, answers(200, `{"choices":[{"message":{"content":"Hi","reasoning_content":""}}]}`))
	s.reply(t, request(after(s.reply(t, request()))...))
	wantIn(t, s.sent()[1], `"reasoning_content":""`)
}

func TestWhatAServerAsksForIsLearnt(t *testing.T) {
	history := append(after(chat.Reply{Calls: []chat.ToolCall{{ID: "toolu_01", Name: "back"}}}), chat.Message{Role: chat.User, Text: "Go on."})
	for complaint, want := range map[string]string{
		"Unexpected role 'user' after role 'tool'":                                     `"I have the results."`,
		"The `reasoning_content` in the thinking mode must be passed back to the API.": `"reasoning_content":""`,
		"Tool call id was toolu_01 but must be a-z, A-Z, 0-9, with a length of 9.":     `"tool_call_id":"` + (&attempt{quirks: shortIDs}).callID("toolu_01"),
	} {
		s := serve(t, settings.Brain{}, answers(400, `{"message":"`+complaint+`"}`), hello(openaiName))
		s.reply(t, request(history...))
		s.reply(t, request(history...))
		wantNotIn(t, s.sent()[0], want)
		wantIn(t, s.sent()[2], want)

		stubborn := serve(t, settings.Brain{}, answers(400, `{"message":"`+complaint+`"}`))
		if kind := stubborn.failure(t).Kind; kind != chat.Rejected || len(stubborn.sent()) != 2 {
			t.Errorf("a server that goes on refusing gives %s after %d requests", kind, len(stubborn.sent()))
		}
	}
}

func TestSignedThinkingIsSentOnlyAfterTheRequestThatItAnswered(t *testing.T) {
	for provider, body := range map[string]string{
		anthropicName: `{"content":[{"type":"thinking","thinking":"Hm","signature":"sig"},{"type":"tool_use","id":"a","name":"back","input":{}}],"stop_reason":"tool_use"}`,
		openaiName: `{"choices":[{"message":{"reasoning_details":[{"type":"reasoning.text","text":"Hm","signature":"sig","format":"anthropic-claude-v1"}],
			"tool_calls":[{"id":"a","function":{"name":"back","arguments":"{}"}}]}}]}`,
	} {
		s := serve(t, settings.Brain{Provider: provider}, answers(200, body))
		next := request(after(s.reply(t, request()))...)
		s.reply(t, next)
		wantIn(t, s.sent()[1], `"sig"`)
		reworded := next
		reworded.System = "Be briefer."
		s.reply(t, reworded)
		next.Messages[0].Text = "A compacted goal"
		s.reply(t, next)
		wantNotIn(t, s.sent()[2]+s.sent()[3], `"sig"`)

		s = serve(t, settings.Brain{Provider: provider}, answers(200, body),
			answers(400, "{\"error\":{\"message\":\"messages.1.content.0: Invalid `signature` in `thinking` block\"}}"), answers(200, body))
		s.reply(t, request(after(s.reply(t, request()))...))
		wantNotIn(t, s.sent()[2], `"sig"`)
	}
}

func TestLargeBoundsAreLeftOutOfSchemas(t *testing.T) {
	const schema = `{"z":{"maxLength":2000,"type":"string"},"maxLength":{"maxItems":20,"enum":["maxLength",500]},"a":{"maxItems":500}}`
	s, r := serve(t, settings.Brain{}, hello(openaiName)), request()
	r.Tools[0].Parameters = json.RawMessage(schema)
	s.reply(t, r)
	wantIn(t, s.sent()[0], `{"z":{"type":"string"},"maxLength":{"maxItems":20,"enum":["maxLength",500]},"a":{}}`)
}

func FuzzWithoutLargeBounds(f *testing.F) {
	f.Add(`{"maxLength":2000,"a":[{"maxItems":1}]}`)
	f.Fuzz(func(t *testing.T, schema string) {
		if got := withoutLargeBounds([]byte(schema)); json.Valid([]byte(schema)) && !json.Valid(got) {
			t.Fatalf("%s becomes %s", schema, got)
		}
	})
}

func TestARequestThatWasSilentlyCutIsNoticed(t *testing.T) {
	long := request(chat.Message{Role: chat.User, Text: strings.Repeat("Many words. ", 4000)})
	for _, c := range []struct {
		fingerprint string
		tokens      int
		cut         bool
	}{{"fp_ollama", 2500, true}, {"", 4096, true}, {"fp_ollama", 12000, false}, {"", 100, false}} {
		s := serve(t, settings.Brain{}, answers(200, fmt.Sprintf(
			`{"system_fingerprint":%q,"choices":[{"message":{"content":"Hi"}}],"usage":{"prompt_tokens":%d}}`, c.fingerprint, c.tokens)))
		if _, err := s.Ask(t.Context(), long, nil); c.cut != strings.Contains(fmt.Sprint(err), "OLLAMA_CONTEXT_LENGTH") {
			t.Errorf("%+v gives %v", c, err)
		}
	}
}

// apis are the three ways to ask, each with a streamed event that adds text.
var apis = map[string]struct {
	settings.Brain
	opening, text string
}{
	"chat":      {settings.Brain{}, "", "data: " + delta(`"content":"%s"`) + "\n\n"},
	"responses": {settings.Brain{API: settings.ResponsesAPI}, "", `data: {"type":"response.output_text.delta","delta":"%s"}` + "\n\n"},
	"messages": {
		settings.Brain{Provider: anthropicName},
		"event: message_start\ndata: " + messageStart + "\n\nevent: content_block_start\n" +
			`data: {"type":"content_block_start","index":0,"content_block":{"type":"text","text":""}}` + "\n\n",
		"event: content_block_delta\n" + `data: {"type":"content_block_delta","index":0,"delta":{"type":"text_delta","text":"%s"}}` + "\n\n",
	},
}

// repeats sends a piece until the client hangs up.
func repeats(kind, opening, piece string, pause time.Duration) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", kind)
		for _, err := io.WriteString(w, opening); err == nil && r.Context().Err() == nil; time.Sleep(pause) {
			_, _ = io.WriteString(w, piece)
			err = http.NewResponseController(w).Flush()
		}
	}
}

func TestAnEndlessReplyIsABadReplyInBoundedMemory(t *testing.T) {
	const mostAllocated = 150 << 20
	filler := strings.Repeat("x", 128<<10)
	for name, api := range apis {
		for shape, handler := range map[string]http.HandlerFunc{
			"whole":       repeats("application/json", `{"a":"`, filler, 0),
			"one event":   repeats("text/event-stream", `data: {"a":"`, filler, 0),
			"many events": repeats("text/event-stream", api.opening, fmt.Sprintf(api.text, filler), 0),
		} {
			api.Stream = shape != "whole"
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			reply := serve(t, api.Brain, handler).reply(t, request())
			runtime.ReadMemStats(&after)
			if used := after.TotalAlloc - before.TotalAlloc; reply.Stop != chat.Cut || reply.Text != "" || used > mostAllocated {
				t.Errorf("%s, %s: the stop is %q, with %d bytes of text and %d MB allocated", name, shape, reply.Stop, len(reply.Text), used>>20)
			}
		}
	}
}

func TestACallThatNeverEndsIsGivenUp(t *testing.T) {
	for _, api := range apis {
		brain := api.Brain
		brain.Stream, brain.Timeout = true, 300*time.Millisecond
		// On a loaded machine the shorter silence may come first. Both name the setting.
		wantIn(t, serve(t, brain, repeats("text/event-stream", api.opening, ": still here\n\n", time.Millisecond)).failure(t).Message, "RAM_BRAIN_TIMEOUT")
		brain.Timeout, brain.Deadline = time.Minute, 100*time.Millisecond
		wantIn(t, serve(t, brain, repeats("text/event-stream", api.opening, fmt.Sprintf(api.text, "x"), time.Millisecond)).failure(t).Message, "RAM_BRAIN_DEADLINE")
	}
}

func TestHeadersAreSentAndNeverQuoted(t *testing.T) {
	for _, api := range apis {
		api.Headers = "anthropic-workspace-id: wrkspc_0123456789"
		failure := serve(t, api.Brain, func(w http.ResponseWriter, r *http.Request) {
			answers(403, `{"error":"no workspace `+r.Header.Get("Anthropic-Workspace-Id")+`!"}`)(w, r)
		}).failure(t)
		wantIn(t, failure.Message, "no workspace [key]!")
	}
}

func TestRefusalsAndCachedTokensAreRead(t *testing.T) {
	for name, body := range map[string]string{
		"chat": `{"choices":[{"message":{"refusal":"Not that."}}],"usage":{"prompt_tokens":100,"completion_tokens":5,"prompt_tokens_details":{"cached_tokens":60}}}`,
		"responses": `{"status":"completed","output":[{"type":"message","content":[{"type":"refusal","refusal":"Not that."}]}],
			"usage":{"input_tokens":100,"output_tokens":5,"input_tokens_details":{"cached_tokens":60}}}`,
		"messages": `{"content":[],"stop_reason":"refusal","stop_details":{"type":"refusal","explanation":"Not that."},
			"usage":{"input_tokens":40,"cache_read_input_tokens":60,"output_tokens":5}}`,
	} {
		reply := serve(t, apis[name].Brain, answers(200, body)).reply(t, request())
		if reply.Stop != chat.Refused || reply.Refusal != "Not that." || reply.Usage != (chat.Usage{InputTokens: 100, CachedTokens: 60, OutputTokens: 5}) {
			t.Errorf("%s: got %+v", name, reply)
		}
	}
}
