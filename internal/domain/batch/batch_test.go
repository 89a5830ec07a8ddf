package batch_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/batch"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// scene is a batch, and a clock.
type scene struct {
	*batch.Batch
	now time.Time
}

func newScene(rows int, pace api.Pace) *scene {
	s := &scene{Batch: batch.New("account", "batch"), now: time.Unix(1000, 0)}
	s.commit(s.Create(batch.Created{Rows: rows, Pace: pace, Run: api.RunRequest{Steps: []browser.Action{{Verb: browser.Snapshot}}}}, false))
	return s
}

func (s *scene) commit(facts []fact.Fact) {
	for _, f := range facts {
		s.Apply(fact.Entry{At: s.now, Fact: f})
	}
}

// advance reports the same of every running row.
func (s *scene) advance(r batch.Report) time.Time {
	w := batch.World{Now: s.now, Reports: map[int]batch.Report{}, Turns: func(_, wanted int) int { return wanted }}
	for _, number := range s.OpenRows() {
		if row := s.Row(number); row.State == api.RowRunning && r.State != "" {
			r.Attempt, r.Run = row.Attempt, row.Run
			w.Reports[number] = r
		}
	}
	facts, next := s.Advance(w)
	s.commit(facts)
	return next
}

var succeeded = batch.Report{Standing: batch.Standing{State: api.RowSucceeded}, Signs: batch.Signs{Admitted: true}, Ended: true}

func TestARateSpacesTheRows(t *testing.T) {
	s := newScene(5, api.Pace{Concurrency: 4, Rate: 30})
	s.advance(batch.Report{})
	if next := s.advance(batch.Report{}); s.Counts.Running != 1 || next.Sub(s.now) != 2*time.Second {
		t.Fatalf("%+v, and the next row is due at %v", s.Counts, next)
	}
	s.now = s.now.Add(time.Minute)
	if s.advance(batch.Report{}); s.Counts.Running != 2 {
		t.Fatalf("a quiet minute let rows start in a burst: %+v", s.Counts)
	}
}

func TestEach429WaitsLongerAndARowRestartsOnlySoOften(t *testing.T) {
	s := newScene(2, api.Pace{})
	var waits []string
	for s.advance(batch.Report{}); s.Counts.Failed == 0; s.advance(batch.Report{}) {
		next := s.advance(batch.Report{Standing: batch.Standing{State: api.RowQueued, Reason: batch.ReasonThrottled}, Ended: true, Throttled: true})
		waits, s.now = append(waits, next.Sub(s.now).String()), next
	}
	if got := strings.Join(waits, " "); got != "5s 10s 20s 40s 1m20s 2m40s 5m0s 5m0s 5m0s 5m0s 5m0s" {
		t.Fatalf("the waits were %s", got)
	}
}

func TestRowsThatAskForAnApprovalAreBounded(t *testing.T) {
	s := newScene(1000, api.Pace{})
	for range 100 {
		s.advance(batch.Report{Standing: batch.Standing{State: api.RowWaiting, Reason: api.ReasonApproveWrites}, Signs: batch.Signs{Admitted: true}})
	}
	if p := s.Progress(); p.Counts.Waiting != batch.MaxAsking || p.Status != api.BatchWaiting {
		t.Fatalf("got %+v", p)
	}
}

func TestOneRowSignsInUnlessLoginsDoNotCarryOver(t *testing.T) {
	s := newScene(100, api.Pace{Concurrency: 3})
	asked := batch.Report{Standing: batch.Standing{State: api.RowQueued, Reason: api.ReasonSignInTurn}, Ended: true}
	var rounds []string
	for _, r := range []batch.Report{{}, asked, succeeded, succeeded, asked, succeeded, asked, succeeded} {
		s.advance(r)
		rounds = append(rounds, fmt.Sprint(s.Counts.Running, map[bool]string{true: "s"}[s.Row(s.OpenRows()[0]).SharesLogin]))
	}
	// Each time that the site asks, one row goes alone. Once it asks straight after a sign-in, no row relies on another's.
	if got := strings.Join(rounds, " "); got != "3s 1 3s 3s 1 3s 1 3" {
		t.Fatalf("the rows that ran, and shared a login: %s", got)
	}
}

func TestAccountsTakeTurns(t *testing.T) {
	turns := batch.Turns{Slots: 4}
	if got := turns.Take("big", "b1", 0, 32); got != 4 {
		t.Fatalf("a lone batch got %d of 4", got)
	}
	turns.Take("big", "b2", 0, 32)
	turns.Take("small", "s", 0, 32)
	// The first batch's rows end one by one. Each account comes to hold two.
	var order []string
	for running, held := 3, (map[string]int{}); running >= 1; running-- {
		turns.Take("big", "b1", running, 32)
		for _, id := range turns.Due() {
			held[id] += turns.Take(map[string]string{"b2": "big", "s": "small"}[id], id, held[id], 32)
			order = append(order, id)
		}
	}
	if got := strings.Join(order, " "); got != "s s b2" {
		t.Fatalf("the freed slots went to %s", got)
	}

	turns, order = batch.Turns{Slots: 1}, nil
	for range 5 {
		for _, account := range []string{"a", "a", "b", "c"} {
			if turns.Take(account, account, 0, 1) == 1 {
				order = append(order, account)
			}
		}
	}
	if got := strings.Join(order, ""); got != "aabcab" {
		t.Fatalf("one slot went to %s", got)
	}
}

func TestAGoalGetsItsRow(t *testing.T) {
	table := batch.Table{Columns: []string{"Shop Name", "PIN"}, Rows: [][]string{{"A & B", "1234"}}, Lines: []int{2}}
	for goal, want := range map[string]string{
		"Find {{shop_name}}": "Find A & B https://maps.example/?q=A%20%26%20B",
		"Find the shop":      `{"PIN":"` + browser.Mask + `","Shop Name":"A \u0026 B"}`,
	} {
		run := api.RunRequest{Prompt: goal, StartURL: "https://maps.example/?q={{shopname}}"}
		b, err := batch.Bind(table, run, "")
		if r := b.Request(run, table.Rows[0]); err != nil || !strings.Contains(r.Prompt+" "+r.StartURL, want) || r.Variables != nil {
			t.Errorf("%s: got %+v, %v", goal, r, err)
		}
	}
}

func TestOnlyColumnsOfPasswordsAreSecret(t *testing.T) {
	for name, want := range map[string]bool{
		"Password": true, "user_pass": true, "pass1": true, "New PIN": true, "client secret": true, "API key": true,
		"Passenger": false, "Passport no": false, "Shipping": false, "Secretary": false, "PIN code": false,
	} {
		if batch.Secret(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

// BenchmarkRow shows that deciding a row costs the same however large the batch is.
func BenchmarkRow(b *testing.B) {
	for _, rows := range []int{100, 100_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			s := newScene(rows, api.Pace{})
			for b.Loop() {
				if s.advance(succeeded); s.Counts.Queued == 0 {
					s = newScene(rows, api.Pace{})
				}
			}
		})
	}
}
