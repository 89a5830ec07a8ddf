package run

import (
	"slices"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// WriteSettled is a person's word on an uncertain write of this run or of one that it continues.
type WriteSettled struct {
	// Run and Write say in whose ledger the write stands, and where.
	Run    string    `json:"run_id"`
	Write  int       `json:"write"`
	SentAt time.Time `json:"sent_at"`
	Method string    `json:"method"`
	URL    string    `json:"url"`
	api.Settlement
	// Lifts is the origin whose hold ends, since none of its writes is in doubt any more.
	Lifts string `json:"lifts,omitempty"`
}

// Type implements fact.Fact.
func (WriteSettled) Type() string { return "write.settled" }

// Settle records a person's word on one of the writes of the chain that ends in this run.
// The same word again changes nothing.
func (r *Run) Settle(effects []api.Effect, id string, word api.Settlement) ([]fact.Fact, error) {
	// The list may be older than the run.
	effects = WithSettlements(effects, r.settlements)
	at := slices.IndexFunc(effects, func(e api.Effect) bool { return e.ID == id })
	if at < 0 {
		return nil, fault.New(fault.NotFound, "the run has no write %.80q", id).Advise("Take an id from the run's effects.")
	}
	e := effects[at]
	switch {
	case r.ContinuedBy != "":
		return nil, fault.New(fault.Conflict, "the run has just been continued").Advise("Try again.")
	case e.Settled != nil && e.Settled.Happened == word.Happened:
		return nil, nil
	case e.Settled != nil:
		return nil, fault.New(fault.Conflict, "%s has settled this write the other way", e.Settled.By)
	case e.State != string(action.Uncertain):
		return nil, fault.New(fault.Conflict, "the write is %s, so there is no doubt to settle", e.State)
	case !r.Stopped() || e.EventID == 0:
		// A model that has not heard the word yet must not act with the hold lifted.
		return nil, fault.New(fault.Conflict, "the run is still going on").Advise("Settle the write once the run has paused or ended.")
	}
	settled := WriteSettled{Run: e.RunID, Write: e.Position(), SentAt: e.At, Method: e.Method, URL: e.URL, Settlement: word, Lifts: originOf(e.URL)}
	if slices.ContainsFunc(effects, func(other api.Effect) bool {
		return other.InDoubt && other.ID != id && originOf(other.URL) == settled.Lifts
	}) {
		settled.Lifts = ""
	}
	return fact.List(settled), nil
}

func originOf(url string) string {
	scheme, rest, _ := strings.Cut(url, "://")
	host, _, _ := strings.Cut(rest, "/")
	origin, _ := account.ParseOrigin(strings.Replace(scheme, "ws", "http", 1) + "://" + host) // A write's URL has one.
	return origin
}

// WithSettlements is a list of writes, each with a person's word on it if there is one.
func WithSettlements(effects []api.Effect, settlements []WriteSettled) []api.Effect {
	effects = slices.Clone(effects)
	for _, s := range settlements {
		id := api.EffectID(s.Run, s.Write)
		if at := slices.IndexFunc(effects, func(e api.Effect) bool { return e.ID == id }); at >= 0 {
			effects[at].Settled, effects[at].InDoubt = &s.Settlement, false
		}
	}
	return effects
}

func (r *Run) applySettlement(f WriteSettled) {
	r.settlements = append(slices.Clip(r.settlements), f)
	r.Held = slices.DeleteFunc(slices.Clone(r.Held), func(origin string) bool { return origin == f.Lifts })
	r.unanswered = slices.DeleteFunc(slices.Clone(r.unanswered), func(w action.Write) bool { return f.Run == r.ID && w.ID == f.Write })
	r.Left = slices.Clone(r.Left)
	if at := slices.IndexFunc(r.Left, func(l Left) bool { return l.Run == f.Run && l.ID == f.Write }); at >= 0 && f.Happened {
		r.Left[at].State = stateHappened
	} else if at >= 0 {
		r.Left = slices.Delete(r.Left, at, at+1)
	}
	// A continuation has numbered its script's writes anew, so they are known by their time.
	r.Progress.Attempts = slices.Clone(r.Progress.Attempts)
	for i, a := range r.Progress.Attempts {
		for _, w := range a.Writes {
			if w.At.Equal(f.SentAt) && w.URL == f.URL {
				w.Settled = &f.Settlement
				r.Progress.Attempts[i] = a.With(w)
			}
		}
	}
}

// stateHappened stands for a write's state in a warning, once a person has found that it took effect.
const stateHappened = "happened"

// settled gives a write that is recorded anew the word that a person has had on it.
func (r *Run) settled(w action.Write) action.Write {
	for _, s := range r.settlements {
		if s.Run == r.ID && s.Write == w.ID {
			w.Settled, w.Pending = &s.Settlement, false
		}
	}
	return w
}
