package batch

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/api"
)

// Sheet lays a batch's results out as a spreadsheet: the input's columns, then
// each row's state, data, error and run, then a column for each field of the
// data that the request names.
type Sheet struct {
	columns, fields []string
}

// Sheet is the layout of the batch's results.
func (c Created) Sheet() Sheet {
	var schema struct{ Properties map[string]json.RawMessage }
	_ = json.Unmarshal(c.Run.ResultSchema, &schema) // a schema of another shape names no fields
	s := Sheet{columns: c.Binding.Columns, fields: slices.Sorted(maps.Keys(schema.Properties))}
	for _, step := range c.Run.Steps {
		if step.As != "" && !slices.Contains(s.fields, step.As) {
			s.fields = append(s.fields, step.As)
		}
	}
	return s
}

// Header is the first line. A name that the input has already is given the prefix "result.".
func (s Sheet) Header() []string {
	header := slices.Clone(s.columns)
	added := []string{"state", "data", "error", "run_id"}
	for _, field := range s.fields {
		added = append(added, "data."+field)
	}
	for _, name := range added {
		for slices.ContainsFunc(header, func(taken string) bool { return strings.EqualFold(taken, name) }) {
			name = "result." + name
		}
		header = append(header, name)
	}
	return header
}

// Line is a row's cells.
func (s Sheet) Line(row api.BatchRow) []string {
	var line []string
	for _, column := range s.columns {
		line = append(line, row.Input[column])
	}
	line = append(line, string(row.State), cellOf(row.Data), row.Error, "")
	if row.RunID != nil {
		line[len(line)-1] = *row.RunID
	}
	var data map[string]json.RawMessage
	_ = json.Unmarshal(row.Data, &data) // data that is no object has no fields
	for _, field := range s.fields {
		line = append(line, cellOf(data[field]))
	}
	return line
}

// Fields is a row's data as text, by the name of each field. Data that is no object has the name "data".
func Fields(data json.RawMessage) map[string]string {
	var object map[string]json.RawMessage
	if json.Unmarshal(data, &object) != nil && len(data) > 0 {
		return map[string]string{"data": cellOf(data)}
	}
	fields := map[string]string{}
	for name, value := range object {
		fields[name] = cellOf(value)
	}
	return fields
}

// cellOf is a string's text, and the JSON of any other value.
func cellOf(value json.RawMessage) (text string) {
	if json.Unmarshal(value, &text) != nil && string(value) != "{}" {
		return string(value)
	}
	return text
}

// View is a row as clients see it, given its cells and its newest run. That is the zero value if it has none, or has been erased.
func (b Binding) View(number int, cells []string, row Row, r api.Run) api.BatchRow {
	v := api.BatchRow{
		Number: number, Key: b.KeyOf(number, cells), State: row.State, Sent: row.Sent, Attempts: row.Attempt,
		SettledBy: row.SettledBy, Input: b.Input(cells),
	}
	if row.Run != "" {
		v.RunID = &row.Run
	}
	if row.State == api.RowQueued || row.State == api.RowRunning {
		return v
	}
	if r.Result != nil {
		v.Data, v.Error = r.Result.Data, r.Result.Summary
	}
	switch v.Reason, v.RequiredAction = row.Reason, r.RequiredAction; {
	case row.State == api.RowSucceeded:
		v.Error = ""
	case row.SettledBy != "":
		v.Error = "A person has said that the site does not have this row."
	case row.Uncertain() && r.RequiredAction == nil:
		v.Error = strings.TrimSpace("The row may or may not have been entered. Look at the site, then settle the row. " + v.Error)
	}
	return v
}
