package projection

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
)

// Report is what a rebuild did.
type Report struct {
	Commits int
	// SetAside counts the subjects whose history is broken.
	SetAside int
	Took     time.Duration
}

// Rebuild derives every table again beside the live ones, which go on serving,
// and then puts them in place at once. The projector then empties both feeds
// and fills them again. Progress, which may be nil, counts stream sequences.
func Rebuild(ctx context.Context, store *node.Store, s settings.Storage, logger *slog.Logger, progress func(done, total uint64)) (Report, error) {
	db, err := readmodel.Open(ctx, s)
	if err != nil {
		return Report{}, err
	}
	defer func() { _ = db.Close() }()
	if readmodel.Damaged(db.Check(ctx)) {
		logger.Warn("the database is damaged, so nothing of it can serve meanwhile")
		if err := db.Wipe(ctx); err != nil {
			return Report{}, err
		}
	}
	return derive(ctx, store, db, logger, true, progress)
}

// Upgrade is Rebuild for tables whose rows were taken over from another release. It leaves the feeds as they are.
func Upgrade(ctx context.Context, store *node.Store, db *readmodel.DB, logger *slog.Logger) (Report, error) {
	return derive(ctx, store, db, logger, false, nil)
}

func derive(ctx context.Context, store *node.Store, db *readmodel.DB, logger *slog.Logger, refeed bool, progress func(done, total uint64)) (Report, error) {
	began := time.Now()
	shadow, err := db.Shadow(ctx, refeed)
	if err != nil {
		return Report{}, fmt.Errorf("make new tables: %w", err)
	}
	owner := node.RandomID("rebuild")
	report, err := fill(ctx, store, shadow, logger, owner, progress)
	if err == nil {
		err = shadow.Promote(ctx, owner)
	}
	if errors.Is(err, readmodel.ErrOusted) {
		return Report{}, errors.New("another rebuild began meanwhile, and goes on in the place of this one")
	} else if err != nil {
		if ctx.Err() != nil {
			err = errors.New("the rebuild was stopped, and the live tables are as they were")
		}
		return Report{}, errors.Join(err, shadow.Discard(context.WithoutCancel(ctx)))
	}
	report.Took = time.Since(began)
	return report, db.DropRetired(ctx)
}

func fill(ctx context.Context, store *node.Store, db *readmodel.DB, logger *slog.Logger, owner string, progress func(done, total uint64)) (report Report, _ error) {
	var projections []*Projection
	var done, total int64
	for _, stream := range readmodel.Streams() {
		at, err := db.Queries.Checkpoint(ctx, stream)
		if err != nil {
			return report, err
		}
		end, err := readmodel.End(ctx, store.JS, stream)
		if err != nil {
			return report, err
		}
		p, err := Claim(ctx, store, db, logger, at, owner)
		if err != nil {
			return report, err
		}
		p.Stored = func(stored readmodel.Progress) {
			if done += stored.Through - stored.After; progress != nil {
				progress(unsigned(done), unsigned(max(done, total)))
			}
		}
		projections, total = append(projections, p), total+end
	}
	// The second pass takes in what was committed during the first, so that the live projector has little left to do.
	for _, p := range append(projections, projections...) {
		if err := p.CatchUp(ctx); err != nil {
			return report, err
		}
	}
	for _, p := range projections {
		report.Commits, report.SetAside = report.Commits+p.Commits, report.SetAside+p.SetAside
	}
	return report, nil
}
