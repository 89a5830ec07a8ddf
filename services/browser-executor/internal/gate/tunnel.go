package gate

import (
	"bufio"
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/url"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/policy"
	"github.com/ramtrail/ramtrail/internal/platform/egress"
	"github.com/ramtrail/ramtrail/internal/platform/upstream"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// tlsHandshake is the first byte that a TLS client sends.
const tlsHandshake = 0x16

// tunnels hands the inside of each CONNECT back to the gate's server.
type tunnels struct {
	life   context.Context
	addr   net.Addr
	opened chan net.Conn
}

func (t *tunnels) Accept() (net.Conn, error) {
	select {
	case conn := <-t.opened:
		return conn, nil
	case <-t.life.Done():
		return nil, net.ErrClosed
	}
}

func (t *tunnels) Close() error   { return nil }
func (t *tunnels) Addr() net.Addr { return t.addr }

// tunnel is a connection after its CONNECT.
type tunnel struct {
	net.Conn
	reader *bufio.Reader
	// site is the scheme and the address that every request inside goes to.
	site url.URL
	// refusal is why a passthrough host may not be reached.
	refusal *fault.Error
}

func (t *tunnel) Read(p []byte) (int, error) { return t.reader.Read(p) }

type tunnelKey struct{}

func withTunnel(ctx context.Context, conn net.Conn) context.Context {
	if inner, ok := conn.(*disguising); ok {
		conn = inner.Conn
	}
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	if t, ok := conn.(*tunnel); ok {
		return context.WithValue(ctx, tunnelKey{}, t)
	}
	return ctx
}

// connect accepts every tunnel, and judges what comes through it: a browser
// shows a refused CONNECT as an error page, with no reason.
func (g *Gate) connect(w http.ResponseWriter, r *http.Request, enforcer Enforcer) {
	conn, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		http.Error(w, "a tunnel needs HTTP/1.1", http.StatusBadRequest)
		return
	}
	t := &tunnel{Conn: upstream.Bind(g.life, conn), reader: buffered.Reader, site: url.URL{Scheme: "http", Host: r.URL.Host}}
	_, _ = io.WriteString(t, "HTTP/1.1 200 OK\r\n\r\n") // The read fails if this does.
	first, err := t.reader.Peek(1)
	if err != nil {
		_ = t.Close()
		return
	}
	conn = t
	if first[0] == tlsHandshake {
		t.site.Scheme = "https"
		if g.gates.passesThrough(egress.Host(t.site.Hostname())) && g.passThrough(t, enforcer) {
			return
		}
		conn = tls.Server(t, g.gates.tls)
	}
	select {
	case g.tunnels.opened <- conn:
	case <-g.life.Done():
	}
}

// passThrough carries a tunnel unread until it closes. If it cannot, it leaves
// the tunnel as it was, so that the requests inside can be told why.
func (g *Gate) passThrough(t *tunnel, enforcer Enforcer) bool {
	origin, err := account.ParseOrigin(t.site.String())
	if err != nil {
		return false
	}
	r := policy.Request{Method: http.MethodConnect, URL: origin, Origin: origin, Channel: policy.Tunnel}
	if _, refusal := enforcer.Screen(r); refusal != nil {
		return false
	}
	channels := g.channels.Load()
	site, err := g.gates.dialer.DialContext(channels, "tcp", egress.Address(&t.site))
	if err != nil {
		return false
	}
	site = upstream.Bind(channels, site)
	defer func() { _ = site.Close() }()
	receipt, refusal := enforcer.Admit(channels, r, nil)
	if refusal != nil {
		t.refusal = refusal
		return false
	}
	receipt.Answered(http.StatusOK, "")
	defer receipt.Closed()
	go func() {
		_, _ = io.Copy(site, t)
		_ = site.Close()
	}()
	_, _ = io.Copy(t, site)
	_ = t.Close()
	return true
}
