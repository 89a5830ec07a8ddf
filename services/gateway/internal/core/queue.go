package core

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

const (
	// countLife is how long a gateway adds to a count of queued runs before it counts anew.
	countLife = 10 * time.Second
	// queueRetry is the seconds that a caller with a full queue is asked to wait.
	queueRetry = 30
	// cancelsAtOnce lets the commits of a mass cancel share syncs.
	cancelsAtOnce = 32
)

// queueCounts holds, by account, a number that is no less than its queued runs,
// but for those that other gateways have taken since it was counted.
type queueCounts struct {
	mu     sync.Mutex
	counts map[string]queueCount
}

type queueCount struct {
	runs int64
	at   time.Time
}

// take adds a run to a count that is fresh and below the limit, and reports whether it did.
func (q *queueCounts) take(account string, limit int64) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	count := q.counts[account]
	if time.Since(count.at) > countLife || count.runs >= limit {
		return false
	}
	count.runs++
	q.counts[account] = count
	return true
}

func (q *queueCounts) set(account string, runs int64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.counts == nil {
		q.counts = map[string]queueCount{}
	}
	q.counts[account] = queueCount{runs, time.Now()}
}

// roomInQueue refuses a run to an account that has the most queued. Far below that limit it costs no query.
func (c *Core) roomInQueue(ctx context.Context, account string) error {
	limit := c.node.Settings.Runs.MaxQueued
	if limit <= 0 || c.queued.take(account, limit) {
		return nil
	}
	count := func(ctx context.Context) (int64, error) { return c.db.Queries.CountQueued(ctx, account) }
	// Taking runs must not depend on the projection, so without it the count starts from nothing.
	queued, _ := count(ctx)
	if limit-queued < 1000 {
		if exact, err := current(ctx, c, streams.Runs, "", count); err == nil {
			queued = exact
		}
	}
	if c.queued.set(account, queued); c.queued.take(account, limit) {
		return nil
	}
	full := fault.New(fault.RateLimited, "the account has %d queued runs, which is the limit (RAM_MAX_QUEUED)", queued).
		Advise("Wait until some have run, or cancel some. A batch keeps its rows out of the queue.")
	full.RetryAfter = queueRetry
	return full
}

// CancelRuns cancels the open runs that a filter takes, newest first, so that none moves up into a turn meanwhile.
func (c *Core) CancelRuns(ctx context.Context, who Caller, r api.CancelRequest) (api.CancelAnswer, error) {
	answer := api.CancelAnswer{RunIDs: []string{}, DryRun: r.DryRun}
	statuses := []api.Status{api.Queued, api.Preparing, api.Running, api.Waiting}
	q := api.RunQuery{ComputerID: r.ComputerID, Since: r.Since, Until: r.Until}
	err := who.May(Operate)
	if r.Status != "" {
		err, statuses = first(err, oneOf("status", r.Status, statuses...)), []api.Status{r.Status}
	} else if q == (api.RunQuery{}) {
		err = first(err, invalid("give at least one of status, computer_id, since and until"))
	}
	if err == nil {
		_, err = c.checkQuery(ctx, who, q)
	}
	for i := 0; i < len(statuses) && err == nil && len(answer.RunIDs) <= api.MaxCancelled; i++ {
		q.Status, q.Limit = statuses[i], api.MaxCancelled+1
		var rows []readmodel.Run
		rows, err = current(ctx, c, streams.Runs, "", func(ctx context.Context) ([]readmodel.Run, error) {
			return c.db.Runs(ctx, who.Account, q, readmodel.Place{})
		})
		for _, row := range rows {
			if i == 0 || !slices.Contains(answer.RunIDs, row.ID) {
				answer.RunIDs = append(answer.RunIDs, row.ID)
			}
		}
	}
	answer.More, answer.RunIDs = len(answer.RunIDs) > api.MaxCancelled, answer.RunIDs[:min(len(answer.RunIDs), api.MaxCancelled)]
	if err != nil || r.DryRun {
		return answer, err
	}
	group, cancelling := errgroup.WithContext(ctx)
	group.SetLimit(cancelsAtOnce)
	for _, id := range answer.RunIDs {
		group.Go(func() error {
			if _, err := c.Cancel(cancelling, who, id); !fault.Is(err, fault.HistoryBroken) && !fault.Is(err, fault.RunErased) {
				return err
			}
			return nil
		})
	}
	return answer, group.Wait()
}
