package client

import (
	"context"
	"strconv"

	"github.com/ramtrail/ramtrail/pkg/api"
)

// Story tells a run and its continuations in sentences.
func (c *Client) Story(ctx context.Context, id string) (api.Story, error) {
	return call[api.Story](ctx, c, get(nil, "runs", id, "story"))
}

// StoryStep tells just one of a run's events. It has no step if the event is bookkeeping.
func (c *Client) StoryStep(ctx context.Context, id string, event int) (api.Story, error) {
	return call[api.Story](ctx, c, get(values("event_id", strconv.Itoa(event)), "runs", id, "story"))
}
