package action_test

import (
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

const shop = "https://shop.example"

var now = time.Unix(1000, 0)

func request(n int, verb browser.Verb) action.Requested {
	return action.Requested{N: n, Deadline: now.Add(time.Minute), Session: "s", Executor: "e", Typed: action.Seal(browser.Action{Verb: verb})}
}

func started(n int) action.Started { return action.Started{N: n, Executor: "e", Session: "s"} }

func fold(facts ...fact.Fact) *action.Ledger {
	l := &action.Ledger{}
	for i, f := range facts {
		l.Apply(fact.Entry{ID: i + 1, At: now, Fact: f})
	}
	return l
}

func TestAnActionStartsAtMostOnce(t *testing.T) {
	click := request(1, browser.Click)
	for name, c := range map[string]struct {
		facts []fact.Fact
		want  bool
	}{
		"requested":              {fold(click).Start(1, "e", now), true},
		"started already":        {fold(click, started(1)).Start(1, "e", now), false},
		"fenced":                 {fold(click, action.Interrupted{N: 1}).Start(1, "e", now), false},
		"for another executor":   {fold(click).Start(1, "other", now), false},
		"past its deadline":      {fold(click).Start(1, "e", click.Deadline), false},
		"requested again":        {fold(click, started(1)).Request(click), false},
		"requested past a fence": {fold(action.Interrupted{N: 1}).Request(click), false},
	} {
		if (c.facts != nil) != c.want {
			t.Errorf("%s: got %v", name, c.facts)
		}
	}
}

func TestWhenAWriteMayLeave(t *testing.T) {
	click, fence := request(1, browser.Click), action.Interrupted{N: 1}
	for name, c := range map[string]struct {
		ledger *action.Ledger
		want   bool
	}{
		"before the claim":             {fold(click), false},
		"during the action":            {fold(click, started(1)), true},
		"after its answer":             {fold(click, started(1), action.Finished{N: 1}), true},
		"after a fence":                {fold(click, started(1), fence), false},
		"in the action after a fence":  {fold(click, started(1), fence, request(2, browser.Click), started(2)), true},
		"while closing after a fence":  {fold(click, started(1), fence, request(2, browser.Close), started(2)), false},
		"once the session is given up": {fold(click, started(1), action.Interrupted{N: 1, Lost: true}, request(2, browser.Click), started(2)), false},
	} {
		if got := c.ledger.Admits("s"); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestAFailedWriteHoldsItsOrigin(t *testing.T) {
	sent := action.WriteSent{Request: action.Request{Method: "POST", Origin: shop}}
	for answer, holds := range map[action.WriteAnswered]bool{
		{Write: 1, Status: 303}: false, {Write: 1, Status: 422}: false,
		{Write: 1, Status: 502}: true, {Write: 1, Failure: "connection reset"}: true,
	} {
		if l := fold(sent, answer); l.Holds(shop) != holds || l.Holds("https://other.example") || l.Awaits() {
			t.Errorf("%+v: got %+v", answer, l.Writes)
		}
	}
	if !fold(sent).Awaits() {
		t.Error("a write with no answer is not awaited")
	}
}
