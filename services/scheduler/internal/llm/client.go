// Package llm asks a model through its provider's SDK. It makes one attempt:
// whether and when to try again is the run's decision, and shows in its log.
package llm

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
)

// Client calls the configured Brain. It is safe for concurrent use.
type Client struct {
	brain    settings.Brain
	provider provider
}

type provider interface {
	ask(ctx context.Context, request chat.Request, pictures gallery) (chat.Reply, error)
}

// gallery holds the images of a request by artifact id. One that is absent is not shown.
type gallery map[string]picture

type picture struct{ mediaType, base64 string }

const notShown = "\nThe picture cannot be shown to you. Work from the page's text."

// New makes a client. It reads nothing but its settings: the SDKs' variables and profiles have no effect.
func New(brain settings.Brain) *Client {
	brain.APIKey = strings.TrimSpace(brain.APIKey)
	if brain.Provider == anthropicName {
		return &Client{brain, newMessages(brain)}
	}
	return &Client{brain, newCompletions(brain)}
}

// Ask makes one call. Images reads an artifact. Any error but the context's is a *chat.Failure.
func (c *Client) Ask(ctx context.Context, request chat.Request,
	images func(ctx context.Context, artifactID string) (mediaType string, data []byte, err error),
) (chat.Reply, error) {
	pictures := gallery{}
	for _, m := range request.Messages {
		if m.Image == "" {
			continue
		}
		// A picture that is gone is not worth the run: the model is told, and has the text.
		if mediaType, data, err := images(ctx, m.Image); err == nil {
			pictures[m.Image] = picture{mediaType, base64.StdEncoding.EncodeToString(data)}
		}
	}
	reply, err := c.provider.ask(ctx, request, pictures)
	if len(pictures) > 0 && complains(err, aboutImages) {
		reply, err = c.provider.ask(ctx, request, nil)
	}
	if ctx.Err() != nil {
		return chat.Reply{}, ctx.Err()
	} else if err != nil {
		return chat.Reply{}, classify(err, c.brain)
	}
	nameCalls(reply.Calls, request)
	if used := reply.Usage; used.InputTokens <= 0 || used.OutputTokens < 0 {
		reply.Usage = request.Estimate(reply)
	}
	return reply, nil
}

// nameCalls gives a fresh id to each call whose own is missing or taken: some servers number every reply's calls from 0.
func nameCalls(calls []chat.ToolCall, request chat.Request) {
	// Mistral's template takes nine letters and digits and nothing else.
	const idLength, longestID = 9, 256
	taken := map[string]bool{"": true}
	for _, m := range request.Messages {
		taken[m.CallID] = true
	}
	for i := range calls {
		if taken[calls[i].ID] || len(calls[i].ID) > longestID {
			calls[i].ID = rand.Text()[:idLength]
		}
		taken[calls[i].ID] = true
	}
}

var notInName = regexp.MustCompile(`[^a-zA-Z0-9_-]`)

// presentable is a call as servers take it back. They refuse a history that
// holds an odd name or broken arguments, although their own model wrote them.
func presentable(call chat.ToolCall) chat.ToolCall {
	const longestName = 64
	name := notInName.ReplaceAllString(call.Name, "_")
	call.Name = cmp.Or(name[:min(len(name), longestName)], "unnamed")
	if !strings.HasPrefix(strings.TrimSpace(call.Arguments), "{") || !json.Valid([]byte(call.Arguments)) {
		call.Arguments = "{}"
	}
	return call
}

// extraFields are the operator's additions to every request. Settings are validated at start.
func extraFields(brain settings.Brain) map[string]any {
	fields, _ := brain.Extra()
	return anyOf(fields)
}

// anyOf is fields as the SDKs take them.
func anyOf(fields map[string]json.RawMessage) map[string]any {
	extra := make(map[string]any, len(fields))
	for name, value := range fields {
		extra[name] = value
	}
	return extra
}

func stopOf(reason string) chat.Stop {
	switch {
	case slices.Contains([]string{"length", "max_tokens", "model_length"}, reason):
		return chat.Cut
	case reason == "content_filter" || reason == "refusal":
		return chat.Refused
	}
	return chat.Done
}
