package catalog_test

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"path"
	"reflect"
	"strings"
	"testing"

	"github.com/invopop/jsonschema"

	"github.com/ramtrail/ramtrail/internal/domain/catalog"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

var update = flag.Bool("update", false, "write the schema anew")

const schemaFile = "../../../schemas/facts.json"

// commitSchema describes a commit's body. Each fact's data is defined under the fact's type.
func commitSchema() *jsonschema.Schema {
	reflector := jsonschema.Reflector{
		Anonymous: true,
		// A later release may add fields.
		AllowAdditionalProperties: true,
		Namer: func(t reflect.Type) string {
			if t.Kind() != reflect.Struct {
				return ""
			}
			if f, ok := reflect.Zero(t).Interface().(fact.Fact); ok {
				return f.Type()
			}
			return path.Base(t.PkgPath()) + "." + t.Name()
		},
		Mapper: func(t reflect.Type) *jsonschema.Schema {
			if t == reflect.TypeFor[browser.Fields]() {
				return &jsonschema.Schema{Type: "object"}
			}
			return nil
		},
	}
	commit := reflector.Reflect(eventlog.Envelope{})
	commit.Title = "A ramtrail commit, format version 1"
	commit.Description = "The body of a message in RUNS, ACTIONS, ACCOUNTS or COMPUTERS. Written by `make generate`."
	stored := commit.Definitions["eventlog.StoredFact"]
	for _, f := range catalog.Facts() {
		data := reflector.Reflect(f)
		maps.Copy(commit.Definitions, data.Definitions)
		stored.AllOf = append(stored.AllOf, &jsonschema.Schema{
			If:   with("type", &jsonschema.Schema{Const: f.Type()}),
			Then: with("data", &jsonschema.Schema{Ref: data.Ref}),
		})
	}
	return commit
}

func with(property string, schema *jsonschema.Schema) *jsonschema.Schema {
	object := &jsonschema.Schema{Properties: jsonschema.NewProperties()}
	object.Properties.Set(property, schema)
	return object
}

func TestSchemaIsCurrent(t *testing.T) {
	want, err := json.MarshalIndent(commitSchema(), "", " ")
	if err != nil {
		t.Fatal(err)
	}
	want = append(want, '\n')
	if *update {
		if err := os.WriteFile(schemaFile, want, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(schemaFile); err != nil || string(got) != string(want) {
		t.Fatalf("schemas/facts.json is stale (%v); run make generate", err)
	}
}

func TestEachFactHasItsOwnNameAndHidesWhatItSeals(t *testing.T) {
	seen := map[string]fact.Fact{}
	for _, f := range catalog.Facts() {
		if other, taken := seen[f.Type()]; taken || !strings.Contains(f.Type(), ".") {
			t.Errorf("%T is named %q, as is %T", f, f.Type(), other)
		}
		seen[f.Type()] = f
		if sealed, ok := reflect.TypeOf(f).FieldByName("Sealed"); ok && sealed.Tag.Get("json") != "-" {
			t.Errorf("%T would store its sealed field in the clear too", f)
		}
	}
}
