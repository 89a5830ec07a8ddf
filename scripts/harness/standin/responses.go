package standin

import (
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// responses is the Responses API, for a client that must store nothing.
type responses struct{}

func (responses) read(r *Request) error {
	body, err := rig.ParseJSON(r.Body)
	if err != nil {
		return err
	}
	if body.At("store").String() != "false" {
		return errors.New("the stand-in stores nothing, so store must be false")
	}
	for _, name := range []string{"messages", "max_tokens", "max_completion_tokens", "reasoning_effort", "seed"} {
		if body.At(name).String() != "null" {
			return fmt.Errorf("unsupported parameter: '%s'", name)
		}
	}
	r.Model, r.Stream, r.System = body.Str("model"), body.Bool("stream"), body.Str("instructions")
	for i, tool := range body.List("tools") {
		if tool.Str("name") == "" || tool.At("strict").String() != "false" {
			return fmt.Errorf("tools[%d] needs a name at its top, and is strict unless it says otherwise", i)
		}
		r.Tools = append(r.Tools, tool.Str("name"))
	}
	items := body.List("input")
	for i, item := range items {
		if item.Str("type") == "reasoning" && (i+1 == len(items) || items[i+1].Str("id") == "") {
			return fmt.Errorf("item '%s' of type 'reasoning' was provided without its required following item", item.Str("id"))
		}
		if err := readItem(r, item); err != nil {
			return fmt.Errorf("input[%d]: %w", i, err)
		}
	}
	return nil
}

func readItem(r *Request, item rig.JSON) error {
	turn := func() *Message {
		if len(r.Messages) == 0 || r.Messages[len(r.Messages)-1].Role != "assistant" {
			r.Messages = append(r.Messages, Message{Role: "assistant"})
		}
		return &r.Messages[len(r.Messages)-1]
	}
	switch kind := item.Str("type"); {
	case kind == "reasoning":
		thinking, err := base64.StdEncoding.DecodeString(item.Str("encrypted_content"))
		if err != nil || len(thinking) == 0 {
			return errors.New("not found. Items are not persisted when `store` is set to false")
		}
		turn().Thinking += string(thinking)
	case kind == "function_call":
		turn().Calls = append(turn().Calls, Call{item.Str("call_id"), item.Str("name"), item.Str("arguments")})
	case kind == "function_call_output":
		r.Messages = append(r.Messages, Message{Role: "tool", CallID: item.Str("call_id")})
		return readParts(&r.Messages[len(r.Messages)-1], item, "output", "input_text")
	case item.Str("role") == "assistant":
		return readParts(turn(), item, "content", "output_text")
	default:
		r.Messages = append(r.Messages, Message{Role: item.Str("role")})
		return readParts(&r.Messages[len(r.Messages)-1], item, "content", "input_text")
	}
	return nil
}

func readParts(m *Message, item rig.JSON, field, textType string) error {
	m.Text += item.Str(field)
	for _, part := range item.List(field) {
		_, data, isImage := strings.Cut(part.Str("image_url"), ";base64,")
		image, err := base64.StdEncoding.DecodeString(data)
		switch {
		case part.Str("type") == textType:
			m.Text += part.Str("text")
		case part.Str("type") == "input_image" && isImage && err == nil:
			m.Images = append(m.Images, image)
		default:
			return fmt.Errorf("a part of type %q cannot stand here", part.Str("type"))
		}
	}
	return nil
}

func (responses) output(r *Request, reply Reply) []rig.M {
	output := []rig.M{}
	if reply.Thinking != "" {
		item := rig.M{"type": "reasoning", "id": fmt.Sprint("rs_", r.N), "summary": []any{}}
		if strings.Contains(string(r.Body), `"reasoning.encrypted_content"`) {
			item["encrypted_content"] = base64.StdEncoding.EncodeToString([]byte(reply.Thinking))
		}
		output = append(output, item)
	}
	part := rig.M{"type": "output_text", "text": reply.Text, "annotations": []any{}}
	if reply.Refusal != "" {
		part = rig.M{"type": "refusal", "refusal": reply.Refusal}
	}
	if reply.Text+reply.Refusal != "" {
		output = append(output, rig.M{"type": "message", "id": fmt.Sprint("msg_", r.N), "role": "assistant", "status": "completed", "content": []rig.M{part}})
	}
	for _, call := range reply.Calls {
		output = append(output, rig.M{"type": "function_call", "id": "fc_" + call.ID, "call_id": call.ID, "name": call.Tool, "arguments": call.Arguments})
	}
	return output
}

func (d responses) envelope(r *Request, reply Reply) rig.M {
	body := rig.M{"id": "resp_standin", "object": "response", "model": r.Model, "status": "completed", "error": nil, "output": d.output(r, reply)}
	if reason := reply.stop("", "", "max_output_tokens", "content_filter"); reason != "" && reply.Refusal == "" {
		body["status"], body["incomplete_details"] = "incomplete", rig.M{"reason": reason}
	}
	if !reply.NoUsage {
		body["usage"] = rig.M{"input_tokens": reply.Input, "input_tokens_details": rig.M{"cached_tokens": reply.Cached}, "output_tokens": reply.Output}
	}
	return body
}

func (d responses) whole(r *Request, reply Reply) any { return d.envelope(r, reply) }

func (d responses) stream(r *Request, reply Reply) (events []event) {
	send := func(name string, data rig.M) {
		data["type"], data["sequence_number"] = name, len(events)
		events = append(events, event{name, encode(data)})
	}
	send("response.created", rig.M{"response": rig.M{"id": "resp_standin", "status": "in_progress", "output": []any{}}})
	for i, item := range d.output(r, reply) {
		send("response.output_item.added", rig.M{"output_index": i, "item": rig.M{"type": item["type"], "id": item["id"]}})
		arguments, _ := item["arguments"].(string)
		for _, piece := range pieces(arguments) {
			send("response.function_call_arguments.delta", rig.M{"output_index": i, "item_id": item["id"], "delta": piece})
		}
		send("response.output_item.done", rig.M{"output_index": i, "item": item})
	}
	last := d.envelope(r, reply)
	send(fmt.Sprint("response.", last["status"]), rig.M{"response": last})
	return events
}
