package script

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// maxWrites bounds the writes that are kept of one step.
const maxWrites = 100

// The first HTTP status of each kind of error.
const clientError, serverError = 400, 500

// Edits reports whether a step only puts something into a field.
func Edits(step browser.Action) bool {
	return slices.Contains([]browser.Verb{browser.Fill, browser.FillCredential, browser.Type, browser.Select, browser.Check}, step.Verb)
}

// MayWrite reports whether the writes that follow a step can be what it was for.
func MayWrite(step browser.Action) bool {
	return step.Verb.Spec().Operates || Edits(step) || len(Required(step.Sends)) > 0 ||
		slices.Contains([]browser.Verb{browser.Upload, browser.Evaluate, browser.GoogleRequest}, step.Verb)
}

var denial = regexp.MustCompile(`\b(not|no|never|cannot|nothing|unable|failed|error|0)\b|n['’]t`)

// Announced reports whether a step expects words that were among a page's messages, which may have gone again.
func Announced(step browser.Action, messages []string) bool {
	plain := step.Verb == browser.Expect && step.Text != "" && step.URL == "" && step.Value == nil && step.Row == nil && (step.State == "" || step.State == "visible")
	return plain && slices.ContainsFunc(messages, func(message string) bool {
		message, text := strings.ToLower(message), strings.ToLower(step.Text)
		return message == text || (strings.HasSuffix(text, ".") && strings.HasPrefix(message, text+" ")) || (!step.Exact && strings.Contains(message, text) && !denial.MatchString(message))
	})
}

// Attempt is a step that may write, with the writes that came during it and before the next such step.
type Attempt struct {
	At Position `json:"at"`
	// Op is its first request to the browser, and Page the address that it began on.
	Op   int    `json:"n"`
	Page string `json:"page,omitempty"`
	// Sends is what it declares, with its variables in place.
	Sends  []browser.Write `json:"sends,omitzero"`
	Writes []action.Write  `json:"writes,omitempty"`
	Done   bool            `json:"done,omitempty"`
	// Moved says that it followed a link or ended on another page, whose writes may be that page's own.
	Moved bool `json:"moved,omitempty"`
	// Edit says that it only put something into a field.
	Edit bool `json:"edit,omitempty"`
	// Waited is the seconds since its end that were spent waiting for its writes.
	Waited float64 `json:"waited,omitempty"`
}

// With is the attempt once a write is recorded, or recorded anew.
func (a Attempt) With(w action.Write) Attempt {
	w.Content = nil
	a.Writes = slices.DeleteFunc(slices.Clone(a.Writes), func(old action.Write) bool { return old.ID == w.ID })
	if a.Writes = append(a.Writes, w); len(a.Writes) > maxWrites {
		// The first ones tell the most about the step.
		a.Writes = slices.Delete(a.Writes, maxWrites/2, maxWrites/2+1)
	}
	return a
}

// Wrote reports whether a write of the step may have left.
func (a Attempt) Wrote() bool {
	return slices.ContainsFunc(a.Writes, func(w action.Write) bool {
		return w.MayHaveHappened() && w.Channel == "" && (!w.Own || action.Declared(Required(a.Sends), w.Method, w.URL))
	})
}

// Outcome is what a step's writes say of it.
type Outcome int

// The outcomes. The later of two is the one that counts.
const (
	// Worked: nothing speaks against the step.
	Worked Outcome = iota
	// Missing: a write that it must send has not left yet.
	Missing
	// Awaited: one has left, and its answer may yet come.
	Awaited
	// Failed: one was blocked, refused or answered with an error.
	Failed
	// Unknown: one has left, and no answer will come.
	Unknown
)

// Verdict is an Outcome, with its cause.
type Verdict struct {
	Outcome Outcome
	Reason  string
	Write   action.Write
}

