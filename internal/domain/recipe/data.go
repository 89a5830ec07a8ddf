package recipe

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// extractData sees to it that each value which an agent reported is extracted
// afresh, or is a gap. It returns the schema in whose shape the steps then give the data.
func (d *draft) extractData() json.RawMessage {
	var data any
	if json.Unmarshal(d.result.Data, &data) != nil || data == nil || string(encode(data)) == "{}" {
		if d.answeredInWords() {
			d.gap("The run gave its answer in its summary alone, and no step extracts it. Add an extract, or run the goal with a result_schema.")
		}
		return d.request.ResultSchema
	}
	extracting := slices.DeleteFunc(slices.Clone(d.steps), func(s *step) bool { return s.As == "" })
	used := map[*step]bool{}
	schema := d.cover("", data, extracting, used)
	for _, s := range extracting {
		// What the agent left out of its data does not come back in. A script's own step may feed a later one.
		s.dropped = s.dropped || (!used[s] && !s.written)
	}
	if d.request.ResultSchema != nil || schema == nil || isPlain(data) {
		return d.request.ResultSchema
	}
	return encode(schema)
}

var askingWords = regexp.MustCompile(`(?i)(^|[.,:;] |\b(and|then) )(report|tell|find|what|which|how (many|much)|list|count|look up|add up|read|check)\b`)

// answeredInWords reports whether what a run was for is in its summary: it read a file, or it was asked something and produced nothing else.
func (d *draft) answeredInWords() bool {
	produced := len(d.downloads) > 0 || slices.ContainsFunc(d.steps, func(s *step) bool {
		return s.As != "" || (script.MayWrite(s.Action) && slices.ContainsFunc(slices.Concat(s.during, s.late), (*sent).matters))
	})
	return d.readFile || (!produced && askingWords.MatchString(d.values.goal))
}

// isPlain reports whether extracting gives data in this form by itself: an object of texts, and of lists of texts or rows.
func isPlain(data any) bool {
	fields, isObject := data.(map[string]any)
	for _, value := range fields {
		entries, isList := value.([]any)
		if !isList {
			entries = []any{map[string]any{"": value}}
		}
		for _, entry := range entries {
			for _, cell := range cellsOf(entry) {
				if _, isText := cell.(string); !isText {
					return false
				}
			}
		}
	}
	return isObject
}

// cover finds the steps for a value and those inside it, and gives their schema, or nil if none has a step.
func (d *draft) cover(name string, value any, extracting []*step, used map[*step]bool) map[string]any {
	fields, isObject := value.(map[string]any)
	if !isObject {
		if name = cmp.Or(name, "data"); d.reuse(name, value, extracting, used) || d.addTraced(name) {
			return schemaOf(value)
		}
		d.gap(fmt.Sprintf("The run reported %.80q, which could not be traced to one place on its last page. No step extracts it, so add an extract or an extract_table.", name))
		return nil
	}
	properties, required := map[string]any{}, []string{}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if schema := d.cover(strings.TrimPrefix(name+"."+key, "."), fields[key], extracting, used); schema != nil {
			properties[key], required = schema, append(required, key)
		}
	}
	if len(required) == 0 && name != "" {
		return nil
	}
	return map[string]any{"type": "object", "properties": properties, "required": required}
}

func schemaOf(value any) map[string]any {
	switch v := value.(type) {
	case float64:
		return map[string]any{"type": "number"}
	case bool:
		return map[string]any{"type": "boolean"}
	case []any:
		if len(v) == 0 {
			return map[string]any{"type": "array"}
		}
		return map[string]any{"type": "array", "items": schemaOf(v[0])}
	case map[string]any:
		properties := map[string]any{}
		for key, field := range v {
			properties[key] = schemaOf(field)
		}
		return map[string]any{"type": "object", "properties": properties}
	}
	return map[string]any{}
}

// reuse finds the step that extracted a value, under its name or another, and makes it give the value as it was reported.
func (d *draft) reuse(name string, value any, extracting []*step, used map[*step]bool) bool {
	for _, sameName := range []bool{true, false} {
		for _, s := range slices.Backward(extracting) {
			if used[s] || (s.As == name) != sameName {
				continue
			}
			var got any
			_ = json.Unmarshal(s.value, &got) // A script's step has no value here, and keeps its name.
			columns, fits := columnsFor(got, value)
			if (s.written && sameName) || (!s.written && fits) {
				if used[s], s.As = true, name; columns != nil {
					s.Columns = columns
				}
				return true
			}
		}
	}
	return false
}

// columnsFor reports whether a reported value is what was extracted, and for a table under which names its columns were reported.
func columnsFor(got, reported any) (map[string]string, bool) {
	rows, isTable := got.([]any)
	entries, isList := reported.([]any)
	switch {
	case got != nil && bytes.Equal(encode(got), encode(reported)):
		return nil, true
	case !isTable || !isList:
		return nil, means(got, reported)
	case len(rows) != len(entries):
		return nil, false
	}
	columns, headers := map[string]string{}, slices.Sorted(maps.Keys(cellsOf(rows[0])))
	for name := range cellsOf(entries[0]) {
		for _, header := range headers {
			fits := true
			for i := 0; i < len(rows) && fits; i++ {
				fits = means(cellsOf(rows[i])[header], cellsOf(entries[i])[name])
			}
			if fits && (columns[name] == "" || script.Name(header) == script.Name(name)) {
				columns[name] = header
			}
		}
	}
	return columns, len(columns) > 0 && len(columns) == len(cellsOf(entries[0]))
}

func cellsOf(entry any) map[string]any {
	if fields, ok := entry.(map[string]any); ok {
		return fields
	}
	return map[string]any{script.WholeEntry: entry}
}

// means reports whether a page's text was reported as a value.
func means(got, reported any) bool {
	text, isText := got.(string)
	switch v := reported.(type) {
	case string:
		return isText && strings.TrimSpace(v) == strings.TrimSpace(text)
	case float64:
		return script.Number(text) == strconv.FormatFloat(v, 'f', -1, 64)
	case bool:
		return slices.Contains(map[bool][]string{true: {"true", "yes"}, false: {"false", "no"}}[v], strings.ToLower(text))
	}
	return false
}

// addTraced adds the step that the executor found for a value on the run's last page.
func (d *draft) addTraced(name string) bool {
	i := slices.IndexFunc(d.traced, func(a browser.Action) bool { return a.As == name && !byPosition(a) })
	if i < 0 {
		return false
	}
	a := d.traced[i]
	a.Locator, a.After, a.Before = d.values.locator(browser.Target{Locator: a.Locator}), d.values.words(a.After), d.values.words(a.Before)
	d.add(a, browser.Target{})
	return true
}
