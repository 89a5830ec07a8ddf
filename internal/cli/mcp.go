package cli

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/ramtrail/ramtrail/internal/platform/mcpbridge"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/client"
)

type mcpCommand struct{ remote }

func (mcpCommand) Help() string {
	return `An MCP host starts this itself. "ramtrail serve" must be running. In the host's settings:

    {"mcpServers": {"ramtrail": {"command": "ramtrail", "args": ["mcp"], "env": {"RAM_API_KEY": "..."}}}}

Without RAM_API_KEY it uses the owner's key, with which a model can authorise purchases. Make one that cannot:

    ramtrail admin key create --restricted`
}

func (c mcpCommand) Run(ctx context.Context, env Env) error {
	config, err := c.config()
	if err != nil {
		return err
	}
	key := strings.TrimSpace(cmp.Or(c.APIKey, config.Keys.Runner))
	gateway, err := client.New(config.URL, key)
	if err != nil {
		return err
	}
	// Every key that has tools may list runs, and this call says best what is wrong with an address or a key.
	if _, err := gateway.Runs(ctx, api.RunQuery{Limit: 1}); err != nil {
		return err
	}
	bridge := mcpbridge.Bridge{Endpoint: gateway.URL() + "/mcp", HTTP: &http.Client{
		Transport:     bearer(key),
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	return bridge.Serve(ctx, env.Stdin, env.Stdout)
}

// bearer sends requests with a key.
type bearer string

func (key bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(key))
	return http.DefaultTransport.RoundTrip(r)
}
