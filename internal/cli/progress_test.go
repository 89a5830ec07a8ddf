package cli

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/pkg/api"
)

func TestATerminalGetsWhatMattersAndAPipeEverything(t *testing.T) {
	t.Setenv("NO_COLOR", "1")
	start := time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	events := []api.Event{
		{ID: 1, Type: "run.claimed", At: start},
		{ID: 2, Type: "from.the.future", At: start, Data: json.RawMessage(`[]`)},
		{ID: 3, Type: "action.requested", At: start.Add(1500 * time.Millisecond),
			Data: json.RawMessage(`{"action": {"action": "fill", "selector": "#a\u001b[2J\nb", "value": "••••••"}, "n": 1, "step": 1}`)},
		{ID: 4, Type: "action.finished", At: start.Add(2 * time.Second),
			Data: json.RawMessage(`{"n": 1, "step": 1, "answer": {"action_ok": true}, "targets": [{"kind": "text", "label": "Town\u001b[2J"}]}`)},
	}
	for live, want := range map[bool]string{
		true: eraseLine + "  4   2.00s  Typed into Town\ufffd[2J.\n",
		false: "  1  2026-03-01T09:00:00.000Z  run.claimed\n  2  2026-03-01T09:00:00.000Z  from.the.future\n" +
			"  3  2026-03-01T09:00:01.500Z  action.requested  fill #a\ufffd[2J b\n  4  2026-03-01T09:00:02.000Z  action.finished   Typed into Town\ufffd[2J.\n",
	} {
		var out strings.Builder
		view := &progress{w: &out, live: live, start: start, tell: new(narrate.Narrator).Event}
		for _, e := range events {
			view.show(e)
		}
		if out.String() != want || strings.Contains(view.now, "\x1b") {
			t.Errorf("live %t: printed %q, and is doing %q", live, out.String(), view.now)
		}
	}
}
