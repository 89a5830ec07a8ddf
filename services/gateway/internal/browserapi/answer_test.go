package browserapi

import (
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/platform/live"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

var (
	noon    = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	click   = action.Requested{N: 1, Session: "s", Typed: action.Seal(browser.Action{Verb: browser.Click})}
	started = action.Started{N: 1, Session: "s"}
)

func fold(facts ...fact.Fact) *action.Ledger {
	l := &action.Ledger{}
	for i, f := range facts {
		l.Apply(fact.Entry{ID: i + 1, At: noon, Fact: f})
	}
	return l
}

func finished(a browser.Answer) action.Finished { return action.Finished{N: 1, Answer: a} }

func fence(reason string) action.Interrupted {
	return action.Interrupted{N: 1, Reason: reason, Lost: true}
}

func TestTheAnswerFollowsTheEvidence(t *testing.T) {
	type said struct {
		status                      int
		code                        fault.Code
		rejected, uncertain, closed bool
	}
	done := finished(browser.Answer{ActionOK: true})
	for name, c := range map[string]struct {
		facts []fact.Fact
		want  said
	}{
		"finished":                 {fact.List(started, done), said{status: 200}},
		"finished after the fence": {fact.List(started, fence(deadlinePassed), done), said{status: 200}},
		"never started, late":      {fact.List(fence(deadlinePassed)), said{504, fault.ServiceTimeout, true, false, true}},
		"never started, dead":      {fact.List(fence(executorGone)), said{503, fault.Unavailable, true, false, true}},
		"started, late":            {fact.List(started, fence(deadlinePassed)), said{504, fault.OperationTimeout, false, true, true}},
		"started, dead":            {fact.List(started, fence(executorGone)), said{502, fault.BrowserDisconnected, false, true, true}},
		"every write answered": {
			fact.List(started, action.WriteSent{}, action.WriteAnswered{Write: 3, Status: 200}, fence(executorGone)),
			said{502, fault.BrowserDisconnected, false, true, true},
		},
		"closed under the action": {
			fact.List(started, action.SessionClosed{Session: "s", Code: fault.ResourceLimit}), said{410, fault.ResourceLimit, false, true, true},
		},
		"closed before the action": {
			fact.List(started, finished(browser.Answer{Code: fault.OperationTimeout, Rejected: true, SessionClosed: true})),
			said{410, fault.OperationTimeout, true, false, true},
		},
	} {
		a, status := present(outcome(fold(append(fact.List(click), c.facts...)...), click), click.Action)
		if got := (said{status, a.Code, a.Rejected, a.Uncertain, a.SessionClosed}); got != c.want || a.OK != (status == 200) {
			t.Errorf("%s: got %+v with ok %v, want %+v", name, got, a.OK, c.want)
		}
	}
}

func TestARequestIDIsSpentForADay(t *testing.T) {
	refused := func(code fault.Code) *action.Ledger {
		return fold(click, started, finished(browser.Answer{Code: code, Rejected: true}))
	}
	done := fold(click, started, finished(browser.Answer{ActionOK: true}))
	for name, c := range map[string]struct {
		ledger *action.Ledger
		after  time.Duration
		want   bool
	}{
		"unused":            {fold(), 0, false},
		"still running":     {fold(click, started), 0, true},
		"given up":          {fold(click, fence(executorGone)), 0, true},
		"within the day":    {done, 24*time.Hour - time.Second, true},
		"after the day":     {done, 24 * time.Hour, false},
		"rejected as stale": {refused(fault.StaleReference), 0, true},
		"met a busy one":    {refused(fault.SessionBusy), 0, false},
		"found no room":     {refused(fault.CapacityFull), 0, false},
	} {
		if got := spent(c.ledger, noon.Add(c.after)); got != c.want {
			t.Errorf("%s: spent is %v", name, got)
		}
	}
}

func TestSessionsArePlacedByKeyWhereThereIsRoom(t *testing.T) {
	executor := func(boot string, ready, full bool) host {
		return host{presence.Member{Boot: boot, Ready: ready}, live.SessionList{Full: full}}
	}
	a, b := executor("boot_a", true, false), executor("boot_b", true, false)
	used := map[string]bool{}
	for _, key := range []string{"k1", "k2", "k3", "k4", "k5", "k6", "k7", "k8"} {
		one, _ := place([]host{a, b}, key)
		if other, _ := place([]host{b, a}, key); one != other {
			t.Errorf("two gateways place %s on %s and on %s", key, one, other)
		}
		used[one] = true
		if got, _ := place([]host{{}, executor("boot_c", false, false), executor("boot_d", true, true), b}, key); got != b.Boot {
			t.Errorf("%s is placed on %s, although only %s has room", key, got, b.Boot)
		}
	}
	if len(used) != 2 {
		t.Errorf("eight keys all went to %v", used)
	}
	if _, err := place([]host{{}}, "k1"); !fault.Is(err, fault.Unavailable) {
		t.Errorf("with no executor that answers, got %v", err)
	}
}
