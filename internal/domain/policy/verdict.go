package policy

import (
	"fmt"
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/request"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// Outcome is what becomes of a request.
type Outcome int

// The outcomes.
const (
	// Block refuses it, since no yes could let it out.
	Block Outcome = iota
	// Hold refuses it for the lack of a yes.
	Hold
	// Wait keeps it in the gate, unanswered, for a yes.
	Wait
	// Send forwards it once Verdict.Sent is committed.
	Send
	// Read forwards it with no record.
	Read
)

// Verdict is what becomes of a write, and why.
type Verdict struct {
	Outcome Outcome
	// Reason tells people and models why it does not leave now.
	Reason string
	// Sent is its record. Of a write that does not leave, only the Request counts.
	Sent action.WriteSent

	effect browser.Effect
	// need is the reason of the pause that it calls for, if it does.
	need string
	// spends is the part of a yes that it uses up, and ticket its place among those that wait.
	spends string
	ticket int
}

var needs = map[string]string{
	api.ReasonSensitiveEffect: "it may have a sensitive effect",
	api.ReasonHeldWrite:       "an earlier write to this site may already have done the same",
	api.ReasonApproveWrites:   "this run's policy asks for approval of every write",
	api.ReasonUnexpectedWrite: "it is not among the writes that this step sends",
}

func (v Verdict) as(outcome Outcome, format string, args ...any) Verdict {
	v.Outcome, v.Reason = outcome, fmt.Sprintf(format, args...)
	return v
}

// Stopped is the verdict for a session that may no longer write at all.
func (v Verdict) Stopped(why string) Verdict {
	if v.Outcome == Read {
		return v
	}
	v.need, v.effect = "", ""
	return v.as(Block, "%s", why)
}

// Judge decides on a write, given the ledger in which it would be recorded. It
// changes nothing, so it may be asked again if that ledger has moved on.
func (s *Session) Judge(w Write, l *action.Ledger) Verdict {
	effect := s.labelOf(w)
	own := s.own(w, effect) || (effect == "" && !w.Call && w.Decoded.Matches(w.Site.Quiet))
	if own {
		effect = ""
	}
	v := Verdict{Outcome: Send, Sent: action.WriteSent{Request: w.Record, Person: w.Person}, effect: effect}
	v.Sent.Effect = effect
	// A script can make any request look like a sign-in.
	signsIn := (!s.scripted || s.signIn.typing) && s.signIn.covers(w, effect) && (!own || w.Secret || s.signIn.chain)
	if v.Sent.Own = own && !signsIn; v.Sent.Own {
		v.Sent.Content = request.Brief(w.Record.Content)
		v.Sent.AfterWrite = !w.Beacon && !s.habits.knows(w) && s.input.wrote == w.Origin
	}
	switch r := s.rules; {
	case s.onlyReads(w, effect):
		v.Outcome = Read
	case r.Direct:
	case w.Channel == Tunnel && (!r.AllowMutations || r.ApproveWrites || s.held(w, l)):
		return v.as(Block, "%s is a passthrough host, whose writes cannot be checked, so this run cannot reach it", w.Origin)
	case w.Person != "":
		v.Sent.SignIn = w.Secret
	case v.Sent.Own && w.Decoded.Matches(w.Site.Quiet):
		return v.as(Block, "a quiet rule of the site drops it")
	case !r.AllowMutations && !signsIn:
		return v.as(Block, "this run is read-only (allow_mutations is false)")
	default:
		v.Sent.SignIn = signsIn
		if v.need, v.effect = s.needsYes(w, v, l); v.need != "" {
			return s.seekYes(w, v)
		}
	}
	return v
}

// needsYes gives the reason for which a write needs a yes, if it does, and the effect to name.
func (s *Session) needsYes(w Write, v Verdict, l *action.Ledger) (reason string, effect browser.Effect) {
	prompted := !v.Sent.Own && !v.Sent.SignIn
	switch guard := s.guard(w); {
	case v.effect != "" && !s.authorizes(v.effect):
		return api.ReasonSensitiveEffect, v.effect
	case !v.Sent.SignIn && s.held(w, l):
		return api.ReasonHeldWrite, v.effect
	case s.rules.ApproveWrites:
		return api.ReasonApproveWrites, v.effect
	case !prompted:
	case (w.Call || s.scripted) && !s.authorizes(w.Effect):
		return api.ReasonSensitiveEffect, v.effect
	case s.input.sends != nil && w.Channel == "" && !action.Declared(s.input.sends, w.Method, w.URL):
		return api.ReasonUnexpectedWrite, v.effect
	case guard != nil && guard.need != "":
		return guard.need, guard.effect
	}
	return "", v.effect
}

func (s *Session) held(w Write, l *action.Ledger) bool {
	// Pages post to one path many times at once, so only a later action counts as trying again.
	repeats := func(earlier action.Write) bool {
		return earlier.Pending && !earlier.Own && earlier.Channel == "" && earlier.N < l.N && request.Address(earlier.URL) == request.Address(w.Record.URL)
	}
	return slices.Contains(s.rules.Held, w.Origin) || slices.Contains(s.rules.Held, action.Everywhere) ||
		l.Holds(w.Origin) || slices.ContainsFunc(l.Writes, repeats)
}

// Record applies a verdict once it stands. A Send stands from the moment that
// its commit was attempted: a commit that seems to fail may have landed. For a
// Wait it returns the ticket by which the write is known from then on.
func (s *Session) Record(w Write, v Verdict) (ticket int) {
	if v.Outcome != Read && v.ticket == 0 {
		s.observe(w, v.Sent.Own)
	}
	if v.Outcome != Read && !v.Sent.Own && w.Person == "" {
		ticket = s.recordYes(w, v)
		if v.effect != "" && s.label != nil && v.Outcome != Wait {
			s.label.answered = true
		}
	}
	if v.Outcome == Send && v.Sent.SignIn {
		s.signIn.sent(w)
	} else if v.Outcome == Send && !v.Sent.Own {
		s.input.wrote = w.Origin
	}
	if (v.Outcome == Send || v.Outcome == Read) && w.Top {
		s.navigated(w.Request)
	}
	return ticket
}
