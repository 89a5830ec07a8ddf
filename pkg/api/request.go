// Package api is the bodies of the HTTP API, which MCP's tools share.
package api

import (
	"bytes"
	"encoding/json"
	"fmt"
	"time"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

// Runtime says what decides a run's next step.
type Runtime string

// The runtimes.
const (
	Agent  Runtime = "agent"
	Script Runtime = "script"
)

// DefaultMaxCalls is how many model calls a run makes before it asks to be continued.
const DefaultMaxCalls = 50

// RunRequest is the body of POST /api/runs.
type RunRequest struct {
	Runtime        Runtime `json:"runtime"`
	ComputerID     string  `json:"computer_id"`
	IdempotencyKey string  `json:"idempotency_key"`
	// Prompt is the goal. With a script, it lets the agent finish what the script cannot.
	Prompt         string `json:"prompt,omitempty"`
	StartURL       string `json:"start_url,omitempty"`
	AllowMutations bool   `json:"allow_mutations,omitempty"`
	// StartBy is when a run that is still queued fails.
	StartBy  *time.Time `json:"start_by,omitempty"`
	MaxCalls int        `json:"max_calls,omitempty"`
	// Model is one of the names in brain.models of GET /api/status. Without it the run uses the first.
	Model        string           `json:"model,omitempty"`
	ResultSchema json.RawMessage  `json:"result_schema,omitempty"`
	Steps        []browser.Action `json:"steps,omitempty"`
	Variables    Variables        `json:"variables,omitempty"`
	Policy       Policy           `json:"policy,omitzero"`
	WebhookURL   string           `json:"webhook_url,omitempty"`
	Metadata     json.RawMessage  `json:"metadata,omitempty"`
	// Recipe names a saved recipe to run in place of steps, as "name" or "name@3".
	Recipe string `json:"recipe,omitempty"`
	// Gaps are those of a recipe whose steps were pasted. The result warns of each.
	Gaps []Gap `json:"gaps,omitempty"`
	// Pictures keeps a screenshot of each step of a script. An agent's steps always have one.
	Pictures bool `json:"pictures,omitempty"`
	// Record hands the browser to a person, and keeps what they do for the run's recipe. It takes no steps.
	Record bool `json:"record,omitempty"`
}

// Policy is what a run's browser may do. It is enforced on the network.
type Policy struct {
	// AllowedOrigins, if set, are the only origins that the browser may reach.
	AllowedOrigins []string `json:"allowed_origins,omitempty"`
	// ReadRequests are URL patterns, with * wildcards, of POSTs and WebSockets that only read.
	ReadRequests []string `json:"read_requests,omitempty"`
	// Authorize names the sensitive effects that need no approval.
	Authorize []browser.Effect `json:"authorize,omitempty"`
	// ApproveWrites makes every write need a person's yes.
	ApproveWrites bool `json:"approve_writes,omitempty"`
}

// ContinueRequest is the body of POST /api/runs/{id}/continue.
type ContinueRequest struct {
	IdempotencyKey string `json:"idempotency_key"`
	// Message is passed on to the model.
	Message  string `json:"message,omitempty"`
	MaxCalls int    `json:"max_calls,omitempty"`
}

// Variables are the values of a script's {{name}} placeholders.
type Variables map[string]string

// UnmarshalJSON takes a number, a boolean or a list as the text that it is written with.
func (v *Variables) UnmarshalJSON(data []byte) error {
	var raw map[string]json.RawMessage
	if err := json.Unmarshal(data, &raw); err != nil {
		return fmt.Errorf("variables must be an object of names and values: %w", err)
	}
	*v = make(Variables, len(raw))
	for name, value := range raw {
		if bytes.ContainsAny(value[:1], "{n") {
			return fmt.Errorf("variables.%s must be a string, a number, a boolean or a list", name)
		}
		var text string
		if json.Unmarshal(value, &text) != nil {
			text = string(value)
		}
		(*v)[name] = text
	}
	return nil
}
