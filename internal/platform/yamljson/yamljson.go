// Package yamljson turns the YAML files that describe the API into JSON.
package yamljson

import (
	"encoding/json"

	"go.yaml.in/yaml/v3"
)

// Convert gives one document as JSON. A key that stands twice is an error.
func Convert(text []byte) ([]byte, error) {
	var root yaml.Node
	if err := yaml.Unmarshal(text, &root); err != nil {
		return nil, err
	}
	keepAsText(&root)
	var value any
	if err := root.Decode(&value); err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

// keepAsText makes text of what JSON has no other form for: a key that is a number, such as a status, and a date.
func keepAsText(n *yaml.Node) {
	for i, child := range n.Content {
		isKey := n.Kind == yaml.MappingNode && i%2 == 0
		if isKey && child.Tag == "!!int" || child.Tag == "!!timestamp" {
			child.Tag = "!!str"
		}
		keepAsText(child)
	}
}
