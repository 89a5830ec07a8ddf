package turns

import (
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// starts has so many actions of an account arrive now, each lasting as long as given, and tells when each began.
func starts(t *testing.T, turns *Turns, name string, count int, lasting time.Duration) func() []time.Duration {
	began, arrived := make([]time.Duration, count), time.Now()
	var all sync.WaitGroup
	for i := range count {
		all.Go(func() {
			defer turns.Take(t.Context(), name)()
			began[i] = time.Since(arrived) / time.Millisecond
			time.Sleep(lasting)
		})
		synctest.Wait()
	}
	return func() []time.Duration { all.Wait(); return began }
}

func want(t *testing.T, what string, got []time.Duration, milliseconds ...time.Duration) {
	t.Helper()
	if !slices.Equal(got, milliseconds) {
		t.Errorf("%s began after %d ms, want %d", what, got, milliseconds)
	}
}

func TestAnAccountAloneFillsTheProcessorsInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		want(t, "quick actions", starts(t, New(2), "a", 9, 50*time.Millisecond)(), 0, 0, 0, 0, 50, 50, 50, 50, 100)
		want(t, "actions that wait for their site", starts(t, New(2), "a", 9, time.Minute)(), 0, 0, 0, 0, 250, 250, 250, 250, 500)
	})
}

func TestABusyAccountYieldsToAnotherAndThenGoesOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		turns := New(2)
		busy := starts(t, turns, "busy", 12, 150*time.Millisecond)
		want(t, "the other account's action", starts(t, turns, "other", 1, 50*time.Millisecond)(), 0)
		want(t, "the busy account's actions", busy(), 0, 0, 0, 0, 150, 300, 450, 600, 600, 600, 600, 750)
		time.Sleep(present)
		starts(t, turns, "late", 1, 0)()
		if len(turns.accounts) != 1 {
			t.Errorf("%d accounts are remembered", len(turns.accounts))
		}
	})
}

func TestNoActionWaitsLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		want(t, "the last of many", starts(t, New(1), "a", 200, time.Minute)()[199:], longestWait/time.Millisecond)
	})
}
