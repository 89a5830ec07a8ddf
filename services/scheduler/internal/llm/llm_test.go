package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
)

const testKey = "key-0123456789abcdef"

var providers = []string{openaiName, anthropicName}

// server answers each request with the next of its handlers, and keeps the bodies.
type server struct {
	*Client
	mu     sync.Mutex
	bodies []string
}

func serve(t *testing.T, brain settings.Brain, handlers ...http.HandlerFunc) *server {
	t.Helper()
	s := &server{}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		s.bodies = append(s.bodies, string(body))
		next := handlers[min(len(s.bodies), len(handlers))-1]
		s.mu.Unlock()
		next(w, r)
	}))
	t.Cleanup(listener.Close)
	brain.URL, brain.Model, brain.APIKey = listener.URL+brain.URL, "m", testKey
	if brain.Timeout == 0 {
		brain.Timeout = time.Minute
	}
	brain.Deadline = cmp.Or(brain.Deadline, time.Hour)
	s.Client = New(brain)
	return s
}

func (s *server) sent() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.bodies
}

func answers(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// streams sends events, each named after its type if it has one.
func streams(events ...string) http.HandlerFunc {
	var body strings.Builder
	for _, data := range events {
		var event struct{ Type string }
		if json.Unmarshal([]byte(data), &event) == nil && event.Type != "" {
			body.WriteString("event: " + event.Type + "\n")
		}
		body.WriteString("data: " + data + "\n\n")
	}
	return answers(http.StatusOK, body.String(), "Content-Type", "text/event-stream")
}

func hello(provider string) http.HandlerFunc {
	if provider == anthropicName {
		return answers(200, `{"type":"message","role":"assistant","content":[{"type":"text","text":"Hi"}],"stop_reason":"end_turn"}`)
	}
	return answers(200, `{"choices":[{"message":{"content":"Hi"},"finish_reason":"stop"}]}`)
}

func request(more ...chat.Message) chat.Request {
	return chat.Request{
		Model: "m", System: "Be brief.", MaxOutput: 500, Messages: append([]chat.Message{{Role: chat.User, Text: "Goal"}}, more...),
		Tools: []chat.Tool{{Name: "back", Description: "Go back.", Parameters: json.RawMessage(`{"type":"object","properties":{}}`)}},
	}
}

// after is the messages that follow from a reply.
func after(reply chat.Reply) []chat.Message {
	messages := []chat.Message{{Role: chat.Assistant, Text: reply.Text, Calls: reply.Calls, Provider: reply.Provider, Echo: reply.Echo}}
	for _, call := range reply.Calls {
		messages = append(messages, chat.Message{Role: chat.Result, CallID: call.ID, Text: "Done."})
	}
	return messages
}

func aPicture(context.Context, string) (string, []byte, error) {
	return "image/png", []byte("PNG"), nil
}

func (s *server) reply(t *testing.T, r chat.Request) chat.Reply {
	t.Helper()
	reply, err := s.Ask(t.Context(), r, aPicture)
	if err != nil {
		t.Fatal(err)
	}
	return reply
}

func (s *server) failure(t *testing.T) *chat.Failure {
	t.Helper()
	reply, err := s.Ask(t.Context(), request(), aPicture)
	failure, ok := errors.AsType[*chat.Failure](err)
	if !ok {
		t.Fatalf("want a failure, got %+v, %v", reply, err)
	}
	return failure
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %s in %s", part, text)
		}
	}
}

func wantNotIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("want no %s in %s", part, text)
		}
	}
}
