package upkeep

import (
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/batch"
	"github.com/ramtrail/ramtrail/internal/domain/credit"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/ops/erase"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/node/nodetest"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/streams"
)

type fixture struct {
	*testing.T
	*node.Node
}

func (f fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) begin(subject string, facts ...fact.Fact) {
	_, err := f.Node.Log.Append(f.Context(), fact.Key("key_1"), eventlog.Change{Subject: subject, Facts: facts})
	f.check(err)
}

// want checks what is left of each subject: "all", "tombstone" or "nothing".
func (f fixture) want(left map[string]string) {
	f.Helper()
	for subject, want := range left {
		first, found, err := f.Node.Log.First(f.Context(), subject)
		f.check(err)
		got := "nothing"
		if found {
			c, err := f.Node.Log.Decode(f.Context(), first)
			f.check(err)
			if got = "all"; c.Entries[0].Fact.Type() == (run.Erased{}).Type() {
				got = "tombstone"
			}
		}
		if got != want {
			f.Errorf("%s has %s, want %s", subject, got, want)
		}
	}
}

func ledger(id string) string { return streams.Action("default", "a", id) }

func TestRetentionRemovesOnlyWhatIsOldAndClosed(t *testing.T) {
	f := fixture{t, nodetest.Open(t, "--run-retention", "100h", "--action-retention", "1h")}
	ended, open, parent := streams.Run("a", "run_ended"), streams.Run("a", "run_open"), streams.Run("a", "run_parent")
	f.begin(ended, run.Created{}, run.Completed{})
	f.begin(open, run.Created{})
	f.begin(parent, run.Created{}, run.Continued{By: "run_open"})
	for _, id := range []string{"run_ended", "run_open", "req_1"} {
		f.begin(ledger(id), action.Requested{N: 1})
	}
	s := newSweeper(f.Node)
	after := func(d time.Duration) { f.check(s.sweep(t.Context(), time.Now().Add(d))) }

	after(time.Minute)
	f.want(map[string]string{ended: "all", ledger("run_ended"): "all"})
	after(2 * time.Hour)
	f.want(map[string]string{ended: "all", ledger("run_ended"): "nothing", ledger("run_open"): "all", ledger("req_1"): "all"})
	after(25 * time.Hour)
	f.want(map[string]string{ledger("req_1"): "nothing"})
	after(101 * time.Hour)
	f.want(map[string]string{ended: "tombstone", open: "all", parent: "all", ledger("run_open"): "all"})

	child, err := eventlog.Load(t.Context(), f.Node.Log, open, run.New("a", "run_open"))
	f.check(err)
	f.check(child.Decide(t.Context(), fact.Key("key_1"), func(r *run.Run) ([]fact.Fact, error) { return r.Cancel(), nil }))
	after(103 * time.Hour)
	f.want(map[string]string{open: "tombstone", parent: "tombstone", ledger("run_open"): "nothing"})
}

func TestAnErasureWaitsForABackupAndSettlesItsCredits(t *testing.T) {
	f := fixture{t, nodetest.Open(t)}
	story, reservation := streams.Run("a", "run_1"), credit.Reservation{Run: "run_1", Attempt: 1, Amount: 40}
	f.begin(story, run.Created{}, run.ModelRequested{Attempt: 1}, run.ModelAnswered{Attempt: 1, Credits: 7}, run.Completed{})
	f.begin(streams.Credit("a"), credit.Reserved{Reservation: reservation, Standing: credit.Standing{Balance: 100, Open: []credit.Reservation{reservation}}})
	stray, err := f.Blobs.Put(t.Context(), "a", "run_1", "page.png", "image/png", []byte("named by no commit"))
	f.check(err)

	f.Presence.Announce(t.Context(), presence.Member{Service: presence.Backup, Boot: "boot_1"})
	f.check(erase.Run(t.Context(), f.Node, fact.Key("admin"), "a", "run_1"))
	f.check(newSweeper(f.Node).sweep(t.Context(), time.Now()))
	f.want(map[string]string{story: "all"})
	f.Presence.Leave(presence.Backup, "boot_1")
	f.check(f.Conn.Flush())
	f.check(newSweeper(f.Node).sweep(t.Context(), time.Now()))
	f.want(map[string]string{story: "tombstone"})

	if _, _, err := f.Blobs.Get(t.Context(), "a", stray.ID); err == nil {
		t.Error("the run's blob is still there")
	}
	credits, err := eventlog.LoadLast(t.Context(), f.Node.Log, streams.Credit("a"), &credit.Ledger{})
	if f.check(err); credits.State.Balance != 93 || credits.State.Available() != 93 {
		t.Errorf("want 93 credits and no reservation, got %+v", credits.State)
	}
}

func TestRetentionErasesTheCellsOfABatchThatHasEnded(t *testing.T) {
	f := fixture{t, nodetest.Open(t, "--run-retention", "100h")}
	parts := map[string]string{}
	for _, id := range []string{"ended", "open"} {
		part, err := f.Blobs.Put(t.Context(), "a", id, "rows", "", []byte("cells"))
		f.check(err)
		b := eventlog.At(f.Node.Log, streams.Batch("a", id), batch.New("a", id))
		f.begin(b.Name, b.State.Create(batch.Created{Rows: 1, Parts: []batch.Part{{ID: part.ID, First: 1}}}, true)...)
		if parts[id] = part.ID; id == "ended" {
			f.check(b.Refresh(t.Context()))
			f.check(b.Decide(t.Context(), fact.Key("k"), func(b *batch.Batch) ([]fact.Fact, error) { return b.Cancel(), nil }))
		}
	}
	s := newSweeper(f.Node)
	for _, age := range []time.Duration{99 * time.Hour, 101 * time.Hour} {
		f.check(s.sweep(t.Context(), time.Now().Add(age)))
		for id, part := range parts {
			if _, _, err := f.Blobs.Get(t.Context(), "a", part); (err != nil) != (id == "ended" && age > 100*time.Hour) {
				t.Errorf("after %v, reading the cells of the %s batch gave %v", age, id, err)
			}
		}
	}
}
