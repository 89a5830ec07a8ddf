package standin

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

const mostCacheMarks = 4

// messages is Anthropic Messages.
type messages struct{}

func (messages) read(r *Request) error {
	body, err := rig.ParseJSON(r.Body)
	if err != nil {
		return err
	}
	if body.Int("max_tokens") < 1 || strings.Count(string(r.Body), `"cache_control":`) > mostCacheMarks {
		return errors.New("a request needs a limit for its reply, and four cache marks at most")
	}
	r.Model, r.Stream, r.System = body.Str("model"), body.Bool("stream"), body.Str("system.0.text")
	for _, tool := range body.List("tools") {
		r.Tools = append(r.Tools, tool.Str("name"))
	}
	for i, turn := range body.List("messages") {
		if turn.Str("role") != []string{"user", "assistant"}[i%2] || len(turn.List("content")) == 0 {
			return fmt.Errorf("messages.%d: roles must alternate, and each turn needs content", i)
		}
		if err := readTurn(r, turn); err != nil {
			return fmt.Errorf("messages.%d: %w", i, err)
		}
	}
	return nil
}

// readTurn makes one message of an assistant's turn, and one of each block of a user's.
func readTurn(r *Request, turn rig.JSON) error {
	if turn.Str("role") == "assistant" {
		m, err := readBlocks(r, Message{Role: "assistant"}, turn.List("content"))
		r.Messages = append(r.Messages, m)
		return err
	}
	for _, block := range turn.List("content") {
		m, blocks := Message{Role: "user"}, []rig.JSON{block}
		if block.Str("type") == "tool_result" {
			m, blocks = Message{Role: "tool", CallID: block.Str("tool_use_id")}, block.List("content")
		}
		m, err := readBlocks(r, m, blocks)
		if err != nil {
			return err
		}
		r.Messages = append(r.Messages, m)
	}
	return nil
}

func readBlocks(r *Request, m Message, blocks []rig.JSON) (Message, error) {
	for _, block := range blocks {
		switch block.Str("type") {
		case "text":
			if m.Text += block.Str("text"); strings.TrimSpace(block.Str("text")) == "" {
				return m, errors.New("a text block is blank")
			}
		case "thinking":
			if m.Thinking += block.Str("thinking"); block.Str("signature") != sign(r, block.Str("thinking")) {
				return m, errors.New("invalid `signature` in `thinking` block: the block is bound to a different conversation")
			}
		case "tool_use":
			m.Calls = append(m.Calls, Call{block.Str("id"), block.Str("name"), block.At("input").String()})
		case "image":
			image, err := base64.StdEncoding.DecodeString(block.Str("source.data"))
			if err != nil {
				return m, err
			}
			m.Images = append(m.Images, image)
		default:
			return m, fmt.Errorf("there is no block of type %q", block.Str("type"))
		}
	}
	return m, nil
}

// sign binds thinking to the instructions, the tools and the messages that have been read so far.
func sign(r *Request, thinking string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(encode([]any{r.System, r.Tools, r.Text(), thinking}))))
}

func (messages) stopDetails(reply Reply) rig.M {
	if reply.Refusal == "" {
		return nil
	}
	return rig.M{"type": "refusal", "category": nil, "explanation": reply.Refusal}
}

func (messages) envelope(r *Request, reply Reply, content []rig.M, stop any) rig.M {
	message := rig.M{"id": "msg_standin", "type": "message", "role": "assistant", "model": r.Model, "content": content, "stop_reason": stop}
	if !reply.NoUsage {
		message["usage"] = rig.M{"input_tokens": reply.Input - reply.Cached, "cache_read_input_tokens": reply.Cached, "output_tokens": reply.Output}
	}
	return message
}

func (messages) stop(reply Reply) string {
	return reply.stop("end_turn", "tool_use", "max_tokens", "refusal")
}

func (m messages) whole(r *Request, reply Reply) any {
	content := []rig.M{}
	if reply.Thinking != "" {
		content = append(content, rig.M{"type": "thinking", "thinking": reply.Thinking, "signature": sign(r, reply.Thinking)})
	}
	if reply.Text != "" {
		content = append(content, rig.M{"type": "text", "text": reply.Text})
	}
	for _, call := range reply.Calls {
		// A whole reply is JSON throughout, so what is broken can only come as a string.
		var input any = call.Arguments
		if json.Valid([]byte(call.Arguments)) {
			input = json.RawMessage(call.Arguments)
		}
		content = append(content, rig.M{"type": "tool_use", "id": call.ID, "name": call.Tool, "input": input})
	}
	message := m.envelope(r, reply, content, m.stop(reply))
	message["stop_details"] = m.stopDetails(reply)
	return message
}

func (m messages) stream(r *Request, reply Reply) (events []event) {
	send := func(name string, data rig.M) {
		data["type"] = name
		events = append(events, event{name, encode(data)})
	}
	index := 0
	block := func(start rig.M, kind, field, text string) {
		send("content_block_start", rig.M{"index": index, "content_block": start})
		for _, piece := range pieces(text) {
			send("content_block_delta", rig.M{"index": index, "delta": rig.M{"type": kind, field: piece}})
		}
		if field == "thinking" {
			send("content_block_delta", rig.M{"index": index, "delta": rig.M{"type": "signature_delta", "signature": sign(r, text)}})
		}
		send("content_block_stop", rig.M{"index": index})
		index++
	}
	send("message_start", rig.M{"message": m.envelope(r, reply, []rig.M{}, nil)})
	send("ping", rig.M{})
	if reply.Thinking != "" {
		block(rig.M{"type": "thinking", "thinking": "", "signature": ""}, "thinking_delta", "thinking", reply.Thinking)
	}
	if reply.Text != "" {
		block(rig.M{"type": "text", "text": ""}, "text_delta", "text", reply.Text)
	}
	for _, call := range reply.Calls {
		block(rig.M{"type": "tool_use", "id": call.ID, "name": call.Tool, "input": rig.M{}}, "input_json_delta", "partial_json", call.Arguments)
	}
	last := rig.M{"delta": rig.M{"stop_reason": m.stop(reply), "stop_details": m.stopDetails(reply)}}
	if !reply.NoUsage {
		last["usage"] = rig.M{"output_tokens": reply.Output}
	}
	send("message_delta", last)
	send("message_stop", rig.M{})
	return events
}
