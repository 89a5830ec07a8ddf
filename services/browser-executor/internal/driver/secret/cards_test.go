package secret

import (
	"encoding/json"
	"testing"
)

func TestACardKeepsItsLastFourDigitsAndNothingOfItsCode(t *testing.T) {
	var s Set
	for _, typed := range []string{"4242 4242 4242", "4242 4242 4242 4", "4242 4242 4242 4241"} {
		s.TypedCard("number", typed)
	}
	s.TypedCard("code", "737")
	for text, want := range map[string]string{
		"Paid with 4242-4242-4242-4241 (737)": "Paid with ••••••4241 (••••••)",
		"?n=4242%204242%204242%204241":        "?n=••••••4241",
		"Security code: 737":                  "Security code: ••••••",
		" 737 ":                               " •••••• ",
		"737 High Street, €737, order 4242":   "737 High Street, €737, order 4242",
	} {
		if got := s.Mask(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
	if got := string(s.MaskJSON(json.RawMessage(`{"a":737,"b":"4242424242424241"}`))); got != `{"a":"••••••","b":"••••••4241"}` {
		t.Errorf("got %s", got)
	}
	if boxes := s.Boxes([]TextRun{{Text: "Total"}, {Text: "4242424242424241"}}); len(boxes) != 1 || s.Empty() {
		t.Errorf("%d places are painted over", len(boxes))
	}
}
