package accounts_test

import (
	"fmt"
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/store/accounts"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/node/nodetest"
	"github.com/ramtrail/ramtrail/streams"
)

func TestAnOldAccountCostsNoMoreToReadThanANewOne(t *testing.T) {
	n := nodetest.Open(t)
	store, head := accounts.New(n.Log, n.Blobs, n.Vault), eventlog.Head{}
	commit := func(facts ...fact.Fact) {
		commits, err := n.Log.Append(t.Context(), fact.Key("k"), eventlog.Change{Subject: streams.Account("a"), After: head, Facts: facts})
		if err != nil {
			t.Fatal(err)
		}
		head = commits[0].Head()
	}
	rename := func(label string) fact.Fact {
		return account.ComputerChanged{ComputerAdded: account.ComputerAdded{ID: "c", Label: label}}
	}
	// bytesRead is what NATS sends for a read that follows one change.
	bytesRead := func(label string) uint64 {
		commit(rename(label))
		before := n.Conn.Stats().InBytes
		a, err := store.Load(t.Context(), "a")
		if err != nil || a.State.Computers[0].Label != label {
			t.Fatalf("read %+v, %v", a, err)
		}
		return n.Conn.Stats().InBytes - before
	}
	commit(account.Created{Name: "a"}, account.ComputerAdded{ID: "c"})
	young := bytesRead("young")
	for range 200 {
		var changes []fact.Fact
		for i := range 100 {
			changes = append(changes, rename(fmt.Sprint(i)))
		}
		commit(changes...)
	}
	if first := bytesRead("caught up"); first < 100*young {
		t.Fatalf("20,000 changes took %d bytes to read, so the count misses them", first)
	}
	if old := bytesRead("old"); old > 5*young {
		t.Errorf("a read took %d bytes at first, and %d after 20,000 changes", young, old)
	}
}
