package run

import (
	"cmp"
	"slices"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

const (
	// maxFailures, maxSqueezes and maxBadReplies bound the calls that get a run nowhere.
	maxFailures   = 8
	maxSqueezes   = 3
	maxBadReplies = 3
	longestPause  = time.Minute
	// longestRetryAfter is the most of a provider's Retry-After that is honoured.
	longestRetryAfter = 15 * time.Minute
)

// converse runs the calls of the last reply in order, then asks the model again.
func (r *Run) converse(w World) ([]fact.Fact, Work) {
	if facts := r.repairStep(); facts != nil {
		return state(facts...)
	}
	switch {
	case r.asking:
		return do(Ask)
	case r.blind:
		return state(ActionRequested{Op: r.nextOp(browser.Action{Mode: browser.ModeAgent, Verb: browser.Snapshot})})
	case len(r.calls) > 0:
		return state(r.dispatch(r.calls[0])...)
	case !w.Brain:
		return state(Ending{failure(CodeNoBrain, "The scheduler has no Brain; set RAM_BRAIN_MODEL.")})
	case r.badReplies > maxBadReplies:
		return state(Ending{failure(CodeBadReplies, "The model gave %d unusable replies in a row.", r.badReplies)})
	case r.Usage.ModelCalls >= cmp.Or(r.Request.MaxCalls, api.DefaultMaxCalls):
		return state(Pausing{api.Need{Type: api.NeedContinue, Reason: api.ReasonCallLimit}})
	}
	return do(Reserve)
}

func (r *Run) dispatch(c Call) []fact.Fact {
	switch {
	case c.Action != nil:
		a := r.confine(*c.Action)
		a.Mode, a.PageID = browser.ModeAgent, r.pageID
		if len(controlIDs(a)) > 0 && r.lastingIDs {
			// Its targets must be what they were when the model saw them.
			a.PageID = cmp.Or(r.pageOfReply.id, r.pageID)
		}
		return fact.List(ActionRequested{Op: r.nextOp(a), Call: c.ID})
	case c.Finish != nil:
		return r.finishWith(*c.Finish)
	case c.Need != nil && c.Need.Reason == api.ReasonReadRequest:
		return r.requestRead(c)
	case c.Need != nil:
		return fact.List(Pausing{*c.Need})
	case c.Problem != "":
		return r.drop("an earlier call of the reply could not be run")
	}
	noted := Noted{Call: c.ID, Text: c.Note}
	return append(fact.List(noted), r.with(r.UpdatedAt, noted).stalled()...)
}

func (r *Run) drop(reason string) []fact.Fact {
	if len(r.calls) == 0 {
		return nil
	}
	dropped := CallsDropped{Reason: reason}
	for _, c := range r.calls {
		dropped.Calls = append(dropped.Calls, c.ID)
	}
	return fact.List(dropped)
}

// called decides what follows a call's action. The reply's later calls were
// written for the page as it was before.
func (r *Run) called(_ *Run, done ActionFinished) []fact.Fact {
	var facts []fact.Fact
	switch {
	case !done.Answer.ActionOK:
		facts = r.drop("an earlier call of the reply failed")
	case !r.nextCallStands(done.Answer.Page):
		facts = r.drop("the page changed after an earlier call of the reply")
	}
	return append(facts, r.stalled()...)
}

// NextCall is the intent of the next model call.
func (r *Run) NextCall(model string, credentials []CredentialName) ModelRequested {
	requested := ModelRequested{Attempt: r.Attempts + 1, Model: model, Squeeze: r.squeeze}
	if !slices.Equal(credentials, r.credentials) || (r.Attempts == 0 && r.Previous != "") {
		requested.Credentials = append([]CredentialName{}, credentials...)
	}
	return requested
}

// Reserved states the next call if the account covers its worst case, and otherwise pauses.
func (r *Run) Reserved(call ModelRequested, covered bool) []fact.Fact {
	switch {
	case r.stopping():
		return nil
	case covered:
		return fact.List(call)
	}
	return fact.List(Pausing{api.Need{Type: api.NeedCredits, Reason: api.ReasonBalance, Details: api.Details{Amount: call.Reserved}}})
}

// Answered records a reply, the calls that it was understood as, and its price.
func (r *Run) Answered(reply chat.Reply, calls []Call, credits int64) []fact.Fact {
	if r.reserved > 0 {
		credits = min(credits, r.reserved)
	}
	answered := ModelAnswered{
		Attempt: r.Attempts, Text: reply.Text, Calls: slices.Clone(calls), Usage: reply.Usage, Credits: credits,
		Sealed: &Turn{Reply: reply, Calls: calls},
	}
	for i, c := range calls {
		if c.Action != nil {
			masked, _ := c.Action.Masked()
			answered.Calls[i].Action = &masked
		}
	}
	if reply.Stop == chat.Refused && !r.stopping() {
		return fact.List(answered, refused(reply.Refusal))
	}
	if len(calls) == 0 {
		return fact.List(answered, Nudged{"Your reply called no tool, so nothing happened. Call a tool. If the goal is reached or impossible, call finish."})
	}
	return fact.List(answered)
}

// Unanswered records a call that failed, and what is to be done about it.
func (r *Run) Unanswered(w World, f chat.Failure) []fact.Fact {
	failed := ModelFailed{Attempt: r.Attempts, Kind: f.Kind, Message: f.Message}
	var then fact.Fact
	switch {
	case r.stopping():
		return fact.List(failed)
	case r.failsOver(f):
		failed.Abandoned, failed.Fallback = f.Model, f.Fallback
		return fact.List(failed)
	case f.Kind == chat.Declined:
		then = refused(f.Message)
	case f.Kind == chat.Quota:
		then = Pausing{api.Need{Type: api.NeedCredits, Reason: api.ReasonProviderQuota, Details: api.Details{Message: f.Message}}}
	case f.Kind == chat.Rejected:
		then = Ending{failure(CodeBrainRejected, "%s", f.Message)}
	case f.Kind == chat.Overflow && r.squeeze >= maxSqueezes:
		then = Ending{failure(CodeContextOverflow, "Even a compacted request is too long for the model: %s", f.Message)}
	case f.Kind == chat.Overflow:
		return fact.List(failed)
	case r.failures+1 >= maxFailures:
		then = Ending{failure(CodeBrainUnavailable, "The model failed %d times in a row: %s", maxFailures, f.Message)}
	default:
		failed.RetryAt = w.Now.Add(max(min(f.RetryAfter, longestRetryAfter), min(time.Second/2<<r.failures, longestPause)))
		return fact.List(failed)
	}
	return fact.List(failed, then)
}
