// Package openapi builds the OpenAPI documents in schemas/. Routes are written
// in schemas/openapi/*.yaml; the schemas that they name are derived from the Go
// types of the same name, with their comments.
package openapi

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/platform/yamljson"
)

type object = map[string]any

// document fixes the order of the sections.
type document struct {
	OpenAPI    string            `json:"openapi"`
	Info       object            `json:"info"`
	Servers    []object          `json:"servers"`
	Security   []object          `json:"security"`
	Tags       []object          `json:"tags"`
	Paths      map[string]object `json:"paths"`
	Webhooks   object            `json:"webhooks,omitempty"`
	Components map[string]object `json:"components"`
}

// Build makes a document from the named files of schemas/openapi in a
// repository. A later file adds to an earlier one.
func Build(repository fs.FS, parts ...string) ([]byte, error) {
	doc, err := read(repository, parts)
	if err != nil {
		return nil, err
	}
	types, err := readTypes(repository)
	if err != nil {
		return nil, err
	}
	for _, item := range doc.Paths {
		for _, operation := range item {
			addFailures(operation)
		}
	}
	written := doc.Components
	doc.Components = map[string]object{"securitySchemes": written["securitySchemes"]}
	if err := doc.include([]any{doc.Paths, doc.Webhooks}, written, types); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err = encoder.Encode(doc)
	return out.Bytes(), err
}

func read(repository fs.FS, parts []string) (doc document, err error) {
	whole := object{}
	for _, name := range parts {
		text, err := fs.ReadFile(repository, "schemas/openapi/"+name+".yaml")
		if err != nil {
			return doc, err
		}
		var part object
		if text, err = yamljson.Convert(text); err == nil {
			err = json.Unmarshal(text, &part)
		}
		if err != nil {
			return doc, fmt.Errorf("%s.yaml: %w", name, err)
		}
		merge(whole, part)
	}
	text, err := json.Marshal(whole)
	if err == nil {
		err = json.Unmarshal(text, &doc)
	}
	return doc, err
}

// merge lays one object over another. A null removes a key.
func merge(into, over object) {
	for key, value := range over {
		below, _ := into[key].(object)
		if above, ok := value.(object); ok && below != nil {
			merge(below, above)
		} else if into[key] = value; value == nil {
			delete(into, key)
		}
	}
}

// addFailures gives an operation the failures that every route shares, unless it has its own.
func addFailures(operation any) {
	fields, _ := operation.(object)
	responses, ok := fields["responses"].(object)
	for status, name := range map[string]string{"4XX": "Refused", "5XX": "Failed"} {
		if ok && responses[status] == nil {
			responses[status] = object{"$ref": "#/components/responses/" + name}
		}
	}
}

var reference = regexp.MustCompile(`"#/components/(\w+)/(\w+)"`)

// include adds each component that a value refers to, and so on down, and no other.
func (doc *document) include(value any, written map[string]object, types typeSet) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	for _, match := range reference.FindAllStringSubmatch(string(text), -1) {
		kind, name := match[1], match[2]
		if doc.Components[kind][name] != nil {
			continue
		}
		component := object{}
		if t, ok := types[name]; ok && kind == "schemas" {
			component = types.define(t)
			merge(component, fromVerbTable(name))
		}
		patch, _ := written[kind][name].(object)
		if merge(component, patch); len(component) == 0 {
			return fmt.Errorf("nothing defines %s; the Go types are %s", match[0], strings.Join(slices.Sorted(maps.Keys(types)), ", "))
		}
		if doc.Components[kind] == nil {
			doc.Components[kind] = object{}
		}
		doc.Components[kind][name] = component
		if err := doc.include(component, written, types); err != nil {
			return err
		}
	}
	return nil
}
