package standin

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// completions is Chat Completions, with the reasoning_content of DeepSeek and llama.cpp.
type completions struct{}

func (completions) read(r *Request) error {
	body, err := rig.ParseJSON(r.Body)
	if err != nil {
		return err
	}
	r.Model, r.Stream = body.Str("model"), body.Bool("stream")
	for _, tool := range body.List("tools") {
		r.Tools = append(r.Tools, tool.Str("function.name"))
	}
	for i, sent := range body.List("messages") {
		m := Message{Role: sent.Str("role"), Text: sent.Str("content"), Thinking: sent.Str("reasoning_content"), CallID: sent.Str("tool_call_id")}
		for _, part := range sent.List("content") {
			m.Text += part.Str("text")
			if _, data, isImage := strings.Cut(part.Str("image_url.url"), ";base64,"); isImage {
				image, err := base64.StdEncoding.DecodeString(data)
				if err != nil || m.Role != "user" {
					return fmt.Errorf("messages.%d: only a user's message may hold a picture, in base64", i)
				}
				m.Images = append(m.Images, image)
			}
		}
		for _, call := range sent.List("tool_calls") {
			if !json.Valid([]byte(call.Str("function.arguments"))) {
				return fmt.Errorf("messages.%d: a call's arguments are not JSON", i)
			}
			m.Calls = append(m.Calls, Call{call.Str("id"), call.Str("function.name"), call.Str("function.arguments")})
		}
		if m.Role == "system" {
			r.System = m.Text
		} else {
			r.Messages = append(r.Messages, m)
		}
	}
	return nil
}

func (completions) envelope(r *Request, object string, choices ...rig.M) rig.M {
	return rig.M{"id": "chatcmpl-standin", "object": object, "created": 1, "model": r.Model, "choices": append([]rig.M{}, choices...)}
}

func (completions) usage(reply Reply) rig.M {
	if reply.NoUsage {
		return nil
	}
	return rig.M{
		"prompt_tokens": reply.Input, "completion_tokens": reply.Output, "total_tokens": reply.Input + reply.Output,
		"prompt_tokens_details": rig.M{"cached_tokens": reply.Cached},
	}
}

func (completions) stop(reply Reply) string {
	return reply.stop("stop", "tool_calls", "length", "content_filter")
}

func (c completions) whole(r *Request, reply Reply) any {
	var calls []rig.M
	for _, call := range reply.Calls {
		calls = append(calls, rig.M{"id": call.ID, "type": "function", "function": rig.M{"name": call.Tool, "arguments": call.Arguments}})
	}
	message := rig.M{"role": "assistant", "content": reply.Text, "reasoning_content": reply.Thinking, "tool_calls": calls, "refusal": reply.Refusal}
	body := c.envelope(r, "chat.completion", rig.M{"index": 0, "message": message, "finish_reason": c.stop(reply)})
	body["usage"] = c.usage(reply)
	return body
}

func (c completions) stream(r *Request, reply Reply) (events []event) {
	const object = "chat.completion.chunk"
	send := func(delta rig.M, stop any) {
		events = append(events, event{data: encode(c.envelope(r, object, rig.M{"index": 0, "delta": delta, "finish_reason": stop}))})
	}
	send(rig.M{"role": "assistant", "refusal": reply.Refusal}, nil)
	for _, piece := range pieces(reply.Thinking) {
		send(rig.M{"reasoning_content": piece}, nil)
	}
	for _, piece := range pieces(reply.Text) {
		send(rig.M{"content": piece}, nil)
	}
	for i, call := range reply.Calls {
		send(rig.M{"tool_calls": []rig.M{{"index": i, "id": call.ID, "type": "function", "function": rig.M{"name": call.Tool, "arguments": ""}}}}, nil)
		for _, piece := range pieces(call.Arguments) {
			send(rig.M{"tool_calls": []rig.M{{"index": i, "function": rig.M{"arguments": piece}}}}, nil)
		}
	}
	send(rig.M{}, c.stop(reply))
	if asked, _ := rig.ParseJSON(r.Body); asked.Bool("stream_options.include_usage") && !reply.NoUsage {
		last := c.envelope(r, object)
		last["usage"] = c.usage(reply)
		events = append(events, event{data: encode(last)})
	}
	return append(events, event{data: "[DONE]"})
}
