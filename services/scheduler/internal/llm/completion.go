package llm

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
)

// completion gathers a reply from one body or from many chunks. The SDK's own
// accumulator drops the reasoning fields that compatible servers add and need back.
type completion struct {
	text, refusal, reasoning, reasoningContent strings.Builder

	details []map[string]any
	calls   []*draftCall
	// byIndex is the call that a chunk with this index continues.
	byIndex map[int]*draftCall
	stop    string
	usage   chat.Usage
	// size is the bytes that are held.
	size int
	// reasons says that the server has a field reasoning_content, which then goes back even if it is empty.
	reasons, ollama bool
}

type cachedTokens struct {
	Cached int64 `json:"cached_tokens"`
}

type draftCall struct {
	id, name  string
	arguments strings.Builder
	extra     json.RawMessage
}

// completionEcho is what goes back with a reply: DeepSeek's and llama.cpp's
// reasoning_content, Ollama's and vLLM's reasoning, OpenRouter's
// reasoning_details, and by call Gemini's thought signature.
type completionEcho struct {
	Message map[string]json.RawMessage `json:"message,omitempty"`
	Calls   map[int]json.RawMessage    `json:"calls,omitempty"`
	// Prefix stands for the request to which signed thinking is bound.
	Prefix string `json:"prefix,omitempty"`
}

type completionChunk struct {
	Error       any
	Fingerprint string `json:"system_fingerprint"`
	Choices     []struct {
		Message, Delta *completionPart
		FinishReason   string `json:"finish_reason"`
		Error          any
	}
	Usage *struct {
		Prompt     int64        `json:"prompt_tokens"`
		Completion int64        `json:"completion_tokens"`
		Total      int64        `json:"total_tokens"`
		Details    cachedTokens `json:"prompt_tokens_details"`
		// CacheHits is DeepSeek's name for the cached tokens.
		CacheHits int64 `json:"prompt_cache_hit_tokens"`
	}
}

type completionPart struct {
	Content, Refusal, Reasoning json.RawMessage
	ReasoningContent            json.RawMessage  `json:"reasoning_content"`
	ReasoningDetails            []map[string]any `json:"reasoning_details"`
	ToolCalls                   []struct {
		Index    int
		ID       string
		Extra    json.RawMessage `json:"extra_content"`
		Function struct {
			Name      string
			Arguments json.RawMessage
		}
	} `json:"tool_calls"`
}

func (c *completion) add(raw string) error {
	var chunk completionChunk
	if err := json.Unmarshal([]byte(raw), &chunk); err != nil {
		return fmt.Errorf("its answer is not a chat completion: %w", err)
	}
	if chunk.Error != nil {
		return &providerError{body: raw}
	}
	c.ollama = c.ollama || chunk.Fingerprint == "fp_ollama"
	if u := chunk.Usage; u != nil {
		// Some servers count reasoning in the total alone.
		c.usage = chat.Usage{InputTokens: u.Prompt, CachedTokens: max(u.Details.Cached, u.CacheHits), OutputTokens: max(u.Completion, u.Total-u.Prompt)}
	}
	if len(chunk.Choices) == 0 {
		return nil
	}
	choice := chunk.Choices[0]
	if choice.Error != nil || choice.FinishReason == "error" {
		return &providerError{body: string(encode(map[string]any{"error": cmp.Or(choice.Error, "the reply broke off")}))}
	}
	c.stop = cmp.Or(choice.FinishReason, c.stop)
	if choice.Delta != nil {
		c.extend(choice.Delta, false)
	} else if choice.Message != nil {
		c.extend(choice.Message, true)
		c.stop = cmp.Or(c.stop, "stop")
	}
	return nil
}

