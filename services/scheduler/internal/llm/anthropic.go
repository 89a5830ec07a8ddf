package llm

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
)

const anthropicName = "anthropic"

// messages speaks Anthropic Messages.
type messages struct {
	service anthropic.MessageService
	stream  bool
	extra   map[string]any
}

func newMessages(brain settings.Brain) *messages {
	options := []option.RequestOption{
		option.WithEnvironmentProduction(), option.WithHTTPClient(newWire(brain)), option.WithMaxRetries(0),
		option.WithoutOpenTelemetry(), option.WithRequestTimeout(brain.Deadline),
	}
	if brain.URL != "" {
		options = append(options, option.WithBaseURL(brain.URL))
	}
	if brain.APIKey != "" {
		options = append(options, option.WithAPIKey(brain.APIKey))
	}
	return &messages{service: anthropic.NewMessageService(options...), stream: brain.Stream, extra: extraFields(brain)}
}

func (m *messages) ask(ctx context.Context, a *attempt) (chat.Reply, error) {
	params := anthropic.MessageNewParams{
		Model: a.Model, MaxTokens: a.MaxOutput, Messages: turns(a),
		System: []anthropic.TextBlockParam{{Text: a.System, CacheControl: anthropic.NewCacheControlEphemeralParam()}},
	}
	params.SetExtraFields(m.extra)
	for _, t := range a.Tools {
		params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name: t.Name, Description: anthropic.String(t.Description), InputSchema: param.Override[anthropic.ToolInputSchemaParam](t.Parameters),
		}})
	}
	if !m.stream {
		whole, err := m.service.New(ctx, params)
		if err != nil {
			return chat.Reply{}, err
		}
		return replyOf(whole, nil, a.whole())
	}
	stream := m.service.NewStreaming(ctx, params)
	defer stream.Close()
	var message anthropic.Message
	// The SDK turns broken arguments into {}, which for some tools is a valid call.
	arguments := map[int][]byte{}
	for stream.Next() {
		event := stream.Current()
		piece := event.Delta
		if err := a.grew(len(event.ContentBlock.RawJSON()) + len(piece.Text) + len(piece.Thinking) + len(piece.Signature) + len(piece.PartialJSON)); err != nil {
			return chat.Reply{}, err
		}
		if err := message.Accumulate(event); err != nil {
			return chat.Reply{}, err
		}
		if piece.PartialJSON != "" {
			arguments[int(event.Index)] = append(arguments[int(event.Index)], piece.PartialJSON...)
		}
	}
	if failed, ok := errors.AsType[*anthropic.Error](stream.Err()); ok {
		return chat.Reply{}, &providerError{body: failed.RawJSON()}
	} else if stream.Err() != nil {
		return chat.Reply{}, stream.Err()
	}
	return replyOf(&message, arguments, a.whole())
}

// echoBlock keeps the order of a reply that has thinking, which must go back as it came.
// One with neither field stands for the reply's next call.
type echoBlock struct {
	Thinking json.RawMessage `json:"thinking,omitempty"`
	Text     string          `json:"text,omitempty"`
	// Prefix stands for the request to which the thinking is bound.
	Prefix string `json:"prefix,omitempty"`
}

func replyOf(message *anthropic.Message, arguments map[int][]byte, prefix string) (chat.Reply, error) {
	switch {
	case message == nil || message.StopReason == "":
		return chat.Reply{}, errCutShort
	case message.StopReason == anthropic.StopReasonModelContextWindowExceeded:
		return chat.Reply{}, &providerError{status: 200, body: "the reply ran into the end of the context window"}
	}
	used := message.Usage
	reply := chat.Reply{Stop: stopOf(string(message.StopReason)), Refusal: message.StopDetails.Explanation, Provider: anthropicName, Usage: chat.Usage{
		InputTokens:  used.InputTokens + used.CacheCreationInputTokens + used.CacheReadInputTokens,
		CachedTokens: used.CacheReadInputTokens, OutputTokens: used.OutputTokens,
	}}
	var echo []echoBlock
	thought := false
	for i, block := range message.Content {
		switch {
		case block.Type == "text" && strings.TrimSpace(block.Text) != "":
			reply.Text, echo = reply.Text+block.Text, append(echo, echoBlock{Text: block.Text})
		case block.Type == "tool_use":
			if streamed, ok := arguments[i]; ok {
				block.Input = streamed
			}
			reply.Calls = append(reply.Calls, chat.ToolCall{ID: block.ID, Name: block.Name, Arguments: string(block.Input)})
			echo = append(echo, echoBlock{})
		case block.Type == "redacted_thinking", block.Type == "thinking" && (block.Signature != "" || reply.Stop == chat.Done):
			thought, echo = true, append(echo, echoBlock{Thinking: json.RawMessage(block.RawJSON()), Prefix: prefix})
		}
	}
	if thought {
		reply.Echo = encode(echo)
	}
	return reply, nil
}

