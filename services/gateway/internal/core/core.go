// Package core is what the gateway does, free of any protocol. REST, MCP and
// the console call it. Each method authorises its caller and checks its input,
// and fails with a *fault.Error that may be shown as it is.
package core

import (
	"context"
	"fmt"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/ramtrail/ramtrail/internal/platform/egress"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/internal/usecase/google"
)

const cachedAccounts = 4096

// Core serves every account of an installation.
type Core struct {
	// PublicURL is the base of every link, with no slash at its end.
	PublicURL string

	node     *node.Node
	db       *readmodel.DB
	lookout  *lookout
	accounts *lru.Cache[string, knownAccount]
	dialer   *egress.Dialer
	google   *google.Client
}

// New makes the core. When ctx ends, every wait returns what it has, so that the server can drain.
func New(ctx context.Context, n *node.Node, db *readmodel.DB, publicURL string) (*Core, error) {
	accounts, err := lru.New[string, knownAccount](cachedAccounts)
	if err != nil {
		return nil, err
	}
	dialer, err := egress.New(n.Settings.Browser.EgressAllow, n.Ports.Has)
	if err != nil {
		return nil, err
	}
	lookout, err := newLookout(ctx, n.Conn, db)
	if err != nil {
		return nil, fmt.Errorf("follow the projection: %w", err)
	}
	return &Core{
		PublicURL: publicURL, node: n, db: db, lookout: lookout, accounts: accounts, dialer: dialer,
		google: google.New(n.Settings.Google, n.Log),
	}, nil
}

// hasBrain asks the schedulers, since they call the model. While none is up, this process's settings stand in.
func (c *Core) hasBrain() bool {
	schedulers := c.node.Presence.Members(presence.Scheduler)
	if len(schedulers) == 0 {
		return c.node.Settings.Brain.Configured()
	}
	return slices.ContainsFunc(schedulers, func(m presence.Member) bool { return m.Ready })
}
