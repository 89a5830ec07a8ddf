package core

import (
	"cmp"
	"context"
	"io"
	"strconv"

	"github.com/ramtrail/ramtrail/internal/domain/batch"
	"github.com/ramtrail/ramtrail/internal/platform/safecsv"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/internal/usecase/batches"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/streams"
)

// maxRowPageBytes ends a page of rows early, so that large cells or data cannot make it huge.
const maxRowPageBytes = 8 << 20

// Rows is a page of a batch's rows, in the order of the input. Cells come from
// the batch's blobs and outcomes from the runs, so erasing a run erases its data.
func (c *Core) Rows(ctx context.Context, who Caller, id string, q api.RowQuery) (api.RowList, error) {
	list, limit := api.RowList{Rows: []api.BatchRow{}}, cmp.Or(q.Limit, api.DefaultRowsLimit)
	from, bad := strconv.Atoi(cmp.Or(q.Before, "1"))
	err := first(between("limit", limit, 1, api.MaxRowsLimit),
		oneOf("state", cmp.Or(q.State, api.RowQueued), api.RowQueued, api.RowRunning, api.RowWaiting, api.RowSucceeded, api.RowFailed, api.RowCancelled))
	if bad != nil || from < 1 {
		err = first(err, invalid("before must be the next_before of an earlier page"))
	}
	if err := first(who.May(Read), err); err != nil {
		return list, err
	}
	var created batch.Created
	var erased bool
	var numbers []int
	var states []batch.Row
	err = c.withBatch(ctx, who, Read, id, func(s *batches.Subject) error {
		created, erased = s.State.Created, s.State.Erased
		for number := from; number <= created.Rows && len(numbers) <= limit; number++ {
			if row := s.State.Row(number); q.State == "" || row.State == q.State {
				numbers, states = append(numbers, number), append(states, row)
			}
		}
		return nil
	})
	if err != nil {
		return list, err
	}
	cells := c.batches.Cells(who.Account, id, created.Parts)
	return current(ctx, c, streams.Runs, "", func(ctx context.Context) (api.RowList, error) {
		list, size := api.RowList{Rows: make([]api.BatchRow, 0, len(numbers))}, 0
		for i, number := range numbers {
			if i == limit || size > maxRowPageBytes {
				list.NextBefore = new(strconv.Itoa(number))
				break
			}
			input, err := make([]string, len(created.Binding.Columns)), error(nil)
			if !erased {
				input, err = cells.Row(ctx, number)
			}
			var r readmodel.Run
			if err == nil && states[i].Run != "" {
				r, err = c.db.Run(ctx, states[i].Run)
			}
			if err := first(err, c.checkReady(ctx, who, r.Run)); err != nil {
				return list, err
			}
			row := created.Binding.View(number, input, states[i], r.Run)
			for _, cell := range input {
				size += len(cell)
			}
			list.Rows, size = append(list.Rows, row), size+len(row.Data)
		}
		return list, nil
	})
}

// EachPage visits all of a batch's rows, a page at a time.
func (c *Core) EachPage(ctx context.Context, who Caller, id string, visit func([]api.BatchRow) error) error {
	for q := (api.RowQuery{}); ; {
		page, err := c.Rows(ctx, who, id, q)
		if err == nil {
			err = visit(page.Rows)
		}
		if err != nil || page.NextBefore == nil {
			return err
		}
		q.Before = *page.NextBefore
	}
}

// Results writes a batch's rows as CSV. It calls open before each page, and not at all if it refuses.
func (c *Core) Results(ctx context.Context, who Caller, id string, open func() io.Writer) error {
	if err := who.May(Read); err != nil {
		return err
	}
	origin, err := c.batches.Origin(ctx, who.Account, id)
	if err != nil {
		return err
	}
	sheet := origin.Sheet()
	lines := [][]string{sheet.Header()}
	return c.EachPage(ctx, who, id, func(rows []api.BatchRow) error {
		for _, row := range rows {
			lines = append(lines, sheet.Line(row))
		}
		_, err := open().Write(safecsv.Encode(lines))
		lines = lines[:0]
		return err
	})
}
