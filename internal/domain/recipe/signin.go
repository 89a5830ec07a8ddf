package recipe

import (
	"regexp"
	"slices"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

var signInWords = regexp.MustCompile(`(?i)\b(sign|log)[ -]?(in|on)\b|entrar|iniciar sesi|acceder|anmelden|connexion|se connecter|登录|登入`)

// signIn makes the steps of a sign-in conditional. A computer keeps its
// logins, so on another day the site may not ask.
type signIn struct {
	// first is the first step on the page that asks for a sign-in, if walled, or else the first to fill a credential.
	first  int
	walled bool
	// field is what shows that the site asks: its password field, or else the last that took a credential.
	field    *browser.Locator
	label    string
	password bool
	// met says that the run has come upon a sign-in, and so has its own steps for it.
	met bool
}

// fill notes that the step at an index fills a credential.
func (s *signIn) fill(index int, step browser.Action, label string) {
	if s.field == nil && !s.walled {
		s.first = index
	}
	if s.met = true; s.password {
		return
	}
	field := step.Locator
	if field.Role == "" {
		field.Name = "" // It names the credential.
	}
	s.field, s.label, s.password = &field, label, step.Part == "password"
}

// see ends a sign-in once its field has left the page.
func (s *signIn) see(a browser.Answer, steps []*step, moved bool) {
	stays := a.Page != nil && slices.ContainsFunc(a.Page.Controls, func(c browser.Control) bool { return c.Label == s.label })
	if s.field != nil && !stays {
		s.end(steps)
	}
	if walled := a.PageStatus() == browser.LoginRequired; s.field == nil && (moved || walled != s.walled) {
		s.first, s.walled, s.met = len(steps), walled, s.met || walled
	}
}

// end makes the steps of the sign-in conditional.
func (s *signIn) end(steps []*step) {
	defer func() { *s = signIn{met: true} }()
	for i := s.first; i < len(steps); i++ {
		if steps[i].signsIn = true; steps[i].Located() && steps[i].IfVisible == nil {
			steps[i].IfVisible = s.field
		}
	}
	// The link that led to the form is not there for someone who is signed in.
	if s.first > 0 {
		if step := steps[s.first-1]; step.Verb == browser.Click && step.IfVisible == nil && signInWords.MatchString(step.Name+step.Text) {
			step.IfVisible = new(step.Locator)
		}
	}
}
