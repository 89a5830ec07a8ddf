package main

import (
	"context"
	"log/slog"
	"strconv"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/streams"
)

// together is how many runs are written side by side, in atomic batches.
const together = 500

func seedKey(n int) string { return "seed-" + strconv.Itoa(n) }

// grow adds copies of a real run, commit by commit, signed and chained. It returns once a new server has digested them and is at rest.
func (b bench) grow(model string, from, to int) {
	b.t.Logf("Growing the history to %d runs…", to)
	b.Stop()
	ctx := context.Background()
	store, err := node.Attach(settings.Storage{Data: b.Data}, slog.New(slog.DiscardHandler))
	b.check(err)
	b.check(store.OpenLog(ctx))
	story, err := store.Log.Read(ctx, streams.Run(b.Owner.ID, model), eventlog.Head{})
	b.check(err)
	for ; from < to; from += together {
		changes := make([]eventlog.Change, min(together, to-from))
		for _, commit := range story {
			for i := range changes {
				changes[i].Subject, changes[i].Facts = streams.Run(b.Owner.ID, run.ID(b.Owner.ID, seedKey(from+i))), nil
				for _, entry := range commit.Entries {
					if created, first := entry.Fact.(run.Created); first {
						created.Request.IdempotencyKey = seedKey(from + i)
						entry.Fact = created
					}
					changes[i].Facts = append(changes[i].Facts, entry.Fact)
				}
			}
			written, err := store.Log.Append(ctx, commit.Actor, changes...)
			b.check(err)
			for i := range changes {
				changes[i].After = written[i].Head()
			}
		}
	}
	store.Close()
	b.Start(b.t)
	b.rest()
	b.Stop()
	b.Start(b.t)
	b.rest()
}

func (b bench) rest() {
	for busy := true; busy; {
		busy = b.load(2*time.Second) > 15
	}
}