func (c *completion) extend(part *completionPart, whole bool) {
	c.write(&c.text, contentText(part.Content))
	c.write(&c.refusal, textOf(part.Refusal))
	c.write(&c.reasoning, textOf(part.Reasoning))
	c.write(&c.reasoningContent, textOf(part.ReasoningContent))
	c.reasons = c.reasons || (part.ReasoningContent != nil && string(part.ReasoningContent) != "null")
	for _, detail := range part.ReasoningDetails {
		if whole || len(c.details) == 0 || !joinDetail(c.details[len(c.details)-1], detail) {
			c.details, c.size = append(c.details, detail), c.size+len(encode(detail))
			continue
		}
		text, _ := detail["text"].(string)
		summary, _ := detail["summary"].(string)
		c.size += len(text) + len(summary)
	}
	if c.byIndex == nil {
		c.byIndex = map[int]*draftCall{}
	}
	for _, piece := range part.ToolCalls {
		call := c.byIndex[piece.Index]
		// Some servers give every call the index 0, and tell them apart by id.
		if whole || call == nil || (piece.Function.Name != "" && call.name != "" && (piece.ID != call.id || json.Valid([]byte(call.arguments.String())))) {
			call, c.size = &draftCall{}, c.size+len(`{"id":"","name":"","arguments":""}`)
			c.calls, c.byIndex[piece.Index] = append(c.calls, call), call
		}
		call.id, call.name = cmp.Or(call.id, piece.ID), cmp.Or(call.name, piece.Function.Name)
		c.size += len(piece.ID) + len(piece.Function.Name) + len(piece.Extra)
		c.write(&call.arguments, textOf(piece.Function.Arguments))
		if textOf(piece.Extra) != "" {
			call.extra = piece.Extra
		}
	}
}

func (c *completion) write(to *strings.Builder, text string) {
	c.size += len(text)
	to.WriteString(text)
}

// joinDetail adds a streamed piece to the reasoning block that it continues, if it does. A signature covers the whole block.
func joinDetail(block, piece map[string]any) bool {
	kind, _ := piece["type"].(string)
	field := map[string]string{"reasoning.text": "text", "reasoning.summary": "summary"}[kind]
	if field == "" || block["type"] != kind || fmt.Sprint(block["index"]) != fmt.Sprint(piece["index"]) {
		return false
	}
	before, _ := block[field].(string)
	more, _ := piece[field].(string)
	for name, value := range piece {
		if value != nil && value != "" {
			block[name] = value
		}
	}
	block[field] = before + more
	return true
}

// signedByAnthropic reports whether a block is thinking that holds only after the request that it answered.
func signedByAnthropic(block map[string]any) bool {
	format, _ := block["format"].(string)
	return strings.HasPrefix(format, "anthropic") || (format == "" && block["signature"] != nil)
}

func (c *completion) reply(prefix string) (chat.Reply, error) {
	if c.stop == "" {
		return chat.Reply{}, errCutShort
	}
	reply := chat.Reply{Text: c.text.String(), Stop: stopOf(c.stop), Provider: openaiName, Usage: c.usage}
	if c.refusal.Len() > 0 {
		reply.Refusal, reply.Stop = c.refusal.String(), chat.Refused
	}
	echo := completionEcho{Message: map[string]json.RawMessage{}, Calls: map[int]json.RawMessage{}}
	if c.reasoning.Len() > 0 {
		echo.Message["reasoning"] = encode(c.reasoning.String())
	}
	if c.reasons {
		echo.Message["reasoning_content"] = encode(c.reasoningContent.String())
	}
	if slices.ContainsFunc(c.details, signedByAnthropic) {
		echo.Prefix = prefix
	}
	if len(c.details) > 0 {
		echo.Message["reasoning_details"] = encode(c.details)
	}
	for i, call := range c.calls {
		reply.Calls = append(reply.Calls, chat.ToolCall{ID: call.id, Name: call.name, Arguments: call.arguments.String()})
		if call.extra != nil {
			echo.Calls[i] = call.extra
		}
	}
	if len(echo.Message)+len(echo.Calls) > 0 {
		reply.Echo = encode(echo)
	}
	return reply, nil
}

// textOf is a JSON string's text. Any other value stays JSON: some servers send arguments as an object.
func textOf(raw json.RawMessage) string {
	var text string
	if json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return text
}

// contentText reads content that is a string, or a list of parts.
func contentText(raw json.RawMessage) string {
	var parts []struct{ Text string }
	if json.Unmarshal(raw, &parts) != nil {
		return textOf(raw)
	}
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(part.Text)
	}
	return text.String()
}

func encode(value any) json.RawMessage {
	raw, _ := json.Marshal(value) // every value here was read from JSON
	return raw
}
