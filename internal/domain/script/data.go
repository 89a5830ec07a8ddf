package script

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

// WholeEntry is the name of a step's one column whose texts are the list's entries themselves.
const WholeEntry = "."

// Project keeps of a table's rows the columns that its step names, under the step's names for them.
func Project(step browser.Action, result json.RawMessage) (json.RawMessage, error) {
	var rows []map[string]json.RawMessage
	if len(step.Columns) == 0 || json.Unmarshal(result, &rows) != nil || rows == nil {
		return result, nil //nolint:nilerr // What is no table has no columns to choose.
	}
	entries := make([]json.RawMessage, len(rows))
	for i, row := range rows {
		kept := map[string]json.RawMessage{}
		for _, name := range slices.Sorted(maps.Keys(step.Columns)) {
			header := step.Columns[name]
			if step.Each != "" {
				header = name // The page has read each column by its selector.
			}
			var ok bool
			if kept[name], ok = field(row, header); !ok {
				return nil, fmt.Errorf("the table has no column %.80q, only %.80q", header, slices.Sorted(maps.Keys(row)))
			}
		}
		if entries[i] = kept[WholeEntry]; len(kept) > 1 || entries[i] == nil {
			entries[i] = encode(kept)
		}
	}
	return encode(entries), nil
}

// shape is as much of a JSON Schema as says what form a value takes.
type shape struct {
	Type       any                        `json:"type"`
	Properties map[string]json.RawMessage `json:"properties"`
	Items      json.RawMessage            `json:"items"`
	Ref        string                     `json:"$ref"`
	AnyOf      []json.RawMessage          `json:"anyOf"`
}

func (s shape) is(kind string) bool {
	kinds, _ := s.Type.([]any)
	return s.Type == kind || slices.Contains(kinds, any(kind))
}

// shaper is a whole schema, in which references are looked up.
type shaper json.RawMessage

// Shape puts extracted texts into the form that a schema asks for: numbers, booleans, its
// names for columns, and objects for names with dots. What cannot be converted stays as it is.
func Shape(data, schema json.RawMessage) json.RawMessage {
	return shaper(schema).value(data, schema)
}

func (root shaper) read(schema json.RawMessage) (s shape) {
	const longestChain = 8
	for range longestChain {
		s = shape{}
		_ = json.Unmarshal(schema, &s) // A schema such as true has no form.
		switch {
		case len(s.AnyOf) > 0 && s.Type == nil:
			schema = s.AnyOf[0]
		case strings.HasPrefix(s.Ref, "#/"):
			schema = json.RawMessage(root)
			for key := range strings.SplitSeq(s.Ref[2:], "/") {
				schema = fieldsOf(schema)[key]
			}
		default:
			return s
		}
	}
	return s
}

func fieldsOf(value json.RawMessage) (fields map[string]json.RawMessage) {
	_ = json.Unmarshal(value, &fields) // Anything else has no fields.
	return fields
}

func (root shaper) value(value, schema json.RawMessage) json.RawMessage {
	s, fields := root.read(schema), fieldsOf(value)
	var items []json.RawMessage
	var text string
	switch {
	case len(fields) == 1 && s.Type != nil && !s.is("object"):
		// The one column of a table, or the one thing that was extracted, is the value itself.
		return root.value(slices.Collect(maps.Values(fields))[0], schema)
	case fields != nil:
		return encode(root.object(fields, s))
	case json.Unmarshal(value, &items) == nil && items != nil:
		for i, item := range items {
			items[i] = root.value(item, s.Items)
		}
		return encode(items)
	case s.is("string") || json.Unmarshal(value, &text) != nil:
		return value
	}
	return json.RawMessage(cmp.Or(scalar(text, s), string(value)))
}

func (root shaper) object(fields map[string]json.RawMessage, s shape) map[string]json.RawMessage {
	names := map[string]string{}
	for name := range s.Properties {
		names[name] = name
	}
	shaped, nested := map[string]json.RawMessage{}, map[string]map[string]json.RawMessage{}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		outer, inner, dotted := strings.Cut(key, ".")
		if name, ok := field(names, key); ok {
			shaped[name] = root.value(fields[key], s.Properties[name])
		} else if dotted && names[outer] != "" {
			if nested[outer] == nil {
				nested[outer] = map[string]json.RawMessage{}
			}
			nested[outer][inner] = fields[key]
		} else {
			shaped[key] = fields[key]
		}
	}
	for name, inner := range nested {
		shaped[name] = root.value(encode(inner), s.Properties[name])
	}
	return shaped
}

func encode(value any) json.RawMessage {
	data, _ := json.Marshal(value) // Its parts were read from JSON.
	return data
}

// scalar is a text as the JSON of a number, a boolean or null, or empty if it is none that the schema takes.
func scalar(text string, s shape) string {
	word := strings.ToLower(strings.TrimSpace(text))
	switch {
	case word == "" && s.is("null"):
		return "null"
	case s.is("boolean") && (word == "true" || word == "yes"):
		return "true"
	case s.is("boolean") && (word == "false" || word == "no"):
		return "false"
	case s.is("number") || s.is("integer"):
		return Number(text)
	}
	return ""
}

var (
	// amount is a text with one number in it: its sign or bracket, and its digits with their separators.
	amount = regexp.MustCompile(`^(?:[^\d]*?(?:^|[\s:\p{Sc}])([-−])[\p{Sc}\s]*|(\()\p{Sc}?|[^\d]*?)(\.?\d(?:[\d.,'\x{a0}\x{202f} ]*\d)?)([^\d]*)$`)
	// The ways to write a number. A lone comma before three digits groups them, and a lone point is a decimal one.
	pointDecimal = regexp.MustCompile(`^(\d*|[1-9]\d{0,2}([,'\x{a0}\x{202f} ]\d{2,3})*[,'\x{a0}\x{202f} ]\d{3})(\.\d+)?$`)
	commaDecimal = regexp.MustCompile(`^(\d+|[1-9]\d{0,2}([.'\x{a0}\x{202f} ]\d{3})+)(,\d+)?$`)
	// multiplied follows a number that is not the whole amount, as in 1.2k.
	multiplied = regexp.MustCompile(`(?i)^\s?(k|m|bn|thousand|million|billion)\b`)
)

// Number is the one number in a text such as "€1,234.50" or "12 items", as JSON, or empty if there is not exactly one.
func Number(text string) string {
	parts := amount.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil || multiplied.MatchString(parts[4]) {
		return ""
	}
	digits, decimal := parts[3], '.'
	if !pointDecimal.MatchString(digits) {
		if decimal = ','; !commaDecimal.MatchString(digits) {
			return ""
		}
	}
	value, err := strconv.ParseFloat(strings.Map(func(r rune) rune {
		switch {
		case r == decimal:
			return '.'
		case r >= '0' && r <= '9':
			return r
		}
		return -1
	}, digits), 64)
	const exact = 1 << 53
	if err != nil || value >= exact {
		return ""
	}
	if parts[1] != "" || (parts[2] != "" && parts[4] == ")" && strings.ContainsRune(digits, decimal)) {
		value = -value
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}
