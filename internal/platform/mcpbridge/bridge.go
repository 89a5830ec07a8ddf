// Package mcpbridge serves a gateway's MCP tools to a host that speaks stdio.
package mcpbridge

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ramtrail/ramtrail/internal/platform/release"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// Bridge is the way to a gateway. It keeps no connection between calls, so it
// outlasts the gateway's restarts.
type Bridge struct {
	// Endpoint is the gateway's /mcp.
	Endpoint string
	// HTTP adds the key to each request.
	HTTP *http.Client
}

// Serve speaks MCP on in and out until the host closes in, or ctx ends.
func (b Bridge) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	server, err := b.mirror(ctx)
	if err != nil {
		return err
	}
	if err := server.Run(ctx, &mcp.IOTransport{Reader: io.NopCloser(in), Writer: unclosed{out}}); ctx.Err() == nil {
		return err
	}
	return nil
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// mirror makes a server with the tools that the gateway gives this key.
func (b Bridge) mirror(ctx context.Context) (*mcp.Server, error) {
	gateway, err := b.connect(ctx, &mcp.ClientOptions{})
	if err != nil {
		return nil, err
	}
	defer gateway.Close()
	greeting := gateway.InitializeResult()
	server := mcp.NewServer(greeting.ServerInfo, &mcp.ServerOptions{
		Instructions: greeting.Instructions, Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}},
	})
	for tool, err := range gateway.Tools(ctx, nil) {
		if err != nil {
			return nil, err
		}
		server.AddTool(tool, b.call)
	}
	return server, nil
}

func (b Bridge) connect(ctx context.Context, options *mcp.ClientOptions) (*mcp.ClientSession, error) {
	return mcp.NewClient(&mcp.Implementation{Name: "ramtrail-mcp", Version: release.Version()}, options).
		Connect(ctx, &mcp.StreamableClientTransport{Endpoint: b.Endpoint, HTTPClient: b.HTTP, DisableStandaloneSSE: true, MaxRetries: -1}, nil)
}

// call passes a call on with what the host can do, and passes progress back. A
// link is offered to the host in its revision's way.
func (b Bridge) call(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	options := &mcp.ClientOptions{
		Capabilities:   &mcp.ClientCapabilities{},
		MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true},
		ProgressNotificationHandler: func(_ context.Context, progress *mcp.ProgressNotificationClientRequest) {
			_ = request.Session.NotifyProgress(ctx, progress.Params) // the result matters more than its progress
		},
	}
	if host := request.ClientCapabilities(); host != nil {
		options.Capabilities.Elicitation = host.Elicitation
	}
	gateway, err := b.connect(ctx, options)
	if err != nil {
		return unreachable(err)
	}
	defer gateway.Close()
	params := &mcp.CallToolParams{Name: request.Params.Name, InputResponses: request.Params.InputResponses, RequestState: request.Params.RequestState}
	if len(request.Params.Arguments) > 0 {
		params.Arguments = request.Params.Arguments
	}
	if token := request.Params.GetProgressToken(); token != nil {
		// SetProgressToken panics on a number as JSON decodes it.
		params.Meta = mcp.Meta{"progressToken": token}
	}
	result, err := gateway.CallTool(ctx, params)
	if err == nil {
		if params.InputResponses = offerAll(ctx, request, result.InputRequests); len(params.InputResponses) > 0 {
			result, err = gateway.CallTool(ctx, params)
		}
	}
	if err != nil {
		return unreachable(err)
	}
	// A new value leaves behind what only the gateway's revision of the protocol has.
	return &mcp.CallToolResult{
		Content: result.Content, StructuredContent: result.StructuredContent, IsError: result.IsError,
		InputRequests: result.InputRequests, RequestState: result.RequestState,
	}, nil
}

// unreachable is a tool's error rather than the protocol's, so that the model reads it.
func unreachable(cause error) (*mcp.CallToolResult, error) {
	text, err := json.Marshal(struct {
		OK bool `json:"ok"`
		*fault.Error
	}{Error: fault.New(fault.Unavailable, "%s", fmt.Sprint("the gateway did not answer the call: ", cause))})
	return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: string(text)}}}, err
}
