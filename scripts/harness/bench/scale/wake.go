package main

import (
	"fmt"
	"sync"
	"time"
)

// pace is the time between two new events.
const pace = 5 * time.Millisecond

// wake has each client long-poll a run of its own, and times an event from its commit to its reader. The rest keep waiting meanwhile.
func (b bench) wake() {
	ids, cursors := make([]string, *pollers), make([]int, *pollers)
	for i := range ids {
		ids[i] = b.park()
	}
	b.rest()
	for i, id := range ids {
		cursors[i] = b.Owner.Run(b.t, id).Int("last_event_id")
	}
	delays := make([]time.Duration, len(ids))
	var readers sync.WaitGroup
	for i, id := range ids {
		readers.Go(func() {
			for delays[i] == 0 {
				page := b.Owner.Get(b.t, fmt.Sprintf("/api/runs/%s/events?after=%d&wait=60", id, cursors[i])).OK(b.t)
				if at, err := time.Parse(time.RFC3339, page.Str("events.0.at")); err == nil {
					delays[i] = time.Since(at)
				}
			}
		})
	}
	b.rest()
	fmt.Printf("With %d clients waiting: %d MB, %.1f%% of a core\n", len(ids), b.megabytes(), b.load(5*time.Second))
	// The newest go first, so that no run moves up in its queue. Only the first fifth count, while most still wait.
	for i := len(ids) - 1; i >= 0; i-- {
		b.Owner.Post(b.t, "/api/runs/"+ids[i]+"/cancel", nil).OK(b.t)
		time.Sleep(pace)
	}
	readers.Wait()
	counted := delays[len(ids)*4/5:]
	fmt.Printf("From a commit to its reader: median %.1f ms, 99th percentile %.1f ms\n", percentile(counted, 50), percentile(counted, 99))
}
