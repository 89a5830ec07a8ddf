package run

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/domain/credit"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

const (
	// A step that comes out the same tellAt times among the last memory steps, with nothing
	// new between, is a loop. Going back to a list after each of its items is none.
	memory  = 48
	tellAt  = 3
	pauseAt = 6
	// longWait is the seconds from which a wait is meant to let a site work.
	longWait = 1
)

// conversation is where a run stands with its model.
type conversation struct {
	// Attempts counts model requests.
	Attempts   int
	LastAnswer credit.Answer

	asking                        bool
	reserved                      int64
	credentials                   []CredentialName
	failures, squeeze, badReplies int
	// fallback is the model that has taken over, and abandoned those that were down.
	fallback  string
	abandoned []string
	// calls are those of the last reply that have not been run.
	calls []Call
	// blind says that the agent has taken a script over and has yet to see the page.
	blind bool
	// page is the newest page, and pageOfReply the one for which the last reply was written.
	page, pageOfReply pageMark
	lastingIDs        bool
	// recent stands for the last steps and their outcomes.
	recent []uint64
	// stale counts the steps since the last that came out like none before it.
	stale int
}

// Asking reports whether a model call is under way.
func (r *Run) Asking() bool { return r.asking }

func (r *Run) applyConversation(e fact.Entry) {
	switch f := e.Fact.(type) {
	case ModelRequested:
		r.asking, r.Attempts, r.reserved = true, f.Attempt, f.Reserved
		if f.Credentials != nil {
			r.credentials = f.Credentials
		}
	case ModelFailed:
		r.asking, r.notBefore = false, f.RetryAt
		switch {
		case f.Fallback != "":
			r.fallback, r.abandoned, r.failures = f.Fallback, append(slices.Clip(r.abandoned), f.Abandoned), 0
		case f.Kind == chat.Overflow:
			r.squeeze++
		default:
			r.failures++
		}
	case ModelAnswered:
		r.hear(f)
	case Claimed, CancelRequested, Pausing, ControlTaken:
		// A reply that is still on its way goes unheard.
		r.asking = false
	case Started:
		r.markPage(f.Answer.Page)
	case HandedOver:
		r.blind = true
	case ActionFinished:
		r.blind = false
		if len(r.calls) > 0 && r.calls[0].Action != nil && len(controlIDs(*r.calls[0].Action)) > 0 {
			// Its target stood at this address, so the reply still holds there.
			r.pageOfReply.address = r.page.address
		}
		r.markPage(f.Answer.Page)
		r.keepExtracted(f)
		r.ran(f.Call, f)
	case Noted:
		r.ran(f.Call, ActionFinished{})
	case CallRefused:
		r.ran(f.Call, ActionFinished{})
	case CallsDropped, SessionLost:
		r.calls = nil
	}
}

func (r *Run) hear(f ModelAnswered) {
	r.asking, r.failures, r.calls = false, 0, f.Calls
	r.pageOfReply = r.page
	r.LastAnswer = credit.Answer{Epoch: r.Epoch, Attempt: f.Attempt, Cost: f.Credits}
	if f.Sealed != nil {
		r.calls = f.Sealed.Calls
	}
	r.Usage.ModelCalls++
	r.Usage.InputTokens += f.Usage.InputTokens
	r.Usage.CachedTokens += f.Usage.CachedTokens
	r.Usage.OutputTokens += f.Usage.OutputTokens
	r.Usage.Credits += f.Credits
	if r.badReplies++; len(r.calls) > 0 && r.calls[0].Problem == "" {
		r.badReplies = 0
	}
}

// ran takes a call off the list, and remembers it with its outcome.
func (r *Run) ran(id string, outcome ActionFinished) {
	if len(r.calls) == 0 || r.calls[0].ID != id {
		return
	}
	c := r.calls[0]
	r.calls = r.calls[1:]
	if c.Action != nil && c.Action.Verb == browser.Wait && c.Action.Seconds >= longWait {
		return // A site that is working looks the same each time. The limit of calls ends a wait that is in vain.
	}
	step := digest(c.Note, stepOf(c.Action, outcome))
	if r.stale++; !slices.Contains(r.recent, step) {
		r.stale = 0
	}
	r.recent = append(slices.Clip(r.recent[max(0, len(r.recent)-memory+1):]), step)
}

// stalled tells a model that repeats itself so, and pauses one that goes on doing it.
func (r *Run) stalled() []fact.Fact {
	repeats := 0
	for _, step := range r.recent[max(0, len(r.recent)-r.stale-1):] {
		if step == r.recent[len(r.recent)-1] {
			repeats++
		}
	}
	switch {
	case repeats >= pauseAt:
		return fact.List(Pausing{api.Need{Type: api.NeedContinue, Reason: api.ReasonNoProgress}})
	case repeats >= tellAt:
		return fact.List(Nudged{fmt.Sprintf("You are making no progress: this step has now given the same result %d times. "+
			"Do something else, ask for a person, or finish.", repeats)})
	}
	return nil
}

func (r *Run) markPage(p *browser.Page) {
	if p != nil {
		r.page, r.lastingIDs = markOf(p), p.View != ""
	}
}

func digest(parts ...any) uint64 {
	h := fnv.New64a()
	_ = json.NewEncoder(h).Encode(parts) // the parts were read from JSON, and a hash takes any write
	return h.Sum64()
}
