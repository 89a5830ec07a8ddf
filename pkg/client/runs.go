package client

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/ramtrail/ramtrail/pkg/api"
)

// StartRun creates a run. Store the request's idempotency key before calling:
// the same request gives the same run for ever, with Duplicate set.
func (c *Client) StartRun(ctx context.Context, r api.RunRequest) (api.RunAnswer, error) {
	return call[api.RunAnswer](ctx, c, post(r, "runs").repeatableIf(r.IdempotencyKey != ""))
}

// Continue starts the run that goes on from a paused or ended one.
func (c *Client) Continue(ctx context.Context, id string, r api.ContinueRequest) (api.RunAnswer, error) {
	return call[api.RunAnswer](ctx, c, post(r, "runs", id, "continue").repeatableIf(r.IdempotencyKey != ""))
}

// Run returns a run as it stands.
func (c *Client) Run(ctx context.Context, id string) (api.Run, error) {
	return c.run(ctx, get(nil, "runs", id))
}

// Wait returns a run once it has ended or waits for a person.
func (c *Client) Wait(ctx context.Context, id string) (api.Run, error) {
	for {
		run, err := c.run(ctx, get(url.Values{"wait": {strconv.Itoa(pollSeconds)}}, "runs", id))
		if err != nil || run.Stopped() {
			return run, err
		}
	}
}

// Cancel asks a run to stop. It undoes nothing that the run has done.
func (c *Client) Cancel(ctx context.Context, id string) (api.Run, error) {
	return c.run(ctx, post(struct{}{}, "runs", id, "cancel").repeatableIf(true))
}

// Reconcile settles a run whose preparation is unknown, from stored evidence alone.
func (c *Client) Reconcile(ctx context.Context, id string) (api.Run, error) {
	return c.run(ctx, post(struct{}{}, "runs", id, "reconcile"))
}

func (c *Client) run(ctx context.Context, r request) (api.Run, error) {
	answer, err := call[api.RunAnswer](ctx, c, r)
	return answer.Run, err
}

// Runs returns a page of the account's runs, newest first.
func (c *Client) Runs(ctx context.Context, q api.RunQuery) (api.RunList, error) {
	query := values("limit", strconv.Itoa(q.Limit), "before", q.Before, "status", string(q.Status), "computer_id", q.ComputerID, "q", q.Search)
	for name, at := range map[string]time.Time{"since": q.Since, "until": q.Until} {
		if !at.IsZero() {
			query.Set(name, at.Format(time.RFC3339Nano))
		}
	}
	return call[api.RunList](ctx, c, get(query, "runs"))
}

// values makes a query of names and values, leaving out those that are empty or 0.
func values(pairs ...string) url.Values {
	query := url.Values{}
	for i := 1; i < len(pairs); i += 2 {
		if value := pairs[i]; value != "" && value != "0" {
			query.Set(pairs[i-1], value)
		}
	}
	return query
}

// Viewer returns the console page that shows a run's browser.
func (c *Client) Viewer(ctx context.Context, id string) (api.Link, error) {
	return call[api.Link](ctx, c, get(nil, "runs", id, "viewer"))
}

// Intervention says what a paused run needs, and where a person can give it.
func (c *Client) Intervention(ctx context.Context, id string) (api.Intervention, error) {
	return call[api.Intervention](ctx, c, get(nil, "runs", id, "intervention-descriptor"))
}

// Effects lists the writes of a run and its predecessors.
func (c *Client) Effects(ctx context.Context, id string) (api.EffectList, error) {
	return call[api.EffectList](ctx, c, get(nil, "runs", id, "effects"))
}

// Recipe returns the steps that repeat a successful run with no model.
func (c *Client) Recipe(ctx context.Context, id string) (api.Recipe, error) {
	return call[api.Recipe](ctx, c, get(nil, "runs", id, "recipe"))
}

// Artifacts lists the screenshots and downloads of a run and its predecessors.
func (c *Client) Artifacts(ctx context.Context, id string) (api.ArtifactList, error) {
	return call[api.ArtifactList](ctx, c, get(nil, "runs", id, "artifacts"))
}

// Artifact opens an artifact's bytes. The caller closes them.
func (c *Client) Artifact(ctx context.Context, id string) (content io.ReadCloser, err error) {
	return c.download(ctx, get(nil, "artifacts", id))
}

// download opens an answer that is not JSON.
func (c *Client) download(ctx context.Context, r request) (content io.ReadCloser, err error) {
	err = c.retry(ctx, true, func() error {
		response, err := c.open(ctx, r, "", nil)
		if err != nil {
			return err
		}
		if response.StatusCode != http.StatusOK {
			defer response.Body.Close()
			return c.read(response, nil)
		}
		content = response.Body
		return nil
	})
	return content, err
}
