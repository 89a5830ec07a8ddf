package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"os"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/services/scheduler"
	"github.com/ramtrail/ramtrail/streams"
)

// own lists what this program times in a process of its own, on an empty data folder.
var own = map[string]func(folder string){
	"steps":   func(folder string) { report(install(folder, emptyEffect{func() {}}.schedule).usualRun) },
	"actions": func(folder string) { report(install(folder, emptyExecutor, scheduler.Run).usualRun) },
	"appends": bareAppends,
	"growth":  growth,
}

// bareAppends is the limit: each step is one guarded, synced publish of the payload, and nothing else.
func bareAppends(folder string) {
	js := openNode(folder).JS
	report(func(int) error {
		subject, last := streams.Run("bench", rand.Text()), uint64(0)
		for range steps {
			ack, err := js.Publish(context.Background(), subject, []byte(payload), jetstream.WithExpectLastSequencePerSubject(last))
			if err != nil {
				return err
			}
			last = ack.Sequence
		}
		return nil
	})
}

// earlyAndLate is the median cost of the ten steps up to step 10, and of those up to step 500.
type earlyAndLate struct{ EarlyMS, LateMS float64 }

func growth(folder string) {
	const long, window, runs = 500, 10, 9
	// The op before step 1 opens the session, and the one after the last closes it.
	times := make(chan time.Time, long+2)
	i := install(folder, emptyEffect{func() { times <- time.Now() }}.schedule)
	var early, late []time.Duration
	for range runs {
		check(i.run(0, long))
		before := <-times
		for step := 1; step <= long+1; step++ {
			now := <-times
			if step <= window {
				early = append(early, now.Sub(before))
			} else if step > long-window && step <= long {
				late = append(late, now.Sub(before))
			}
			before = now
		}
	}
	check(json.NewEncoder(os.Stdout).Encode(earlyAndLate{milliseconds(median(early)), milliseconds(median(late))}))
}
