package run

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/request"
	"github.com/ramtrail/ramtrail/internal/domain/site"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// CallRefused is the result of a call that the run itself turns down.
type CallRefused struct {
	Call   string `json:"call_id"`
	Reason string `json:"reason"`
}

// Type implements fact.Fact.
func (CallRefused) Type() string { return "model.call_refused" }

// mostRefused is how many of its last refused requests a run remembers.
const mostRefused = 8

// refusal is a request that did not leave, and the page that the run was on before.
type refusal struct {
	action.Write
	page string
}

func (r *Run) noteRefusal(w action.Write) {
	if w.Left() || w.Content == nil {
		return
	}
	// A heartbeat takes one place however often it comes.
	kept := slices.DeleteFunc(slices.Clone(r.refused), func(old refusal) bool { return old.Own && request.Address(old.URL) == request.Address(w.URL) })
	r.refused = kept[max(0, len(kept)-mostRefused+1):]
	r.refused = append(r.refused, refusal{w, r.URL})
}

// lastRefused is the request that request_read is about. One whose path the model's reason names comes
// first, then one that an action caused on this page, and only then a page's own, such as a heartbeat.
func (r *Run) lastRefused(reason string) (last *action.Write) {
	best := -1
	for _, each := range r.refused {
		rank := 0
		if path := strings.TrimPrefix(request.Address(each.URL), each.Origin); len(path) > 1 && strings.Contains(reason, path) {
			rank += 2
		}
		if !each.Own && each.page == r.URL {
			rank++
		}
		if rank >= best {
			best, last = rank, &each.Write
		}
	}
	return last
}

// requestRead pauses for a person's ruling, unless there is nothing that they could rule on.
func (r *Run) requestRead(c Call) []fact.Fact {
	refuse := func(format string, args ...any) []fact.Fact {
		refused := CallRefused{Call: c.ID, Reason: fmt.Sprintf(format, args...)}
		after := r.with(r.UpdatedAt, refused)
		return slices.Concat(fact.List(refused), after.drop("an earlier call of the reply failed"), after.stalled())
	}
	w := r.lastRefused(c.Need.Details.Message)
	if w == nil {
		return refuse("no request has been blocked since the run last paused; do what was blocked again, then call request_read")
	}
	what := w.Method + " " + request.Address(w.URL)
	rule, err := request.Ruling(w.Content)
	switch {
	case w.Effect != "":
		return refuse("%s came from a control that looks like a sensitive effect (%s), which no ruling lets through", what, w.Effect)
	case w.Method == "GET" && w.Channel == "":
		return refuse("%s names an effect in its address, which no ruling lets through", what)
	case err != nil:
		return refuse("nobody can rule that %s only reads: %v", what, err)
	}
	written, _ := json.Marshal(rule) // It holds only text.
	sum := sha256.Sum256(written)
	need := *c.Need
	d := &need.Details
	d.Origin, d.Method, d.URL, d.Requests, d.Rule, d.Fingerprint = w.Origin, w.Method, w.URL, []api.Content{*w.Content}, &rule, hex.EncodeToString(sum[:])
	if slices.Contains(r.Denied, d.Fingerprint) {
		return refuse("a person has said no to letting %s through; go on without it, or finish", what)
	}
	return fact.List(Pausing{need})
}

// AsksToRead reports whether the run waits for a person to rule that a request only reads.
func (r *Run) AsksToRead() bool {
	return r.Need != nil && r.Need.Reason == api.ReasonReadRequest && r.Need.Details.Rule != nil
}

func explainRead(d api.Details) string {
	return fmt.Sprintf("%s %s was blocked, and the agent says that it only reads: %q. If you approve, all of this account's runs "+
		"count as a read any request to %s. Answer in the console, then continue.", d.Method, d.URL, d.Message, site.Describe(*d.Rule))
}
