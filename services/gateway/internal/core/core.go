// Package core is what the gateway does, free of any protocol. REST, MCP and
// the console call it. Each method authorises its caller and checks its input,
// and fails with a *fault.Error that may be shown as it is.
package core

import (
	"context"
	"fmt"

	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/internal/usecase/admission"
	"github.com/ramtrail/ramtrail/internal/usecase/batches"
	"github.com/ramtrail/ramtrail/internal/usecase/google"
	"github.com/ramtrail/ramtrail/internal/usecase/schedules"
)

// Core serves every account of an installation.
type Core struct {
	// PublicURL is the base of every link, with no slash at its end.
	PublicURL string

	node      *node.Node
	db        *readmodel.DB
	waiters   *waiters
	admission *admission.Admission
	google    *google.Client
	batches   *batches.Store
	schedules *schedules.Store
	folds     folds
	queued    queueCounts
	told      *toldRuns
}

// New makes the core. When ctx ends, every wait returns what it has, so that the server can drain.
func New(ctx context.Context, n *node.Node, db *readmodel.DB, publicURL string) (*Core, error) {
	admits, err := admission.New(n)
	if err != nil {
		return nil, err
	}
	waiters, err := newWaiters(ctx, n.Conn, db)
	if err != nil {
		return nil, fmt.Errorf("follow the projection: %w", err)
	}
	store := batches.New(n, admits)
	return &Core{
		batches: store, schedules: schedules.New(n, admits, store), folds: newFolds(),
		PublicURL: publicURL, node: n, db: db, waiters: waiters, admission: admits,
		told: newToldRuns(), google: google.New(n.Settings.Google, n.Accounts).Through(n.Settings.Browser),
	}, nil
}

func (c *Core) hasBrain() bool { return c.admission.HasBrain() }