// Judge says whether a step's writes did its job. Tolerated are the writes that
// may come and go, and last says that no later step can submit what this one typed.
func (a Attempt) Judge(tolerated []browser.Write, last bool) (worst Verdict) {
	keep := func(v Verdict) {
		if v.Outcome > worst.Outcome {
			worst = v
		}
	}
	required := Required(a.Sends)
	for _, send := range required {
		v := Verdict{Outcome: Missing, Reason: fmt.Sprintf("it did not send %s %s", send.Method, send.URL)}
		for _, w := range a.Writes {
			if action.Matches(send, w.Method, w.URL) && v.Outcome != Worked {
				v = judge(w)
			}
		}
		keep(v)
	}
	for i, w := range a.Writes {
		if !action.Declared(required, w.Method, w.URL) && !action.Declared(tolerated, w.Method, w.URL) && a.counts(i, last) {
			keep(judge(w))
		}
	}
	return worst
}

// Required is the writes that a step must send.
func Required(sends []browser.Write) []browser.Write {
	return slices.DeleteFunc(slices.Clone(sends), func(w browser.Write) bool { return w.Optional })
}

func judge(w action.Write) Verdict {
	address, _, _ := strings.Cut(w.URL, "?")
	what := fmt.Sprintf("%s %.200s", w.Method, address)
	switch {
	case w.Settled != nil && w.Settled.Happened:
	case w.Settled != nil:
		return Verdict{Failed, "a person found that " + what + " took no effect", w}
	case !w.Left():
		return Verdict{Failed, fmt.Sprintf("%s was %s and did not leave the browser: %s", what, w.State, w.Reason), w}
	case w.Status >= serverError:
		return Verdict{Failed, fmt.Sprintf("the site answered %s with %d, so it is uncertain whether it took effect", what, w.Status), w}
	case w.Status >= clientError:
		return Verdict{Failed, fmt.Sprintf("the site refused %s with the status %d", what, w.Status), w}
	case w.State == action.Uncertain && w.Pending:
		return Verdict{Awaited, what + " has had no answer, so it is uncertain whether it took effect", w}
	case w.State == action.Uncertain:
		return Verdict{Unknown, what + " got no answer, so it is uncertain whether it took effect", w}
	}
	return Verdict{}
}

// Telemetry matches the paths to which pages report on their visitors.
var Telemetry = regexp.MustCompile(`(?i)/_?(analytics?|beacons?|collect|csp-report|heartbeat|keep-?alive|log|metrics|ping|pixel|(long-?)?poll|rum|stats|telemetry|track|tracking)([/.?]|$)`)

// counts reports whether a write that the step does not declare is what the step was for. This is a heuristic:
// pages send much beside it, and a script that did its job must not fail for that.
func (a Attempt) counts(i int, last bool) bool {
	w := a.Writes[i]
	address, _, _ := strings.Cut(w.URL, "?")
	worked := func(other action.Write) bool {
		return !other.Own && other.Channel == "" && judge(other).Outcome == Worked
	}
	retried := slices.ContainsFunc(a.Writes, func(other action.Write) bool {
		return worked(other) && other.Method == w.Method && strings.HasPrefix(other.URL+"?", address+"?")
	})
	switch {
	case w.Own || w.Channel != "" || retried:
		return false
	case w.Navigation || w.ApprovedBy != "" || w.State == action.Held:
		return true
	case Telemetry.MatchString(address) || (a.Edit && !last) || (a.Moved && !w.Left()):
		return false
	case !sameSite(a.Page, w.Origin):
		return w.Left() && !a.Moved && !slices.ContainsFunc(a.Writes, worked)
	}
	return (!a.Moved && !w.Pending) || !slices.ContainsFunc(a.Writes, worked)
}

func sameSite(a, b string) bool {
	site := func(address string) string {
		u, err := url.Parse(address)
		if err != nil {
			return ""
		}
		if name, err := publicsuffix.EffectiveTLDPlusOne(u.Hostname()); err == nil {
			return name
		}
		return u.Hostname()
	}
	return site(a) == site(b)
}
