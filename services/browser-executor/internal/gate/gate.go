package gate

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"sync/atomic"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// Request is a request as an enforcer sees it. Nothing in it is masked yet.
type Request struct {
	action.Request
	// Navigation says that its answer would replace a document; Top, a tab's own.
	Navigation, Top bool
	// Beacon says that the page cannot read its answer.
	Beacon bool
}

// Enforcer decides for a gate, and keeps its record. An error from it refuses the request.
type Enforcer interface {
	// Screen is asked about every request, and says whether it is a write.
	Screen(Request) (write bool, err *fault.Error)
	// Admit returns only once the write is on record as sent.
	Admit(r Request, body []byte) (Receipt, *fault.Error)
	// Refused hears of a request that the gate itself kept from leaving.
	Refused(Request, *fault.Error)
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
	gates   *Gates
	port    int
	server  *http.Server
	tunnels *tunnels
	// pooled keeps connections, and single makes a new one for each request.
	pooled, single *http.Transport
	enforcer       atomic.Pointer[Enforcer]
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
func (gs *Gates) Open() (*Gate, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("open a session's gate: %w", err)
	}
	g := &Gate{gates: gs, port: int(netip.MustParseAddrPort(listener.Addr().String()).Port())}
	g.life, g.end = context.WithCancel(context.Background())
	g.CutChannels()
	g.pooled, g.single = gs.transport(g.dial), gs.transport(g.dial)
	g.pooled.ForceAttemptHTTP2, g.single.DisableKeepAlives = true, true
	g.tunnels = &tunnels{life: g.life, addr: listener.Addr(), opened: make(chan net.Conn)}
	// It has no timeouts: Chromium resends a request that meets a connection as it closes.
	g.server = &http.Server{ //nolint:gosec // Only this machine can connect.
		Handler: http.HandlerFunc(g.serve), ConnContext: withTunnel,
		BaseContext: func(net.Listener) context.Context { return g.life },
		ErrorLog:    slog.NewLogLogger(slog.DiscardHandler, slog.LevelError),
	}
	gs.ports.Store(g.port, true)
	// Each returns when the gate closes.
	go func() { _ = g.server.Serve(listener) }()
	go func() { _ = g.server.Serve(g.tunnels) }()
	return g, nil
}

// URL is the proxy's address.
func (g *Gate) URL() string { return fmt.Sprintf("http://127.0.0.1:%d", g.port) }

// Enforce gives the gate its enforcer.
func (g *Gate) Enforce(e Enforcer) { g.enforcer.Store(&e) }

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

// dial makes a connection that does not outlive the gate.
func (g *Gate) dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := g.gates.dialer.DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return bind(g.life, conn), nil
}

// bound is a connection that is closed when a context ends.
type bound struct {
	net.Conn
	release func() bool
}

func bind(ctx context.Context, conn net.Conn) net.Conn {
	return bound{conn, context.AfterFunc(ctx, func() { _ = conn.Close() })}
}

func (b bound) Close() error {
	b.release()
	return b.Conn.Close()
}
