package projection

import (
	"log/slog"
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/node/nodetest"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/streams"
)

func TestAPanicInOneCommitSetsThatRunAside(t *testing.T) {
	n, ctx := nodetest.Open(t), t.Context()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	var records []eventlog.Record
	for _, id := range []string{"run_bad", "run_good"} {
		commits, err := n.Log.Append(ctx, fact.Key("k"), eventlog.Change{Subject: streams.Run("a", id), Facts: fact.List(run.Created{})})
		check(err)
		records = append(records, commits[0].Record)
	}
	db, err := readmodel.Open(ctx, n.Settings.Storage)
	check(err)
	defer db.Close()
	at, err := db.Queries.Checkpoint(ctx, streams.Runs)
	check(err)
	p, err := Claim(ctx, n.Store, db, slog.New(slog.DiscardHandler), at, "me")
	check(err)
	decoded, err := p.Decode(ctx, records)
	check(err)
	decoded[0].Entries[0].Fact = (*run.Preparing)(nil)
	check(p.Apply(ctx, decoded))

	for id, want := range map[string]api.Status{"run_bad": readmodel.Broken, "run_good": api.Queued} {
		if got, err := db.Run(ctx, id); got.Status != want || p.SetAside != 1 {
			t.Errorf("%s is %q (%v), and %d are set aside", id, got.Status, err, p.SetAside)
		}
	}
}
