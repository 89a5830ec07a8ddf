package mcp

import (
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

func TestTheDescriptionsMatchTheCode(t *testing.T) {
	tools := (&Server{}).allTools()
	described, err := describe(tools, false)
	if err != nil || len(described) != len(tools) {
		t.Fatalf("%d of %d tools are described: %v", len(described), len(tools), err)
	}
	compare := func(name string, schema *jsonschema.Schema, of reflect.Type, whole bool) {
		taken, told := jsonNames(of), slices.Sorted(maps.Keys(schema.Properties))
		unknown := slices.ContainsFunc(slices.Concat(told, schema.Required), func(n string) bool { return !slices.Contains(taken, n) })
		if unknown || (whole && !slices.Equal(taken, told)) {
			t.Errorf("%s takes %v, and is said to take %v", name, taken, told)
		}
	}
	sameVerbs := func(name string, schema *jsonschema.Schema, verbs []browser.Verb) {
		var told []browser.Verb
		for _, verb := range schema.Properties["action"].Enum {
			told = append(told, browser.Verb(verb.(string)))
		}
		if !slices.Equal(told, verbs) {
			t.Errorf("%s takes %v, and is said to take %v", name, verbs, told)
		}
	}
	for _, d := range described {
		input := d.InputSchema.(*jsonschema.Schema)
		compare(d.Name, input, tools[d.Name].arguments, d.Name != "browser" && d.Name != "artifact_get")
		switch d.Name {
		case "browser":
			sameVerbs(d.Name, input, browser.AgentVerbs())
		case "run_start":
			compare("a policy", input.Properties["policy"], reflect.TypeFor[api.Policy](), true)
			compare("a step", input.Properties["steps"].Items, reflect.TypeFor[browser.Action](), false)
			sameVerbs("a step", input.Properties["steps"].Items, browser.StepVerbs())
		}
	}
}
