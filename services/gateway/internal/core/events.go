package core

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// heartbeat is the longest that a follower goes without a page.
const heartbeat = 15 * time.Second

// Events is a page of a run's events after a cursor. With a wait, it returns
// once there is one, the run has ended, or that time is over.
func (c *Core) Events(ctx context.Context, who Caller, id string, q api.EventQuery) (api.EventPage, error) {
	limit := cmp.Or(q.Limit, api.DefaultEventsLimit)
	if err := first(who.May(Observe), between("after", q.After, 0, math.MaxInt32), between("limit", limit, 1, api.MaxEventsLimit)); err != nil {
		return api.EventPage{}, err
	}
	r, err := c.awaitRow(ctx, who, id, id, q.Wait, func(r readmodel.Run) bool { return r.LastEventID > q.After || r.Status.Ended() })
	if err != nil {
		return api.EventPage{}, err
	}
	events, err := c.db.Events(ctx, r, q.After, limit)
	page := api.EventPage{Events: events, NextAfter: q.After}
	if len(events) > 0 {
		page.NextAfter = events[len(events)-1].ID
	}
	page.Ended = r.Status.Ended() && page.NextAfter >= r.LastEventID
	return page, databaseFault(err)
}

// Follow hands over a run's events, page by page, until its last, or until the
// caller leaves or the gateway stops. The first page comes at once. A later one
// that is empty is a heartbeat. Nothing queues up for a slow reader: it keeps only its cursor.
func (c *Core) Follow(ctx context.Context, who Caller, id string, after int, each func(api.EventPage) error) error {
	for q := (api.EventQuery{After: after, Limit: api.MaxEventsLimit}); ; q.Wait = heartbeat.Seconds() {
		page, err := c.Events(ctx, who, id, q)
		if err != nil {
			return err
		}
		if err := each(page); err != nil || page.Ended {
			return err
		}
		select {
		case <-c.waiters.closing:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		default:
			q.After = page.NextAfter
		}
	}
}
