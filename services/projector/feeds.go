package projector

import (
	"context"
	"time"

	"github.com/ramtrail/ramtrail/internal/platform/sleep"
	"github.com/ramtrail/ramtrail/internal/store/projection"
	"github.com/ramtrail/ramtrail/internal/store/readmodel/queries"
	"github.com/ramtrail/ramtrail/streams"
)

// feedPace is the least time between two rounds of feeding.
const feedPace = 50 * time.Millisecond

// feed keeps both feeds filled until ctx ends. Their failure never holds the database up.
func (l *lane) feed(ctx context.Context, claimed queries.Checkpoint, projected <-chan struct{}) error {
	for failures := 0; ; failures++ {
		began := time.Now()
		err := l.fill(ctx, &claimed, projected)
		if time.Since(began) > time.Minute {
			failures = 0
		}
		// One failure is to be expected when a leader or the projector changes.
		if failures > 0 && ctx.Err() == nil {
			l.Logger.Warn("the feeds are behind", "error", err)
		}
		if !sleep.For(ctx, min(standbyPoll<<min(failures, 8), 30*time.Second)) {
			return ctx.Err()
		}
	}
}

func (l *lane) fill(ctx context.Context, claimed *queries.Checkpoint, projected <-chan struct{}) error {
	var feeds []*projection.Feed
	for _, name := range []string{streams.Interventions, streams.Events} {
		feed, err := projection.OpenFeed(ctx, l.JS, l.db, name, claimed.Refeed)
		if err != nil {
			return err
		}
		feeds = append(feeds, feed)
	}
	if claimed.Refeed {
		if err := l.db.Queries.Refed(ctx, queries.RefedParams{Stream: claimed.Stream, Build: claimed.Build}); err != nil {
			return err
		}
		claimed.Refeed = false
	}
	for {
		for _, feed := range feeds {
			if err := feed.Fill(ctx); err != nil {
				return err
			}
		}
		if !sleep.For(ctx, feedPace) {
			return ctx.Err()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-projected:
		}
	}
}
