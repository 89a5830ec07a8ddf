package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
)

// responsesName marks an echo in this API's format.
const responsesName = "openai-responses"

// responder speaks the Responses API. The provider stores nothing: reasoning comes back encrypted, and goes out with the next request.
type responder struct {
	service responses.ResponseService
	stream  bool
	extra   map[string]any
}

func newResponder(brain settings.Brain) *responder {
	options, _ := brain.Extra() // settings are validated at start
	return &responder{responses.NewResponseService(openaiOptions(brain)...), brain.Stream, responseOptions(options)}
}

func (r *responder) ask(ctx context.Context, a *attempt) (chat.Reply, error) {
	params := responses.ResponseNewParams{
		Model: a.Model, Instructions: openai.String(a.System), MaxOutputTokens: openai.Int(a.MaxOutput), Store: openai.Bool(false),
	}
	params.SetExtraFields(r.extra)
	if !a.needs(noEncryptedReasoning) {
		params.Include = []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent}
	}
	for _, item := range responseInput(a) {
		params.Input.OfInputItemList = append(params.Input.OfInputItemList, param.Override[responses.ResponseInputItemUnionParam](encode(item)))
	}
	for _, t := range a.Tools {
		// This API is strict by default, which would make every optional argument required.
		tool := object{"type": "function", "name": t.Name, "description": t.Description, "parameters": withoutLargeBounds(t.Parameters), "strict": false}
		params.Tools = append(params.Tools, param.Override[responses.ToolUnionParam](encode(tool)))
	}
	if r.stream {
		return r.follow(ctx, a, params)
	}
	whole, err := r.service.New(ctx, params)
	if err != nil {
		return chat.Reply{}, err
	} else if whole == nil {
		return chat.Reply{}, errCutShort
	}
	return readResponse([]byte(whole.RawJSON()), nil, a.server)
}

// follow reads a stream to its last event, which holds the whole response.
func (r *responder) follow(ctx context.Context, a *attempt, params responses.ResponseNewParams) (chat.Reply, error) {
	stream := r.service.NewStreaming(ctx, params).WithEventsMode()
	defer stream.Close()
	// Some servers leave the output out of the last event.
	var finished []json.RawMessage
	finishedSize := 0
	for stream.Next() {
		raw := stream.Current().RawJSON()
		var event struct {
			Type                  string
			Delta, Item, Response json.RawMessage
			Error                 any
		}
		if err := json.Unmarshal([]byte(raw), &event); err != nil {
			return chat.Reply{}, fmt.Errorf("its answer is not an event of a response: %w", err)
		}
		switch {
		case event.Type == "error" || event.Error != nil:
			return chat.Reply{}, &providerError{body: raw}
		case event.Type == "response.completed", event.Type == "response.incomplete", event.Type == "response.failed":
			return readResponse(event.Response, finished, a.server)
		case event.Type == "response.output_item.done":
			a.progress()
			finished, finishedSize = append(finished, event.Item), finishedSize+len(event.Item)
		}
		if a.grew(len(textOf(event.Delta))) != nil || finishedSize > largestReply {
			return chat.Reply{}, errTooLong
		}
	}
	return chat.Reply{}, cmp.Or(stream.Err(), errCutShort)
}

type response struct {
	Status     string
	Error      any
	Incomplete struct{ Reason string } `json:"incomplete_details"`
	Output     []json.RawMessage
	Usage      struct {
		Input   int64        `json:"input_tokens"`
		Output  int64        `json:"output_tokens"`
		Details cachedTokens `json:"input_tokens_details"`
	}
}

type outputItem struct {
	Type, ID, Name, Arguments string
	CallID                    string `json:"call_id"`
	Encrypted                 string `json:"encrypted_content"`
	Content                   []struct{ Text, Refusal string }
}

// responseEcho is a reply's output as it must go back. A call is there by its item's id alone.
type responseEcho struct {
	Server string     `json:"server"`
	Items  []echoItem `json:"items"`
}

type echoItem struct {
	Item json.RawMessage `json:"item,omitempty"`
	Call string          `json:"call,omitempty"`
}

func readResponse(raw []byte, finished []json.RawMessage, server string) (chat.Reply, error) {
	var r response
	if err := json.Unmarshal(raw, &r); err != nil {
		return chat.Reply{}, fmt.Errorf("its answer is not a response: %w", err)
	}
	if r.Error != nil {
		return chat.Reply{}, &providerError{body: string(encode(object{"error": r.Error}))}
	} else if r.Status != "completed" && r.Status != "incomplete" {
		return chat.Reply{}, errCutShort
	}
	if len(r.Output) == 0 {
		r.Output = finished
	}
	reply := chat.Reply{Stop: stopOf(r.Incomplete.Reason), Provider: responsesName, Usage: chat.Usage{
		InputTokens: r.Usage.Input, CachedTokens: r.Usage.Details.Cached, OutputTokens: r.Usage.Output,
	}}
	echo, whole, said := responseEcho{Server: server}, true, 0
	var text, refusal strings.Builder
	for _, raw := range r.Output {
		var item outputItem
		if err := json.Unmarshal(raw, &item); err != nil {
			return chat.Reply{}, fmt.Errorf("its answer has an output item of another shape: %w", err)
		}
		switch item.Type {
		case "reasoning":
			// Reasoning that is only an id cannot be looked up, since nothing is stored.
			whole = whole && (item.Encrypted != "" || len(item.Content) > 0)
			echo.Items = append(echo.Items, echoItem{Item: raw})
		case "message":
			for _, part := range item.Content {
				text.WriteString(part.Text)
				refusal.WriteString(part.Refusal)
			}
			echo.Items = append(echo.Items, echoItem{Item: raw})
			said = len(echo.Items)
		case "function_call":
			reply.Calls = append(reply.Calls, chat.ToolCall{ID: item.CallID, Name: item.Name, Arguments: item.Arguments})
			echo.Items = append(echo.Items, echoItem{Call: item.ID})
			said = len(echo.Items)
		}
	}
	// Reasoning that nothing follows is refused.
	if echo.Items = echo.Items[:said]; whole && said > 0 {
		reply.Echo = encode(echo)
	}
	if reply.Text = text.String(); refusal.Len() > 0 {
		reply.Stop, reply.Refusal = chat.Refused, refusal.String()
	}
	return reply, nil
}
