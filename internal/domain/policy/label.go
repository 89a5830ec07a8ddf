package policy

import (
	"maps"
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// Control is what an action is about to operate.
type Control struct {
	browser.Intent
	// Submits says that it sends a form; Link, that it is a plain link to another page.
	Submits, Link bool
	// Choice says that it is an option of a select.
	Choice bool
	// InDialog says that it stands in a dialog or a menu. Assents says that it reads like a yes, and Declines like a dialog's no.
	InDialog, Assents, Declines bool
	// SignsIn says that it sends a sign-in form that holds a stored credential.
	SignsIn bool
	// Typed is what the text fields around it hold, by their names.
	Typed map[string]string
}

// label is the sensitive effect that a control's words promised. It marks the
// writes that follow until one of them has had its verdict, or the run has gone elsewhere.
type label struct {
	effect browser.Effect
	intent browser.Intent
	// page is the URL that it was given at. left says that the tab has since asked for another document.
	page string
	left bool
	// direct says that the last input was its own control, or the answer to that control's question.
	direct bool
	// choice says that an option gave it, which as a rule sends nothing before it is applied.
	choice bool
	// answered says that it ends with the action under way.
	answered bool
}

// Operate hears of a control just before it is operated.
func (s *Session) Operate(c Control) {
	s.input.control, s.scripted = c, false
	if s.signIn.operate(c) && c.Effect == browser.Send {
		c.Effect = "" // It sends a code.
	}
	switch l := s.label; {
	case c.Effect != "":
		s.label = &label{effect: c.Effect, intent: c.Intent, page: s.input.page, direct: true, choice: c.Choice}
	case l == nil || c.Choice:
	case c.Declines || l.left || (l.page != s.input.page && !c.Assents):
		s.label, s.page = nil, api.PageSummary{URL: s.input.page}
	default:
		l.direct = c.InDialog || c.Assents
	}
}

// Confirmed hears that the action accepts one of the browser's own dialogs, whose question promises an effect.
func (s *Session) Confirmed(effect browser.Effect) {
	if l := s.label; l == nil || l.answered || l.left {
		s.label = &label{effect: effect, intent: s.input.control.Intent, page: s.input.page}
	}
	s.label.direct, s.input.control.Link = true, false
}

// labelOf is the effect that a write takes from the control before it, or from its own URL.
func (s *Session) labelOf(w Write) browser.Effect {
	if w.Call {
		return w.Effect
	}
	if l := s.label; l != nil && (!l.left || s.from(w.Request, l.page)) {
		return l.effect
	}
	return s.namedEffect(w.Request, w.Decoded)
}

// labelNeedsYes reports whether the next write would wait for its label's sake.
func (s *Session) labelNeedsYes() bool {
	return s.label != nil && !s.label.answered && !s.label.left && s.rules.AllowMutations && !s.authorizes(s.label.effect)
}

// Expects reports whether a control that needs a yes has been operated, and no write has come of it yet.
func (s *Session) Expects() bool { return s.labelNeedsYes() && s.label.direct && !s.label.choice }

// MayAsk reports whether a write of the control just operated could need a yes.
// If so, its owner tells Saw what the page says, since a page that navigates cannot be read.
func (s *Session) MayAsk(l *action.Ledger) bool {
	r := s.rules
	if r.Direct {
		return false
	}
	uncertain := slices.ContainsFunc(l.Writes, func(w action.Write) bool { return w.State == action.Uncertain && !w.Own })
	guarded := slices.ContainsFunc(slices.Collect(maps.Values(s.guarded)), func(g *guard) bool { return g.need != "" })
	return s.labelNeedsYes() || r.ApproveWrites || (r.AllowMutations && (len(r.Held) > 0 || uncertain || guarded))
}

// Saw says what the page shows. A yes to the writes that follow is bound to it.
func (s *Session) Saw(page api.PageSummary) { s.page = page }

// AsksFirst is the question to ask before the control is operated, or nil. Only
// a page with a channel needs one: what it sends there, the gate cannot hold back.
// digest is a keyed hash of the control's Intent.
func (s *Session) AsksFirst(digest string, l *action.Ledger) *api.Need {
	c := s.input.control
	if c.Effect == "" || !s.labelNeedsYes() {
		return nil
	}
	fingerprint := hash(digest, s.page)
	// A yes of format version 1 names the digest alone.
	if g := s.rules.Grant; g != nil && len(g.Requests) == 0 && (g.Fingerprint == fingerprint || g.Fingerprint == digest) && !s.spent[g.ID+g.Fingerprint] {
		s.spend(g.ID + g.Fingerprint)
		s.approver, s.label.answered = g.Person, true
		return nil
	}
	open := slices.ContainsFunc(l.Writes, func(w action.Write) bool { return w.Pending && w.Channel != "" })
	if !s.socket && !s.tunnel && !open {
		return nil
	}
	s.label, s.input.control = nil, Control{}
	return &api.Need{Type: api.NeedApproval, Reason: api.ReasonSensitiveEffect, Details: api.Details{
		Origin: c.Origin, Effect: c.Effect, Control: c.Control, Form: c.Form, Page: new(s.page), Fingerprint: fingerprint,
	}}
}
