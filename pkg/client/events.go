package client

import (
	"context"
	"iter"
	"strconv"

	"github.com/ramtrail/ramtrail/pkg/api"
)

// pollSeconds is short enough for the idle limits of common proxies.
const pollSeconds = 25

// EventPage returns one page of a run's events.
func (c *Client) EventPage(ctx context.Context, id string, q api.EventQuery) (api.EventPage, error) {
	query := values("after", strconv.Itoa(q.After), "limit", strconv.Itoa(q.Limit), "wait", strconv.FormatFloat(q.Wait, 'f', -1, 64))
	return call[api.EventPage](ctx, c, get(query, "runs", id, "events"))
}

// Events yields each of a run's events after a cursor as it happens, in order
// and once, and ends with the run. It reconnects where it left off. An error is
// the last thing yielded. A pause does not end it: see [Client.Follow].
func (c *Client) Events(ctx context.Context, id string, after int) iter.Seq2[api.Event, error] {
	return func(yield func(api.Event, error) bool) {
		for cursor := after; ; {
			page, err := c.poll(ctx, id, cursor)
			if err != nil {
				yield(api.Event{}, err)
				return
			}
			for _, event := range page.Events {
				if !yield(event, nil) {
					return
				}
			}
			if cursor = page.NextAfter; page.Ended {
				return
			}
		}
	}
}

// Follow calls seen with each of a run's events after a cursor, as Events yields
// them, and returns the run once it has ended or waits for a person.
func (c *Client) Follow(ctx context.Context, id string, after int, seen func(api.Event)) (api.Run, error) {
	for {
		run, err := c.Run(ctx, id)
		if err != nil || (run.Stopped() && after >= run.LastEventID) {
			return run, err
		}
		page, err := c.poll(ctx, id, after)
		if err != nil {
			return run, err
		}
		for _, event := range page.Events {
			seen(event)
		}
		after = page.NextAfter
	}
}

func (c *Client) poll(ctx context.Context, id string, after int) (api.EventPage, error) {
	return c.EventPage(ctx, id, api.EventQuery{After: after, Wait: pollSeconds})
}
