package openapi

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

// fromVerbTable is what the verb table adds to a schema that is derived from a Go type.
func fromVerbTable(name string) object {
	const offered = browser.InAgentMode | browser.InLowLevel | browser.InScripts
	switch name {
	case "BrowserVerb":
		lines := []string{"The name of an action.", ""}
		for _, s := range browser.Specs(offered) {
			lines = append(lines, fmt.Sprintf("- `%s` (%s): %s", s.Verb, surfaces(s.Offered), s.Summary))
		}
		return object{"description": strings.Join(lines, "\n")}
	case "BrowserAction":
		var action struct{ Properties map[string]object }
		_ = json.Unmarshal(browser.Schema(offered), &action) // It was written as JSON.
		properties := object{}
		for field, schema := range action.Properties {
			told := object{}
			for _, keyword := range []string{"description", "minimum", "maximum", "enum", "maxItems"} {
				if value, ok := schema[keyword]; ok && field != "action" {
					told[keyword] = value
				}
			}
			properties[field] = told
		}
		return object{"properties": properties}
	}
	return nil
}

func surfaces(offered browser.Surface) string {
	var names []string
	for i, on := range []browser.Surface{browser.InAgentMode, browser.InLowLevel, browser.InScripts} {
		if offered&on != 0 {
			names = append(names, []string{"agent mode", "low-level mode", "scripts"}[i])
		}
	}
	return strings.Join(names, ", ")
}
