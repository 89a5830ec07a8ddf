package run

import (
	"encoding/json"
	"testing"
)

func TestExtractedValuesJoinTheModelsData(t *testing.T) {
	extracted := map[string]json.RawMessage{"rows": json.RawMessage(`[1]`)}
	for _, c := range []struct{ own, schema, want string }{
		{``, ``, `{"rows":[1]}`},
		{`{"rows":"see above","total":2}`, ``, `{"rows":[1],"total":2}`},
		{`"a word"`, ``, `{"data":"a word","rows":[1]}`},
		{``, `{"type":"array"}`, `[1]`},
		{`{"total":2}`, `{"properties":{"total":true},"additionalProperties":false}`, `{"total":2}`},
	} {
		var own, schema json.RawMessage
		if c.own != "" {
			own = json.RawMessage(c.own)
		}
		if c.schema != "" {
			schema = json.RawMessage(c.schema)
		}
		if got := string(withExtracted(own, extracted, schema)); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
