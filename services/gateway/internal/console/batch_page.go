package console

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/batch"
	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// rowsOnPage is how many of a batch's rows a page shows.
const rowsOnPage = 50

// tones gives the class of the style sheet for the state of a batch, a row or a firing.
type tones struct{}

// Tone is the class for a state.
func (tones) Tone(state any) string {
	switch state {
	case api.BatchRunning, api.RowRunning, api.FiringRunning:
		return "busy"
	case api.BatchCompleted, api.RowSucceeded, api.FiringSucceeded:
		return "good"
	case api.BatchPaused, api.BatchWaiting, api.RowWaiting, api.FiringMissed:
		return "warn"
	case api.RowFailed, api.FiringFailed:
		return "bad"
	}
	return ""
}

// Done counts the rows that neither run nor are queued.
func (tones) Done(c api.BatchCounts) int { return c.Total - c.Queued - c.Running }

// batchView is the page of one batch.
type batchView struct {
	tones
	api.Batch
	Rows    []api.BatchRow
	Filling map[string]string
	// Approvals counts the rows that wait for a yes or a no.
	Approvals int
	Next      string
}

// Unstarted reports whether the first row has yet to be tried.
func (b batchView) Unstarted() bool { return b.Counts.Queued == b.Counts.Total }

// Use says what a column is for.
func (b batchView) Use(column string) string {
	var uses []string
	for variable, from := range b.Filling {
		if from == column {
			uses = append(uses, "fills "+variable)
		}
	}
	if slices.Sort(uses); column == b.Key {
		uses = append(uses, "key")
	}
	if len(uses) == 0 && len(b.Filling) > 0 {
		return "not used"
	}
	return strings.Join(uses, ", ")
}

// Fields is what a row has read.
func (batchView) Fields(row api.BatchRow) map[string]string {
	return batch.Fields(json.RawMessage(narrate.Readable(row.Data)))
}

// stateCount is how many rows are in a state.
type stateCount struct {
	State api.RowState
	Rows  int
}

// States lists the states that have rows.
func (b batchView) States() []stateCount {
	c := b.Counts
	return slices.DeleteFunc([]stateCount{
		{api.RowWaiting, c.Waiting}, {api.RowFailed, c.Failed}, {api.RowRunning, c.Running},
		{api.RowSucceeded, c.Succeeded}, {api.RowQueued, c.Queued}, {api.RowCancelled, c.Cancelled},
	}, func(s stateCount) bool { return s.Rows == 0 })
}

// InDoubt reports whether it is for a person to say if a row took effect.
func (batchView) InDoubt(row api.BatchRow) bool {
	if row.State == api.RowWaiting {
		return row.Reason == api.ReasonUncertainEffect || row.Reason == api.ReasonRestored
	}
	return row.Sent && (row.State == api.RowFailed || row.State == api.RowCancelled)
}

func batchPage(v *visit) (err error) {
	answer, err := v.core.Batch(v.ctx, v.who, v.id(), 0)
	if err != nil {
		return err
	}
	page, query := batchView{Batch: *answer.Batch}, v.r.URL.Query()
	list, err := v.core.Rows(v.ctx, v.who, v.id(), api.RowQuery{Limit: rowsOnPage, Before: query.Get("before"), State: api.RowState(query.Get("state"))})
	if page.Rows = list.Rows; err != nil {
		return err
	} else if list.NextBefore != nil {
		page.Next = home + withQuery(withQuery(v.page(), "done", ""), "before", *list.NextBefore)
	}
	if page.Filling, err = v.core.Filling(v.ctx, v.who, v.id()); err == nil && page.Counts.Waiting > 0 {
		var asking []api.BatchRow
		asking, err = v.askingRows()
		page.Approvals = len(asking)
	}
	if err != nil {
		return err
	}
	return v.show("batch", page)
}
