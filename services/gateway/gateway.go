// Package gateway serves REST, MCP and the console over one core, and sends webhooks.
package gateway

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/ramtrail/ramtrail/internal/platform/mailer"
	"github.com/ramtrail/ramtrail/internal/platform/mcpbridge"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/services/gateway/internal/browserapi"
	"github.com/ramtrail/ramtrail/services/gateway/internal/console"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
	"github.com/ramtrail/ramtrail/services/gateway/internal/mcp"
	"github.com/ramtrail/ramtrail/services/gateway/internal/oauth"
	"github.com/ramtrail/ramtrail/services/gateway/internal/rest"
	"github.com/ramtrail/ramtrail/services/gateway/internal/webhook"
)

// drainLimit outlasts a browser action's deadline.
const drainLimit = 50 * time.Second

// Run serves until ctx ends, and then lets the requests in flight finish.
func Run(ctx context.Context, n *node.Node, ready func()) error {
	at, err := listen(n.Settings.Gateway)
	if err != nil {
		return err
	}
	defer func() { _ = at.Close() }()
	n.GatewayURL = at.local
	n.Ports.AddURLs(at.local)
	db, err := readmodel.Open(ctx, n.Settings.Storage)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()

	ctx, stop := context.WithCancel(ctx)
	var working sync.WaitGroup
	defer working.Wait()
	defer stop()
	c, err := core.New(ctx, n, db, at.public)
	if err != nil {
		return err
	}
	handler, err := doors(n, c)
	if err != nil {
		return err
	}
	sender, err := webhook.New(n, func(ctx context.Context, id string) ([]string, error) {
		a, err := c.Account(ctx, id)
		if err != nil {
			return nil, err
		}
		return []string{a.WebhookSecret}, nil
	})
	if err != nil {
		return err
	}
	sender.Alerts = webhook.Alerts{Account: c.Account, PublicURL: c.PublicURL}
	if sender.Alerts.Mailer, err = mailer.New(n.Settings.People, c.PublicURL); err != nil {
		return err
	}
	if err := welcome(ctx, n, c, at.client); err != nil {
		return err
	}
	working.Go(func() { sender.Run(ctx) })
	n.Health.Add("database", func(ctx context.Context) error {
		_, err := db.Queries.Checkpoint(ctx, readmodel.Streams()[0])
		return err
	})
	n.Presence.Announce(ctx, presence.Member{Service: presence.Gateway, Boot: n.Boot})
	defer n.Presence.Leave(presence.Gateway, n.Boot)
	n.Logger.Info("listening", "url", at.public)
	ready()
	return serve(ctx, at, handler, n.Logger)
}

// MCPTools is the MCP tools of a restricted key.
func MCPTools() (mcpbridge.Catalog, error) { return mcp.BuiltIn() }

func doors(n *node.Node, c *core.Core) (_ http.Handler, err error) {
	d := rest.Doors{Core: c, Browser: browserapi.New(n), OAuth: oauth.New(c, n.Logger)}
	if d.MCP, err = mcp.New(c, d.Browser, n.Logger); err != nil {
		return nil, err
	}
	if d.Console, err = console.New(n, c, d.Browser); err != nil {
		return nil, err
	}
	return rest.New(n, d), nil
}

func serve(ctx context.Context, at *address, handler http.Handler, logger *slog.Logger) error {
	server := &http.Server{
		Handler: handler, MaxHeaderBytes: 64 << 10, TLSConfig: at.tls,
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 5 * time.Minute, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(logger.Handler(), slog.LevelDebug),
	}
	ended := make(chan error, 1)
	go func() {
		if at.tls != nil {
			ended <- server.ServeTLS(at, "", "")
		} else {
			ended <- server.Serve(at)
		}
	}()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainLimit)
	defer cancel()
	if err := server.Shutdown(draining); errors.Is(err, context.DeadlineExceeded) {
		return server.Close()
	}
	return nil
}
