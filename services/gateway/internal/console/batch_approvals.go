package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// askingRows are the batch's rows that wait for a yes or a no.
func (v *visit) askingRows() (asking []api.BatchRow, _ error) {
	for q := (api.RowQuery{State: api.RowWaiting}); ; {
		list, err := v.core.Rows(v.ctx, v.who, v.id(), q)
		for _, row := range list.Rows {
			if need := row.RequiredAction; need != nil && need.Type == api.NeedApproval && need.Reason != api.ReasonReadRequest {
				asking = append(asking, row)
			}
		}
		if err != nil || list.NextBefore == nil {
			return asking, err
		}
		q.Before = *list.NextBefore
	}
}

// approvalTable lays the requests of several rows side by side, a column for each field.
type approvalTable struct {
	api.Batch
	Fields []string
	Lines  []approvalLine
}

// approvalLine is one row's requests.
type approvalLine struct {
	api.BatchRow
	// Answer names the run and what it asks, so that a yes holds for nothing else.
	Answer string
	// Sends is each request's method and address. Cells holds their fields by name.
	Sends []string
	Cells map[string]string
	// Caution is why the row should be looked at by itself. Such a row is not ticked.
	Caution string
}

func (t *approvalTable) add(row api.BatchRow) {
	d := row.RequiredAction.Details
	line := approvalLine{BatchRow: row, Answer: *row.RunID + " " + d.Fingerprint, Cells: map[string]string{}}
	put := func(name, value string) {
		if !slices.Contains(t.Fields, name) {
			t.Fields = append(t.Fields, name)
		}
		if before, repeated := line.Cells[name]; repeated {
			value = before + "\n" + value
		}
		line.Cells[name] = value
	}
	for _, request := range d.Requests {
		line.Sends = append(line.Sends, request.Method+" "+request.Address)
		for _, field := range request.Fields {
			if !field.Token {
				put(field.Name, field.Value)
			}
		}
		if request.Omitted > 0 {
			line.Caution = "It has more fields than are shown."
		}
	}
	if len(d.Requests) == 0 {
		line.Sends = []string{strings.TrimSpace(fmt.Sprint(d.Method, " ", d.Control, " ", cmp.Or(d.URL, d.Origin)))}
		for _, field := range d.Form {
			put(field.Label, field.Value)
		}
	}
	if d.Page != nil && len(d.Page.Amounts) > 0 {
		put("Amounts on the page", strings.Join(d.Page.Amounts, "\n"))
	}
	switch {
	case len(d.Earlier) > 0 || row.Reason == api.ReasonHeldWrite:
		line.Caution = "It may repeat a write that has already left."
	case len(d.Changes) > 0:
		line.Caution = "It differs from what was approved before."
	}
	t.Lines = append(t.Lines, line)
}

func approvalsPage(v *visit) error {
	answer, err := v.core.Batch(v.ctx, v.who, v.id(), 0)
	if err != nil {
		return err
	}
	rows, err := v.askingRows()
	if err != nil {
		return err
	}
	table := approvalTable{Batch: *answer.Batch}
	for _, row := range rows {
		table.add(row)
	}
	return v.show("batch-approvals", table)
}

// answerRows gives one answer to each ticked row. One that has moved on meanwhile does not stop the others.
func answerRows(v *visit) (err error) {
	ticked := v.r.PostForm["row"]
	if len(ticked) == 0 {
		return fault.New(fault.InvalidRequest, "tick the rows that your answer is for")
	}
	missed := 0
	for _, answer := range ticked {
		runID, fingerprint, _ := strings.Cut(answer, " ")
		if failure := v.core.AnswerRow(v.ctx, v.who, runID, fingerprint, v.text("answer") == "yes"); failure != nil {
			missed, err = missed+1, cmp.Or(err, failure)
		}
	}
	if cause := fault.From(err); err != nil && missed < len(ticked) {
		return fault.New(cause.Code, "%d of the %d rows were answered. The others were not: %s", len(ticked)-missed, len(ticked), cause.Message)
	}
	return v.then("/batches/"+v.id()+"?done=answered", err)
}
