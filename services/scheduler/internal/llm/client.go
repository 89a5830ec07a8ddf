// Package llm asks a model through its provider's SDK. It repeats a request only in
// another shape: whether and when to try again is the run's decision, and shows in its log.
package llm

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
)

// Client calls the configured Brain. It is safe for concurrent use.
type Client struct {
	brain    settings.Brain
	provider provider
	// learnt holds the quirks that the server has asked for.
	learnt atomic.Uint32
}

type provider interface {
	ask(ctx context.Context, a *attempt) (chat.Reply, error)
}

// gallery holds the images of a request by artifact id. One that is absent is not shown.
type gallery map[string]picture

type picture struct{ mediaType, base64 string }

func (p picture) dataURL() string { return "data:" + p.mediaType + ";base64," + p.base64 }

const notShown = "\nThe picture cannot be shown to you. Work from the page's text."

// New makes a client. It reads nothing but its settings: the SDKs' variables and profiles have no effect.
func New(brain settings.Brain) *Client {
	brain.APIKey = strings.TrimSpace(brain.APIKey)
	c := &Client{brain: brain}
	switch {
	case brain.Provider == anthropicName:
		c.provider = newMessages(brain)
	case brain.UsesResponses():
		c.provider = newResponder(brain)
	default:
		c.provider = newCompletions(brain)
	}
	if brain.FirstParty() {
		c.learnt.Store(uint32(newLimit))
	}
	return c
}

// CutsSilently reports whether the server has shown itself to be one that cuts a long request without saying so.
func (c *Client) CutsSilently() bool {
	server, ok := c.provider.(*completions)
	return ok && server.ollama.Load()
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
	reply, err := c.negotiate(ctx, request, pictures)
	switch {
	case ctx.Err() != nil:
		return chat.Reply{}, ctx.Err()
	case errors.Is(err, errTooLong):
		reply = chat.Reply{Stop: chat.Cut, Usage: request.Estimate(reply)}
		reply.Usage.OutputTokens = request.MaxOutput
	case complains(err, aboutBadCall):
		// The server has caught the model's mistake. That is a reply with no call, and the model is told so.
		reply = chat.Reply{Stop: chat.Done}
	case err != nil:
		return chat.Reply{}, classify(err, c.brain)
	}
	nameCalls(reply.Calls, request)
	if used := reply.Usage; used.InputTokens <= 0 || used.OutputTokens < 0 {
		reply.Usage = request.Estimate(reply)
	}
	reply.Usage.CachedTokens = max(0, min(reply.Usage.CachedTokens, reply.Usage.InputTokens))
	if reply.Stop == chat.Refused {
		reply.Refusal = publishable(cmp.Or(reply.Refusal, reply.Text), c.brain)
	}
	return reply, nil
}

// negotiate sends the request until the server asks for no further quirk.
func (c *Client) negotiate(ctx context.Context, request chat.Request, pictures gallery) (chat.Reply, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, c.brain.Deadline, fmt.Errorf("it took longer than %s (RAM_BRAIN_DEADLINE)", c.brain.Deadline))
	defer cancel()
	known := quirk(c.learnt.Load())
	if len(pictures) == 0 {
		known |= noPictures
	}
	for {
		reply, err := c.try(ctx, request, pictures, known)
		wanted := askedFor(err, known)
		if wanted == 0 {
			return reply, err
		}
		known |= wanted
		c.learnt.Or(uint32(wanted &^ forOneCall))
	}
}

// nameCalls gives a fresh id to each call whose own is missing or taken: some servers number every reply's calls from 0.
func nameCalls(calls []chat.ToolCall, request chat.Request) {
	const longestID = 256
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

// idLength suits every server: Mistral's template takes nine letters and digits and nothing else.
const idLength = 9

// callID is an id that this server takes, also if another one gave it.
func (a *attempt) callID(id string) string {
	if a.needs(shortIDs) && !shortID.MatchString(id) {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(id)))[:idLength]
	}
	return id
}

var shortID = regexp.MustCompile(`^[a-zA-Z0-9]{9}$`)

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
	case slices.Contains([]string{"length", "max_tokens", "max_output_tokens", "model_length"}, reason):
		return chat.Cut
	case reason == "content_filter" || reason == "refusal":
		return chat.Refused
	}
	return chat.Done
}
