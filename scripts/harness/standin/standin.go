// Package standin is an HTTP server that the real SDKs take for a model. It
// speaks Chat Completions, Responses and Anthropic Messages, streamed and whole, refuses
// conversations that those providers refuse, and answers as a test scripts it.
//
//	model := standin.Start(t)
//	server := rig.Start(t, model.Brain(standin.OpenAI))
//	goal := rig.Unique("Say hello")
//	part := model.Play(goal, standin.Steps(
//		standin.Fill("Name", "Ada", "Drink", "Jasmine tea", "Delivery", true),
//		standin.Click("Continue"),
//		standin.Finish("Done."),
//	))
//	// ... run an agent with that goal as its prompt, then look at part.Requests()
package standin

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// The providers, and the key and model that the stand-in takes.
const (
	OpenAI    = "openai"
	Anthropic = "anthropic"
	// Responses is OpenAI, through its Responses API.
	Responses = "responses"
	Key       = "sk-standin-0123456789"
	Name      = "standin"
)

// Model is a running stand-in. Many tests may share one, each with a goal of its own.
type Model struct {
	URL string

	mu    sync.Mutex
	parts []*Part
}

// Script answers one request. It may block until the request's Context ends.
type Script func(r *Request) Reply

// Part is what the stand-in does for one goal.
type Part struct {
	goal   string
	script Script

	mu       sync.Mutex
	requests []*Request
}

// Start starts a stand-in on the loopback.
func Start(t rig.T) *Model {
	m := &Model{}
	server := httptest.NewServer(m)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	m.URL = server.URL
	return m
}

// Brain makes the stand-in a server's Brain. Add rig.Set("RAM_BRAIN_STREAM", "false") for whole replies.
func (m *Model) Brain(provider string) rig.Option {
	return func(env map[string]string) {
		env["RAM_BRAIN_PROVIDER"], env["RAM_BRAIN_MODEL"], env["RAM_BRAIN_API_KEY"], env["RAM_BRAIN_URL"] = provider, Name, Key, m.URL
		if provider != Anthropic {
			env["RAM_BRAIN_URL"] += "/v1"
		}
		if provider == Responses {
			env["RAM_BRAIN_PROVIDER"], env["RAM_BRAIN_API"] = OpenAI, Responses
		}
	}
}

// Play answers with a script every request whose first message holds goal. The newest part that fits wins, and "" fits all.
func (m *Model) Play(goal string, script Script) *Part {
	m.mu.Lock()
	defer m.mu.Unlock()
	part := &Part{goal: goal, script: script}
	m.parts = append(m.parts, part)
	return part
}

// Requests are those that the part has been sent, oldest first.
func (p *Part) Requests() []*Request {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.requests)
}

func (p *Part) answer(r *Request) Reply {
	p.mu.Lock()
	p.requests = append(p.requests, r)
	r.N = len(p.requests)
	p.mu.Unlock()
	return p.script(r)
}

func (m *Model) partFor(r *Request) *Part {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, part := range slices.Backward(m.parts) {
		if strings.Contains(r.Messages[0].Text, part.goal) {
			return part
		}
	}
	return nil
}

// dialect is one provider's way to read a request and to write a reply.
type dialect interface {
	read(r *Request) error
	whole(r *Request, reply Reply) any
	stream(r *Request, reply Reply) []event
}

func (m *Model) ServeHTTP(w http.ResponseWriter, h *http.Request) {
	body, _ := io.ReadAll(h.Body) // a body that is cut short is refused as broken JSON
	r := &Request{Context: h.Context(), Header: h.Header, Body: body}
	var d dialect
	r.Rule, r.API, _ = strings.Cut(h.URL.Path, "/v1/")
	r.Rule = strings.TrimPrefix(r.Rule, "/")
	switch h.Method + " " + r.API {
	case "POST chat/completions":
		d, r.Provider = completions{}, OpenAI
	case "POST responses":
		d, r.Provider = responses{}, Responses
	case "POST messages":
		d, r.Provider = messages{}, Anthropic
	default:
		http.NotFound(w, h)
		return
	}
	m.reply(d, r, strings.TrimPrefix(h.Header.Get("Authorization"), "Bearer ")).write(w, d, r)
}

func (m *Model) reply(d dialect, r *Request, key string) Reply {
	err := d.read(r)
	if err == nil {
		err = checkResults(r.Messages)
	}
	if rule := rules[r.Rule]; err == nil && rule != nil && rule(r) != "" {
		err = errors.New(rule(r))
	}
	switch {
	case key != Key:
		return Refuse(http.StatusUnauthorized, "authentication_error", "Incorrect API key provided: "+key)
	case err != nil:
		return Refuse(http.StatusBadRequest, "invalid_request_error", err.Error())
	case r.Model != Name:
		return Refuse(http.StatusNotFound, "not_found_error", "model: "+r.Model)
	}
	if part := m.partFor(r); part != nil {
		return part.answer(r)
	}
	return Refuse(http.StatusBadRequest, "invalid_request_error", "the stand-in has no part for this goal")
}
