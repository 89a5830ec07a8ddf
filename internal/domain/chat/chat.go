// Package chat is a conversation with a model, in no provider's terms.
package chat

import (
	"encoding/json"
	"time"
)

// Reply is a model's turn. It is stored, sealed, so its JSON is a lasting format.
type Reply struct {
	Text  string     `json:"text,omitempty"`
	Calls []ToolCall `json:"calls,omitempty"`
	Stop  Stop       `json:"stop,omitempty"`
	// Refusal is the provider's explanation of a reply that was Refused, if it gave one.
	Refusal string `json:"refusal,omitempty"`
	// Provider names whose format Echo is in. Echo is what that provider needs sent back, such as thinking blocks.
	Provider string          `json:"provider,omitempty"`
	Echo     json.RawMessage `json:"echo,omitempty"`
	Usage    Usage           `json:"usage"`
}

// Stop is why a model stopped.
type Stop string

// The reasons to stop.
const (
	// Done means that the model said all that it meant to.
	Done Stop = "done"
	// Cut means that the reply reached the limit of its length.
	Cut Stop = "cut"
	// Refused means that the model declined, or that the provider's filter ended the reply.
	Refused Stop = "refused"
)

// ToolCall is a call as the model wrote it. Arguments need not be valid JSON.
type ToolCall struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments,omitempty"`
}

// Usage is the tokens of one call.
type Usage struct {
	InputTokens  int64 `json:"input_tokens"`
	OutputTokens int64 `json:"output_tokens"`
	// CachedTokens is the part of the input that the provider read from its cache.
	CachedTokens int64 `json:"cached_tokens,omitempty"`
	// Estimated says that the provider reported none.
	Estimated bool `json:"estimated,omitempty"`
}

// FailureKind says what can be done about a call that failed.
type FailureKind string

// The kinds of failure.
const (
	// Transient is worth another attempt after a wait.
	Transient FailureKind = "transient"
	// Quota needs a person to pay the provider.
	Quota FailureKind = "quota"
	// Overflow needs a shorter request.
	Overflow FailureKind = "overflow"
	// Rejected will fail again until a setting changes. The message names it.
	Rejected FailureKind = "rejected"
	// Declined is a request that the provider's content policy turned down. The same would be again.
	Declined FailureKind = "declined"
)

// Failure is a call that gave no reply.
type Failure struct {
	Kind       FailureKind
	Message    string
	RetryAfter time.Duration
	// Model names the model that failed, and Fallback the one that may take over.
	Model, Fallback string
}

func (f *Failure) Error() string { return f.Message }
