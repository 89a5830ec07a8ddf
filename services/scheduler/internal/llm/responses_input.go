package llm

import (
	"encoding/json"
	"maps"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
)

// object is a JSON object to be sent.
type object = map[string]any

// responseInput is the conversation as the Responses API's items.
func responseInput(a *attempt) (items []any) {
	for _, m := range a.Messages {
		switch m.Role {
		case chat.User:
			items = append(items, object{"type": "message", "role": "user", "content": m.Text})
		case chat.Assistant:
			items = append(items, responseTurn(a, m)...)
		case chat.Result:
			var output any = m.Text
			if p, shown := a.pictures[m.Image]; shown {
				output = []object{{"type": "input_text", "text": m.Text}, {"type": "input_image", "image_url": p.dataURL(), "detail": "auto"}}
			} else if m.Image != "" {
				output = m.Text + notShown
			}
			items = append(items, object{"type": "function_call_output", "call_id": a.callID(m.CallID), "output": output})
		}
	}
	return items
}

// responseTurn gives a reply back whole, or else with no reasoning and no item's id: one is refused without the other.
func responseTurn(a *attempt, m chat.Message) (items []any) {
	var echo responseEcho
	if m.Provider != responsesName || a.needs(noReasoning) || json.Unmarshal(m.Echo, &echo) != nil || echo.Server != a.server {
		echo.Items = make([]echoItem, len(m.Calls))
		if strings.TrimSpace(m.Text) != "" {
			items = append(items, object{"type": "message", "role": "assistant", "content": m.Text})
		}
	}
	calls := m.Calls
	for _, echoed := range echo.Items {
		if echoed.Item != nil {
			items = append(items, echoed.Item)
		} else if len(calls) > 0 {
			call := presentable(calls[0])
			item := object{"type": "function_call", "call_id": a.callID(call.ID), "name": call.Name, "arguments": call.Arguments}
			if echoed.Call != "" {
				item["id"] = echoed.Call
			}
			items, calls = append(items, item), calls[1:]
		}
	}
	return items
}

// responseOptions translates options that were written for Chat Completions, and drops those that have no counterpart.
func responseOptions(options map[string]json.RawMessage) object {
	extra := anyOf(options)
	nest := func(old, parent, name string, value any) {
		if options[old] == nil {
			return
		}
		fields := object{name: value}
		_ = json.Unmarshal(encode(extra[parent]), &fields) // what is given in the new form wins
		if fields == nil {
			fields = object{name: value}
		}
		extra[parent] = fields
		delete(extra, old)
	}
	nest("reasoning_effort", "reasoning", "effort", options["reasoning_effort"])
	nest("verbosity", "text", "verbosity", options["verbosity"])
	nest("response_format", "text", "format", flattened(options["response_format"], "json_schema"))
	if choice := options["tool_choice"]; choice != nil {
		extra["tool_choice"] = flattened(choice, "function")
	}
	for _, name := range []string{"seed", "stop", "frequency_penalty", "presence_penalty", "logit_bias", "logprobs", "stream_options"} {
		delete(extra, name)
	}
	return extra
}

// flattened lifts the fields of an inner object into the outer one.
func flattened(raw json.RawMessage, inner string) any {
	var outer object
	if json.Unmarshal(raw, &outer) != nil {
		return raw
	}
	if fields, ok := outer[inner].(object); ok {
		delete(outer, inner)
		maps.Copy(outer, fields)
	}
	return outer
}
