// Package policy decides what may leave a browser session. It is a state
// machine with no lock, clock or I/O: the executor and the simulation feed it
// the same inputs. docs/policy.md describes its rules.
package policy

import (
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// Session is the policy of one browser session. The zero value lets no write out.
//
// For each action its owner calls Begin, then Act and Operate as the action
// does things, then End. For each request it calls Screen; and for one that may
// write, Judge, then commits what the verdict says, then Record.
type Session struct {
	rules action.Policy

	// acting says that an action is under way, and doing what it has got to.
	acting bool
	doing  Kind
	// input is the last thing that the run did to the page.
	input input
	// scripted says that an evaluate has run since the page was last operated by its controls.
	scripted bool
	// document is the URL of the newest page that a tab was let ask for.
	document string
	// socket says that this document has asked for a WebSocket; tunnel, that the session has asked for a tunnel.
	socket, tunnel bool

	label  *label
	signIn signIn
	habits habits
	approvals
}

// Kind is what an action does to a page.
type Kind int

// The kinds of action.
const (
	// Looks only reads the page, or waits.
	Looks Kind = iota
	// Opens goes to another page.
	Opens
	// Inputs clicks, types or chooses.
	Inputs
	// Evaluates runs a script in the page.
	Evaluates
)

// Step is something that an action is about to do.
type Step struct {
	Kind Kind
	// Page is the URL of the active tab.
	Page string
	// Sends, unless it is nil, lists the only writes that the step may send.
	Sends []browser.Write
}

// input is what a write that is not the page's own is put down to.
type input struct {
	// page is the URL that it was given at. live says that no other document has been asked for since.
	page string
	live bool
	// control is what it operated, if anything.
	control Control
	sends   []browser.Write
	// wrote is the origin that it last wrote to.
	wrote string
}

// Begin puts an action's policy in force, until the next action's.
func (s *Session) Begin(p action.Policy) {
	s.rules, s.acting, s.doing = p, true, Looks
}

// Act says what the action is about to do.
func (s *Session) Act(step Step) {
	s.doing, s.approved = step.Kind, nil
	if s.label != nil && s.label.answered {
		s.label = nil
	}
	switch step.Kind {
	case Looks:
		if step.Sends != nil {
			s.input.sends = step.Sends
		}
		return
	case Opens:
		s.scripted, s.signIn.chain = false, false
	case Evaluates:
		s.scripted, s.signIn.chain = true, false
	case Inputs:
		s.signIn.chain = false
	}
	s.input = input{page: withoutFragment(step.Page), live: true, sends: step.Sends}
	s.habits.forgetSightings()
	if s.label == nil {
		s.page = api.PageSummary{URL: step.Page}
	} else {
		s.label.direct = false
	}
}

// End says that the action is over. What it was granted lapses.
func (s *Session) End() {
	s.acting, s.doing, s.approver, s.approved = false, Looks, "", nil
	s.signIn.submitting, s.signIn.typing = false, false
	if s.label != nil && s.label.answered {
		s.label = nil
	}
	s.waiting = slices.DeleteFunc(s.waiting, func(w waiting) bool { return !w.parked })
}

// HandOver forgets what the run was in the middle of, since a person takes the browser.
func (s *Session) HandOver() {
	s.label, s.signIn, s.scripted, s.input = nil, signIn{}, false, input{live: true}
}

// Reaches reports whether any request at all may go to an origin.
func (s *Session) Reaches(origin string) bool {
	return len(s.rules.AllowedOrigins) == 0 || slices.ContainsFunc(s.rules.AllowedOrigins, func(allowed string) bool {
		allowed, err := account.ParseOrigin(allowed)
		return err == nil && allowed == origin
	})
}

// authorizes reports whether an effect was allowed in advance. One that is not
// known may be any, so it takes all four.
func (s *Session) authorizes(effect browser.Effect) bool {
	needed := []browser.Effect{effect}
	if effect == "" {
		needed = []browser.Effect{browser.Purchase, browser.Transfer, browser.Delete, browser.Send}
	}
	return !slices.ContainsFunc(needed, func(e browser.Effect) bool { return !slices.Contains(s.rules.Authorize, e) })
}

// navigated notes that a tab's request for another document has been let through.
func (s *Session) navigated(r Request) {
	s.document, s.socket, s.input.live = r.URL, false, false
	s.signIn.origin, s.signIn.submitting, s.signIn.typing = "", false, false
	if s.label != nil {
		s.label.left, s.label.direct = true, false
	}
}

// from reports whether a request was sent by a page that is on its way out, or that never left.
func (s *Session) from(r Request, page string) bool {
	return r.Referer != "" && r.Referer == page && page != s.document
}

func withoutFragment(url string) string {
	url, _, _ = strings.Cut(url, "#")
	return url
}
