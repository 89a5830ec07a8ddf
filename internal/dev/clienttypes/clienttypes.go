// Package clienttypes writes the Python and TypeScript clients' types from the OpenAPI document.
package clienttypes

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

const notice = "The API's types. Generated from schemas/openapi.json by `make generate`; do not edit."

// schema is as much of JSON Schema as the document uses.
type schema struct {
	Ref          string `json:"$ref"`
	Description  string
	Type         kinds
	Enum         []json.RawMessage
	AnyOf, OneOf []*schema
	AllOf        []*schema
	Items        *schema
	Properties   map[string]*schema
	Required     []string
	// Values is a schema, or false.
	Values json.RawMessage `json:"additionalProperties"`
}

// kinds is one type's name, or several.
type kinds []string

func (k *kinds) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) != nil {
		return json.Unmarshal(data, (*[]string)(k))
	}
	*k = kinds{one}
	return nil
}

// language is how one language spells types.
type language struct {
	plain        map[string]string
	anything     string
	list, record string
	literal      func(values []string) string
}

// spell is the type of a schema's values.
func (l language) spell(s *schema) string {
	const jsonKinds = 6
	var choices []string
	switch {
	case s == nil || len(s.Type) >= jsonKinds:
		return l.anything
	case s.Ref != "":
		return path.Base(s.Ref)
	case s.Enum != nil:
		for _, value := range s.Enum {
			choices = append(choices, string(value))
		}
		return l.literal(choices)
	}
	for _, choice := range slices.Concat(s.AnyOf, s.OneOf) {
		choices = append(choices, l.spell(choice))
	}
	for _, kind := range s.Type {
		switch kind {
		case "array":
			choices = append(choices, fmt.Sprintf(l.list, l.spell(s.Items)))
		case "object":
			var values *schema
			if json.Unmarshal(s.Values, &values) != nil {
				values = nil
			}
			choices = append(choices, fmt.Sprintf(l.record, l.spell(values)))
		default:
			choices = append(choices, l.plain[kind])
		}
	}
	if len(choices) == 0 {
		return l.anything
	}
	return strings.Join(slices.Compact(choices), " | ")
}

// read gives the document's schemas, each whole, and the options that the clients' methods take.
func read(document []byte) (map[string]*schema, error) {
	var doc struct {
		Components struct{ Schemas map[string]*schema }
	}
	if err := json.Unmarshal(document, &doc); err != nil {
		return nil, err
	}
	all := doc.Components.Schemas
	for _, s := range all {
		for _, part := range s.AllOf {
			if part.Ref != "" {
				part = all[path.Base(part.Ref)]
			}
			merged := map[string]*schema{}
			maps.Copy(merged, part.Properties)
			maps.Copy(merged, s.Properties)
			s.Properties, s.Required = merged, append(s.Required, part.Required...)
		}
	}
	for _, name := range []string{"Run", "Batch"} {
		if request := all[name+"Request"]; request != nil {
			options := &schema{Description: name + "Request with every field optional. The client fills in what is required.", Properties: maps.Clone(request.Properties)}
			delete(options.Properties, "run")
			all[name+"Options"] = options
		}
	}
	return all, nil
}

func sorted[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
