package browser

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

// The limits of an action.
const (
	MaxFields      = 20
	MaxTimeoutMS   = 25_000
	MaxURL         = 8192
	MinViewport    = 200
	MaxViewport    = 4096
	MaxWaitSeconds = 60
	MaxTimes       = 100
	MaxFiles       = 20
	MaxVia         = 200
	MaxPages       = 500
	MaxSends       = 50
	MaxWays        = 8
	MaxNesting     = 3
)

var (
	requestID   = regexp.MustCompile(`^[A-Za-z0-9_-]{8,160}$`)
	profileName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,79}$`)
)

// Validate checks a request to the browser API. Its error is a *fault.Error that names the field.
func (a Action) Validate() error {
	on, where := InLowLevel, "without a mode"
	if a.Agent() {
		on, where = InAgentMode, "in agent mode"
	}
	named := slices.ContainsFunc(a.Verb.Spec().Fields(on), func(p Param) bool { return p.Name == "as" })
	return first(a.checkMode(), a.checkVerb(verbsOn(on), where), a.checkRequestID(), a.checkSession(),
		unwanted("belongs to a script's steps", given{"if_visible", a.IfVisible != nil}, given{"as", a.As != "" && !named}, given{"sends", a.Sends != nil}),
		a.checkParameters(on), checkURL(a.URL))
}

// ValidateStep checks a script's step, in whose text {{name}} may stand. Its
// error is a *fault.Error that names the field.
func (a Action) ValidateStep() error {
	if a.Agent() {
		return invalid("mode must be left out: a step finds its control by a locator")
	}
	err := first(a.checkMode(), a.checkVerb(StepVerbs(), "in a script"),
		unwanted("has no place in a step: the run has its own session",
			given{"session_id", a.SessionID != ""}, given{"page_id", a.PageID != ""}, given{"profile", a.Profile != ""}),
		a.checkParameters(InScripts), a.checkSends(), a.checkSteps())
	if err == nil && a.IfVisible != nil {
		err = a.IfVisible.check("if_visible.", true)
	}
	// An expect's url is a pattern. A host that is a variable is checked when the step runs.
	if before, _, open := strings.Cut(strings.TrimSpace(a.URL), "{{"); a.Verb == Expect || (open && strings.Count(before, "/") < 3) {
		return err
	}
	return first(err, checkURL(a.URL))
}

// ValidateCall checks the fields of an action that a run's model asked for.
func (a Action) ValidateCall() error {
	a.Mode = ModeAgent
	return first(a.checkVerb(verbsOn(InTools), "as a tool"), a.checkParameters(InTools))
}

func (a Action) checkMode() error {
	if a.Mode == "" || a.Agent() || a.Verb == DialogPolicy {
		return nil
	}
	return invalid(`mode must be "agent" or left out`)
}

func (a Action) checkVerb(verbs []Verb, where string) error {
	if slices.Contains(verbs, a.Verb) {
		return nil
	}
	names := make([]string, len(verbs))
	for i, v := range verbs {
		names[i] = string(v)
	}
	if a.Verb == "" {
		return invalid("action is required: one of %s", strings.Join(names, ", "))
	}
	return invalid("action %.40q does not exist %s; use one of %s", a.Verb, where, strings.Join(names, ", "))
}

func (a Action) checkRequestID() error {
	optional := !a.Agent() || a.Verb.Spec().repeatable
	if (a.RequestID == "" && optional) || requestID.MatchString(a.RequestID) {
		return nil
	}
	return invalid("request_id must be 8 to 160 letters, digits, hyphens or underscores, and new for each action")
}

// NamedSession is the session that the action names, by its id or by a page of it.
func (a Action) NamedSession() string {
	if a.SessionID != "" {
		return a.SessionID
	}
	session, _, _ := strings.Cut(a.PageID, ".")
	return session
}

func (a Action) checkSession() error {
	switch {
	case a.Agent() && a.PageID == "" && a.namesControl():
		return invalid("page_id is required: control ids belong to the page that listed them")
	case a.NamedSession() != "" || a.Verb.Spec().sessionless:
		return nil
	case a.Agent():
		return invalid("page_id or session_id is required")
	}
	return invalid("session_id is required")
}

func (a Action) namesControl() bool {
	from, to := a.Ends()
	return a.ControlID() != "" || a.Verb == FillForm || from.TargetID != "" || to.TargetID != ""
}

// checkURL refuses what no browser may open. Where it may go is the gate's to say.
func checkURL(raw string) error {
	if raw = strings.TrimSpace(raw); raw == "" || raw == "about:blank" {
		return nil
	}
	if len(raw) > MaxURL {
		return invalid("url is longer than %d bytes", MaxURL)
	}
	scheme, rest, _ := strings.Cut(raw, "://")
	if !strings.EqualFold(scheme, "http") && !strings.EqualFold(scheme, "https") {
		return fault.New(fault.DestinationBlocked, "url must begin with http:// or https://").Advise("Send a web address.")
	}
	// Only the part before the path is parsed: browsers take a stray % further on.
	if end := strings.IndexAny(rest, `/\?#`); end >= 0 {
		rest = rest[:end]
	}
	if strings.Contains(rest, "@") {
		return fault.New(fault.DestinationBlocked, "url may not hold a user name or password").Advise("Sign in on the page instead.")
	}
	if u, err := url.Parse("//" + rest); err != nil || u.Hostname() == "" {
		return invalid("url has no valid host")
	}
	return nil
}

// given is a field's name, and whether the request has it.
type given struct {
	name string
	set  bool
}

func unwanted(why string, fields ...given) error {
	for _, f := range fields {
		if f.set {
			return invalid("%s %s", f.name, why)
		}
	}
	return nil
}

func invalid(format string, args ...any) error {
	return fault.New(fault.InvalidRequest, format, args...)
}

func first(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}