// turns joins messages into turns that alternate. It marks two places for the
// cache: the end, for the next request, and what is settled, for the one after a compaction.
func turns(a *attempt) []anthropic.MessageParam {
	var all []anthropic.MessageParam
	for i, m := range a.Messages {
		blocks := []anthropic.ContentBlockParamUnion{anthropic.NewTextBlock(m.Text)}
		switch m.Role {
		case chat.Assistant:
			blocks = assistantBlocks(a, i)
		case chat.Result:
			blocks[0] = resultBlock(m, a.pictures)
		case chat.User:
		}
		if m.Settled || i == len(a.Messages)-1 {
			if mark := blocks[len(blocks)-1].GetCacheControl(); mark != nil {
				*mark = anthropic.NewCacheControlEphemeralParam()
			}
		}
		switch last := len(all) - 1; {
		case m.Role == chat.Assistant:
			all = append(all, anthropic.NewAssistantMessage(blocks...))
		case last < 0 || all[last].OfUser == nil:
			all = append(all, anthropic.NewUserMessage(blocks...))
		default:
			all[last].OfUser.Content = append(all[last].OfUser.Content, blocks...)
		}
	}
	return all
}

func assistantBlocks(a *attempt, at int) []anthropic.ContentBlockParamUnion {
	m := a.Messages[at]
	var echo []echoBlock
	// A signature covers all that came before it, so thinking does not outlive a compaction or a new prompt.
	stale := func(block echoBlock) bool { return block.Thinking != nil && block.Prefix != a.prefixes[at] }
	if m.Provider != anthropicName || m.Rewritten || a.needs(noReasoning) || json.Unmarshal(m.Echo, &echo) != nil || slices.ContainsFunc(echo, stale) {
		echo = nil
		if strings.TrimSpace(m.Text) != "" {
			echo = []echoBlock{{Text: m.Text}}
		}
		echo = append(echo, make([]echoBlock, len(m.Calls))...)
	}
	var blocks []anthropic.ContentBlockParamUnion
	calls := m.Calls
	for _, block := range echo {
		switch {
		case block.Thinking != nil:
			blocks = append(blocks, param.Override[anthropic.ContentBlockParamUnion](block.Thinking))
		case block.Text != "":
			blocks = append(blocks, anthropic.NewTextBlock(block.Text))
		case len(calls) > 0:
			call := presentable(calls[0])
			blocks, calls = append(blocks, anthropic.NewToolUseBlock(blockID(call.ID), json.RawMessage(call.Arguments), call.Name)), calls[1:]
		}
	}
	return blocks
}

func resultBlock(m chat.Message, pictures gallery) anthropic.ContentBlockParamUnion {
	p, shown := pictures[m.Image]
	if m.Image != "" && !shown {
		m.Text += notShown
	}
	block := anthropic.NewToolResultBlock(blockID(m.CallID), m.Text, m.Failed)
	if shown {
		image := anthropic.NewImageBlockBase64(p.mediaType, p.base64).OfImage
		block.OfToolResult.Content = append(block.OfToolResult.Content, anthropic.ToolResultBlockParamContentUnion{OfImage: image})
	}
	return block
}

// blockID makes an id that another provider gave acceptable to this one.
func blockID(id string) string { return notInName.ReplaceAllString(id, "_") }
