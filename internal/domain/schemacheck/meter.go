package schemacheck

import (
	"errors"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// A check may take leastSteps, and stepsPerValue more for each value in the data, up to mostSteps. A step is
// about one subschema applied to one value. Plain schemas take two or three for a value.
const (
	leastSteps    = 100_000
	stepsPerValue = 20
	mostSteps     = 2_000_000
	bytesPerStep  = 256
)

var errTooCostly = errors.New("checking this takes too much work; simplify the schema, above all anyOf, oneOf and allOf branches that refer to further ones")

// meter bounds the work of a check, which a small schema can make exponential.
type meter struct {
	on    bool
	steps int
	// spent says why the check was given up.
	spent error
	// matching is the time spent on patterns that backtrack.
	matching time.Duration
}

func (m *meter) start(value any) {
	*m = meter{on: true, steps: min(leastSteps+stepsPerValue*count(value), mostSteps)}
}

func count(value any) int {
	n := 1
	switch v := value.(type) {
	case map[string]any:
		for _, inner := range v {
			n += count(inner)
		}
	case []any:
		for _, inner := range v {
			n += count(inner)
		}
	case string:
		n += len(v) / bytesPerStep
	}
	return n
}

func (m *meter) charge(steps int, value any) error {
	if !m.on {
		return nil
	}
	switch v := value.(type) {
	case map[string]any:
		steps += len(v)
	case []any:
		steps += len(v)
	case string:
		steps += len(v) / bytesPerStep
	}
	if m.steps -= steps; m.steps < 0 && m.spent == nil {
		m.spent = errTooCostly
	}
	return m.spent
}

// attach puts the meter on a schema and all that it leads to. It takes the place of
// the format, which is the one hook that the library calls before it goes deeper.
func (m *meter) attach(s *jsonschema.Schema, seen map[*jsonschema.Schema]bool) {
	if seen[s] {
		return
	}
	seen[s] = true
	inPlace, deeper := subschemas(s)
	steps, format := 1+len(inPlace), s.Format
	s.Format = &jsonschema.Format{Validate: func(value any) error {
		if err := m.charge(steps, value); err != nil || format == nil {
			return err
		}
		return format.Validate(value)
	}}
	if format != nil {
		s.Format.Name = format.Name
	}
	for _, sub := range slices.Concat(inPlace, deeper) {
		m.attach(sub, seen)
	}
}

// subschemas lists those that apply to the same value, and those that apply to its parts.
func subschemas(s *jsonschema.Schema) (inPlace, deeper []*jsonschema.Schema) {
	inPlace = slices.Concat([]*jsonschema.Schema{s.Ref, s.RecursiveRef, s.Not, s.If, s.Then, s.Else},
		s.AllOf, s.AnyOf, s.OneOf, slices.Collect(maps.Values(s.DependentSchemas)))
	if s.DynamicRef != nil {
		inPlace = append(inPlace, s.DynamicRef.Ref)
	}
	for _, dependency := range s.Dependencies {
		inPlace = append(inPlace, schemasIn(dependency)...)
	}
	deeper = slices.Concat([]*jsonschema.Schema{s.PropertyNames, s.UnevaluatedProperties, s.Contains, s.Items2020, s.UnevaluatedItems, s.ContentSchema},
		s.PrefixItems, slices.Collect(maps.Values(s.Properties)), slices.Collect(maps.Values(s.PatternProperties)),
		schemasIn(s.AdditionalProperties), schemasIn(s.Items), schemasIn(s.AdditionalItems))
	absent := func(sub *jsonschema.Schema) bool { return sub == nil }
	return slices.DeleteFunc(inPlace, absent), slices.DeleteFunc(deeper, absent)
}

func schemasIn(field any) []*jsonschema.Schema {
	if one, ok := field.(*jsonschema.Schema); ok {
		return []*jsonschema.Schema{one}
	}
	list, _ := field.([]*jsonschema.Schema)
	return list
}

// dynamicAnchors lists the places in a document that a $dynamicRef may reach although no compiled schema points there.
func dynamicAnchors(doc any, at string) (places []string) {
	switch v := doc.(type) {
	case map[string]any:
		if _, anchored := v["$dynamicAnchor"].(string); anchored {
			places = append(places, at)
		}
		for name, inner := range v {
			places = append(places, dynamicAnchors(inner, at+"/"+url.PathEscape(pointerEscapes.Replace(name)))...)
		}
	case []any:
		for i, inner := range v {
			places = append(places, dynamicAnchors(inner, at+"/"+strconv.Itoa(i))...)
		}
	}
	return places
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")
