package v1

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// The digest is what the release that used this wording gives for the same facts.
func TestTheWordingIsAsItWasReleased(t *testing.T) {
	c := New()
	add := func(facts ...fact.Fact) {
		for _, f := range facts {
			c.Apply(fact.Entry{At: time.Date(2031, 3, 9, 12, 0, 0, 0, time.UTC), Fact: f})
		}
	}
	add(run.Create(api.RunRequest{Prompt: "Order tea", Steps: []browser.Action{
		{Verb: browser.Navigate, URL: "https://shop.test/"},
		{Verb: browser.Fill, Locator: browser.Locator{Label: "Code"}, Value: []byte(`"4711"`)},
	}}, "default"), run.HandedOver{Step: 2, Reason: "no such field"})
	call := run.ModelRequested{Model: "m", Context: 12000, Credentials: []run.CredentialName{{Name: "shop", Origin: "https://shop.test"}}}
	for step := range 40 {
		id := fmt.Sprint("call_", step)
		reply := chat.Reply{Calls: []chat.ToolCall{{ID: id, Name: "click", Arguments: `{"target_id":"button-1"}`}}}
		click := run.Call{ID: id, Tool: "click", Action: &browser.Action{Verb: browser.Click, TargetID: "button-1"}}
		page := &browser.Page{
			URL: "https://shop.test/" + id, Title: "Shop", Text: strings.Repeat("Green tea. ", 200), TotalControls: 3,
			Controls: []browser.Control{{ID: "button-1", Label: "Next"}, {ID: "field-2", Label: "Cups", Type: "number", Value: "2"}},
		}
		add(call)
		add(run.New("account", "run").Answered(reply, []run.Call{click}, 0)...)
		write := action.Write{ID: step + 1, State: action.Answered, Status: 200}
		write.Method, write.URL = "POST", "https://shop.test/cart"
		add(run.WriteRecorded{Write: write},
			run.ActionFinished{Call: id, Answer: browser.Answer{ActionOK: step%7 != 6, Page: page}})
	}
	add(run.ApprovalDecided{Approved: true}, run.SessionLost{Cause: "crash", URL: "https://shop.test/"})
	if got, want := c.Request(call).Digest(), "f5e7bd38d5eea6ba8a7667ed219dcfabd1382a99950543107e61c11780bb3646"; got != want {
		t.Errorf("the digest is %s, want %s", got, want)
	}
}
