package mcp

import (
	"encoding/json"
	"maps"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

// addVerbs fills in what the verb table says, wherever a tool takes a browser action or a script's steps.
func addVerbs(name string, input *jsonschema.Schema) error {
	if name == "browser" {
		return addAction(input, browser.InAgentMode)
	}
	for key, property := range input.Properties {
		var err error
		if key == "steps" && property.Items != nil {
			err = addAction(property.Items, browser.InScripts)
		} else {
			err = addVerbs("", property)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// addAction keeps the properties that the tool's own description has.
func addAction(written *jsonschema.Schema, on browser.Surface) error {
	var action jsonschema.Schema
	if err := json.Unmarshal(browser.Schema(on), &action); err != nil {
		return err
	}
	maps.Copy(action.Properties, written.Properties)
	written.Properties = action.Properties
	return nil
}
