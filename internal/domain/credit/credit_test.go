package credit_test

import (
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/credit"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
)

type ledger struct{ credit.Ledger }

func (l *ledger) commit(facts []fact.Fact) {
	for _, f := range facts {
		l.Apply(fact.Entry{Fact: f})
	}
}

func (l *ledger) reserve(run string, epoch, attempt int, amount int64) bool {
	facts, covered := l.Reserve(credit.Reservation{Run: run, Epoch: epoch, Attempt: attempt, Amount: amount})
	l.commit(facts)
	return covered
}

func TestAnAccountIsUnmeteredUntilItsFirstGrant(t *testing.T) {
	var l ledger
	if !l.reserve("a", 1, 1, 1<<40) || l.Metered {
		t.Fatal("an account with no grant was metered")
	}
	if l.commit(l.Grant(5, "k")); l.reserve("a", 1, 2, 6) {
		t.Fatal("5 credits covered 6")
	}
}

func TestReservationsKeepRunsFromOverdrawing(t *testing.T) {
	var l ledger
	l.commit(l.Grant(100, "k"))
	if !l.reserve("a", 1, 1, 60) || l.reserve("b", 1, 1, 60) {
		t.Fatalf("want the first run covered and the second not: %+v", l)
	}
	l.commit(l.Settle("a", 1, credit.Answer{Epoch: 1, Attempt: 1, Cost: 25}))
	l.commit(l.Settle("a", 1, credit.Answer{Epoch: 1, Attempt: 1, Cost: 25}))
	if l.Balance != 75 || !l.reserve("b", 1, 1, 60) {
		t.Fatalf("want 25 charged once, and the rest free: %+v", l)
	}
	if l.commit(l.Settle("b", 1, credit.Answer{Epoch: 1, Attempt: 1, Cost: 999})); l.Balance != 15 {
		t.Fatalf("want no more charged than was reserved: %+v", l)
	}
}

func TestACallThatWasNeverAnsweredIsFree(t *testing.T) {
	var l ledger
	l.commit(l.Grant(100, "k"))
	l.reserve("a", 1, 2, 60)
	if l.commit(l.Settle("a", 2, credit.Answer{Epoch: 1, Attempt: 1, Cost: 25})); l.Available() != 100 {
		t.Fatalf("got %+v", l)
	}
}

func TestAnOustedSchedulerChangesNothing(t *testing.T) {
	var l ledger
	l.commit(l.Grant(100, "k"))
	l.reserve("a", 2, 2, 60)
	if l.reserve("a", 1, 1, 10) || l.Settle("a", 1, credit.Answer{}) != nil {
		t.Fatalf("got %+v", l)
	}
	answered := credit.Answer{Epoch: 2, Attempt: 2, Cost: 25}
	l.commit(l.Settle("a", 2, answered))
	l.reserve("a", 1, 2, 60)
	if l.commit(l.Settle("a", 1, answered)); l.Available() != 75 {
		t.Fatalf("want the call charged once: %+v", l)
	}
}
