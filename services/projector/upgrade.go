package projector

import (
	"context"
	"time"

	"github.com/ramtrail/ramtrail/internal/platform/sleep"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/internal/store/projection"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/streams"
)

const (
	upgradePoll = 5 * time.Second
	// abandonedAfter is how long another release's tables outlast its last projector. They would keep runs that are erased.
	abandonedAfter = time.Minute
)

// upgrade has the projector that writes the runs finish a change of release, until ctx ends.
func upgrade(ctx context.Context, n *node.Node, db *readmodel.DB) {
	lastUsed, tidied := map[string]time.Time{}, false
	for pause := time.Duration(0); sleep.For(ctx, pause); pause = upgradePoll {
		at, err := db.Queries.Checkpoint(ctx, streams.Runs)
		switch {
		case err != nil || at.Owner != n.Boot:
			continue
		case at.Version != readmodel.Version():
			err = deriveAgain(ctx, n, db)
		case !tidied:
			// A crash may have fallen between a swap of the tables and the end of the old ones.
			err = db.DropRetired(ctx)
			tidied = err == nil
		default:
			err = dropAbandoned(ctx, n, db, lastUsed)
		}
		if err != nil && ctx.Err() == nil {
			n.Logger.Warn("the upgrade of the database is held up, and will be tried again", "error", err)
		}
	}
}

func deriveAgain(ctx context.Context, n *node.Node, db *readmodel.DB) error {
	n.Logger.Info("deriving the database for this release; the last one's rows serve meanwhile")
	report, err := projection.Upgrade(ctx, n.Store, db, n.Logger)
	if err == nil {
		n.Logger.Info("the database is derived for this release", "commits", report.Commits, "took", report.Took.Round(time.Millisecond))
	}
	return err
}

func dropAbandoned(ctx context.Context, n *node.Node, db *readmodel.DB, lastUsed map[string]time.Time) error {
	others, err := db.Others(ctx)
	for _, other := range others {
		if lastUsed[other.Prefix].IsZero() || n.Presence.Alive(presence.Projector, other.Owner) {
			lastUsed[other.Prefix] = time.Now()
		} else if err == nil && time.Since(lastUsed[other.Prefix]) > abandonedAfter {
			n.Logger.Info("dropping the tables of a release that no longer runs", "prefix", other.Prefix)
			delete(lastUsed, other.Prefix)
			err = db.Drop(ctx, other)
		}
	}
	return err
}
