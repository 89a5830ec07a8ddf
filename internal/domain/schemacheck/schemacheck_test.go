package schemacheck_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/schemacheck"
)

func TestCheckNamesEachFault(t *testing.T) {
	const order = `{"type": "object", "required": ["total"], "properties": {"items": {"items": {"type": "string"}}}}`
	for _, c := range []struct{ schema, value, want string }{
		{"", `1`, "<nil>"},
		{order, `{"total": 1}`, "<nil>"},
		{order, ``, "got null, want object"},
		{order, `{"items": ["tea"]}`, "missing property 'total'"},
		{order, `{"total": 1, "items": ["tea", 2]}`, "/items/1"},
		{order, `{"total": 1, "items": [1,1,1,1,1,1,1,1,1,1,1,1]}`, "and 2 more"},
		{`{"type": "text"}`, `1`, "/type"},
	} {
		if got := fmt.Sprint(schemacheck.Check([]byte(c.schema), []byte(c.value))); !strings.Contains(got, c.want) {
			t.Errorf("%s against %s: got %s, want %s", c.value, c.schema, got, c.want)
		}
	}
}

func TestASchemaCannotReadAFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "other.json")
	if err := os.WriteFile(file, []byte(`{}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := schemacheck.Compile(fmt.Appendf(nil, `{"$ref": "file://%s"}`, file)); err == nil {
		t.Fatal("the schema compiled")
	}
}
