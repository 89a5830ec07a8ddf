package apps

import (
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// proxySource is the loopback address from which the proxy makes its connections, and nothing else does.
const proxySource = "127.0.0.2"

// Firewalled is an application that only Debian's tinyproxy can reach.
type Firewalled struct {
	App
	// Proxy is the proxy's URL, with the user name and password that it wants.
	Proxy string
	// Authority is the file of the certificate under which the application is served.
	Authority string
	// Dropped counts the connections that did not come from the proxy.
	Dropped *atomic.Int32
}

// BehindProxy gives an application a new address, which drops every connection but the proxy's. It is
// an HTTPS one, since over plain HTTP tinyproxy 1.11.1 passes on only the first of an answer's cookies.
func BehindProxy(t rig.T, app App) Firewalled {
	t.Helper()
	address, dir := rig.FreeAddress(t), rig.TempDir(t)
	host, port, _ := strings.Cut(address, ":")
	config := filepath.Join(dir, "tinyproxy.conf")
	write(t, config, fmt.Sprintf("Listen %s\nPort %s\nBind %s\nBasicAuth clerk way-out\nTimeout 600\nLogLevel Error\n", host, port, proxySource))
	serve(t, address, nil, "tinyproxy", "-d", "-c", config)

	inner, err := url.Parse(app.URL)
	must(t, err)
	f := Firewalled{App: app, Proxy: "http://clerk:way-out@" + address, Authority: filepath.Join(dir, "authority.pem"), Dropped: new(atomic.Int32)}
	front := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(inner))
	front.Config.ConnState = func(conn net.Conn, state http.ConnState) {
		if state == http.StateNew && !strings.HasPrefix(conn.RemoteAddr().String(), proxySource+":") {
			f.Dropped.Add(1)
			_ = conn.Close()
		}
	}
	front.StartTLS()
	t.Cleanup(front.Close)
	write(t, f.Authority, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: front.Certificate().Raw})))
	f.URL = front.URL
	return f
}
