// Package mcpbridge serves a gateway's MCP tools to a host that speaks stdio.
package mcpbridge

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ramtrail/ramtrail/internal/platform/release"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// Bridge is the way to a gateway. It keeps no connection between calls, so it
// outlasts the gateway's restarts.
type Bridge struct {
	// Locate gives the gateway's /mcp and a client that adds the key, or says why there is no gateway now.
	Locate func(context.Context) (endpoint string, client *http.Client, err error)
	// BuiltIn is offered until a gateway answers.
	BuiltIn Catalog
}

// Serve speaks MCP on in and out until the host closes in, or ctx ends.
func (b Bridge) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	waiting, stop := context.WithCancel(ctx)
	defer stop()
	server := b.mirror(waiting)
	if err := server.Run(ctx, &mcp.IOTransport{Reader: io.NopCloser(in), Writer: unclosed{out}}); ctx.Err() == nil {
		return err
	}
	return nil
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

// connect names the host to the gateway, which shapes some results by it.
func (b Bridge) connect(ctx context.Context, host string, options *mcp.ClientOptions) (*mcp.ClientSession, error) {
	endpoint, client, err := b.Locate(ctx)
	if err != nil {
		return nil, err
	}
	return mcp.NewClient(&mcp.Implementation{Name: strings.TrimSpace("ramtrail-mcp " + host), Version: release.Version()}, options).
		Connect(ctx, &mcp.StreamableClientTransport{Endpoint: endpoint, HTTPClient: client, DisableStandaloneSSE: true, MaxRetries: -1}, nil)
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
	host := cmp.Or(request.ClientInfo(), &mcp.Implementation{}).Name
	gateway, err := retry(ctx, callPatience, func() (*mcp.ClientSession, error) { return b.connect(ctx, host, options) })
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
