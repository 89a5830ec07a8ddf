package eventlog_test

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/node/nodetest"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

var tester = fact.Key("key_test")

type entries struct{ all []fact.Entry }

func (e *entries) Apply(entry fact.Entry) { e.all = append(e.all, entry) }

func note(text string) []fact.Fact { return fact.List(run.Noted{Text: text}) }

func commit(t *testing.T, s *eventlog.Subject[*entries], facts []fact.Fact) {
	t.Helper()
	if err := s.Decide(t.Context(), tester, func(*entries) ([]fact.Fact, error) { return facts, nil }); err != nil {
		t.Error(err)
	}
}

func load(t *testing.T, l *eventlog.Log, subject string) []fact.Entry {
	t.Helper()
	s, err := eventlog.Load(t.Context(), l, subject, &entries{})
	if err != nil {
		t.Fatal(err)
	}
	return s.State.all
}

func last(t *testing.T, n *node.Node, subject string) eventlog.Record {
	t.Helper()
	r, found, err := n.Log.Last(t.Context(), subject)
	if err != nil || !found {
		t.Fatalf("no last record of %s: %v", subject, err)
	}
	return r
}

func TestOneOfManyWritersWinsAGuard(t *testing.T) {
	n := nodetest.Open(t)
	var won atomic.Int32
	var writers sync.WaitGroup
	for i := range 50 {
		writers.Go(func() {
			_, err := n.Log.Append(t.Context(), tester, eventlog.Change{Subject: streams.Run("a", "r"), Facts: note(fmt.Sprint(i))})
			if err == nil {
				won.Add(1)
			} else if !errors.Is(err, eventlog.ErrConflict) {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if stored := load(t, n.Log, streams.Run("a", "r")); won.Load() != 1 || len(stored) != 1 {
		t.Fatalf("%d writers won, and %d facts are stored", won.Load(), len(stored))
	}
}

// So many writers share syncs. Some contend for a subject, which makes the server refuse their whole group.
func TestCrowdedAppendsKeepTheirOwnGuardsAndSequences(t *testing.T) {
	const subjects, rivals, each = 60, 4, 10
	n := nodetest.Open(t)
	name := func(i int) string { return streams.Run("a", fmt.Sprint("r", i%subjects)) }
	var writers sync.WaitGroup
	for i := range subjects + rivals {
		writers.Go(func() {
			s := eventlog.At(n.Log, name(i), &entries{})
			for range each {
				commit(t, s, note("x"))
			}
			if i >= rivals && i < subjects && s.Head.Seq != last(t, n, s.Name).Seq {
				t.Errorf("%s was told sequence %d, which is not its last", s.Name, s.Head.Seq)
			}
		})
	}
	writers.Wait()
	for i := range subjects {
		want := each
		if i < rivals {
			want *= 2
		}
		if stored := load(t, n.Log, name(i)); len(stored) != want || stored[want-1].ID != want {
			t.Errorf("%s has %d facts, want %d", name(i), len(stored), want)
		}
	}
}

func TestABatchIsStoredWholeOrNotAtAll(t *testing.T) {
	n := nodetest.Open(t)
	parent, child := eventlog.At(n.Log, streams.Run("a", "parent"), &entries{}), eventlog.At(n.Log, streams.Run("a", "child"), &entries{})
	stale := parent.Change(note("late")...)
	commit(t, parent, note("first"))
	if _, err := n.Log.Append(t.Context(), tester, child.Change(note("born")...), stale); !errors.Is(err, eventlog.ErrConflict) {
		t.Fatalf("want a conflict, got %v", err)
	}
	if stored := load(t, n.Log, child.Name); len(stored) != 0 {
		t.Fatalf("a refused batch stored %v", stored)
	}
	commits, err := n.Log.Append(t.Context(), tester, child.Change(note("born")...), parent.Change(note("continued")...))
	if err != nil || commits[0].Seq != last(t, n, child.Name).Seq || commits[1].Seq != last(t, n, parent.Name).Seq {
		t.Fatalf("got %v, %v", commits, err)
	}
}

func TestSealedValuesAreStoredAndReadOnlySealed(t *testing.T) {
	n := nodetest.Open(t)
	subject := streams.Run("a", "r")
	commit(t, eventlog.At(n.Log, subject, &entries{}), fact.List(run.Create(api.RunRequest{Variables: api.Variables{"pin": "canary"}}, "default")))
	pin := func(l *eventlog.Log) string {
		created, _ := load(t, l, subject)[0].Fact.(run.Created)
		return created.Whole().Variables["pin"]
	}
	if body := last(t, n, subject).Body; bytes.Contains(body, []byte("canary")) || pin(n.Log.Public()) == "canary" || pin(n.Log) != "canary" {
		t.Fatalf("stored %s, public %q, opened %q", body, pin(n.Log.Public()), pin(n.Log))
	}
}

func TestALargeCommitBecomesABlob(t *testing.T) {
	n := nodetest.Open(t)
	subject, text := streams.Run("a", "r"), strings.Repeat("é", 2<<20)
	commit(t, eventlog.At(n.Log, subject, &entries{}), note(text))
	if size := len(last(t, n, subject).Body); size > 1000 || load(t, n.Log, subject)[0].Fact != (run.Noted{Text: text}) {
		t.Fatalf("the commit has %d bytes, or does not read back", size)
	}
}

func TestASignatureCoversSubjectAndBody(t *testing.T) {
	n := nodetest.Open(t)
	commit(t, eventlog.At(n.Log, streams.Run("a", "r"), &entries{}), note("one"))
	key, genuine := n.Vault.PublicKeys()[0], last(t, n, streams.Run("a", "r"))
	moved, changed := genuine, genuine
	moved.Subject, changed.Body = streams.Run("b", "r"), bytes.Replace(genuine.Body, []byte("one"), []byte("two"), 1)
	if !genuine.SignedBy(key) || moved.SignedBy(key) || changed.SignedBy(key) {
		t.Fatalf("genuine %t, moved %t, changed %t", genuine.SignedBy(key), moved.SignedBy(key), changed.SignedBy(key))
	}
	unsigned := genuine
	unsigned.Signature = ""
	if stranger := make(ed25519.PublicKey, ed25519.PublicKeySize); unsigned.SignedBy(key) || genuine.SignedBy(stranger) || genuine.SignedBy(nil) {
		t.Error("a record passes with no signature, or with another key")
	}
}

func TestAMissingCommitBreaksTheHistory(t *testing.T) {
	n := nodetest.Open(t)
	s := eventlog.At(n.Log, streams.Run("a", "r"), &entries{})
	for range 3 {
		commit(t, s, note("x"))
	}
	stream, err := n.JS.Stream(t.Context(), streams.Runs)
	if err == nil {
		err = stream.Purge(t.Context(), jetstream.WithPurgeSubject(s.Name), jetstream.WithPurgeKeep(2))
	}
	if err != nil {
		t.Fatal(err)
	}
	if _, err := eventlog.Load(t.Context(), n.Log, s.Name, &entries{}); !fault.Is(err, fault.HistoryBroken) {
		t.Fatalf("want a broken history, got %v", err)
	}
}

func TestAWildcardIsNeverAppendedTo(t *testing.T) {
	n := nodetest.Open(t)
	for _, id := range []string{"*", ">", "a b", "a\r\nPUB"} {
		if _, err := n.Log.Append(t.Context(), tester, eventlog.Change{Subject: streams.Run("a", id), Facts: note("x")}); err == nil {
			t.Errorf("appended to %q", id)
		}
	}
}

func TestAWaiterThatFallsBehindMissesNothing(t *testing.T) {
	const commits = 100
	n := nodetest.Open(t)
	writer, reader := eventlog.At(n.Log, streams.Run("a", "r"), &entries{}), eventlog.At(n.Log, streams.Run("a", "r"), &entries{})
	stop, err := reader.Watch()
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	for i := range commits {
		commit(t, writer, note(fmt.Sprint(i)))
	}
	if err := reader.Wait(t.Context(), func(e *entries) bool { return len(e.all) >= commits }); err != nil {
		t.Fatal(err)
	}
	for i, e := range reader.State.all {
		if e.ID != i+1 || e.Fact != (run.Noted{Text: fmt.Sprint(i)}) {
			t.Fatalf("entry %d is %+v", i, e)
		}
	}
}
