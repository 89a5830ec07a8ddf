package run

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// actionTime is how long an op may take from its request: the executor's 45
// seconds, and time to claim it and to report.
const actionTime = 55 * time.Second

// nextOp is the next request to the browser. If the run has no session, it opens one.
func (r *Run) nextOp(a browser.Action) Op {
	op := Op{N: r.Ops + 1, Session: r.Session, Executor: r.Executor, Typed: action.Seal(a)}
	if op.Session == "" {
		op.Session = fact.DeriveID("ses", r.ID, strconv.Itoa(op.N))
	}
	return op
}

// Requested is the pending op as the ledger takes it.
func (r *Run) Requested(now time.Time) action.Requested {
	op := r.op.op()
	requested := action.Requested{
		N: op.N, Deadline: now.Add(actionTime + op.Action.ExtraTime()), Session: op.Session, Executor: op.Executor, Typed: op.Typed,
		Policy:  action.Policy{Policy: r.Request.Policy, AllowMutations: r.Request.AllowMutations, Held: r.Held},
		Picture: r.Agentic() || r.Request.Pictures,
	}
	if op.Executor == "" {
		requested.Opening = &action.Opening{Computer: r.Request.ComputerID, Shared: r.Row != nil}
	}
	requested.Policy.SharesLogin = r.sharesLogin()
	switch intent := r.op.(type) {
	case ActionRequested:
		requested.Policy.Grant, requested.Resumes, requested.Lingers = r.Grant, intent.Resumes, intent.Lingers
	case Preparing:
		requested.First = op.Executor != ""
	case Attending:
		requested.Person, requested.Picture, requested.Record = intent.Person, false, r.Request.Record
	case Closing:
		requested.Picture = !r.Agentic() && !r.routineRow()
	}
	return requested
}

// prepare takes a queued run to its first observation.
func (r *Run) prepare(w World) ([]fact.Fact, Work) {
	var startBy time.Time
	if r.Request.StartBy != nil && r.Ops == 0 {
		startBy = *r.Request.StartBy
	}
	switch {
	case !startBy.IsZero() && !w.Now.Before(startBy):
		return state(Ending{failure(CodeExpired, "The run was still queued at its start_by time.")})
	case r.Computer != Held:
		return nil, Work{Task: Acquire, Until: startBy}
	}
	first := browser.Action{Verb: browser.Snapshot}
	if r.Session == "" {
		first = browser.Action{Verb: browser.Create, URL: r.entryURL()}
	}
	if r.Agentic() {
		first.Mode = browser.ModeAgent
	}
	return state(Preparing{r.nextOp(first)})
}

// entryURL is where a new session of this run begins.
func (r *Run) entryURL() string {
	last := r.URL
	if !strings.HasPrefix(last, "http") {
		last = ""
	}
	return cmp.Or(last, Expand(browser.Action{URL: r.Request.StartURL}, r.Request.Variables).URL)
}

// rest is a paused run: it serves the person in control, and in time gives up its page.
func (r *Run) rest(w World) ([]fact.Fact, Work) {
	switch expiry := r.idleSince.Add(w.PauseHold); {
	case r.Controller != "":
		return r.serve(w)
	case r.unfenced:
		return do(Fence)
	case r.Computer == None:
		return do(Quit)
	case r.Computer == Held && r.Session != "" && w.Now.Before(expiry):
		return wait(expiry)
	}
	return state(Releasing{})
}

func (r *Run) serve(w World) ([]fact.Fact, Work) {
	switch {
	case r.Computer != Held:
		return do(Acquire)
	case r.op != nil:
		return do(Perform)
	case r.attended:
		return do(Attend)
	case w.Now.Before(r.notBefore):
		return wait(r.notBefore)
	}
	handOver := browser.Action{Verb: browser.Takeover}
	if r.Session == "" {
		handOver.URL = r.entryURL()
	}
	return state(Attending{Op: r.nextOp(handOver), Person: r.Controller})
}

// leave closes the session, which saves its logins, and then frees the computer.
func (r *Run) leave() ([]fact.Fact, Work) {
	if r.Session != "" {
		return state(Closing{r.nextOp(browser.Action{Verb: browser.Close, Value: r.reported()})})
	}
	return do(Release)
}

func challenge(a browser.Answer) []fact.Fact {
	if a.PageStatus() != browser.VerificationRequired {
		return nil
	}
	return fact.List(Pausing{api.Need{Type: api.NeedTakeover, Reason: api.ReasonChallenge, Details: api.Details{URL: a.Location()}}})
}
