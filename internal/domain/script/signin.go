package script

import (
	"regexp"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

// AnyCredential stands for the account's credential for the origin of the field that is filled.
const AnyCredential = "*"

var signInAddress = regexp.MustCompile(`(?i)^[^?#]*[/._-](log-?in|log_in|sign-?in|sign_in|sso|authorize)([/._?#-]|$)`)

// AsksToSignIn reports whether the page that a step ended on stands in its way with a sign-in.
// One that first asks for the user name alone is known by having been redirected to.
func AsksToSignIn(step browser.Action, a browser.Answer) bool {
	return a.PageStatus() == browser.LoginRequired ||
		(step.Verb == browser.Navigate && signInAddress.MatchString(a.Location()) && !signInAddress.MatchString(step.URL))
}

var signOutWords = regexp.MustCompile(`(?i)(sign|log)[ _-]?(out|off)`)

// SignsOut reports whether a step is meant to end on a sign-in.
func SignsOut(step browser.Action) bool { return signOutWords.MatchString(Describe(step)) }

// SignInSteps sign in on a page that asks for it. The driver knows the parts of a sign-in form by these selectors.
func SignInSteps() []browser.Action {
	part := func(name string) browser.Locator { return browser.Locator{Selector: "sign-in=" + name} }
	fill := func(name string, onlyIf *browser.Locator) browser.Action {
		return browser.Action{Verb: browser.FillCredential, Locator: part(name), Credential: AnyCredential, Part: name, IfVisible: onlyIf}
	}
	submit := func(onlyIf *browser.Locator) browser.Action {
		return browser.Action{Verb: browser.Click, Locator: part("submit"), IfVisible: onlyIf}
	}
	return []browser.Action{
		fill("username", new(part("username"))), submit(new(part("username-alone"))),
		fill("password", nil), submit(nil),
		fill("totp", new(part("totp"))), submit(new(part("totp"))),
	}
}
