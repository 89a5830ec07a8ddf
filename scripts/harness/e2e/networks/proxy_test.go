package networks_test

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

const proxyUser, proxyPassword = "ann", "p/ss"

// proxy speaks HTTP and SOCKS5 on one port, and wants a password. It connects only to the addresses in its table.
type proxy struct {
	address string
	table   map[string]string
	mu      sync.Mutex
	// asked holds "CONNECT", "SOCKS" or "FORWARD", and the address.
	asked []string
}

func startProxy(t *testing.T, table map[string]string) *proxy {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	p := &proxy{address: listener.Addr().String(), table: table}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go p.serve(conn)
		}
	}()
	return p
}

func (p *proxy) serve(conn net.Conn) {
	defer conn.Close()
	from, open := bufio.NewReader(conn), p.openHTTP
	if first, _ := from.Peek(1); string(first) == "\x05" {
		open = p.openSOCKS
	}
	if site := open(from, conn); site != nil {
		defer site.Close()
		go func() { _, _ = io.Copy(site, from); _ = site.Close() }()
		_, _ = io.Copy(conn, site)
	}
}

func (p *proxy) dial(how, address string) net.Conn {
	p.mu.Lock()
	p.asked = append(p.asked, how+" "+address)
	p.mu.Unlock()
	if to, known := p.table[address]; known {
		site, _ := net.Dial("tcp", to)
		return site
	}
	return nil
}

func (p *proxy) saw(how, address string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Contains(p.asked, how+" "+address)
}

func (p *proxy) openHTTP(from *bufio.Reader, to io.Writer) (site net.Conn) {
	r, err := http.ReadRequest(from)
	status := http.StatusBadGateway
	switch {
	case err != nil:
	case r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte(proxyUser+":"+proxyPassword)):
		status = http.StatusProxyAuthRequired
	case r.Method == http.MethodConnect:
		if site = p.dial("CONNECT", r.Host); site != nil {
			status = http.StatusOK
		}
	default:
		if site = p.dial("FORWARD", r.URL.Host); site != nil {
			r.Close = true
			_ = r.Write(site)
			return site
		}
	}
	_, _ = fmt.Fprintf(to, "HTTP/1.1 %d -\r\nConnection: close\r\n\r\n", status)
	return site
}

func (p *proxy) openSOCKS(from *bufio.Reader, to io.Writer) net.Conn {
	take := func(n int) []byte {
		data := make([]byte, n)
		_, _ = io.ReadFull(from, data)
		return data
	}
	counted := func() string { return string(take(int(take(1)[0]))) }
	if take(1); !strings.Contains(counted(), "\x02") {
		_, _ = io.WriteString(to, "\x05\xff")
		return nil
	}
	_, _ = io.WriteString(to, "\x05\x02")
	if take(1); counted()+":"+counted() != proxyUser+":"+proxyPassword {
		_, _ = io.WriteString(to, "\x01\x01")
		return nil
	}
	_, _ = io.WriteString(to, "\x01\x00")
	var host string
	if take(4)[3] == 1 {
		host = net.IP(take(4)).String()
	} else {
		host = counted()
	}
	port := take(2)
	site, reply := p.dial("SOCKS", net.JoinHostPort(host, strconv.Itoa(int(port[0])<<8+int(port[1])))), "\x05\x04"
	if site != nil {
		reply = "\x05\x00"
	}
	_, _ = io.WriteString(to, reply+"\x00\x01\x00\x00\x00\x00\x00\x00")
	return site
}

func hostOf(url string) string { return url[strings.Index(url, "//")+2:] }

func TestAllLeavesThroughTheProxy(t *testing.T) {
	for scheme, how := range map[string][2]string{"http": {"FORWARD", "CONNECT"}, "socks5": {"SOCKS", "SOCKS"}} {
		t.Run(scheme, func(t *testing.T) {
			notices := make(chan struct{}, 10)
			plain := servePlain(t, func(w http.ResponseWriter, r *http.Request) {
				if r.Header.Get("Upgrade") == "" {
					hello(w, r)
				} else if socket, err := websocket.Accept(w, r, nil); err == nil {
					_ = socket.Close(websocket.StatusNormalClosure, "bye")
				}
			})
			secure := serveTLS(t, issue(t, root, x509.Certificate{}, nil), &tls.Config{}, hello)
			hook := servePlain(t, func(http.ResponseWriter, *http.Request) { notices <- struct{}{} })
			direct, forbidden := servePlain(t, hello), servePlain(t, hello)
			table := map[string]string{}
			for _, url := range []string{plain, secure, hook, direct, forbidden} {
				table[hostOf(url)] = hostOf(url)
			}
			p := startProxy(t, table)
			s := rig.Start(t, trust, rig.Allow(plain, secure, hook, direct), rig.Set("RAM_NO_PROXY", hostOf(direct)),
				rig.Set("RAM_PROXY", scheme+"://ann:p%2Fss@"+p.address))
			a := s.NewAccount(t)
			b := openTab(t, a)
			for _, url := range []string{secure, direct, plain + "/a|b"} {
				rig.Equal(t, url, b.read(url), "Hello")
			}
			rig.Equal(t, "a WebSocket", b.evaluate(`new Promise(done => new WebSocket("/").onclose = e => done(e.reason))`), "bye")
			for _, url := range []string{forbidden, "http://" + p.address} {
				b.visit(url).WantError(t, http.StatusBadRequest, "destination_blocked")
			}
			request := rig.Script(rig.M{"action": "wait", "text": "Hello"})
			request["start_url"], request["webhook_url"] = plain, hook
			a.AwaitStatus(t, a.StartRun(t, request), "completed")
			<-notices
			rig.Equal(t, "carried", p.saw(how[0], hostOf(plain)) && p.saw(how[1], hostOf(plain)) && p.saw(how[1], hostOf(secure)) && p.saw(how[0], hostOf(hook)), true)
			rig.Equal(t, "carried against the rules", p.saw(how[0], hostOf(direct)) || p.saw(how[0], hostOf(forbidden)), false)
		})
	}
}

func TestAProxysRefusalIsNamed(t *testing.T) {
	p, site := startProxy(t, nil), servePlain(t, hello)
	for address, want := range map[string]string{
		"http://ann:p%2Fss@" + p.address: "answers", "socks5://ann:p%2Fss@" + p.address: "answers",
		"http://ann:wr0ng@" + p.address: "user name and password", "socks5://" + p.address: "user name and password",
		"http://" + rig.FreeAddress(t): "cannot be reached", "ftp://ann:wr0ng@" + p.address: "must be a URL",
	} {
		out := rig.Run(t, rig.Command(t, map[string]string{"RAM_PROXY": address, "RAM_SERVICES": "gateway", "RAM_DATA": t.TempDir(), "RAM_LISTEN": rig.FreeAddress(t)}, "doctor", "--json"))
		checks := out.JSON(t).List("checks")
		check := checks[slices.IndexFunc(checks, func(c rig.JSON) bool { return c.Str("name") == "proxy" })]
		rig.Contains(t, check.Str("detail"), want)
		rig.Equal(t, address, check.Bool("ok"), want == "answers")
		rig.Lacks(t, out.String(), "wr0ng", "p%2Fss")
	}
	b := openTab(t, rig.Start(t, rig.Allow(site), rig.Set("RAM_PROXY", "http://ann:wr0ng@"+p.address)).NewAccount(t))
	rig.Contains(t, b.visit(site).Str("error"), "the proxy asks for a user name and password")
}
