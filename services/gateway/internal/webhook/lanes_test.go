package webhook

import (
	"fmt"
	"slices"
	"testing"
	"time"
)

func TestAFullLaneCallsForOneCommitAsEachRequestEnds(t *testing.T) {
	var called []string
	ls := lanes{recall: func(ack string) { called = append(called, ack) }}
	var leaves []func()
	for range laneWidth {
		leave, _ := ls.enter("slow", true)
		leaves = append(leaves, leave)
	}
	ls.open["slow"].slowest = 8 * time.Second
	for i := range 1000 {
		leave, latest := ls.enter("slow", true)
		if turn := time.Now().Add(time.Duration(i) * time.Second); leave != nil || latest.Before(turn) {
			t.Fatalf("commit %d is let in, or comes back %v before its turn", i, turn.Sub(latest))
		}
		ls.queue("slow", commitID{"RUNS", uint64(i)}, fmt.Sprint("first ", i))
	}
	ls.queue("slow", commitID{"RUNS", 0}, "second 0")
	if ls.fill(); called != nil {
		t.Fatalf("a full lane called for %q", called)
	}
	if leave, _ := ls.enter("other", true); leave == nil {
		t.Fatal("another receiver has to wait")
	}

	leaves[0]()
	leaves[1]()
	if leave, _ := ls.enter("slow", true); leave != nil {
		t.Fatal("a new commit jumps the queue")
	}
	// Those two go to another gateway, so their places are still free.
	ls.fill()
	if want := []string{"second 0", "first 1", "first 2", "first 3"}; !slices.Equal(called, want) {
		t.Errorf("called for %q, want %q", called, want)
	}
	if ls.empty(); len(called) != 1000 || ls.waiting != 0 {
		t.Errorf("at the end %d were called for, and %d wait", len(called), ls.waiting)
	}
}
