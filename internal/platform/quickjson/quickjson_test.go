package quickjson_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/internal/platform/quickjson"
)

// Pages write such JSON, and a commit that holds it must stay readable.
func TestItAgreesWithTheStandardLibrary(t *testing.T) {
	type value struct {
		Text  string
		Count int
		Raw   json.RawMessage
		Bytes []byte
	}
	for _, input := range []string{
		`{"text": "a", "COUNT": 2, "other": [1], "bytes": "AQI="}`,
		`{"text": "half a pair \ud83d", "raw": "\udc00"}`,
		"{\"text\": \"\xff\", \"raw\": \"\xff\"}",
		`{"text": "a", "text": "b", "raw": {"twice": 1, "twice": 2}}`,
		"{\"text\": \"<&>\u2028\", \"raw\": [\n\"<&>\u2028\", 1.0, 1e400]}",
		`{"text": null, "raw": null}`,
		`{"count": 1.5}`, `{"count": "1"}`, `{"text": "a"} x`, `{"text": "a"`, ``,
		`{"raw": ` + strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000) + `}`,
	} {
		var got, want value
		err, wantErr := quickjson.Unmarshal([]byte(input), &got), json.Unmarshal([]byte(input), &want)
		if (err == nil) != (wantErr == nil) || (err == nil && !reflect.DeepEqual(got, want)) {
			t.Errorf("%.80q gives %+v, %v; want %+v, %v", input, got, err, want, wantErr)
		}
		text, err := quickjson.Marshal(want)
		if wantText, _ := json.Marshal(want); err != nil || string(text) != string(wantText) {
			t.Errorf("%.80q is written as %s, %v; want %s", input, text, err, wantText)
		}
	}
}
