package llm

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
)

func TestRefusalsAreToldApart(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		kind   chat.FailureKind
		names  string
	}{
		{429, `{"error":{"message":"Rate limit reached for requests","code":"rate_limit_exceeded"}}`, chat.Transient, "Rate limit"},
		{529, `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`, chat.Transient, "Overloaded"},
		{502, `<html>Bad Gateway</html>`, chat.Transient, "502"},
		{429, `{"error":{"message":"You exceeded your current quota","type":"insufficient_quota"}}`, chat.Quota, "quota"},
		{400, `{"error":{"type":"invalid_request_error","message":"Your credit balance is too low"}}`, chat.Quota, "credit balance"},
		{402, `{"error":{"code":402,"message":"This request requires more credits"}}`, chat.Quota, "credits"},
		{400, `{"error":{"code":"context_length_exceeded","message":"Too many tokens"}}`, chat.Overflow, "400"},
		{400, `{"error":{"message":"prompt is too long: 210000 tokens > 200000 maximum"}}`, chat.Overflow, "too long"},
		{400, `{"object":"error","message":"This model's maximum context length is 4096 tokens"}`, chat.Overflow, "4096"},
		{500, `{"error":{"message":"the request exceeds the available context size"}}`, chat.Overflow, "context size"},
		{413, ``, chat.Overflow, "413"},
		{401, `{"error":{"message":"Incorrect API key provided: ` + testKey + `"}}`, chat.Rejected, "RAM_BRAIN_API_KEY"},
		{404, `{"error":"model 'm' not found"}`, chat.Rejected, "Check RAM_BRAIN_MODEL."},
		{404, `404 page not found`, chat.Rejected, "RAM_BRAIN_URL"},
		{400, `{"error":{"message":"m does not support tools"}}`, chat.Rejected, "can call tools"},
		{400, `{"error":{"message":"max_tokens: 8192 > 4096"}}`, chat.Rejected, "RAM_BRAIN_MAX_OUTPUT"},
	} {
		for _, provider := range providers {
			for _, stream := range []bool{false, true} {
				s := serve(t, settings.Brain{Provider: provider, Stream: stream}, answers(c.status, c.body))
				failure := s.failure(t)
				if failure.Kind != c.kind || len(s.sent()) != 1 {
					t.Errorf("%s: %s is %s after %d requests, want %s after one", provider, c.body, failure.Kind, len(s.sent()), c.kind)
				}
				wantIn(t, failure.Message, c.names)
				wantNotIn(t, failure.Message, testKey)
			}
		}
	}
}

func TestRetryAfterIsReadInEachForm(t *testing.T) {
	later := time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)
	for _, c := range []struct {
		name, value string
		least, most time.Duration
	}{
		{"Retry-After", "7", 7 * time.Second, 7 * time.Second},
		{"Retry-After-Ms", "250", 250 * time.Millisecond, 250 * time.Millisecond},
		{"Retry-After", later, 50 * time.Minute, time.Hour},
		{"Retry-After", "1e300", 24 * time.Hour, 24 * time.Hour},
		{"Retry-After", "soon", 0, 0},
	} {
		got := serve(t, settings.Brain{}, answers(429, `{}`, c.name, c.value)).failure(t).RetryAfter
		if got < c.least || got > c.most {
			t.Errorf("%s: %s gives %s", c.name, c.value, got)
		}
	}
}

const messageStart = `{"type":"message_start","message":{"type":"message","role":"assistant","content":[],"usage":{"input_tokens":5,"cache_read_input_tokens":90,"cache_creation_input_tokens":5}}}`

func TestAReplyThatGoesWrongAfterItsStatusIsNoReply(t *testing.T) {
	const half = `{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"back","arguments":"{}"}}]}}]}`
	for name, c := range map[string]struct {
		provider string
		stream   bool
		handler  http.HandlerFunc
		kind     chat.FailureKind
	}{
		"a stream that just ends":    {openaiName, true, streams(half), chat.Transient},
		"an error in a stream":       {openaiName, true, streams(half, `{"error":{"code":402,"message":"Pay"}}`), chat.Quota},
		"an error with status 200":   {openaiName, false, answers(200, `{"error":{"code":429,"message":"Busy"}}`), chat.Transient},
		"a page that is not JSON":    {openaiName, false, answers(200, `<html>`), chat.Transient},
		"null":                       {openaiName, false, answers(200, `null`), chat.Transient},
		"a message that just ends":   {anthropicName, true, streams(messageStart), chat.Transient},
		"an error event":             {anthropicName, true, streams(messageStart, `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`), chat.Transient},
		"a null message":             {anthropicName, false, answers(200, `null`), chat.Transient},
		"the end of the window":      {anthropicName, false, answers(200, `{"content":[],"stop_reason":"model_context_window_exceeded"}`), chat.Overflow},
		"a redirect, which is stuck": {anthropicName, false, answers(307, ``, "Location", "/elsewhere"), chat.Rejected},
	} {
		s := serve(t, settings.Brain{Provider: c.provider, Stream: c.stream}, c.handler)
		if failure := s.failure(t); failure.Kind != c.kind || len(s.sent()) != 1 {
			t.Errorf("%s: got %+v after %d requests, want %s", name, failure, len(s.sent()), c.kind)
		}
	}
}

func TestSilenceEndsACall(t *testing.T) {
	for _, provider := range providers {
		for _, begun := range []bool{false, true} {
			s := serve(t, settings.Brain{Provider: provider, Stream: true, Timeout: 50 * time.Millisecond}, func(w http.ResponseWriter, r *http.Request) {
				if begun {
					streams()(w, r)
					_ = http.NewResponseController(w).Flush()
				}
				<-r.Context().Done()
			})
			wantIn(t, s.failure(t).Message, "RAM_BRAIN_TIMEOUT")
		}
	}
}

func TestCancellingIsNoFailureOfTheModel(t *testing.T) {
	for _, provider := range providers {
		ctx, cancel := context.WithCancel(t.Context())
		s := serve(t, settings.Brain{Provider: provider, Stream: true}, func(_ http.ResponseWriter, r *http.Request) {
			cancel()
			<-r.Context().Done()
		})
		if _, err := s.Ask(ctx, request(), aPicture); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", provider, err)
		}
	}
}
