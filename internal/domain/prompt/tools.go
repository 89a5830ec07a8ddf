package prompt

import (
	"bytes"
	_ "embed"
	"encoding/json"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/domain/schemacheck"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

var (
	//go:embed system.md
	system string
	// toolsFile has the tools that are no browser actions. The verb table has the others.
	//go:embed tools.json
	toolsFile []byte
)

// toolbox is the tools as the model is told of them. Its calls are checked against the same schemas.
type toolbox struct {
	list   []chat.Tool
	names  []string
	byName map[string]tool
}

type tool struct {
	Properties map[string]struct{ Type string }
	Required   []string
	schema     *schemacheck.Schema
}

var currentTools = loadTools()

func tools() toolbox { return currentTools }

func loadTools() toolbox {
	box := toolbox{byName: map[string]tool{}}
	for _, spec := range browser.Specs(browser.InTools) {
		box.list = append(box.list, chat.Tool{Name: string(spec.Verb), Description: spec.Summary, Parameters: spec.ToolSchema()})
	}
	var compact bytes.Buffer
	var others []chat.Tool
	must(json.Compact(&compact, toolsFile))
	must(json.Unmarshal(compact.Bytes(), &others))
	box.list = append(box.list, others...)
	for _, told := range box.list {
		schema, err := schemacheck.Compile(told.Parameters)
		must(err)
		t := tool{schema: schema}
		must(json.Unmarshal(told.Parameters, &t))
		box.names, box.byName[told.Name] = append(box.names, told.Name), t
	}
	return box
}

// must is for the tools' own schemas, which every test of this package reads.
func must(err error) {
	if err != nil {
		panic("the model's tools: " + err.Error())
	}
}
