package mcp

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"reflect"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"sigs.k8s.io/yaml"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

var (
	//go:embed instructions.md
	instructions string
	//go:embed tools.yaml
	descriptions []byte
)

// describe gives each tool its words and schemas, in the order of tools.yaml.
// For a restricted key it leaves out the arguments that would be refused.
func describe(tools map[string]tool, restricted bool) ([]*sdk.Tool, error) {
	var file struct {
		Tools []struct {
			sdk.Tool
			Input *jsonschema.Schema `json:"inputSchema"`
		} `json:"tools"`
	}
	text, err := yaml.YAMLToJSONStrict(descriptions)
	if err == nil {
		err = json.Unmarshal(text, &file)
	}
	if err != nil {
		return nil, fmt.Errorf("read the descriptions of the MCP tools: %w", err)
	}
	var described []*sdk.Tool
	for _, entry := range file.Tools {
		entry.Input.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
		if policy := entry.Input.Properties["policy"]; policy != nil && restricted {
			delete(policy.Properties, "authorize")
			delete(policy.Properties, "read_requests")
		}
		entry.InputSchema, entry.Annotations.Title = entry.Input, entry.Title
		if entry.OutputSchema, err = outputSchema(tools[entry.Name].answer); err != nil {
			return nil, fmt.Errorf("describe the answer of %s: %w", entry.Name, err)
		}
		described = append(described, &entry.Tool)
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
	// An answer embeds the low-level observation, which agent mode never fills.
	if t == reflect.TypeFor[browser.Answer]() {
		schema.Required = []string{"ok"}
	}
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
