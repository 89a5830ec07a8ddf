package eventlog

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

const syncTime = 10 * time.Millisecond

// throng has each writer append so many times, on a simulated clock, with a pause
// of its own between. It returns the size of every send, and how long it all took.
func throng(t *testing.T, writers, appends int, outcome error) (sends []int, took time.Duration) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		l := &lane{publish: func(_ context.Context, records []guarded) (uint64, error) {
			sends = append(sends, len(records))
			time.Sleep(syncTime)
			return 0, outcome
		}}
		began := time.Now()
		var all sync.WaitGroup
		for writer := range writers {
			all.Go(func() {
				for range appends {
					time.Sleep(time.Duration(writer) * time.Microsecond)
					if _, err := l.send(t.Context(), guarded{}); !errors.Is(err, outcome) {
						t.Errorf("a writer got %v, want %v", err, outcome)
					}
				}
			})
		}
		all.Wait()
		took = time.Since(began)
		time.Sleep(longestHold)
	})
	return sends, took
}

func TestALoneWriterNeverWaits(t *testing.T) {
	if _, took := throng(t, 1, 5, nil); took != 5*syncTime {
		t.Errorf("five appends took %v", took)
	}
}

func TestWritersThatComeBackStayOneGroup(t *testing.T) {
	sends, _ := throng(t, 64, 10, nil)
	if slices.Min(sends[1:10]) < 56 {
		t.Errorf("the sends were of %v records", sends)
	}
}

func TestAFailedGroupHoldsNobodyUp(t *testing.T) {
	sends, took := throng(t, maxGroup+minGroup+1, 1, errors.New("no answer"))
	if want := []int{1, maxGroup, minGroup}; !slices.Equal(sends, want) || took != 3*syncTime {
		t.Errorf("sends of %v records took %v, want %v in %v", sends, took, want, 3*syncTime)
	}
}
