package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/platform/mcpbridge"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/client"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

type mcpCommand struct{ remote }

func (mcpCommand) Help() string {
	return `An MCP host starts this itself. Calls need "ramtrail serve", which may start later. In the host's settings:

    {"mcpServers": {"ramtrail": {"command": "ramtrail", "args": ["mcp"], "env": {"RAM_API_KEY": "..."}}}}

Without RAM_API_KEY it uses the owner's key, with which a model can authorise purchases. Make one that cannot:

    ramtrail admin key create --restricted`
}

func (c mcpCommand) Run(ctx context.Context, env Env) error {
	builtIn, err := env.MCPTools()
	if err != nil {
		return err
	}
	// Waiting mends neither a wrong key nor an address that is none.
	if _, _, err := c.locate(ctx); fault.Is(err, fault.Unauthorized) || fault.Is(err, fault.Forbidden) || errors.Is(err, errBadAddress) {
		return err
	} else if err != nil {
		sayf(env.Stderr, "Waiting for the gateway: %s", plain(err.Error()))
	}
	return mcpbridge.Bridge{Locate: c.locate, BuiltIn: builtIn}.Serve(ctx, env.Stdin, env.Stdout)
}

var errBadAddress = errors.New("check RAM_URL and RAM_API_KEY")

// locate reads client.json each time, since a gateway writes it when it starts.
func (c mcpCommand) locate(ctx context.Context) (string, *http.Client, error) {
	const patience = 10 * time.Second
	config, err := c.config()
	if err != nil {
		return "", nil, err
	}
	key := strings.TrimSpace(cmp.Or(c.APIKey, config.Keys.Runner))
	gateway, err := client.New(config.URL, key, client.WithPatience(0))
	if err != nil {
		return "", nil, fmt.Errorf("%w; %w", err, errBadAddress)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	// Every key that has tools may list runs, and this call says best what is wrong with an address or a key.
	_, err = gateway.Runs(ctx, api.RunQuery{Limit: 1})
	if _, lost := errors.AsType[*client.NoAnswerError](err); lost {
		return "", nil, fmt.Errorf(`%w; start "ramtrail serve"`, err)
	} else if err != nil {
		return "", nil, err
	}
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return gateway.URL() + "/mcp", &http.Client{Transport: bearer(key), CheckRedirect: stay}, nil
}

// bearer sends requests with a key.
type bearer string

func (key bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(key))
	return http.DefaultTransport.RoundTrip(r)
}
