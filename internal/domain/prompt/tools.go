package prompt

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"sync"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/domain/schemacheck"
)

var (
	//go:embed system.md
	system string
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
	schema     *schemacheck.Schema
}

var tools = sync.OnceValue(func() toolbox {
	box := toolbox{byName: map[string]tool{}}
	var compact bytes.Buffer
	must(json.Compact(&compact, toolsFile))
	must(json.Unmarshal(compact.Bytes(), &box.list))
	for _, told := range box.list {
		schema, err := schemacheck.Compile(told.Parameters)
		must(err)
		t := tool{schema: schema}
		must(json.Unmarshal(told.Parameters, &t))
		box.names, box.byName[told.Name] = append(box.names, told.Name), t
	}
	return box
})

// must is for the embedded file, which every test of this package reads.
func must(err error) {
	if err != nil {
		panic("tools.json: " + err.Error())
	}
}
