package client

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"github.com/ramtrail/ramtrail/pkg/api"
)

// StartBatch creates a batch, or with DryRun previews it. The same key, rows and run give the same batch for ever, with Duplicate set.
func (c *Client) StartBatch(ctx context.Context, r api.BatchRequest) (api.BatchAnswer, error) {
	return call[api.BatchAnswer](ctx, c, post(r, "batches").repeatableIf(r.IdempotencyKey != "" || r.DryRun))
}

// Batch returns a batch as it stands.
func (c *Client) Batch(ctx context.Context, id string) (api.Batch, error) {
	return c.batch(ctx, get(nil, "batches", id))
}

// PollBatch returns a batch once it has stopped, or after so many seconds.
func (c *Client) PollBatch(ctx context.Context, id string, seconds float64) (api.Batch, error) {
	return c.batch(ctx, get(url.Values{"wait": {strconv.FormatFloat(seconds, 'f', -1, 64)}}, "batches", id))
}

// WaitBatch returns a batch once it has ended, or needs a person to go on.
func (c *Client) WaitBatch(ctx context.Context, id string) (api.Batch, error) {
	for {
		if b, err := c.PollBatch(ctx, id, pollSeconds); err != nil || b.Stopped() {
			return b, err
		}
	}
}

// Batches returns a page of the account's batches, newest first.
func (c *Client) Batches(ctx context.Context, q api.PageQuery) (api.BatchList, error) {
	return call[api.BatchList](ctx, c, get(values("limit", strconv.Itoa(q.Limit), "before", q.Before), "batches"))
}

// BatchRows returns a page of a batch's rows, in the order of the input.
func (c *Client) BatchRows(ctx context.Context, id string, q api.RowQuery) (api.RowList, error) {
	return call[api.RowList](ctx, c, get(values("limit", strconv.Itoa(q.Limit), "before", q.Before, "state", string(q.State)), "batches", id, "rows"))
}

// BatchResults opens all of a batch's rows as a file in the format "csv" or "json". The caller closes it.
func (c *Client) BatchResults(ctx context.Context, id, format string) (io.ReadCloser, error) {
	return c.download(ctx, get(nil, "batches", id, "results."+format))
}

// CancelBatch stops a batch. It undoes nothing that its rows have done.
func (c *Client) CancelBatch(ctx context.Context, id string) (api.Batch, error) {
	return c.batch(ctx, post(struct{}{}, "batches", id, "cancel").repeatableIf(true))
}

// PauseBatch keeps further rows from starting.
func (c *Client) PauseBatch(ctx context.Context, id string) (api.Batch, error) {
	return c.batch(ctx, post(struct{}{}, "batches", id, "pause").repeatableIf(true))
}

// ResumeBatch lets rows start again. It also changes the pace of a batch that is running.
func (c *Client) ResumeBatch(ctx context.Context, id string, r api.ResumeRequest) (api.Batch, error) {
	return c.batch(ctx, post(r, "batches", id, "resume"))
}

// RetryBatch queues again the rows that are known to have had no effect.
func (c *Client) RetryBatch(ctx context.Context, id string) (api.BatchAnswer, error) {
	return call[api.BatchAnswer](ctx, c, post(struct{}{}, "batches", id, "retry"))
}

// SettleRow says whether the site has the row with a number.
func (c *Client) SettleRow(ctx context.Context, id string, number int, happened bool) (api.Batch, error) {
	return c.batch(ctx, post(api.RowSettlement{Happened: &happened}, "batches", id, "rows", strconv.Itoa(number), "settle"))
}

func (c *Client) batch(ctx context.Context, r request) (api.Batch, error) {
	answer, err := call[api.BatchAnswer](ctx, c, r)
	if answer.Batch == nil {
		return api.Batch{}, err
	}
	return *answer.Batch, err
}

// CancelRuns cancels the open runs that a filter takes, or with DryRun lists them.
func (c *Client) CancelRuns(ctx context.Context, r api.CancelRequest) (api.CancelAnswer, error) {
	return call[api.CancelAnswer](ctx, c, post(r, "runs", "cancel").repeatableIf(r.DryRun))
}

// EraseBatch removes the cells and the runs of an ended batch of any account.
func (a Admin) EraseBatch(ctx context.Context, id string) error {
	_, err := call[api.Done](ctx, a.client, request{method: http.MethodDelete, path: []string{"admin", "batches", id}, repeatable: true})
	return err
}
