package run_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

func TestAVariableStaysText(t *testing.T) {
	variables := api.Variables{"site": "https://shop.example", "q": `a&b "{{site}}"`, "id": `"]`}
	got := run.Expand(browser.Action{
		URL: "{{site}}/find?q={{ q }}", Expression: "find('{{id}}')", Value: json.RawMessage(`"{{q}}"`),
		Locator: browser.Locator{Selector: `[data-id="{{id}}"]`, Label: "{{q}} {{unknown}}"},
	}, variables)
	var value string
	if err := json.Unmarshal(got.Value, &value); err != nil || value != variables["q"] {
		t.Errorf("the value is %s: %v", got.Value, err)
	}
	want := browser.Action{
		URL: "https://shop.example/find?q=a%26b%20%22%7B%7Bsite%7D%7D%22", Expression: `find('\u0022\u005d')`, Value: got.Value,
		Locator: browser.Locator{Selector: `[data-id="\000022 \00005d "]`, Label: `a&b "{{site}}" {{unknown}}`},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestUndefinedVariablesAreListedOnce(t *testing.T) {
	step := browser.Action{URL: "{{site}}/{{página}}", IfVisible: &browser.Locator{Text: "{{página}} {{who}}"}}
	if got := run.Undefined(step, api.Variables{"site": ""}); !slices.Equal(got, []string{"página", "who"}) {
		t.Fatalf("got %q", got)
	}
}
