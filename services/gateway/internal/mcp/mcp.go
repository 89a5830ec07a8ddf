// Package mcp serves the gateway's core as MCP tools over streamable HTTP.
//
// Any gateway can answer any call. The one exception is a host of an older
// revision that takes URL elicitation, which that revision offers only within a
// session. If such a session is gone, its calls are answered without one.
package mcp

import (
	"bytes"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/ramtrail/ramtrail/internal/platform/mcpbridge"
	"github.com/ramtrail/ramtrail/internal/platform/release"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/services/gateway/internal/browserapi"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

const (
	// maxBody leaves room for the largest run request in its envelope.
	maxBody = 2 << 20
	// maxGreeting is more than any host's initialize request.
	maxGreeting    = 64 << 10
	maxKeys        = 512
	sessionsPerKey = 64
	sessionIdle    = time.Hour
	sessionHeader  = "Mcp-Session-Id"
)

// Server answers MCP requests.
type Server struct {
	core     *core.Core
	browsers *browserapi.API
	logger   *slog.Logger
	tools    map[string]tool
	// listings holds the tools' descriptions, by whether the key is restricted.
	listings map[bool][]*sdk.Tool
	doors    *lru.Cache[core.Caller, *door]
}

// door is the way in for one key. It has only that key's tools and sessions.
type door struct {
	server              *sdk.Server
	stateless, sessions http.Handler
}

// New makes a server.
func New(c *core.Core, browsers *browserapi.API, logger *slog.Logger) (s *Server, err error) {
	s = &Server{core: c, browsers: browsers, logger: logger, listings: map[bool][]*sdk.Tool{}}
	s.tools = s.allTools()
	for _, restricted := range []bool{false, true} {
		if s.listings[restricted], err = describe(s.tools, restricted); err != nil {
			return nil, err
		}
	}
	s.doors, err = lru.New[core.Caller, *door](maxKeys)
	return s, err
}

// BuiltIn is what a restricted key is told, for a bridge whose gateway is not up yet.
func BuiltIn() (mcpbridge.Catalog, error) {
	tools, who := (&Server{}).allTools(), core.Caller{Purpose: api.Runner, Restricted: true}
	described, err := describe(tools, who.Restricted)
	described = slices.DeleteFunc(described, func(t *sdk.Tool) bool { return who.May(tools[t.Name].needs) != nil })
	return mcpbridge.Catalog{Instructions: instructions, Tools: described}, err
}

// Serve answers a request whose key was authenticated just now, and may at least observe.
func (s *Server) Serve(w http.ResponseWriter, r *http.Request, who core.Caller) {
	d, known := s.doors.Get(who)
	if !known {
		d = s.open(who)
		if first, raced, _ := s.doors.PeekOrAdd(who, d); raced {
			d = first
		}
	}
	if d.inSession(r) {
		d.sessions.ServeHTTP(w, r)
	} else {
		d.stateless.ServeHTTP(w, r)
	}
}

func (s *Server) open(who core.Caller) *door {
	server := sdk.NewServer(&sdk.Implementation{Name: "ramtrail", Version: release.Version()}, &sdk.ServerOptions{
		Instructions: instructions, Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	for _, described := range s.listings[who.Restricted] {
		if t := s.tools[described.Name]; who.May(t.needs) == nil {
			server.AddTool(described, s.handler(t, who))
		}
	}
	handler := func(stateless bool) http.Handler {
		return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{
			Stateless: stateless, SessionTimeout: sessionIdle, MaxRequestBodyBytes: maxBody, PropagateRequestCancellation: true,
			// A page that rebinds a name to this address has no key, and the check would refuse a proxy on the same machine.
			DisableLocalhostProtection: true,
		})
	}
	return &door{server: server, stateless: handler(true), sessions: handler(false)}
}

// inSession reports whether a request belongs to a live session, or is to open one.
func (d *door) inSession(r *http.Request) bool {
	// Nothing is sent outside a call, so there is no stream to GET.
	if r.Method == http.MethodGet {
		return false
	}
	id, open := r.Header.Get(sessionHeader), 0
	for session := range d.server.Sessions() {
		if session.ID() == "" {
			continue
		}
		if open++; session.ID() == id {
			return true
		}
	}
	return id == "" && open < sessionsPerKey && greetsWithLinks(r)
}

// greetsWithLinks reports whether a request initializes a host that takes URL elicitation. It leaves the body as it was.
func greetsWithLinks(r *http.Request) bool {
	start, _ := io.ReadAll(io.LimitReader(r.Body, maxGreeting)) // the SDK meets the same error, and answers it
	r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(start), r.Body))
	var greeting struct {
		Method string               `json:"method"`
		Params sdk.InitializeParams `json:"params"`
	}
	return json.Unmarshal(start, &greeting) == nil && greeting.Method == "initialize" && takesLinks(greeting.Params.Capabilities)
}

func takesLinks(host *sdk.ClientCapabilities) bool {
	return host != nil && host.Elicitation != nil && host.Elicitation.URL != nil
}
