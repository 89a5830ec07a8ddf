package scheduler

import (
	"slices"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
)

func queued(id string, created run.Created) *run.Run {
	r := run.New("account", id)
	r.Apply(fact.Entry{ID: 1, Fact: created})
	return r
}

func TestRunsTakeTurnsAndAContinuationGoesFirst(t *testing.T) {
	q, here := newQueues(), api.RunRequest{ComputerID: "here"}
	first := queued("first", run.Created{Request: here})
	q.put(first, true)
	q.put(queued("second", run.Created{Request: here}), false)
	q.put(queued("third", run.Created{Request: here}), false)
	q.put(queued("continuation", run.Created{Request: here, Previous: "earlier"}), false)
	q.put(queued("elsewhere", run.Created{Request: api.RunRequest{ComputerID: "there"}}), false)
	for _, want := range []string{"first", "continuation", "second", "third"} {
		if got := q.due("here"); !slices.Equal(got, []string{want}) || !slices.Equal(q.due("there"), []string{"elsewhere"}) {
			t.Fatalf("want %s due, got %q", want, got)
		}
		q.remove(want)
	}
}

func TestAWaitingRunIsDueAtItsStartBy(t *testing.T) {
	q, startBy := newQueues(), time.Unix(100, 0)
	q.put(queued("working", run.Created{}), true)
	q.put(queued("late", run.Created{Request: api.RunRequest{StartBy: &startBy}}), false)
	if before, at := q.allDue(startBy.Add(-1)), q.allDue(startBy); slices.Contains(before, "late") || !slices.Contains(at, "late") {
		t.Fatalf("due before: %q, and at the time: %q", before, at)
	}
}
