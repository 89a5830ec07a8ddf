package standin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

// Request is what the stand-in was sent, in the same terms for both providers.
type Request struct {
	// N counts the requests of a part, from 1.
	N        int
	Context  context.Context
	Header   http.Header
	Body     []byte
	Provider string
	// API is the route after /v1/, and Rule what stands before that.
	API, Rule string
	Stream    bool
	Model     string
	System    string
	Tools     []string
	Messages  []Message
}

// Message is a turn of the user or the assistant, or the result of a call.
type Message struct {
	// Role is "user", "assistant" or "tool".
	Role, Text string
	// Thinking and Calls are an assistant's, and CallID is a result's.
	Thinking string
	Calls    []Call
	CallID   string
	// Images are the pictures that come with it.
	Images [][]byte
}

// Text is all the messages.
func (r *Request) Text() string { return join(r.Messages) }

// News is what the model has been told since its last reply.
func (r *Request) News() string {
	from := len(r.Messages)
	for from > 0 && r.Messages[from-1].Role != "assistant" {
		from--
	}
	return join(r.Messages[from:])
}

func join(messages []Message) string {
	var text strings.Builder
	for _, m := range messages {
		text.WriteString(m.Text + "\n")
	}
	return text.String()
}

// checkResults holds the rule that both providers share: each call has one result, right after it.
func checkResults(messages []Message) error {
	if len(messages) == 0 || messages[0].Role != "user" || messages[len(messages)-1].Role == "assistant" {
		return errors.New("a conversation must begin and end with the user's side")
	}
	var open []string
	used := map[string]bool{}
	for i, m := range messages {
		switch {
		case m.Role == "tool" && (len(open) == 0 || open[0] != m.CallID):
			return fmt.Errorf("messages.%d: the result of %q answers no call", i, m.CallID)
		case m.Role == "tool":
			open = open[1:]
		case len(open) > 0:
			return fmt.Errorf("messages.%d: the call %q has no result", i, open[0])
		case strings.TrimSpace(m.Text) == "" && len(m.Calls)+len(m.Images) == 0:
			return fmt.Errorf("messages.%d: it is empty", i)
		}
		for _, call := range m.Calls {
			if used[call.ID] || !callName.MatchString(call.Tool) || !strings.HasPrefix(call.Arguments, "{") {
				return fmt.Errorf("messages.%d: the call %q needs an id of its own, a plain name and an object", i, call.ID)
			}
			open, used[call.ID] = append(open, call.ID), true
		}
	}
	if len(open) > 0 {
		return fmt.Errorf("the call %q has no result", open[0])
	}
	return nil
}

var callName = regexp.MustCompile(`^[\w-]{1,64}$`)
