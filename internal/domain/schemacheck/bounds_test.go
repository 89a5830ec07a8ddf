package schemacheck_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/schemacheck"
)

// doubling is a schema whose root leads to 40 levels, each with two branches to the next.
func doubling(root, first string) []byte {
	levels := fmt.Sprintf(`"d40": {"type": "boolean"}, "d0": {%s"anyOf": [{"$ref": "#/$defs/d1"}]}`, first)
	for i := 1; i < 40; i++ {
		levels += fmt.Sprintf(`, "d%d": {"anyOf": [{"$ref": "#/$defs/d%d"}, {"$ref": "#/$defs/d%[2]d"}]}`, i, i+1)
	}
	return fmt.Appendf(nil, `{%s, "$defs": {%s}}`, root, levels)
}

func TestASchemaThatDoublesItsWorkIsGivenUpInBoundedMemory(t *testing.T) {
	const mostAllocated = 100 << 20
	if _, err := schemacheck.Compile(doubling(`"$ref": "#/$defs/d0"`, "")); err == nil || !strings.Contains(err.Error(), "too much work") {
		t.Errorf("at its root, compiling gives %v", err)
	}
	const nested = `{"$defs": {"n": {"anyOf": [{"items": {"$ref": "#/$defs/n"}, "maxItems": 0}, {"items": {"$ref": "#/$defs/n"}, "maxItems": 0}]}}, "$ref": "#/$defs/n"}`
	for name, c := range map[string]struct {
		schema []byte
		value  string
	}{
		"in a property": {doubling(`"properties": {"a": {"$ref": "#/$defs/d0"}}`, ""), `{"a": 1}`},
		"under not":     {doubling(`"items": {"not": {"$ref": "#/$defs/d0"}}`, ""), `[1]`},
		"behind a dynamic anchor": {doubling(
			`"items": {"$id": "urn:inner", "$dynamicRef": "#x", "$defs": {"x": {"$dynamicAnchor": "x"}}}`, `"$dynamicAnchor": "x", `), `[1]`},
		"with the data's depth": {[]byte(nested), strings.Repeat("[", 40) + strings.Repeat("]", 40)},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := schemacheck.Check(c.schema, []byte(c.value))
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; !strings.Contains(fmt.Sprint(err), "too much work") || used > mostAllocated {
			t.Errorf("%s: %.200v, with %d MB allocated", name, err, used>>20)
		}
	}
}

func TestALargeTableIsStillChecked(t *testing.T) {
	const schema = `{"items": {"additionalProperties": {"anyOf": [{"type": "null"}, {"type": "string"}]}}}`
	rows := "[" + strings.Repeat(`{"a": "1", "b": "2", "c": null, "d": "4"}, `, 20_000)
	if err := schemacheck.Check([]byte(schema), []byte(rows+`{"a": 5}]`)); !strings.Contains(fmt.Sprint(err), "/20000/a") {
		t.Errorf("got %v", err)
	}
}

func TestAPatternMayLookAheadForABoundedTime(t *testing.T) {
	const email = `{"pattern": "^(?!\\.)(?!.*\\.\\.)[\\w.]+@\\w+\\.[a-z]{2,}$"}`
	for _, c := range []struct{ schema, value, want string }{
		{email, `"a.b@example.com"`, "<nil>"},
		{email, `"a..b@example.com"`, "does not match"},
		{`{"pattern": "(?!"}`, `"a"`, "/pattern"},
		{`{"$schema": "http://json-schema.org/draft-07/schema#", "format": "email"}`, `"a"`, "not valid email"},
		{`{"items": {"not": {"pattern": "^(?=a)(a+)+$"}}}`, "[" + strings.Repeat(`"`+strings.Repeat("a", 60)+`!",`, 1000) + "1]", "takes more than"},
	} {
		if got := fmt.Sprint(schemacheck.Check([]byte(c.schema), []byte(c.value))); !strings.Contains(got, c.want) {
			t.Errorf("%.40s against %s: got %.200s, want %s", c.value, c.schema, got, c.want)
		}
	}
}
