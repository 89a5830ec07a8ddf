// Package credit is an account's ledger of grants and model usage. Each commit
// states the balance and the open reservations, so the newest is all that a
// decision needs.
package credit

import (
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
)

// Standing is the ledger's state after a fact.
type Standing struct {
	Balance int64         `json:"balance"`
	Open    []Reservation `json:"reservations,omitempty"`
}

// Reservation sets aside the worst case of one model call. A run has one at most.
type Reservation struct {
	Run string `json:"run_id"`
	// Epoch is that of the scheduler that made it, so that an ousted one cannot undo it.
	Epoch   int   `json:"epoch"`
	Attempt int   `json:"attempt"`
	Amount  int64 `json:"amount"`
}

// Granted adds credits. The first grant makes an account metered.
type Granted struct {
	Amount         int64    `json:"amount"`
	IdempotencyKey string   `json:"idempotency_key"`
	Standing       Standing `json:"standing"`
}

// Reserved opens a reservation.
type Reserved struct {
	Reservation
	Standing Standing `json:"standing"`
}

// Settled closes a reservation, and charges what the call cost.
type Settled struct {
	Run      string   `json:"run_id"`
	Attempt  int      `json:"attempt"`
	Amount   int64    `json:"amount"`
	Standing Standing `json:"standing"`
}

// Facts lists every fact of a credit ledger.
func Facts() []fact.Fact { return fact.List(Granted{}, Reserved{}, Settled{}) }

func (Granted) Type() string  { return "credits.granted" }
func (Reserved) Type() string { return "credits.reserved" }
func (Settled) Type() string  { return "credits.settled" }

// Ledger is an account's credits. The zero value is unmetered.
type Ledger struct {
	Metered bool
	Standing
}

// Apply implements eventlog.State.
func (l *Ledger) Apply(e fact.Entry) {
	switch f := e.Fact.(type) {
	case Granted:
		l.Metered, l.Standing = true, f.Standing
	case Reserved:
		l.Metered, l.Standing = true, f.Standing
	case Settled:
		l.Metered, l.Standing = true, f.Standing
	}
}

// Available is the balance less what is reserved.
func (l *Ledger) Available() int64 {
	left := l.Balance
	for _, r := range l.Open {
		left -= r.Amount
	}
	return left
}

// Covers reports whether a call that costs so much could be reserved now.
func (l *Ledger) Covers(amount int64) bool { return !l.Metered || l.Available() >= amount }

// Grant adds credits. The caller has checked that the key is new.
func (l *Ledger) Grant(amount int64, key string) []fact.Fact {
	return fact.List(Granted{Amount: amount, IdempotencyKey: key, Standing: Standing{Balance: l.Balance + amount, Open: l.Open}})
}

func (l *Ledger) find(run string) int {
	return slices.IndexFunc(l.Open, func(r Reservation) bool { return r.Run == run })
}

func (l *Ledger) without(run string) Standing {
	return Standing{Balance: l.Balance, Open: slices.DeleteFunc(slices.Clone(l.Open), func(r Reservation) bool { return r.Run == run })}
}

// Reserve sets a call's worst case aside, and reports whether the call may be
// made. Settle the run's previous call first: its reservation is replaced.
func (l *Ledger) Reserve(r Reservation) (facts []fact.Fact, covered bool) {
	if !l.Metered {
		return nil, true
	}
	if i := l.find(r.Run); i >= 0 && l.Open[i].Epoch > r.Epoch {
		return nil, false
	}
	others := Ledger{Metered: true, Standing: l.without(r.Run)}
	if !others.Covers(r.Amount) {
		return nil, false
	}
	others.Open = append(others.Open, r)
	return fact.List(Reserved{Reservation: r, Standing: others.Standing}), true
}

// Answer is a run's last model call that was answered, and its price.
type Answer struct {
	Epoch, Attempt int
	Cost           int64
}

// Settle closes a run's reservation, if it has one. It charges when that is the
// reservation of the call that was answered, and otherwise gives it back whole.
func (l *Ledger) Settle(run string, epoch int, answered Answer) []fact.Fact {
	i := l.find(run)
	if i < 0 || l.Open[i].Epoch > epoch {
		return nil
	}
	r := l.Open[i]
	settled := Settled{Run: run, Attempt: r.Attempt, Standing: l.without(run)}
	if r.Epoch == answered.Epoch && r.Attempt == answered.Attempt {
		settled.Amount = min(answered.Cost, r.Amount)
	}
	settled.Standing.Balance -= settled.Amount
	return fact.List(settled)
}
