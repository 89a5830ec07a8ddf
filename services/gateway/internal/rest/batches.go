package rest

import (
	"bytes"
	"encoding/json"
	"io"
	"mime"
	"net/http"
	"strconv"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

func (r router) batches() {
	read, add := r.group("/api/batches", core.Read), r.group("/api/batches", core.Operate)
	read(get, "", paged(func(c call, q api.PageQuery) error { return c.ok(r.Core.Batches(c.ctx, c.who, q)) }))
	read(get, "/:id", r.getBatch)
	read(get, "/:id/rows", paged(func(c call, q api.PageQuery) error {
		state := api.RowState(strings.ToLower(strings.TrimSpace(c.QueryParam("state"))))
		return c.ok(r.Core.Rows(c.ctx, c.who, c.id(), api.RowQuery{Limit: q.Limit, Before: q.Before, State: state}))
	}))
	read(get, "/:id/results.csv", r.resultsCSV)
	read(get, "/:id/results.json", r.resultsJSON)
	add(post, "", r.createBatch)
	add(post, "/:id/cancel", func(c call) error { return c.ok(r.Core.CancelBatch(c.ctx, c.who, c.id())) })
	add(post, "/:id/retry", func(c call) error { return c.ok(r.Core.RetryBatch(c.ctx, c.who, c.id())) })
	add(post, "/:id/pause", func(c call) error { return c.ok(r.Core.PauseBatch(c.ctx, c.who, c.id())) })
	add(post, "/:id/resume", taking(func(c call, b api.ResumeRequest) error { return c.ok(r.Core.ResumeBatch(c.ctx, c.who, c.id(), b)) }))
	add(post, "/:id/rows/:number/settle", taking(func(c call, b api.RowSettlement) error {
		number, err := strconv.Atoi(c.Param("number"))
		if err != nil {
			return fault.New(fault.NotFound, "there is no row %.40q", c.Param("number")).Advise("Give the row's number, not its key.")
		}
		return c.ok(r.Core.SettleRow(c.ctx, c.who, c.id(), number, b))
	}))
	r.group("/api/admin/batches", core.Administer)(remove, "/:id", func(c call) error { return c.done(r.Core.EraseBatch(c.ctx, c.who, c.id())) })
	r.group("/api/runs", core.Operate)(post, "/cancel", taking(func(c call, b api.CancelRequest) error { return c.ok(r.Core.CancelRuns(c.ctx, c.who, b)) }))
}

func (r router) schedules() {
	read, add := r.group("/api/schedules", core.Read), r.group("/api/schedules", core.Operate)
	read(get, "", func(c call) error { return c.ok(r.Core.Schedules(c.ctx, c.who)) })
	read(get, "/:name", func(c call) error { return c.ok(r.Core.Schedule(c.ctx, c.who, c.id())) })
	read(get, "/:name/firings", paged(func(c call, q api.PageQuery) error { return c.ok(r.Core.Firings(c.ctx, c.who, c.id(), q)) }))
	add(put, "/:name", taking(func(c call, b api.ScheduleRequest) error { return c.ok(r.Core.PutSchedule(c.ctx, c.who, c.id(), b)) }))
	add(remove, "/:name", func(c call) error { return c.done(r.Core.DeleteSchedule(c.ctx, c.who, c.id())) })
	add(post, "/:name/pause", func(c call) error { return c.ok(r.Core.PauseSchedule(c.ctx, c.who, c.id())) })
	add(post, "/:name/resume", func(c call) error { return c.ok(r.Core.ResumeSchedule(c.ctx, c.who, c.id())) })
	add(post, "/:name/trigger", taking(func(c call, b api.TriggerRequest) error { return c.ok(r.Core.Trigger(c.ctx, c.who, c.id(), b)) }))
}

// paged makes a handler that is given the page that the request asks for.
func paged(handle func(call, api.PageQuery) error) func(call) error {
	return func(c call) error {
		q := c.query()
		page := api.PageQuery{Limit: q.limit(), Before: q.Get("before")}
		if q.err != nil {
			return q.err
		}
		return handle(c, page)
	}
}

func (r router) createBatch(c call) error {
	const tooLarge = "the body is larger than 64 MB; split the rows into several batches"
	length := c.Request().ContentLength
	if length > core.MaxBatchBody {
		return fault.New(fault.TooLarge, tooLarge)
	}
	data := bytes.NewBuffer(make([]byte, 0, max(length, 0)+bytes.MinRead))
	if _, err := data.ReadFrom(http.MaxBytesReader(c.Response().Writer, c.Request().Body, core.MaxBatchBody)); err != nil {
		return unread(err, tooLarge)
	}
	var body api.BatchRequest
	if err := core.DecodeBatch(data.Bytes(), &body); err != nil {
		return err
	}
	if err := c.mergeKey(&body); err != nil {
		return err
	}
	answer, err := r.Core.CreateBatch(c.ctx, c.who, body)
	if answer.Duplicate || body.DryRun {
		return c.ok(answer, err)
	}
	return c.created(answer, err)
}

func (r router) getBatch(c call) error {
	q := c.query()
	wait := q.wait()
	if q.err != nil {
		return q.err
	}
	return c.ok(r.Core.Batch(c.ctx, c.who, c.id(), wait))
}

// attachment returns the writer of a file that is sent in parts, and gives the reader time for the next.
func (c call) attachment(mediaType, extension string) io.Writer {
	if c.allowWriting(); !c.Response().Committed {
		c.Response().Header().Set("Content-Type", mediaType)
		c.Response().Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": c.id() + extension}))
	}
	return c.Response()
}

// whole breaks the connection of a file that failed half way, so that nobody takes it for complete.
func (c call) whole(err error) error {
	if err != nil && c.Response().Committed {
		panic(http.ErrAbortHandler)
	}
	return err
}

func (r router) resultsCSV(c call) error {
	return c.whole(r.Core.Results(c.ctx, c.who, c.id(), func() io.Writer { return c.attachment("text/csv; charset=utf-8", ".csv") }))
}

func (r router) resultsJSON(c call) error {
	separator := `{"next_before":null,"rows":[`
	err := r.Core.EachPage(c.ctx, c.who, c.id(), func(rows []api.BatchRow) error {
		page, err := json.Marshal(rows)
		if err == nil {
			_, err = c.attachment("application/json", ".json").Write(append([]byte(separator), page[1:len(page)-1]...))
		}
		separator = ","
		return err
	})
	if err == nil {
		_, err = io.WriteString(c.Response(), "]}\n")
	}
	return c.whole(err)
}
