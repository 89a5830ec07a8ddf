package eventlog_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/node/nodetest"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

func TestNothingIsAddedToASubjectThatHoldsWhatALaterReleaseWrote(t *testing.T) {
	n := nodetest.Open(t)
	for id, c := range map[string]struct{ factType, data, refusal string }{
		"fact":     {"run.embargoed", `{}`, `the fact "run.embargoed"`},
		"run":      {"run.created", `{"request":{"policy":{"approve_writes":true,"spend_limit":5}},"pool":"p"}`, `"/request/policy/spend_limit" of run.created`},
		"action":   {"browser.requested", `{"n":1,"policy":{"spend_limit":5}}`, `"/policy/spend_limit" of browser.requested`},
		"harmless": {"run.cancel_requested", `{"mood":"calm"}`, ""},
	} {
		subject := streams.Run("a", id)
		body, _ := json.Marshal(eventlog.Envelope{Version: 1, First: 1, Facts: []eventlog.StoredFact{{Type: c.factType, Data: []byte(c.data)}}})
		if _, err := n.JS.Publish(t.Context(), subject, body); err != nil {
			t.Fatal(err)
		}
		s, err := eventlog.Load(t.Context(), n.Log, subject, &entries{})
		if err != nil || len(s.State.all) != 1 {
			t.Fatalf("%s: it cannot be read: %v", id, err)
		}
		err = s.Decide(t.Context(), tester, func(*entries) ([]fact.Fact, error) { return note("on"), nil })
		if c.refusal == "" && err != nil || c.refusal != "" && (!fault.Is(err, fault.ReleaseTooOld) || !strings.Contains(err.Error(), c.refusal)) {
			t.Errorf("%s: want the refusal %q, got %v", id, c.refusal, err)
		}
	}
}
