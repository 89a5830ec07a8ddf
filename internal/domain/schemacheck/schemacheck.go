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
type Schema struct{ compiled *jsonschema.Schema }

// Compile reads a schema. It may refer to itself, but to no file or URL.
func Compile(schema json.RawMessage) (*Schema, error) {
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(schema))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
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
	return &Schema{compiled}, nil
}

// Check returns an error that names each place where a value breaks the schema. No value counts as null.
func (s *Schema) Check(value json.RawMessage) error {
	if len(value) == 0 {
		value = json.RawMessage("null")
	}
	doc, err := jsonschema.UnmarshalJSON(bytes.NewReader(value))
	if err != nil {
		return err
	}
	return explain(s.compiled.Validate(doc))
}

// Check compiles a schema and checks one value. An empty schema allows anything.
func Check(schema, value json.RawMessage) error {
	if len(schema) == 0 {
		return nil
	}
	s, err := Compile(schema)
	if err != nil {
		return err
	}
	return s.Check(value)
}

func explain(err error) error {
	invalid, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	faults := leaves(invalid, nil)
	if extra := len(faults) - maxFaults; extra > 0 {
		faults = append(faults[:maxFaults], fmt.Sprintf("and %d more", extra))
	}
	return errors.New(strings.Join(faults, "; "))
}

func leaves(e *jsonschema.ValidationError, found []string) []string {
	if len(e.Causes) == 0 {
		return append(found, e.Error())
	}
	for _, cause := range e.Causes {
		found = leaves(cause, found)
	}
	return found
}
