package openapi_test

import (
	"bytes"
	"flag"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ramtrail/ramtrail/internal/dev/openapi"
)

var update = flag.Bool("update", false, "write the documents anew")

func TestTheDocumentsAreCurrent(t *testing.T) {
	for path, parts := range map[string][]string{
		"../../../schemas/openapi.json":         {"base", "browser", "files", "runs", "recipes", "batches", "sites", "story", "account", "sites", "settle", "admin", "people", "computers", "service"},
		"../../../schemas/browser.openapi.json": {"base", "browser", "files"},
	} {
		built, err := openapi.Build(os.DirFS("../../.."), parts...)
		if err == nil && *update {
			err = os.WriteFile(path, built, 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
		if stored, _ := os.ReadFile(path); !bytes.Equal(stored, built) {
			t.Errorf("%s is stale: run 'go test ./internal/dev/openapi -update'", path)
		}
	}
}

func repository(schema string) fstest.MapFS {
	return fstest.MapFS{
		"schemas/openapi/one.yaml": {Data: []byte(`paths: {/shelf: {parameters: [{$ref: "#/components/schemas/` + schema + `"}]}}`)},
		"pkg/api/shelf.go": {Data: []byte(strings.ReplaceAll(`package api
			// Shelf is a row.
			type Shelf struct {
				// NextShelf follows, unless Full.
				NextShelf *string 'json:"next_shelf"'
				Full bool 'json:"full,omitempty"'
				*Place
			}
			type Place struct { Side Side 'json:"side"' }
			// Side is where.
			type Side string
			const (Left Side = "left"; Right Side = "right")
			type Unused string`, "'", "`"))},
	}
}

func TestASchemaFollowsItsGoType(t *testing.T) {
	built, err := openapi.Build(repository("Shelf"), "one")
	if err != nil {
		t.Fatal(err)
	}
	want := `"schemas": {
		"Shelf": {"description": "Shelf is a row.", "properties": {
			"full": {"type": "boolean"},
			"next_shelf": {"description": "'next_shelf' follows, unless 'full'.", "type": ["string", "null"]},
			"side": {"$ref": "#/components/schemas/Side"}}, "required": ["next_shelf"], "type": "object"},
		"Side": {"description": "Side is where.", "enum": ["left", "right"], "type": "string"}}`
	squeeze := strings.NewReplacer(" ", "", "\n", "", "\t", "", "'", "`").Replace
	if !strings.Contains(squeeze(string(built)), squeeze(want)) {
		t.Errorf("got %s\nwant %s", built, want)
	}
	if _, err := openapi.Build(repository("Shelves"), "one"); err == nil || !strings.Contains(err.Error(), "Shelves") {
		t.Errorf("a reference to nothing gave %v", err)
	}
}
