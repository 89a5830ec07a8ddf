package chat

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
)

// Request is all that a model is sent for one turn.
type Request struct {
	Model     string    `json:"model"`
	System    string    `json:"system"`
	Tools     []Tool    `json:"tools"`
	Messages  []Message `json:"messages"`
	MaxOutput int64     `json:"max_output"`
}

// Tool is something that a model may call.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

// Role says whose a message is.
type Role string

// The roles. An Assistant message is followed by one Result for each of its calls, in their order.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Result    Role = "result"
)

// Message is one part of a conversation.
type Message struct {
	Role Role   `json:"role"`
	Text string `json:"text,omitempty"`
	// Settled marks the last message that the next compaction is likely to leave as it is.
	Settled bool `json:"-"`

	// Calls, Provider and Echo are those of an Assistant's Reply.
	Calls    []ToolCall      `json:"calls,omitempty"`
	Provider string          `json:"-"`
	Echo     json.RawMessage `json:"-"`
	// Rewritten says that the conversation up to here has changed since the model wrote this.
	Rewritten bool `json:"-"`

	// CallID, Failed and Image belong to a Result. Image is the id of an artifact.
	CallID string `json:"call_id,omitempty"`
	Failed bool   `json:"failed,omitempty"`
	Image  string `json:"image,omitempty"`
}

// Public is the request without the model's own arguments and reasoning, which may hold a password.
func (r Request) Public() Request {
	r.Messages = slices.Clone(r.Messages)
	for i := range r.Messages {
		m := &r.Messages[i]
		m.Calls, m.Echo = slices.Clone(m.Calls), nil
		for k := range m.Calls {
			m.Calls[k].Arguments = ""
		}
	}
	return r
}

// Digest is the SHA-256 of the public request's JSON.
func (r Request) Digest() string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(r.Public()) // its raw parts are valid, and a hash takes any write
	return hex.EncodeToString(hash.Sum(nil))
}

const (
	// framing is more than a chat template puts around a message, a call or a
	// tool, and preamble more than a provider adds to explain tools.
	framing  = 32
	preamble = 1000
	// dearestImage is above gpt-4o-mini's price for eight tiles, many times any other model's.
	dearestImage = 50_000
	// BytesPerToken is about what ids, URLs and prose come to, mixed.
	BytesPerToken = 3
	// ImageTokens is about what a screenshot costs.
	ImageTokens = 1500
)

// Size is the bytes of a message's text, calls and echo.
func (m Message) Size() int {
	size := framing + len(m.Text) + len(m.Echo) + len(m.CallID)
	for _, c := range m.Calls {
		size += framing + len(c.ID) + len(c.Name) + len(c.Arguments)
	}
	return size
}

// Size is the bytes of a request's text, and the number of its images.
func (r Request) Size() (bytes, images int) {
	bytes = len(r.System)
	for _, t := range r.Tools {
		bytes += framing + len(t.Name) + len(t.Description) + len(t.Parameters)
	}
	for _, m := range r.Messages {
		bytes += m.Size()
		if m.Image != "" {
			images++
		}
	}
	return bytes, images
}

// WorstCase is the most tokens that the call can use. No tokenizer makes more than one token of a byte.
func (r Request) WorstCase() (inputTokens, outputTokens int64) {
	bytes, images := r.Size()
	return int64(preamble + bytes + images*dearestImage), r.MaxOutput
}

// Estimate is the usage of a call whose provider reports none.
func (r Request) Estimate(reply Reply) Usage {
	bytes, images := r.Size()
	output := Message{Text: reply.Text, Calls: reply.Calls, Echo: reply.Echo}.Size()
	return Usage{
		InputTokens:  int64(bytes/BytesPerToken + images*ImageTokens),
		OutputTokens: min(int64(output/BytesPerToken), r.MaxOutput),
		Estimated:    true,
	}
}
