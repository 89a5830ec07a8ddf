package mcp

import (
	"embed"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ramtrail/ramtrail/internal/platform/yamljson"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

var (
	//go:embed instructions.md
	instructions string
	//go:embed shared.yaml
	anchors []byte
	//go:embed tools/*.yaml
	descriptions embed.FS
)

// toolGroup is the tools of one resource, by name. The file tools/NAME.yaml describes them.
type toolGroup func(*Server) map[string]tool

// toolGroups is filled by register while the package initialises.
var toolGroups = map[string]toolGroup{}

// register adds the tools of a resource. Its file calls it once: var _ = register("runs", (*Server).runTools).
func register(name string, group toolGroup) bool {
	toolGroups[name] = group
	return true
}

func (s *Server) allTools() map[string]tool {
	all := map[string]tool{}
	for _, group := range toolGroups {
		maps.Copy(all, group(s))
	}
	return all
}

// description is a tool's entry in its file.
type description struct {
	sdk.Tool
	Input *jsonschema.Schema `json:"inputSchema"`
}

// readDescriptions reads every group's file. The runs' tools come first, since a model starts with them.
func readDescriptions() (all []description, err error) {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(toolGroups)), func(name string) bool { return name == "runs" })
	for _, name := range append([]string{"runs"}, others...) {
		var file struct {
			Tools []description `json:"tools"`
		}
		text, err := descriptions.ReadFile("tools/" + name + ".yaml")
		if err == nil {
			text, err = yamljson.Convert(slices.Concat(anchors, text))
		}
		if err == nil {
			err = json.Unmarshal(text, &file)
		}
		if err != nil {
			return nil, fmt.Errorf("read the descriptions of the MCP tools for %s: %w", name, err)
		}
		all = append(all, file.Tools...)
	}
	return all, nil
}

// describe gives each tool its words and schemas.
// For a restricted key it leaves out the arguments that would be refused.
func describe(tools map[string]tool, restricted bool) ([]*sdk.Tool, error) {
	entries, err := readDescriptions()
	if err != nil {
		return nil, err
	}
	var described []*sdk.Tool
	for _, entry := range entries {
		if err := addVerbs(entry.Name, entry.Input); err != nil {
			return nil, fmt.Errorf("describe the actions of %s: %w", entry.Name, err)
		}
		if policy := entry.Input.Properties["policy"]; policy != nil && restricted {
			delete(policy.Properties, "authorize")
			delete(policy.Properties, "read_requests")
		}
		entry.InputSchema, entry.Annotations.Title = entry.Input, entry.Title
		described = append(described, &entry.Tool)
		// A host fails a result that has a schema and no structuredContent, and one with a picture may have none.
		if entry.Name == "browser" || entry.Name == "artifact_get" {
			continue
		}
		if entry.OutputSchema, err = outputSchema(tools[entry.Name].answer); err != nil {
			return nil, fmt.Errorf("describe the answer of %s: %w", entry.Name, err)
		}
	}
	return described, nil
}

// outputSchema describes the JSON of a type.
func outputSchema(t reflect.Type) (*jsonschema.Schema, error) {
	// Some hosts refuse the schema "true", which is what one with no keyword is written as.
	anything := &jsonschema.Schema{Description: "Any JSON value."}
	schema, err := jsonschema.ForType(t, &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[json.RawMessage](): anything,
		reflect.TypeFor[time.Time]():       {Type: "string", Format: "date-time"},
		reflect.TypeFor[browser.Action]():  {Type: "object", Description: "A step, as run_start takes it."},
	}})
	if err != nil {
		return nil, err
	}
	loosen(schema)
	return schema, nil
}

// loosen lets answers gain fields without failing a host that holds an older schema.
func loosen(s *jsonschema.Schema) {
	if s == nil {
		return
	}
	if s.Properties != nil {
		s.AdditionalProperties = nil
	}
	for _, property := range s.Properties {
		loosen(property)
	}
	loosen(s.Items)
}
