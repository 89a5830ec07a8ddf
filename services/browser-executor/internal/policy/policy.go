// Package policy decides what may leave a browser. It does no I/O.
// docs/policy.md describes its rules.
package policy

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// The channels of a write that stays open.
const (
	WebSocket = "websocket"
	Tunnel    = "tunnel"
)

// Standing is what a session may do at one moment.
type Standing struct {
	action.Policy
	// Person is who is in control, if anyone is.
	Person string
	// SignIn is the origin to which the action under way signs in.
	SignIn string
	// Approver is who said yes to the action under way.
	Approver string
	// Scripted says that writes come from evaluate or google_request, not from a
	// control that could be judged. Effect is theirs, if it is known.
	Scripted bool
	Effect   browser.Effect
}

// Verdict is what becomes of a write.
type Verdict struct {
	// Refused is action.Blocked or action.Held, and empty if the write may leave.
	Refused action.WriteState
	// Reason tells people and models why. Need is the reason of a held write's pause.
	Reason, Need string
	// Sent is the record of a write that may leave.
	Sent action.WriteSent
}

// Reaches reports whether any request at all may go to an origin.
func (s Standing) Reaches(origin string) bool {
	return len(s.AllowedOrigins) == 0 || slices.ContainsFunc(s.AllowedOrigins, func(allowed string) bool {
		allowed, err := account.ParseOrigin(allowed)
		return err == nil && allowed == origin
	})
}

// Writes reports whether a request counts as a write.
func (s Standing) Writes(r action.Request) bool {
	switch {
	case r.Channel == Tunnel:
		return true
	case r.Channel == WebSocket || r.Method == http.MethodPost:
		return !slices.ContainsFunc(s.ReadRequests, func(pattern string) bool { return Matches(pattern, r.URL) })
	}
	return r.Method != http.MethodGet && r.Method != http.MethodHead && r.Method != http.MethodOptions
}

// Judge decides on a write, given the ledger in which it would be recorded.
func (s Standing) Judge(r action.Request, l *action.Ledger) Verdict {
	sent := action.WriteSent{Request: r}
	if s.Direct {
		sent.Person = s.Person
		return Verdict{Sent: sent}
	}
	held := s.holds(r, l)
	// A channel would outlast the one action that signs in.
	sent.SignIn = s.Person != "" || (s.SignIn == r.Origin && r.Channel == "")
	switch {
	case r.Channel == Tunnel && (!s.AllowMutations || s.ApproveWrites || held):
		return blocked("%s is a passthrough host, whose writes cannot be checked, so this run cannot reach it", r.Origin)
	case s.Person != "":
		sent.Person = s.Person
	case !s.AllowMutations && !sent.SignIn:
		return blocked("this run is read-only (allow_mutations is false)")
	case s.Approver != "":
		sent.ApprovedBy = s.Approver
	case held && !sent.SignIn:
		return hold(api.ReasonHeldWrite, "an earlier write to this site may already have done the same")
	case s.ApproveWrites:
		return hold(api.ReasonApproveWrites, "this run's policy asks for approval of every write")
	case s.Scripted && !s.Authorizes(s.Effect):
		return hold(api.ReasonSensitiveEffect, "a write from evaluate or google_request is always sensitive")
	}
	return Verdict{Sent: sent}
}

// Authorizes reports whether an effect was allowed in advance. One that is not
// known may be any, so it takes all four.
func (s Standing) Authorizes(effect browser.Effect) bool {
	needed := []browser.Effect{effect}
	if effect == "" {
		needed = []browser.Effect{browser.Purchase, browser.Transfer, browser.Delete, browser.Send}
	}
	return !slices.ContainsFunc(needed, func(e browser.Effect) bool { return !slices.Contains(s.Authorize, e) })
}

// Asks reports whether operating a control needs a yes first. A read-only run
// does not ask, since no yes would let its write out, unless it is signing in.
func (s Standing) Asks(i browser.Intent) bool {
	return !s.Direct && i.Effect != "" && !s.Authorizes(i.Effect) && (s.AllowMutations || s.SignIn != "")
}

// SignsIn reports whether operating a control can be part of signing in.
// Sending a code can; buying cannot.
func SignsIn(i browser.Intent) bool { return i.Effect == "" || i.Effect == browser.Send }

func (s Standing) holds(r action.Request, l *action.Ledger) bool {
	// Pages post to one path many times at once, so only a later action counts as trying again.
	repeats := func(w action.Write) bool {
		return w.Pending && w.Channel == "" && w.N < l.N && Bare(w.URL) == Bare(r.URL)
	}
	return slices.Contains(s.Held, r.Origin) || slices.Contains(s.Held, action.Everywhere) ||
		l.Holds(r.Origin) || slices.ContainsFunc(l.Writes, repeats)
}

// Bare is a URL without its query.
func Bare(url string) string {
	bare, _, _ := strings.Cut(url, "?")
	return bare
}

func blocked(format string, args ...any) Verdict {
	return Verdict{Refused: action.Blocked, Reason: fmt.Sprintf(format, args...)}
}

func hold(need, why string) Verdict {
	return Verdict{Refused: action.Held, Need: need, Reason: "it needs a person's approval: " + why}
}
