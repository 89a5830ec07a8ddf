package projector

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/ramtrail/ramtrail/internal/platform/sleep"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
)

const (
	// checkEvery is how often the whole database is read for damage that no request has met.
	checkEvery = 6 * time.Hour
	// checkPause is the least time between two checks.
	checkPause = time.Second
)

// repairDamage checks the database at start, now and then, and when a reader meets damage.
// A damaged one is emptied for the lanes to fill, and the process is not ready until they have.
func repairDamage(ctx context.Context, n *node.Node, db *readmodel.DB, lanes []*lane) {
	var repairing atomic.Bool
	n.Health.Add("database file", func(context.Context) error {
		if repairing.Load() {
			return errors.New("it was damaged, and is being derived again from the streams")
		}
		return nil
	})
	reported := make(chan struct{}, 1)
	if reports, err := n.Conn.Subscribe(readmodel.DamageSubject, func(*nats.Msg) { signal(reported) }); err == nil {
		defer func() { _ = reports.Unsubscribe() }()
	}
	for {
		if damage := db.Check(ctx); readmodel.Damaged(damage) {
			repairing.Store(true)
			n.Logger.Error("the database is damaged, so it is derived again from the streams", "error", damage)
			if err := repair(ctx, db, lanes); err == nil {
				repairing.Store(false)
			} else if ctx.Err() == nil {
				n.Logger.Error("the database could not be repaired", "error", err)
			}
		}
		if !sleep.For(ctx, checkPause) {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-reported:
		case <-time.After(checkEvery):
		}
	}
}

func repair(ctx context.Context, db *readmodel.DB, lanes []*lane) error {
	err := db.Wipe(ctx)
	for _, l := range lanes {
		if err == nil {
			err = l.awaitCurrent(ctx)
		}
	}
	return err
}
