// Package schemacheck checks JSON against a schema that a caller supplied.
package schemacheck

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

const (
	location = "urn:ramtrail:schema"
	// maxFaults is how many faults of one value are named.
	maxFaults = 10
)

// Schema is a compiled JSON Schema.
type Schema struct {
	compiled *jsonschema.Schema
	meter    *meter
}

// Compile reads a schema. It may refer to itself, but to no file or URL. One that is too much work even for null is refused.
func Compile(schema json.RawMessage) (*Schema, error) {
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
	if err != nil {
		return nil, err
	}
	m, compiler := &meter{}, jsonschema.NewCompiler()
	compiler.UseRegexpEngine(m.compilePattern)
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	if err := compiler.AddResource(location, doc); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(location)
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		return nil, explain(invalid.Err)
	} else if err != nil {
		return nil, err
	}
	seen := map[*jsonschema.Schema]bool{}
	m.attach(compiled, seen)
	for _, place := range dynamicAnchors(doc, location+"#") {
		// A place that does not compile is data, such as an example.
		if anchored, err := compiler.Compile(place); err == nil {
			m.attach(anchored, seen)
		}
	}
	m.start(nil)
	_ = compiled.Validate(nil) // only its work matters
	m.on = false
	return &Schema{compiled, m}, m.spent
}

// Check returns an error that names each place where a value breaks the schema. No value counts as null.
// It is safe for concurrent use and does not bound its work, so it is for the product's own schemas.
func (s *Schema) Check(value json.RawMessage) error { return s.check(value, false) }

func (s *Schema) check(value json.RawMessage, bounded bool) error {
	if len(value) == 0 {
		value = json.RawMessage("null")
	}
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(value))
	if err != nil {
		return err
	}
	if bounded {
		s.meter.start(doc)
	}
	if err = s.compiled.Validate(doc); s.meter.spent != nil {
		return s.meter.spent
	}
	return explain(err)
}

// Check compiles a caller's schema and checks one value, with a bound on the work. An empty schema allows anything.
func Check(schema, value json.RawMessage) error {
	if len(schema) == 0 {
		return nil
	}
	s, err := Compile(schema)
	if err != nil {
		return err
	}
	return s.check(value, true)
}

func explain(err error) error {
	invalid, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	found := leaves(invalid, nil)
	var faults []string
	for _, leaf := range found[:min(len(found), maxFaults)] {
		faults = append(faults, leaf.Error())
	}
	if extra := len(found) - maxFaults; extra > 0 {
		faults = append(faults, fmt.Sprintf("and %d more", extra))
	}
	return errors.New(strings.Join(faults, "; "))
}

func leaves(e *jsonschema.ValidationError, found []*jsonschema.ValidationError) []*jsonschema.ValidationError {
	if len(e.Causes) == 0 {
		return append(found, e)
	}
	for _, cause := range e.Causes {
		found = leaves(cause, found)
	}
	return found
}
