package apps

import (
	"fmt"
	"io"
	"net"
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
	// Dropped counts the connections that did not come from the proxy.
	Dropped *atomic.Int32
}

// BehindProxy gives an application a new address, which drops every connection but the proxy's.
// The application must write its links with no host.
func BehindProxy(t rig.T, app App) Firewalled {
	t.Helper()
	address, config := rig.FreeAddress(t), filepath.Join(rig.TempDir(t), "tinyproxy.conf")
	host, port, _ := strings.Cut(address, ":")
	write(t, config, fmt.Sprintf("Listen %s\nPort %s\nBind %s\nBasicAuth clerk way-out\nConnectPort 443\nTimeout 600\nLogLevel Error\n", host, port, proxySource))
	serve(t, address, nil, "tinyproxy", "-d", "-c", config)

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	f := Firewalled{App: app, Proxy: "http://clerk:way-out@" + address, Dropped: new(atomic.Int32)}
	f.URL = "http://" + listener.Addr().String()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go f.pass(conn, strings.TrimPrefix(app.URL, "http://"))
		}
	}()
	return f
}

func (f Firewalled) pass(conn net.Conn, to string) {
	defer conn.Close()
	if !strings.HasPrefix(conn.RemoteAddr().String(), proxySource+":") {
		f.Dropped.Add(1)
		return
	}
	app, err := net.Dial("tcp", to)
	if err != nil {
		return
	}
	defer app.Close()
	// Either copy ends when its side closes.
	go func() { _, _ = io.Copy(app, conn); _ = app.Close() }()
	_, _ = io.Copy(conn, app)
}
