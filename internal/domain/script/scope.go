package script

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/ramtrail/ramtrail/pkg/api"
)

// MaxItems bounds the list of a for_each. Longer lists are a batch's job.
const MaxItems = 1000

// Scope is what a step's placeholders can name. A loop's item hides a variable,
// and a variable hides extracted data.
type Scope struct {
	Variables api.Variables
	Extracted map[string]json.RawMessage
	// Latest is what the steps of loops extracted for their current item. Inside a loop it hides Extracted, which has it for all.
	Latest map[string]json.RawMessage
	items  map[string]json.RawMessage
}

// With is the scope inside a loop.
func (s Scope) With(name string, item json.RawMessage) Scope {
	items := map[string]json.RawMessage{}
	maps.Copy(items, s.items)
	items[name], s.items = item, items
	return s
}

// Text is the value of a name such as "city" or "row.due_date".
func (s Scope) Text(name string) (string, bool) {
	if value, ok := s.items[name]; ok {
		return textOf(value), true
	}
	if text, ok := s.Variables[name]; ok {
		return text, true
	}
	value, ok := s.Extracted[name]
	if latest, looped := s.Latest[name]; looped && s.items != nil {
		value, ok = latest, string(latest) != "null"
	}
	if dot := strings.LastIndexByte(name, '.'); !ok && dot > 0 {
		object, _ := s.Text(name[:dot])
		var fields map[string]json.RawMessage
		_ = json.Unmarshal([]byte(object), &fields) // Anything else has no fields.
		value, ok = field(fields, name[dot+1:])
	}
	return textOf(value), ok
}

// List is the items of the list that a for_each names, with or without braces.
func (s Scope) List(name string) ([]json.RawMessage, error) {
	name = ListName(name)
	text, ok := s.Text(name)
	var items []json.RawMessage
	switch {
	case !ok:
		return nil, fmt.Errorf("there is no list named %.80q", name)
	case strings.TrimSpace(text) == "":
	case json.Unmarshal([]byte(text), &items) != nil:
		return nil, fmt.Errorf(`%.80q is not a list; write one as ["a", "b"]`, name)
	case len(items) > MaxItems:
		return nil, fmt.Errorf("%.80q has %d items, and the limit of a loop is %d; use a batch for more", name, len(items), MaxItems)
	}
	return items, nil
}

// ListName is the name of the list that a for_each has in its in.
func ListName(in string) string { return strings.Trim(in, "{} ") }

func textOf(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return text
	}
	return string(value)
}

// field finds a field by its name, or else whatever its letter case and spacing.
func field[V any](fields map[string]V, name string) (value V, ok bool) {
	if value, ok = fields[name]; ok {
		return value, true
	}
	keys := slices.DeleteFunc(slices.Collect(maps.Keys(fields)), func(key string) bool { return Name(key) != Name(name) })
	if len(keys) != 1 {
		return value, false
	}
	return fields[keys[0]], true
}

// Name is a label as the name of a variable: "Due date *" is due_date.
func Name(label string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return !isWordRune(r) }), "_")
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }
