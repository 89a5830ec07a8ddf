package projector

import (
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/ramtrail/ramtrail/internal/platform/sleep"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/internal/store/projection"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/internal/store/readmodel/queries"
)

const (
	// standbyPoll is how often a projector that stands by looks at the checkpoint.
	standbyPoll = 250 * time.Millisecond
	// stallLimit is how long it lets a live owner leave commits waiting.
	stallLimit = 3 * time.Second
	maxRetry   = 2 * time.Second
)

// lane is one stream's way into the database.
type lane struct {
	*node.Node
	db     *readmodel.DB
	stream string
	// hurry says that a reader waits.
	hurry    chan struct{}
	setAside prometheus.Counter
}

// run projects whenever the checkpoint is free to take. No failure ends it: the database may come back.
func (l *lane) run(ctx context.Context) {
	for pause := time.Duration(0); sleep.For(ctx, pause); {
		began := time.Now()
		p, err := l.takeOver(ctx)
		if err == nil {
			err = l.project(ctx, p)
		}
		if errors.Is(err, readmodel.ErrOusted) || ctx.Err() != nil {
			pause = 0
			continue
		}
		if readmodel.Damaged(err) {
			_ = l.Conn.Publish(readmodel.DamageSubject, nil) // the next failure says it again
		}
		if time.Since(began) > maxRetry {
			pause = 0
		}
		pause = min(2*pause+standbyPoll, maxRetry)
		l.Logger.Warn("the projection failed, and will be taken up again", "stream", l.stream, "error", err)
	}
}

// takeOver waits until the checkpoint's owner is gone or has stalled, and claims it.
func (l *lane) takeOver(ctx context.Context) (*projection.Projection, error) {
	var seen queries.Checkpoint
	for moved := time.Now(); ; {
		at, lag, err := l.lag(ctx)
		if err != nil {
			// The tables may have been dropped.
			return nil, errors.Join(err, l.db.Ensure(ctx))
		}
		if at != seen || lag <= 0 {
			seen, moved = at, time.Now()
		}
		free := at.Owner == l.Boot || !l.Presence.Alive(presence.Projector, at.Owner) || time.Since(moved) > stallLimit
		if free {
			return projection.Claim(ctx, l.Store, l.db, l.Logger, at, l.Boot)
		}
		if !sleep.For(ctx, standbyPoll) {
			return nil, ctx.Err()
		}
	}
}

// lag is the checkpoint, and how many sequences it is behind the stream.
func (l *lane) lag(ctx context.Context) (queries.Checkpoint, int64, error) {
	end, err := readmodel.End(ctx, l.JS, l.stream)
	if err != nil {
		return queries.Checkpoint{}, 0, err
	}
	at, err := l.db.Queries.Checkpoint(ctx, l.stream)
	return at, max(end-at.Seq, 0), err
}

// dropForeign empties a database that was derived from other streams than these.
func (l *lane) dropForeign(ctx context.Context) error {
	at, err := l.db.Queries.Checkpoint(ctx, l.stream)
	if err != nil {
		return err
	}
	if foreign, err := projection.Foreign(ctx, l.JS, at); err != nil || !foreign {
		return err
	}
	l.Logger.Warn("the database does not match the streams, so it is derived again", "stream", l.stream, "checkpoint", at.Seq)
	return l.db.Reset(ctx)
}
