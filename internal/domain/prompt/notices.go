package prompt

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// begin states the task, or for a continuation what has changed.
func (c *Conversation) begin(f run.Created, e fact.Entry) {
	c.writes.counted = 0
	now := e.At.UTC().Format("Monday, 2 January 2006, 15:04 UTC")
	if c.task == "" {
		c.task, c.script = task(f.Request, now), newScript(f.Whole())
	}
	if f.Previous == "" {
		return
	}
	c.tell("The run goes on. It is now " + now + "." + resumed(c.paused))
	if c.paused = nil; f.Message != "" {
		c.pin("The person says: " + f.Message)
	}
}

func task(r api.RunRequest, now string) string {
	parts := []string{"Goal: " + r.Prompt, "The run began on " + now + "."}
	if !r.AllowMutations {
		parts = append(parts, "This run is read-only (allow_mutations is false): every write is refused, except signing in with a stored credential.")
	}
	if origins := r.Policy.AllowedOrigins; len(origins) > 0 {
		parts = append(parts, "The browser can reach only these origins: "+strings.Join(origins, ", "))
	}
	var schema bytes.Buffer
	if json.Compact(&schema, r.ResultSchema) == nil {
		parts = append(parts, "To finish with success, give data that meets this JSON Schema: "+schema.String())
	}
	return strings.Join(parts, "\n\n")
}

// resumed says what a pause was about, and what has been done about it.
func resumed(need *api.Need) string {
	if need == nil {
		return ""
	}
	d := need.Details
	switch {
	case need.Type == api.NeedCredential:
		return fmt.Sprintf(" The credential %s for %s is now stored: use fill_credential.", quote(d.Name), d.Origin)
	case need.Type == api.NeedConnection:
		return " Google is now connected: use google_request."
	case need.Reason == api.ReasonChallenge:
		return " It had paused because the site asked for proof that a person is present. If it still asks, call request_takeover."
	case need.Reason == api.ReasonUncertainEffect:
		return fmt.Sprintf(" It had paused because %s %s got no answer, and may or may not have taken effect. Check on the site before you repeat it.",
			d.Method, clip(oneLine(d.URL), longestStep))
	case need.Reason == api.ReasonRestored:
		return " It was restored from a backup, so you may have done more than you see here. Check on the site before you write anything."
	case need.Reason == api.ReasonNoProgress:
		return " It had paused because you kept repeating a step. Try something else."
	}
	return ""
}

// applyInterruption tells of what people and faults did between two replies.
func (c *Conversation) applyInterruption(f fact.Fact) {
	switch f := f.(type) {
	case run.Paused:
		c.paused = &f.Need
		c.answerNext(func(call run.Call) bool {
			return call.Need != nil && call.Need.Type == f.Need.Type && call.Need.Reason == f.Reason
		}, "The run paused, and a person was asked.")
	case run.Completed:
		c.answerNext(func(call run.Call) bool { return call.Finish != nil }, "The run ended, and the person got your result.")
	case run.Cancelled:
		c.tell("The person cancelled the run here.")
	case run.ControlReleased:
		const tookOver = "A person took control of the browser and released it. The page may have changed."
		if n := len(c.notices); n == 0 || c.notices[n-1].Text != tookOver {
			c.tell(tookOver)
		}
	case run.ApprovalDecided:
		c.decided(f)
	case run.SessionLost:
		c.writes.news()
		c.tell(fmt.Sprintf("The browser was lost (%s). Its last URL was %s. Whatever was typed but not submitted is gone, and so are all control ids. "+
			"Navigate to go on in a fresh one.\n%s", oneLine(f.Cause), quote(f.URL), c.writes.sent()))
	}
}

// answerNext answers the first call that has no result, if it is of the kind that the fact is about.
func (c *Conversation) answerNext(fits func(run.Call) bool, text string) {
	for _, call := range c.open {
		if call.result == nil {
			if fits(call.Call) {
				c.answer(call.ID, said(text))
			}
			return
		}
	}
}

func (c *Conversation) decided(f run.ApprovalDecided) {
	what := "the action"
	if c.paused != nil {
		if d := c.paused.Details; d.Control != "" {
			what = quote(d.Control) + " on " + d.Origin
		} else if d.URL != "" {
			what = clip(oneLine(d.Method+" "+d.URL), longestStep)
		}
	}
	if c.paused != nil && c.paused.Reason == api.ReasonReadRequest && f.Approved {
		c.tell("A person ruled that " + what + " only reads, and so do requests like it. Do again what was blocked.")
	} else if c.forwards = f.Approved && c.paused != nil && c.paused.Details.Waiting; c.forwards {
		c.tell("A person said yes to " + what + ".")
	} else if f.Approved {
		c.tell("A person said yes to " + what + ". It has not been done yet: do it again, once, with exactly the same values.")
	} else {
		c.pin("A person said no to " + what + ". Do not try it again in any way. Go on without it, or finish.")
	}
}

// forwarded says whether the request that got a yes was still there to be sent.
func (c *Conversation) forwarded(f run.Started) {
	switch {
	case !c.forwards:
	case f.Waiting:
		c.tell("Its request had waited, and is sent now. Do not repeat it.")
	default:
		c.tell("Its request did not leave, since the page was reloaded or handled meanwhile. Unless a person has done it by hand, do it again, once, with exactly the same values.")
	}
	c.forwards = false
}

// settled passes on a person's word, which takes the place of the doubt that the run paused for.
func (c *Conversation) settled(f run.WriteSettled) {
	word := "it did not take effect, so it may be done again"
	if f.Happened {
		word = "it took effect, so do not do it again"
	}
	name := nameOf(action.Write{WriteSent: action.WriteSent{Request: action.Request{Method: f.Method, URL: f.URL}}})
	c.writes.settle(name, "sent, and a person found that "+word)
	text := fmt.Sprintf("A person checked on %s, sent at %s: %s.", name, f.SentAt.UTC().Format("15:04:05 UTC"), word)
	if f.Note != "" {
		text += " They say: " + quote(f.Note)
	}
	if c.pin(text); c.paused != nil && c.paused.Reason == api.ReasonUncertainEffect && c.paused.Details.URL == f.URL {
		c.paused = nil
	}
}

func listCredentials(credentials []run.CredentialName) string {
	if len(credentials) == 0 {
		return "No credential is stored any more."
	}
	out := "Stored credentials, for fill_credential:"
	for _, c := range credentials {
		out += "\n- " + quote(c.Name) + " for " + c.Origin + mark(c.TOTP, "(with totp)")
	}
	return out
}
