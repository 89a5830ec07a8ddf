package mcp

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

func TestAHostsOwnArgumentIsIgnoredAndASlipIsNot(t *testing.T) {
	for extra, refused := range map[string]string{
		`"wait_for_previous": true`:                                    "",
		`"toolCallId": "1", "_context": {"turn": 2}`:                   "",
		`"wait_for_previous": true, "policy": {"aprove_writes": true}`: "aprove_writes",
		`"polcy": {}`:                                 "polcy",
		`"limits": {"allowed_origins": []}`:           "limits",
		`"approve_writes": true`:                      "approve_writes",
		`"allowMutations": true`:                      "allowMutations",
		`"wait_for_previous": true, "prompt": "More"`: "twice",
	} {
		request, err := readArguments[api.RunRequest]([]byte(`{"prompt": "Go", ` + extra + `}`))
		if (err == nil) != (refused == "") || !strings.Contains(fmt.Sprint(err), refused) || (err == nil && request.Prompt != "Go") {
			t.Errorf("%s gives %+v, %v", extra, request, err)
		}
	}
	if action, err := readArguments[browser.Action]([]byte(`{"action": "tabs", "wait_for_previous": false}`)); err != nil || action.Verb != "tabs" {
		t.Errorf("got %+v, %v", action, err)
	}
}

func FuzzReadArguments(f *testing.F) {
	f.Add(`{"run_id": "a", "wait_for_previous": true}`)
	f.Fuzz(func(_ *testing.T, given string) { _, _ = readArguments[runArguments]([]byte(given)) })
}
