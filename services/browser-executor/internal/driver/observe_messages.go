package driver

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/platform/chromium"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/devtools"
)

const (
	messageBinding = "ramtrailMessage"
	// A tab keeps the last mostMessages, and an answer tells the last mostTold that have gone.
	mostMessages, mostTold = 32, 5
	longestMessage         = 300
)

// message is a short text that a page showed, as page/observe/messages.js reports it.
type message struct{ Key, Text string }

// inProgress is a message that says only to wait, or that is no word at all.
var inProgress = regexp.MustCompile(`(?i)^[\pL ]{0,30}(\.{3}|…)$|^(loading|saving|please wait)\W*$|^\PL*$`)

func (t *tab) followMessages(cdp *chromium.Channel) {
	devtools.On(cdp, "Runtime.bindingCalled", func(e struct{ Name, Payload string }) {
		var m message
		if e.Name != messageBinding || json.Unmarshal([]byte(e.Payload), &m) != nil {
			return
		}
		t.s.update(func() {
			kept := slices.DeleteFunc(t.messages, func(old message) bool { return old.Key == m.Key || old.Text == m.Text })
			t.messages = kept[max(0, len(kept)-mostMessages+1):]
			t.messages = append(t.messages, m)
		})
	})
	cdp.Start("Runtime.addBinding", params{"name": messageBinding, "executionContextName": worldName})
}

// passedMessages takes the messages that were shown since the last answer, and gives those that the page no longer has.
func (j *job) passedMessages(seen *observation) (passed []string) {
	var messages []message
	j.s.update(func() { messages, j.tab.messages = j.tab.messages, nil })
	if len(messages) == 0 {
		return nil
	}
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), "") }
	shown := squeezed(seen.Text + seen.Visible)
	for _, m := range messages {
		if !inProgress.MatchString(m.Text) && !strings.Contains(shown, squeezed(m.Text)) {
			passed = append(passed, j.s.show(m.Text, longestMessage))
		}
	}
	return passed[max(0, len(passed)-mostTold):]
}
