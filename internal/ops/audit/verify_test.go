package audit_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/ops/audit"
	"github.com/ramtrail/ramtrail/internal/ops/erase"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/node/nodetest"
	"github.com/ramtrail/ramtrail/internal/store/vault"
	"github.com/ramtrail/ramtrail/streams"
)

type messages = []*jetstream.RawStreamMsg

func TestVerifyNamesTheFirstBadPlace(t *testing.T) {
	for name, c := range map[string]struct {
		harm func(history)
		// first begins the first problem, and count is how many there are.
		first string
		count int
	}{
		"a changed byte": {func(h history) {
			h.rewrite(func(m messages) messages {
				m[4].Data = bytes.Replace(m[4].Data, []byte("alert"), []byte("Alert"), 1)
				return m
			})
		}, "RUNS sequence 5 (ram.run.acc_a.run_2): its signature does not match", 1},
		"a commit signed with another key": {func(h history) {
			h.Log = h.Log.WithVault(must(vault.Parse(vault.NewKey()))(h.t))
			h.commit(streams.Run(account, "run_3"), run.CancelRequested{})
		}, "RUNS sequence 13 (ram.run.acc_a.run_3): it names the key", 1},
		"a true commit moved to another subject": {func(h history) {
			m := must(h.runs().GetMsg(h.t.Context(), 1))(h.t)
			m.Subject = streams.Run(account, "run_4")
			h.publish(m)
		}, "RUNS sequence 13 (ram.run.acc_a.run_4): its signature does not match", 1},
		"a true commit sent again": {func(h history) {
			h.publish(must(h.runs().GetMsg(h.t.Context(), 4))(h.t))
		}, "RUNS sequence 13 (ram.run.acc_a.run_1): it does not follow sequence 4", 1},
		"a commit left out, with no gap": {func(h history) {
			h.rewrite(func(m messages) messages { return slices.Delete(m, 5, 6) })
			h.addRun("run_4")
		}, "RUNS sequence 6 (ram.run.acc_a.run_2): it does not follow sequence 5", 1},
		"the oldest run purged": {func(h history) {
			check(h.t, h.runs().Purge(h.t.Context(), jetstream.WithPurgeSubject(streams.Run(account, "run_1"))))
		}, "RUNS sequence 1: the commits from here to 4 are missing", 2},
		"the newest run purged": {func(h history) {
			check(h.t, h.runs().Purge(h.t.Context(), jetstream.WithPurgeSubject(streams.Run(account, "run_3"))))
		}, "RUNS sequence 9: the commits from here to 12 are missing", 2},
		"a tail cut": {func(h history) {
			h.rewrite(func(m messages) messages { return m[:11] })
		}, "RUNS sequence 12: the tail is cut", 1},
		"a tail cut and grown again": {func(h history) {
			h.rewrite(func(m messages) messages { return m[:8] })
			h.addRun("run_4")
			h.addRun("run_5")
		}, "RUNS sequence 12: the commits up to here are not those of the checkpoint", 2},
		"a screenshot removed": {func(h history) {
			check(h.t, h.Blobs.Delete(h.t.Context(), account, h.picture("run_2")))
		}, "RUNS sequence 6 (ram.run.acc_a.run_2): its file run_2.", 1},
		"a screenshot replaced": {func(h history) {
			objects := must(h.JS.ObjectStore(h.t.Context(), streams.Blobs))(h.t)
			must(objects.PutString(h.t.Context(), account+"/"+h.picture("run_2"), "another picture"))(h.t)
		}, "RUNS sequence 6 (ram.run.acc_a.run_2): its file run_2.", 1},
		"an erased run's commit sent again": {func(h history) {
			m := must(h.runs().GetMsg(h.t.Context(), 1))(h.t)
			check(h.t, erase.Run(h.t.Context(), h.Node, fact.Key("admin"), account, "run_1"))
			h.publish(m)
		}, "RUNS sequence 14 (ram.run.acc_a.run_1): it does not follow sequence 13", 1},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHistory(t)
			before := h.verify(nil)
			c.harm(h)
			after := h.verify(before.Checkpoint)
			if !before.OK || after.OK || after.Checkpoint != nil {
				t.Fatalf("want it good before and bad after, got %+v and %+v", before, after)
			}
			if !strings.HasPrefix(after.Problems[0].String(), c.first) || after.ProblemCount != c.count {
				t.Errorf("want %d, the first %q; got %q", c.count, c.first, after.Problems)
			}
		})
	}
}

func TestACheckpointOutlastsErasureAndRetention(t *testing.T) {
	h := newHistory(t)
	before := h.verify(nil)
	check(t, erase.Run(t.Context(), h.Node, fact.Key("admin"), account, "run_2"))
	request := streams.Action("default", account, "req_1")
	h.commit(request, action.Requested{N: 1}, action.Interrupted{N: 1})
	ledger, _, err := h.Log.Last(t.Context(), request)
	check(t, err)
	check(t, erase.On(h.Node, fact.Key("admin")).Ledgers(t.Context(), []eventlog.Record{ledger}))
	h.commit(request, action.Requested{N: 1})

	after := h.verify(before.Checkpoint)
	if !after.OK || after.Purged != 4+3+2 || after.Blobs != 2 {
		t.Errorf("got %+v", after)
	}
	if again := h.verify(after.Checkpoint); !again.OK {
		t.Errorf("got %+v", again)
	}
}

func TestVerifyPassesWhileRunsAreWrittenAndErased(t *testing.T) {
	h := newHistory(t)
	done := make(chan struct{})
	var writer sync.WaitGroup
	defer writer.Wait()
	writer.Go(func() {
		defer close(done)
		for i := range 25 {
			id := fmt.Sprintf("run_busy%d", i)
			h.addRun(id)
			check(t, erase.Run(t.Context(), h.Node, fact.Key("admin"), account, id))
		}
	})
	for report := h.verify(nil); ; report = h.verify(report.Checkpoint) {
		if !report.OK {
			t.Fatal(report.Problems)
		}
		select {
		case <-done:
			return
		default:
		}
	}
}

func TestAnEditedCheckpointIsRefused(t *testing.T) {
	h := newHistory(t)
	checkpoint := h.verify(nil).Checkpoint
	checkpoint.Streams[streams.Runs] = audit.Mark{}
	if _, err := h.auditor().Verify(t.Context(), checkpoint, nil); err == nil || !strings.Contains(err.Error(), "cannot be trusted") {
		t.Errorf("got %v", err)
	}
}

func TestTheFirstKeyVouchesForLaterOnes(t *testing.T) {
	folder, old, added := t.TempDir(), vault.NewKey(), vault.NewKey()
	t.Run("before", func(t *testing.T) {
		history{nodetest.Open(t, "--data", folder, "--master-key", old), t}.addRun("run_1")
	})
	h := history{nodetest.Open(t, "--data", folder, "--master-key", old+" "+added), t}
	h.addRun("run_2")
	report := h.verify(h.verify(nil).Checkpoint)
	if !report.OK || report.Commits != 2+2*7 || !bytes.Equal(report.PublicKey, must(vault.Parse(old))(t).PublicKeys()[0]) {
		t.Errorf("got %+v", report)
	}
	stranger := must(vault.Parse(vault.NewKey()))(t).PublicKeys()[0]
	if _, err := audit.New(t.Context(), h.Store, audit.PublicKey(stranger)); err == nil {
		t.Error("another installation's key was accepted")
	}
}
