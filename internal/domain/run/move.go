package run

import "github.com/ramtrail/ramtrail/internal/domain/fact"

// Moved says that a queued run's computer is now in another pool.
type Moved struct {
	Pool string `json:"pool"`
}

func (Moved) Type() string { return "run.moved" }

// Move lets a run follow its computer to a pool. One that has a browser, or has asked for one, stays where its ledger is.
func (r *Run) Move(pool string) []fact.Fact {
	if r.Ended() || r.Ops > 0 || r.Session != "" || r.Pool == pool {
		return nil
	}
	return fact.List(Moved{Pool: pool})
}
