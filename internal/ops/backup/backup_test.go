package backup_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"log/slog"
	"slices"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/computer"
	"github.com/ramtrail/ramtrail/internal/domain/credit"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/ops/backup"
	"github.com/ramtrail/ramtrail/internal/store/broker"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/node/nodetest"
	"github.com/ramtrail/ramtrail/internal/store/vault"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/streams"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// facts is a subject's facts, as they are.
type facts []fact.Fact

func (f *facts) Apply(e fact.Entry) { *f = append(*f, e.Fact) }

func load[S eventlog.State](t *testing.T, store *node.Store, subject string, empty S) S {
	t.Helper()
	s, err := eventlog.Load(t.Context(), store.Log, subject, empty)
	check(t, err)
	return s.State
}

// saved is a backup of an installation with one commit on each of these subjects.
func saved(t *testing.T, key string, subjects map[string]facts) *backup.Archive {
	n := nodetest.Open(t, "--master-key", key)
	for subject, all := range subjects {
		_, err := n.Log.Append(t.Context(), fact.Key("key_1"), eventlog.Change{Subject: subject, Facts: all})
		check(t, err)
	}
	var file bytes.Buffer
	_, err := backup.Save(t.Context(), n.Store, &file, "")
	check(t, err)
	files, err := zip.NewReader(bytes.NewReader(file.Bytes()), int64(file.Len()))
	check(t, err)
	archive, err := backup.Open(files)
	check(t, err)
	return archive
}

func empty(t *testing.T, key string) *node.Store {
	store, err := node.Attach(nodetest.Settings(t, "--master-key", key).Storage, slog.New(slog.DiscardHandler))
	check(t, err)
	t.Cleanup(store.Close)
	return store
}

func TestRestoreStopsWhatWasUnderWay(t *testing.T) {
	created := run.Created{Request: api.RunRequest{Runtime: api.Agent}, Pool: "default"}
	clicking := facts{created, run.Claimed{Epoch: 1}, run.Acquired{}, run.Started{}, run.ActionRequested{Op: run.Op{N: 2}}}
	reservation := credit.Reservation{Run: "run_unasked", Attempt: 1, Amount: 40}
	key := vault.NewKey()
	archive := saved(t, key, map[string]facts{
		streams.Run("a", "run_queued"):  {created},
		streams.Run("a", "run_ended"):   {created, run.Completed{}},
		streams.Run("a", "run_unasked"): clicking,
		streams.Run("a", "run_behind"):  clicking,
		// The ledgers are saved after the runs, and this one has gone on.
		streams.Action("default", "a", "run_behind"): {
			action.Requested{N: 2}, action.Started{N: 2}, action.Finished{N: 2, Answer: browser.Answer{ActionOK: true}},
			action.Requested{N: 3}, action.Started{N: 3}, action.WriteSent{Request: action.Request{Origin: "https://shop.test"}},
		},
		streams.Action("default", "a", "req_open"): {action.Requested{N: 1}},
		streams.Computer("c"):                      {computer.Acquired{Run: "run_behind", Epoch: 1}},
		streams.Credit("a"):                        {credit.Reserved{Reservation: reservation, Standing: credit.Standing{Balance: 100, Open: []credit.Reservation{reservation}}}},
	})
	store := empty(t, key+" "+vault.NewKey())
	outcome, err := archive.Restore(t.Context(), store, 1)
	check(t, err)

	if want := (backup.Outcome{PausedRuns: 3, InterruptedActions: 2}); outcome != want {
		t.Errorf("got %+v, want %+v", outcome, want)
	}
	for _, id := range []string{"run_queued", "run_unasked", "run_behind"} {
		if r := load(t, store, streams.Run("a", id), run.New("a", id)); r.Status() != api.Waiting || r.Active() || !slices.Contains(r.Held, action.Everywhere) {
			t.Errorf("%s is not paused with every origin held: %+v", id, r)
		}
	}
	result := func(id string) (done run.ActionFinished) {
		for _, f := range *load(t, store, streams.Run("a", id), &facts{}) {
			if finished, ok := f.(run.ActionFinished); ok {
				done = finished
			}
		}
		return done
	}
	if done := result("run_unasked"); !done.Answer.Uncertain || done.Again {
		t.Errorf("an action that may have started since the backup is not uncertain: %+v", done)
	}
	if done := result("run_behind"); !done.Answer.ActionOK {
		t.Errorf("a stored result was dropped: %+v", done)
	}
	if r := load(t, store, streams.Run("a", "run_behind"), run.New("a", "run_behind")); !slices.Contains(r.Written, "https://shop.test") {
		t.Errorf("the ledger's later write is not in the run: %+v", r)
	}
	if ended := *load(t, store, streams.Run("a", "run_ended"), &facts{}); len(ended) != 2 {
		t.Errorf("an ended run changed: %+v", ended)
	}
	if l := load(t, store, streams.Action("default", "a", "req_open"), &action.Ledger{}); l.Fence == nil {
		t.Errorf("a request is still open: %+v", l)
	}
	if !load(t, store, streams.Computer("c"), &computer.Computer{}).Free() || load(t, store, streams.Credit("a"), &credit.Ledger{}).Available() != 100 {
		t.Error("the computer or the credits are still held")
	}
}

func TestAnUnfinishedRestoreDoesNotServeAndCanBeRepeated(t *testing.T) {
	key := vault.NewKey()
	archive, store := saved(t, key, nil), empty(t, key)
	_, err := archive.Restore(t.Context(), store, 1)
	check(t, err)
	if _, err := archive.Restore(t.Context(), store, 1); err == nil {
		t.Fatal("a whole installation was replaced")
	}
	_, err = store.JS.CreateStream(t.Context(), jetstream.StreamConfig{Name: streams.Restoring})
	check(t, err)
	if err := broker.Ensure(t.Context(), store.JS, 1); !errors.Is(err, broker.ErrRestoring) {
		t.Fatalf("a server may start on half a restore: %v", err)
	}
	_, err = archive.Restore(t.Context(), store, 1)
	check(t, errors.Join(err, broker.Ensure(t.Context(), store.JS, 1)))
}
