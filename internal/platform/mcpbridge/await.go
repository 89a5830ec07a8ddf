package mcpbridge

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ramtrail/ramtrail/internal/platform/release"
)

const (
	// callPatience is how long a call waits for a gateway that is starting, and greetingPatience how long one look may take.
	callPatience     = 3 * time.Second
	greetingPatience = 10 * time.Second
	retryEvery       = 500 * time.Millisecond
)

// Catalog is what a host is told: the instructions and the tools.
type Catalog struct {
	Instructions string
	Tools        []*mcp.Tool
}

// catalog asks the gateway what it gives this key.
func (b Bridge) catalog(ctx context.Context) (Catalog, error) {
	ctx, cancel := context.WithTimeout(ctx, greetingPatience)
	defer cancel()
	gateway, err := b.connect(ctx, "", &mcp.ClientOptions{})
	if err != nil {
		return Catalog{}, err
	}
	defer gateway.Close()
	catalog := Catalog{Instructions: gateway.InitializeResult().Instructions}
	for tool, err := range gateway.Tools(ctx, nil) {
		if err != nil {
			return Catalog{}, err
		}
		catalog.Tools = append(catalog.Tools, tool)
	}
	return catalog, nil
}

// mirror makes a server with the gateway's tools. While there is no gateway it offers the built-in ones,
// since many hosts ask only once, and puts the gateway's in their place when it has come.
func (b Bridge) mirror(ctx context.Context) *mcp.Server {
	first, absent := b.catalog(ctx)
	if absent != nil {
		first = b.BuiltIn
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "ramtrail", Version: release.Version()}, &mcp.ServerOptions{
		Instructions: first.Instructions, Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{ListChanged: absent != nil}},
	})
	b.replaceTools(server, Catalog{}, first)
	if absent != nil {
		go func() {
			if actual, err := retry(ctx, 0, func() (Catalog, error) { return b.catalog(ctx) }); err == nil {
				b.replaceTools(server, first, actual)
			}
		}()
	}
	return server
}

func (b Bridge) replaceTools(server *mcp.Server, before, after Catalog) {
	kept := map[string]bool{}
	for _, tool := range after.Tools {
		kept[tool.Name] = true
		server.AddTool(tool, b.call)
	}
	for _, tool := range before.Tools {
		if !kept[tool.Name] {
			server.RemoveTools(tool.Name)
		}
	}
}

// retry tries for a time, or with 0 until ctx ends.
func retry[T any](ctx context.Context, patience time.Duration, try func() (T, error)) (T, error) {
	return backoff.Retry(ctx, try, backoff.WithBackOff(backoff.NewConstantBackOff(retryEvery)), backoff.WithMaxElapsedTime(patience))
}
