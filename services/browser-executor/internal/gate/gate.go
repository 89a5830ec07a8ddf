package gate

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"sync/atomic"

	"github.com/ramtrail/ramtrail/internal/domain/policy"
	"github.com/ramtrail/ramtrail/internal/platform/upstream"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/httpauth"
)

// Enforcer decides for a gate, and keeps its record. An error from it refuses the request.
type Enforcer interface {
	// Screen is asked about every request, and says whether it may be a write.
	Screen(policy.Request) (write bool, err *fault.Error)
	// Admit returns only once the write is on record as sent, which may take until a person
	// has said yes. ctx ends if the page gives up. With no receipt and no error, the request only reads.
	Admit(ctx context.Context, r policy.Request, body []byte) (Receipt, *fault.Error)
	// Refused hears of a request that the gate itself kept from leaving.
	Refused(policy.Request, *fault.Error)
	// CookieSet hears that a site set a cookie.
	CookieSet()
}

// Receipt hears what became of one write.
type Receipt interface {
	// Answered is called once, with the site's status or the failure to get one.
	Answered(status int, failure string)
	// Closed is called after that, for a channel that opened.
	Closed()
}

// Gate is one session's way out. Until it has an enforcer, nothing passes.
type Gate struct {
	gates    *Gates
	port     int
	server   *http.Server
	tunnels  *tunnels
	upstream *upstream.Client
	enforcer atomic.Pointer[Enforcer]
	auth     atomic.Pointer[httpauth.Client]
	// buffered is the bytes of the bodies that are held now.
	buffered atomic.Int64

	life context.Context
	end  context.CancelFunc
	// channels ends when the channels that are open must close.
	channels atomic.Pointer[span]
}

type span struct {
	context.Context
	end context.CancelFunc
}

// Open starts a gate on a loopback port of its own.
func (gs *Gates) Open() (*Gate, error) { return gs.open(0) }

// Reopen starts a gate on the port of one that has closed. It shares nothing else with it.
func (g *Gate) Reopen() (*Gate, error) { return g.gates.open(g.port) }

func (gs *Gates) open(port int) (*Gate, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err != nil {
		return nil, fmt.Errorf("open a session's gate: %w", err)
	}
	g := &Gate{gates: gs, port: int(netip.MustParseAddrPort(listener.Addr().String()).Port())}
	g.life, g.end = context.WithCancel(context.Background())
	g.CutChannels()
	g.upstream = gs.network.Client(g.life)
	g.tunnels = &tunnels{life: g.life, addr: listener.Addr(), opened: make(chan net.Conn)}
	// It has no timeouts: Chromium resends a request that meets a connection as it closes.
	g.server = &http.Server{ //nolint:gosec // Only this machine can connect.
		Handler: undisguising(g.serve), ConnContext: withTunnel, Protocols: new(http.Protocols),
		BaseContext: func(net.Listener) context.Context { return g.life },
		ErrorLog:    slog.NewLogLogger(slog.DiscardHandler, slog.LevelError),
	}
	// The server is handed each tunnel with its TLS taken off.
	g.server.Protocols.SetHTTP1(true)
	g.server.Protocols.SetUnencryptedHTTP2(true)
	gs.ports.Store(g.port, true)
	// Each returns when the gate closes.
	go func() { _ = g.server.Serve(disguisingListener{listener}) }()
	go func() { _ = g.server.Serve(disguisingListener{g.tunnels}) }()
	return g, nil
}

// URL is the proxy's address.
func (g *Gate) URL() string { return fmt.Sprintf("http://127.0.0.1:%d", g.port) }

// Enforce gives the gate its enforcer.
func (g *Gate) Enforce(e Enforcer) { g.enforcer.Store(&e) }

// Present sets the locale, and the headers and client certificates of sites, for the requests that follow.
func (g *Gate) Present(p upstream.Profile) { g.upstream.Use(p) }

// Authenticate has the gate answer Basic and Digest challenges.
func (g *Gate) Authenticate(c *httpauth.Client) { g.auth.Store(c) }

// CutChannels closes the WebSockets and tunnels that count as writes.
func (g *Gate) CutChannels() {
	next := &span{}
	next.Context, next.end = context.WithCancel(g.life)
	if old := g.channels.Swap(next); old != nil {
		old.end()
	}
}

// Close cuts every connection, to the browser and to sites.
func (g *Gate) Close() {
	if g.life.Err() == nil {
		g.gates.ports.Delete(g.port)
	}
	g.end()
	_ = g.server.Close()
}
