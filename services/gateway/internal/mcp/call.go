package mcp

import (
	"context"
	"encoding/json"
	"reflect"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

// tool is what a tool does. What it says of itself is in the folder tools.
type tool struct {
	needs             core.Right
	arguments, answer reflect.Type
	do                func(ctx context.Context, c *call) (any, error)
}

// call is one use of a tool, and what its answer carries beside the JSON.
type call struct {
	*sdk.CallToolRequest
	who    core.Caller
	extra  []sdk.Content
	failed bool
	// attached is what structuredContent has beside the JSON.
	attached map[string]any
	// ask, if set, is put to the host instead of an answer. The host then calls again.
	ask sdk.InputRequestMap
}

// define makes a tool of a function that takes its arguments.
func define[In, Out any](needs core.Right, do func(context.Context, *call, In) (Out, error)) tool {
	return tool{needs, reflect.TypeFor[In](), reflect.TypeFor[Out](), func(ctx context.Context, c *call) (any, error) {
		arguments, err := readArguments[In](c.Params.Arguments)
		if err != nil {
			return nil, err
		}
		if checked, ok := any(arguments).(interface{ check() error }); ok {
			if err := checked.check(); err != nil {
				return nil, err
			}
		}
		return do(ctx, c, arguments)
	}}
}

// handler makes a refusal the tool's result rather than the protocol's error, so that the model reads it.
func (s *Server) handler(t tool, who core.Caller) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		c := &call{CallToolRequest: request, who: who}
		answer, err := t.do(ctx, c)
		if c.ask != nil {
			return &sdk.CallToolResult{InputRequests: c.ask}, nil
		}
		if err != nil {
			refusal := fault.From(err)
			if refusal.Code == fault.Internal && ctx.Err() == nil {
				s.logger.Error("an MCP call failed", "tool", request.Params.Name, "error", err)
			}
			answer = api.Failure{Error: *refusal}
		}
		text, unwritable := json.Marshal(answer)
		result := &sdk.CallToolResult{IsError: err != nil || c.failed, Content: append([]sdk.Content{&sdk.TextContent{Text: string(text)}}, c.extra...)}
		// Hosts check structured content against the output schema, even that of an error.
		if err == nil {
			result.StructuredContent = c.structured(text)
		}
		return result, unwritable
	}
}
