package simulation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/credit"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// What the seeds must reach beside each kind of fact.
const (
	forwarded = "an approved write"
	doneAgain = "an approved write whose action was done again"
	changed   = "a question that differs from the last yes"
)

// oracle sees everything, and notes each broken promise.
type oracle struct {
	broken []string
	// seen counts the kinds of fact, to show that the seeds reach them.
	seen    map[string]int
	charged int64
}

// record is what the oracle knows of a run.
type record struct {
	id         string
	run        *view[*run.Run]
	ledger     *view[*action.Ledger]
	chain      *chain
	cancelled  bool
	dispatches map[int]bool
	// orders are the ledger ids of the writes that the shop got.
	orders        []int
	cursor, ops   int
	ended, acting bool
}

// chain is a run and its continuations.
type chain struct {
	// asks says that its policy does not authorise a purchase; readOnly, that it allows no write.
	asks, readOnly bool
	// allowance is how many orders may still leave with no yes.
	allowance int
	// yeses has the digest of each request that a person said yes to, and that has not left yet.
	yeses []string
	// approvedInRepair says that an approved write has left since a step was last handed to the model.
	approvedInRepair bool
}

func (w *world) expect(holds bool, format string, args ...any) {
	if !holds {
		w.broken = append(w.broken, fmt.Sprintf(format, args...))
	}
}

func (w *world) record(id string) *record {
	return w.runs[slices.IndexFunc(w.runs, func(r *record) bool { return r.id == id })]
}

func (w *world) committed(subject string, e fact.Entry) {
	w.seen[e.Fact.Type()]++
	kind, id, _ := strings.Cut(subject, ".")
	switch f := e.Fact.(type) {
	case run.Created:
		r := &record{id: id, run: w.story(id), ledger: w.ledger(id), dispatches: map[int]bool{}}
		r.chain = &chain{asks: len(f.Request.Policy.Authorize) == 0, readOnly: !f.Request.AllowMutations, allowance: 1}
		if f.Previous != "" {
			r.chain = w.record(f.Previous).chain
		}
		w.expect(e.ID == 1, "%s was created twice", id)
		w.runs = append(w.runs, r)
	case credit.Reserved:
		w.expect((&credit.Ledger{Standing: f.Standing}).Available() >= 0, "a reservation overdraws: %+v", f)
	case credit.Settled:
		w.charged += f.Amount
		w.expect(f.Standing.Balance >= 0, "the account is overdrawn: %+v", f)
	case action.Started:
		w.started(w.record(id))
	case action.WriteSent:
		w.wrote(w.record(id), f)
	}
	if kind == "run" {
		w.told(w.record(id), e)
	}
}

func (w *world) wrote(r *record, f action.WriteSent) {
	c := r.chain
	w.expect(!r.cancelled, "%s wrote after its cancel was acknowledged", r.id)
	w.expect(!c.readOnly, "%s wrote though it is read-only", r.id)
	switch yes := slices.Index(c.yeses, f.Content.Digest); {
	case f.URL == heartbeat.URL:
		w.expect(f.Own && f.ApprovedBy == "", "%s took a heartbeat for an order", r.id)
	case f.ApprovedBy != "":
		if w.expect(yes >= 0, "%s sent a request that has no yes, or whose yes was spent", r.id); yes >= 0 {
			c.yeses = slices.Delete(c.yeses, yes, yes+1)
		}
		if w.seen[forwarded]++; !r.ledger.refresh().Requested.Resumes {
			w.seen[doneAgain]++
		}
	default:
		c.allowance--
		w.expect(!c.asks && c.allowance >= 0, "%s ordered with nobody's yes", r.id)
	}
}

func (w *world) started(r *record) {
	closing := r.ledger.refresh().Requested.Action.Verb == browser.Close
	w.expect(!r.cancelled || closing, "%s started an action after its cancel was acknowledged", r.id)
	for _, other := range w.runs {
		if other != r && other.run.refresh().Request.ComputerID == r.run.refresh().Request.ComputerID {
			w.expect(!other.ledger.refresh().Open, "%s and %s are on one computer at once", r.id, other.id)
		}
	}
}

// told checks a run's events as a client that polls by cursor gets them.
func (w *world) told(r *record, e fact.Entry) {
	r.cursor++
	w.expect(e.ID == r.cursor, "%s has event %d after %d", r.id, e.ID, r.cursor-1)
	_, continued := e.Fact.(run.Continued)
	_, settled := e.Fact.(run.WriteSettled)
	w.expect(!r.ended || continued || settled, "%s has %s after its end", r.id, e.Fact.Type())
	op := func(o run.Op) {
		r.ops++
		w.expect(o.N == r.ops && !r.acting, "%s has op %d after op %d, which is open: %t", r.id, o.N, r.ops-1, r.acting)
	}
	switch f := e.Fact.(type) {
	case run.Preparing:
		op(f.Op)
	case run.Attending:
		op(f.Op)
	case run.Closing:
		op(f.Op)
	case run.ActionRequested:
		op(f.Op)
		r.acting = true
	case run.ActionFinished, run.Deferred:
		r.acting = false
	case run.ApprovalDecided:
		if f.Approved {
			for _, shown := range r.run.refresh().Need.Details.Requests {
				r.chain.yeses = append(r.chain.yeses, shown.Digest)
			}
		}
	case run.Closed:
		// The run saw its page to the end. What a continuation then orders is no repeat after a fault.
		r.chain.allowance = max(r.chain.allowance, 0) + 1
	case run.HandedOver:
		r.chain.approvedInRepair = false
	case run.WriteRecorded:
		r.chain.approvedInRepair = r.chain.approvedInRepair || f.ApprovedBy != ""
	case run.Repaired:
		w.expect(f.Done || !r.chain.approvedInRepair, "%s tries a step again, though a write left while it was repaired", r.id)
	case run.WriteSettled:
		// A person has looked, and lifts the hold on their own word.
		if f.Lifts != "" {
			r.chain.allowance = max(r.chain.allowance, 0) + 1
		}
	case run.Paused:
		if len(f.Details.Changes) > 0 {
			w.seen[changed]++
		}
		w.expect(!r.acting && !r.ledger.refresh().Open, "%s paused while it could still act", r.id)
	case run.Completed, run.Failed, run.Cancelled, run.Continued:
		r.ended = true
		w.expect(!r.acting && !r.ledger.refresh().Open, "%s ended while it could still act", r.id)
	}
}

func (w *world) dispatched(r *record, request action.Requested) {
	w.expect(!r.dispatches[request.N], "%s dispatched action %d twice", r.id, request.N)
	r.dispatches[request.N] = true
}

func (w *world) ordered(r *record, write int) { r.orders = append(r.orders, write) }

// audit checks the world once it is at rest.
func (w *world) audit() {
	var used int64
	for _, r := range w.runs {
		state := r.run.refresh()
		w.expect(state.Settled() && !state.Active(), "%s neither ended nor paused: it is %s", r.id, state.Status())
		w.expect(state.Status() != api.Cancelled || state.Cancelling, "%s was cancelled unasked", r.id)
		used += state.Usage.Credits
		for _, id := range r.orders {
			w.expect(slices.ContainsFunc(*r.run.log, func(e fact.Entry) bool {
				f, ok := e.Fact.(run.WriteRecorded)
				return ok && f.ID == id
			}), "the shop got write %d of %s, which the run does not list", id, r.id)
		}
	}
	w.expect(used == w.charged, "runs used %d credits, and %d were charged", used, w.charged)
}
