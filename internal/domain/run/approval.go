package run

import (
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/policy"
	"github.com/ramtrail/ramtrail/internal/domain/request"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// mostRemembered is how many of a chain's last writes a question can warn of.
const mostRemembered = 20

// Approvals is what a continuation inherits of a run's questions, beside Grant and Denied.
type Approvals struct {
	// Approved is the question that Grant answers, to compare the next one with.
	Approved *api.Details `json:"approved,omitempty"`
	// Waited says that the approved request was waiting in the gate, so its action has been done once.
	Waited bool `json:"waited,omitempty"`
	// Left are the last writes that actions and people have sent.
	Left []Left `json:"left,omitempty"`
}

// Left is a write that has left, as far as a warning needs it.
type Left struct {
	api.EarlierWrite
	Run    string `json:"run_id"`
	ID     int    `json:"id"`
	Origin string `json:"origin"`
	// Approved says that it had needed a yes.
	Approved bool `json:"approved,omitempty"`
}

// waitingWrites is where a run stands with the writes in its gate.
type waitingWrites struct {
	// waiting says that some wait for the next action to answer them; expected, that the last control may yet send one.
	waiting, expected bool
	// overtaken says that a person has written by hand since the question was put.
	overtaken bool
	// refusedLast says that a person refused a write which came after a script's last step.
	refusedLast bool
}

// applyApproval comes before the fact's op is cleared.
func (r *Run) applyApproval(e fact.Entry) {
	switch f := e.Fact.(type) {
	case Started:
		// An action that was done once has changed its page, so a script gets back to it as it does in a new browser.
		r.Progress.Redo.Fresh = r.Progress.Redo.Fresh || (r.Waited && !f.Waiting && !r.Agentic())
		r.waiting, r.Waited = f.Waiting, false
		r.blind = r.blind || (f.Waiting && r.Agentic())
	case ActionRequested:
		r.waiting = false
	case ActionFinished:
		op, _ := r.op.(ActionRequested)
		r.expected = f.Expects && !op.Lingers
		r.refusedLast = r.refusedLast || (op.Lingers && !r.Agentic() && f.Denied)
		if f.GrantUsed {
			r.Grant, r.Approved = nil, nil
		}
	case WriteRecorded:
		r.remember(f.Write)
	case SessionLost, Closed:
		r.waiting, r.expected = false, false
	}
}

func (r *Run) remember(w action.Write) {
	if !w.Left() || w.Own || w.SignIn {
		return
	}
	// A write spends its yes whatever follows, and what a person did by hand may be what they said yes to.
	if r.Grant != nil && (w.Person != "" || (w.Grant != "" && w.Grant == r.Grant.ID)) {
		r.Grant, r.Approved = nil, nil
	}
	r.overtaken = r.overtaken || (w.Person != "" && r.Need != nil)
	left := slices.DeleteFunc(slices.Clone(r.Left), func(l Left) bool { return l.Run == r.ID && l.ID == w.ID })
	if w.Channel == "" && w.MayHaveHappened() {
		left = append(left, Left{
			EarlierWrite: api.EarlierWrite{At: w.At, Method: w.Method, URL: request.Address(w.URL), State: string(w.State), Status: w.Status, Person: w.Person},
			Run:          r.ID, ID: w.ID, Origin: w.Origin, Approved: w.ApprovedBy != "",
		})
	}
	r.Left = left[max(0, len(left)-mostRemembered):]
}

// withContext adds to an executor's question what only the run knows: how it
// differs from the last yes, and which writes have left that it may repeat.
func (r *Run) withContext(need api.Need) api.Need {
	if need.Type != api.NeedApproval {
		return need
	}
	d, address := &need.Details, request.Address(need.Details.URL)
	if was := r.Approved; was != nil && sameAim(*was, *d) {
		d.Changes = policy.Differences(*was, *d)
	}
	for _, l := range r.Left {
		here := l.Origin == d.Origin || strings.HasPrefix(d.URL, l.Origin+"/")
		doubtful := l.State == string(action.Uncertain) || l.Person != "" || slices.Contains(r.Held, l.Origin)
		if here && (doubtful || l.URL == address || (l.Approved && d.URL == "")) {
			d.Earlier = append(d.Earlier, l.EarlierWrite)
		}
	}
	return need
}

// sameAim reports whether two questions are about one thing, so that their differences mean something.
func sameAim(was, now api.Details) bool {
	if was.Control == "" && now.Control == "" {
		return request.Address(was.URL) == request.Address(now.URL)
	}
	return was.Control == now.Control || (was.Effect != "" && was.Effect == now.Effect)
}

// passOnAnswer gives a continuation a person's answer to this run's question.
func (r *Run) passOnAnswer(left *Inherited) {
	switch {
	case r.Need == nil || r.Need.Reason == api.ReasonRestored:
		left.Grant, left.Approved = nil, nil
	case r.Decision == nil:
	case !r.Decision.Approved:
		left.Grant, left.Approved, left.Denied = nil, nil, union(left.Denied, r.Decision.Fingerprint)
	case r.overtaken || r.AsksToRead():
		left.Grant, left.Approved = nil, nil
	default:
		d := r.Need.Details
		left.Grant, left.Waited = policy.Grant(r.ID, r.Decision.Person, d), d.Waiting
		left.Approved = &api.Details{Control: d.Control, Effect: d.Effect, Form: d.Form, URL: d.URL, Page: d.Page, Requests: d.Requests}
	}
}

// answerWaiting adjusts a run's next step to the writes in its gate. The first action of a
// continuation answers those that wait, and no run succeeds while its last control may yet send one.
func (r *Run) answerWaiting(facts []fact.Fact, work Work) ([]fact.Fact, Work) {
	for i, f := range facts {
		switch f := f.(type) {
		case ActionRequested:
			f.Resumes = r.waiting
			facts[i] = f
			return facts, work
		case Ending:
			look := browser.Action{Verb: browser.Snapshot}
			if r.Agentic() {
				look.Mode = browser.ModeAgent
			}
			switch {
			case f.Result.Outcome != api.OutcomeSuccess:
			case r.waiting || r.expected:
				return state(ActionRequested{Op: r.nextOp(look), Resumes: r.waiting, Lingers: true})
			case r.refusedLast:
				return state(Ending{failure(CodeStepFailed, "A person said no to the write that the last steps sent.")})
			}
		}
	}
	return facts, work
}
