package core

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/batch"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/usecase/batches"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// previewRows is how many rows a dry run shows.
const previewRows = 100

// CreateBatch stores a batch, whose rows a scheduler then runs. The same key, rows and run give the same batch for ever.
func (c *Core) CreateBatch(ctx context.Context, who Caller, r api.BatchRequest) (api.BatchAnswer, error) {
	return c.createBatch(ctx, who, batches.Request{BatchRequest: r})
}

// UploadBatch is CreateBatch with the rows in a file that is not kept.
func (c *Core) UploadBatch(ctx context.Context, who Caller, r api.BatchRequest, name string, data []byte) (api.BatchAnswer, error) {
	return c.createBatch(ctx, who, batches.Request{BatchRequest: r, Upload: &batches.Upload{Name: name, Data: data}})
}

func (c *Core) createBatch(ctx context.Context, who Caller, r batches.Request) (api.BatchAnswer, error) {
	err := first(who.May(Operate), mayRelax(who, r.Run.Policy))
	if !r.DryRun {
		err = first(err, checkKey(r.IdempotencyKey))
	}
	if err != nil {
		return api.BatchAnswer{}, err
	}
	id := batch.ID(who.Account, r.IdempotencyKey)
	if !r.DryRun {
		if answer, err := c.repeatedBatch(ctx, who, id, r); err != nil || answer.Duplicate {
			return answer, err
		}
	}
	a, err := c.Account(ctx, who.Account)
	if err != nil {
		return api.BatchAnswer{}, err
	}
	plan, err := c.batches.Plan(ctx, who.Account, a, r)
	if err != nil {
		return api.BatchAnswer{}, err
	} else if r.DryRun {
		return api.BatchAnswer{Preview: new(plan.Binding.Preview(plan.Table, plan.Run, previewRows))}, nil
	}
	if err := c.batches.Create(ctx, who.Actor(), who.Account, id, plan, ""); errors.Is(err, eventlog.ErrConflict) {
		if answer, err := c.repeatedBatch(ctx, who, id, r); err != nil || answer.Duplicate {
			return answer, err
		}
		return api.BatchAnswer{}, unavailable("another request with this idempotency_key is being stored")
	} else if err != nil {
		return api.BatchAnswer{}, err
	}
	return c.Batch(ctx, who, id, 0)
}

// repeatedBatch answers a request whose key has made a batch before. For any other, Duplicate is false.
func (c *Core) repeatedBatch(ctx context.Context, who Caller, id string, r batches.Request) (api.BatchAnswer, error) {
	origin, err := c.batches.Origin(ctx, who.Account, id)
	if fault.Is(err, fault.NotFound) {
		return api.BatchAnswer{}, nil
	} else if err == nil {
		err = c.batches.Repeats(ctx, who.Account, origin, r)
	}
	if err != nil {
		return api.BatchAnswer{}, err
	}
	answer, err := c.Batch(ctx, who, id, 0)
	answer.Duplicate = true
	return answer, err
}

// Batch is a batch. With a wait in seconds, it returns once no row runs or is about to, or that time is over.
func (c *Core) Batch(ctx context.Context, who Caller, id string, wait float64) (api.BatchAnswer, error) {
	if err := first(who.May(Read), between("wait", wait, 0, api.MaxWaitSeconds)); err != nil {
		return api.BatchAnswer{}, err
	}
	origin, err := c.batches.Origin(ctx, who.Account, id)
	if err != nil {
		return api.BatchAnswer{}, err
	}
	tally, err := c.batches.Progress(ctx, who.Account, id)
	if err == nil && wait > 0 {
		err = c.awaitBatch(ctx, who, tally, time.Duration(wait*float64(time.Second)))
	}
	return api.BatchAnswer{Batch: new(origin.View(*tally.State))}, err
}

func (c *Core) awaitBatch(ctx context.Context, who Caller, tally *eventlog.Subject[*batch.Tally], wait time.Duration) error {
	// It takes its place among the gateway's waiters, though the log wakes it.
	_, leave, err := c.waiters.watch(tally.Name)
	if err != nil {
		return err
	}
	defer leave()
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	go func() {
		select {
		case <-c.waiters.closing:
			cancel()
		case <-waiting.Done():
		}
	}()
	if err := tally.Wait(waiting, (*batch.Tally).Stopped); err != nil && waiting.Err() == nil {
		return err
	}
	return c.stillValid(ctx, who)
}

// Batches is a page of the account's batches, newest first.
func (c *Core) Batches(ctx context.Context, who Caller, q api.PageQuery) (api.BatchList, error) {
	list, limit := api.BatchList{Batches: []api.Batch{}}, cmp.Or(q.Limit, api.DefaultRunsLimit)
	err := first(who.May(Read), between("limit", limit, 1, api.MaxRunsLimit))
	if q.Before != "" && !strings.Contains(q.Before, "_batch_") {
		err = first(err, invalid("before must be the next_before of an earlier page"))
	}
	if err != nil {
		return list, err
	}
	places, err := c.batchPlaces(ctx, who.Account)
	if q.Before != "" {
		end, _ := slices.BinarySearch(places, q.Before)
		places = places[:end]
	}
	for i := len(places) - 1; i >= 0 && err == nil; i-- {
		if len(list.Batches) == limit {
			list.NextBefore = &places[i+1]
			break
		}
		_, id, _ := strings.Cut(places[i], "_")
		var answer api.BatchAnswer
		if answer, err = c.Batch(ctx, who, id, 0); err == nil {
			list.Batches = append(list.Batches, *answer.Batch)
		}
	}
	return list, err
}

// batchPlaces gives each of an account's batches a text that sorts by the time of its creation and ends in its id, oldest first.
func (c *Core) batchPlaces(ctx context.Context, accountID string) (places []string, err error) {
	subjects, err := c.node.Log.Subjects(ctx, streams.Batch(accountID, "*"))
	for _, subject := range subjects {
		place, known := c.folds.places.Get(subject)
		if !known {
			var origin batches.Origin
			if origin, err = c.batches.Origin(ctx, accountID, streams.Parse(subject).ID); fault.Is(err, fault.NotFound) || fault.Is(err, fault.HistoryBroken) {
				err = nil
				continue
			} else if err != nil {
				return nil, err
			}
			place = fmt.Sprintf("%016d_%s", origin.At.UnixMicro(), origin.ID)
			c.folds.places.Add(subject, place)
		}
		places = append(places, place)
	}
	slices.Sort(places)
	return places, err
}

// Filling says which column fills each of a batch's variables. One that has its default maps to the empty text.
func (c *Core) Filling(ctx context.Context, who Caller, id string) (map[string]string, error) {
	if err := who.May(Read); err != nil {
		return nil, err
	}
	origin, err := c.batches.Origin(ctx, who.Account, id)
	if err != nil {
		return nil, err
	}
	filling := map[string]string{}
	for _, name := range batch.Needs(origin.Sealed.Run) {
		filling[name] = ""
		if column, filled := origin.Binding.Variables[name]; filled {
			filling[name] = origin.Binding.Columns[column]
		}
	}
	return filling, nil
}
