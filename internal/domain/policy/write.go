package policy

import (
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/request"
	"github.com/ramtrail/ramtrail/internal/domain/site"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// The channels of a write that stays open.
const (
	WebSocket = "websocket"
	Tunnel    = "tunnel"
)

// Request is a request as it reaches the gate, before its body is read. Nothing in it is masked.
type Request struct {
	Method, URL, Origin string
	// Channel is WebSocket or Tunnel for a request that stays open.
	Channel string
	Referer string
	// Navigation says that its answer would replace a document; Top, a tab's own.
	Navigation, Top bool
	// Beacon says that the page cannot read its answer.
	Beacon                                       bool
	ContentType, ContentEncoding, MethodOverride string
}

// Decode takes a request apart.
func (r Request) Decode(body []byte) *request.Decoded {
	return request.Decode(request.Raw{
		Method: r.Method, URL: r.URL, Body: body,
		ContentType: r.ContentType, ContentEncoding: r.ContentEncoding, MethodOverride: r.MethodOverride,
	})
}

// Write is a request that may change something, with its body read.
type Write struct {
	Request
	Decoded *request.Decoded
	// Record is the request as it may be stored. It has its Content.
	Record action.Request
	// Site is what the account's sites say of its origin.
	Site site.Rules
	// Secret says that it carries a password or a code that the session knows of.
	Secret bool
	// Person is who is in control of the browser, if anyone is.
	Person string
	// Call marks a request that the executor itself sends. Effect is what it does, if that is known.
	Call   bool
	Effect browser.Effect
}

// Screen hears of every request, and says whether it may write and so must be judged.
func (s *Session) Screen(r Request) bool {
	s.socket, s.tunnel = s.socket || r.Channel == WebSocket, s.tunnel || r.Channel == Tunnel
	if r.Channel != "" || (r.Method != "GET" && r.Method != "HEAD" && r.Method != "OPTIONS") {
		return true
	}
	if r.Method == "GET" {
		if d := r.Decode(nil); !d.Reads() || s.getWrites(r, d) {
			return true
		}
	}
	if r.Top {
		s.navigated(r)
	}
	return false
}

// onlyReads reports whether a request that was screened as a possible write turns out to be none.
func (s *Session) onlyReads(w Write, effect browser.Effect) bool {
	switch {
	case w.Channel == Tunnel || w.Method != strings.ToUpper(w.Method):
		return false
	case w.Channel == "" && w.Method != "GET" && w.Decoded.Reads():
		return true
	case !request.MayRead(w.Method):
		return false
	case effect == "" && w.Decoded.Matches(w.Site.Reads):
		return true
	}
	// "Send" is also what a search form's button may say, and the run's own list then settles it.
	plain := effect == "" || (effect == browser.Send && (!s.rules.AllowMutations || s.authorizes(effect)))
	return plain && slices.ContainsFunc(s.rules.ReadRequests, func(pattern string) bool { return request.MatchURL(pattern, w.URL) })
}
