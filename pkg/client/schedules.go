package client

import (
	"context"
	"net/http"
	"strconv"

	"github.com/ramtrail/ramtrail/pkg/api"
)

// PutSchedule makes or replaces a schedule. Its firings have the rights of the client's key.
func (c *Client) PutSchedule(ctx context.Context, name string, r api.ScheduleRequest) (api.Schedule, error) {
	return c.schedule(ctx, request{method: http.MethodPut, path: []string{"schedules", name}, body: r, repeatable: true})
}

// Schedule returns a schedule, with its next times.
func (c *Client) Schedule(ctx context.Context, name string) (api.Schedule, error) {
	return c.schedule(ctx, get(nil, "schedules", name))
}

// Schedules lists the account's schedules by name.
func (c *Client) Schedules(ctx context.Context) (api.ScheduleList, error) {
	return call[api.ScheduleList](ctx, c, get(nil, "schedules"))
}

// DeleteSchedule ends a schedule. What it has started goes on.
func (c *Client) DeleteSchedule(ctx context.Context, name string) error {
	_, err := call[api.Done](ctx, c, request{method: http.MethodDelete, path: []string{"schedules", name}})
	return err
}

// PauseSchedule keeps a schedule from firing by the clock.
func (c *Client) PauseSchedule(ctx context.Context, name string) (api.Schedule, error) {
	return c.schedule(ctx, post(struct{}{}, "schedules", name, "pause").repeatableIf(true))
}

// ResumeSchedule lets a paused schedule fire from now on, with the rights of the client's key.
func (c *Client) ResumeSchedule(ctx context.Context, name string) (api.Schedule, error) {
	return c.schedule(ctx, post(struct{}{}, "schedules", name, "resume").repeatableIf(true))
}

// Trigger fires a schedule now.
func (c *Client) Trigger(ctx context.Context, name string, r api.TriggerRequest) (api.TriggerAnswer, error) {
	return call[api.TriggerAnswer](ctx, c, post(r, "schedules", name, "trigger").repeatableIf(r.IdempotencyKey != ""))
}

// Firings returns a page of a schedule's history, newest first.
func (c *Client) Firings(ctx context.Context, name string, q api.PageQuery) (api.FiringList, error) {
	return call[api.FiringList](ctx, c, get(values("limit", strconv.Itoa(q.Limit), "before", q.Before), "schedules", name, "firings"))
}

func (c *Client) schedule(ctx context.Context, r request) (api.Schedule, error) {
	answer, err := call[api.ScheduleAnswer](ctx, c, r)
	return answer.Schedule, err
}
