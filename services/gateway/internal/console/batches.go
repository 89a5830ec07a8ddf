package console

import (
	"cmp"
	"io"
	"mime"
	"strconv"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

var _ = register(section{
	Title: "Batches", Path: "/batches", Order: 40, Inbox: pausedBatches,
	Done: map[string]string{
		"retried":    "The rows that had no effect are queued again.",
		"unretried!": "No row could be retried. One that has sent something goes again only once you have said that the site does not have it.",
		"settled":    "The row was settled.", "answered": "Your answer was given to each row that you ticked.",
	},
	Routes: []route{
		get("/batches", core.Read, batchesPage), get("/batches/new", core.Operate, newBatchPage),
		post("/batches", core.Operate, uploadBatch, newBatchPage),
		get("/batches/{id}", core.Read, batchPage), get("/batches/{id}/results.csv", core.Read, batchResults),
		post("/batches/{id}/resume", core.Operate, resumeBatch, batchPage),
		post("/batches/{id}/pause", core.Operate, func(v *visit) error { return v.backToBatch(v.core.PauseBatch(v.ctx, v.who, v.id())) }, batchPage),
		post("/batches/{id}/cancel", core.Operate, func(v *visit) error { return v.backToBatch(v.core.CancelBatch(v.ctx, v.who, v.id())) }, batchPage),
		post("/batches/{id}/retry", core.Operate, retryBatch, batchPage),
		post("/batches/{id}/settle", core.Approve, settleRow, batchPage),
		get("/batches/{id}/approvals", core.Read, approvalsPage),
		post("/batches/{id}/approvals", core.Approve, answerRows, approvalsPage),
	},
})

func batchesPage(v *visit) error {
	list, err := v.core.Batches(v.ctx, v.who, api.PageQuery{Before: v.r.FormValue("before")})
	if err != nil {
		return err
	}
	return v.show("batches", struct {
		tones
		api.BatchList
		Pager pager
	}{BatchList: list, Pager: v.pager(list.NextBefore)})
}

func pausedBatches(v *visit) (items []inboxItem, err error) {
	list, err := v.core.Batches(v.ctx, v.who, api.PageQuery{})
	for _, b := range list.Batches {
		item := inboxItem{Title: "Batch " + cmp.Or(b.Name, b.IdempotencyKey), Link: home + "/batches/" + b.ID, Since: b.UpdatedAt, Right: core.Operate}
		switch {
		case b.Pause != nil && b.Pause.Reason != api.ReasonRequested:
			item.Words, item.Needs = b.Pause.Message, "Paused"
		case b.Counts.Waiting > 0:
			item.Words, item.Needs = "Rows that wait for a person: "+strconv.Itoa(b.Counts.Waiting)+".", "Rows wait"
		default:
			continue
		}
		items = append(items, item)
	}
	return items, err
}

func newBatchPage(v *visit) error {
	form, err := v.workForm()
	if err != nil {
		return err
	}
	return v.show("batch-new", form)
}

// uploadBatch stores a batch paused, so that the person sees its rows as they were understood before any runs.
func uploadBatch(v *visit) error {
	run, err := v.work()
	name, data, unread := v.file("spreadsheet")
	if err = cmp.Or(err, unread); err != nil {
		return err
	} else if name == "" {
		return fault.New(fault.InvalidRequest, "choose a file of rows")
	}
	spec := api.BatchSpec{Name: name, Key: v.text("key"), Sheet: v.text("sheet"), DateFormat: v.text("date_format")}
	answer, err := v.core.UploadBatch(v.ctx, v.who, api.BatchRequest{IdempotencyKey: v.once(), Run: run, BatchSpec: spec, Paused: true}, name, data)
	return v.backToBatch(answer, err)
}

func (v *visit) backToBatch(answer api.BatchAnswer, err error) error {
	if err != nil {
		return err
	}
	return v.goTo("/batches/" + answer.Batch.ID)
}

func batchResults(v *visit) error {
	begun := false
	return v.core.Results(v.ctx, v.who, v.id(), func() io.Writer {
		if !begun {
			begun = true
			v.w.Header().Set("Content-Type", "text/csv; charset=utf-8")
			v.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": "results-" + v.id() + ".csv"}))
			// Without this mark Excel takes the file for its own locale's encoding.
			_, _ = io.WriteString(v.w, "\ufeff")
		}
		return v.w
	})
}

func resumeBatch(v *visit) error {
	concurrency, err := v.number("concurrency", "concurrency")
	rate, badRate := v.number("rate", "rate")
	if err = cmp.Or(err, badRate); err != nil {
		return err
	}
	r := api.ResumeRequest{Pace: api.Pace{Concurrency: concurrency, Rate: float64(rate)}, TryFirst: v.ticked("try_first")}
	return v.backToBatch(v.core.ResumeBatch(v.ctx, v.who, v.id(), r))
}

func retryBatch(v *visit) error {
	answer, err := v.core.RetryBatch(v.ctx, v.who, v.id())
	if answer.Retried == 0 {
		return v.then("/batches/"+v.id()+"?done=unretried", err)
	}
	return v.then("/batches/"+v.id()+"?done=retried", err)
}

func settleRow(v *visit) error {
	number, err := v.number("row", "row")
	if err == nil {
		_, err = v.core.SettleRow(v.ctx, v.who, v.id(), number, api.RowSettlement{Happened: new(v.text("happened") == "yes")})
	}
	return v.then("/batches/"+v.id()+"?done=settled", err)
}
