package egress

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	socks "golang.org/x/net/proxy"
)

// Proxy is a company's proxy: RAM_PROXY, less the hosts of RAM_NO_PROXY. A nil one carries nothing.
type Proxy struct {
	url    *url.URL
	direct []string
}

// ProxyError says what the proxy did, rather than the site. It holds no password.
type ProxyError struct {
	Cause string
	// Answered says that the proxy is there and took our credentials: it is the destination that failed.
	Answered bool
}

func (e *ProxyError) Error() string { return "the proxy " + e.Cause }

var errProxyLogin = &ProxyError{Cause: "asks for a user name and password, or refuses those in RAM_PROXY"}

var proxyPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080", "socks5h": "1080"}

// ParseProxy reads RAM_PROXY and RAM_NO_PROXY. With no address it gives nil.
func ParseProxy(address string, direct []string) (*Proxy, error) {
	if address = strings.TrimSpace(address); address == "" {
		return nil, nil
	} else if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || proxyPorts[u.Scheme] == "" || strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment != "" {
		// What was given is not quoted: it may hold a password.
		return nil, errors.New("RAM_PROXY must be a URL such as http://user:password@proxy.example:3128, with the scheme " +
			"http, https or socks5; write any of / ? # % in the password as %2F %3F %23 %25")
	}
	u.Host, u.Path = net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), proxyPorts[u.Scheme])), ""
	return &Proxy{url: u, direct: strings.Fields(strings.NewReplacer(",", " ", ";", " ").Replace(strings.Join(direct, " ")))}, nil
}

// String is the proxy's URL without its credentials.
func (p *Proxy) String() string { return p.url.Scheme + "://" + p.url.Host }

// Carries reports whether a host and port are reached through the proxy. Loopback is no exception.
func (p *Proxy) Carries(address string) bool {
	host, port, _ := net.SplitHostPort(address) // What is no address fits no exception.
	host = Host(host)
	return p != nil && !slices.ContainsFunc(p.direct, func(entry string) bool {
		if prefix, err := netip.ParsePrefix(entry); err == nil {
			addr, _ := netip.ParseAddr(host)
			return prefix.Contains(addr)
		}
		if name, only, err := net.SplitHostPort(entry); err == nil && only == port {
			entry = name
		}
		domain := Host(strings.Trim(strings.TrimPrefix(entry, "*"), ".[]"))
		return entry == "*" || host == domain || strings.HasSuffix(host, "."+domain)
	})
}

// For suits the Proxy of an http.Transport whose destinations the operator chose, and which needs no rules.
func (p *Proxy) For(r *http.Request) (*url.URL, error) {
	if !p.Carries(Address(r.URL)) {
		return nil, nil
	}
	return p.url, nil
}

func (p *Proxy) speaksHTTP() bool { return strings.HasPrefix(p.url.Scheme, "http") }

// Check finds out whether the proxy answers and takes our credentials. It asks for a name that cannot exist.
func (p *Proxy) Check(ctx context.Context) error {
	conn, err := p.tunnel(ctx, "ramtrail-doctor.invalid:443")
	if err == nil {
		return conn.Close()
	}
	if refused, ok := errors.AsType[*ProxyError](err); ok && refused.Answered {
		return nil
	}
	return err
}

func (p *Proxy) dial(ctx context.Context) (conn net.Conn, err error) {
	dialer := &net.Dialer{Timeout: dialTimeout}
	if p.url.Scheme == "https" {
		conn, err = (&tls.Dialer{NetDialer: dialer}).DialContext(ctx, "tcp", p.url.Host)
	} else {
		conn, err = dialer.DialContext(ctx, "tcp", p.url.Host)
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return nil, &ProxyError{Cause: "has a certificate that is not trusted"}
	} else if err != nil {
		return nil, cmp.Or[error](ctx.Err(), &ProxyError{Cause: "cannot be reached"})
	}
	return conn, nil
}

// tunnel has the proxy connect to an address.
func (p *Proxy) tunnel(ctx context.Context, address string) (net.Conn, error) {
	conn, err := p.dial(ctx)
	if err != nil {
		return nil, err
	}
	waiting, cancel := context.WithTimeout(ctx, 2*dialTimeout)
	defer cancel()
	stop := context.AfterFunc(waiting, func() { _ = conn.SetDeadline(time.Unix(1, 0)) })
	if p.speaksHTTP() {
		err = p.connect(conn, address)
	} else {
		err = p.socks(conn, address)
	}
	if !stop() {
		err = cmp.Or[error](ctx.Err(), &ProxyError{Cause: "did not answer in time"})
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

func (p *Proxy) connect(conn net.Conn, address string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if user := p.url.User; user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	var response *http.Response
	err := request.Write(conn)
	if err == nil {
		// In HTTP and TLS the client speaks first, so nothing of the site's is read ahead.
		response, err = http.ReadResponse(bufio.NewReader(io.LimitReader(conn, 64<<10)), request) //nolint:bodyclose // The body is the tunnel.
	}
	switch {
	case err != nil:
		return &ProxyError{Cause: "does not answer in HTTP; is the scheme of RAM_PROXY right?"}
	case response.StatusCode == http.StatusProxyAuthRequired || response.StatusCode == http.StatusUnauthorized:
		return errProxyLogin
	case response.StatusCode/100 != 2:
		return &ProxyError{Cause: fmt.Sprintf("did not connect to it, and answered %d", response.StatusCode), Answered: true}
	}
	return nil
}

// connected gives the SOCKS client a connection that is open already.
type connected struct{ conn net.Conn }

func (c connected) Dial(string, string) (net.Conn, error) { return c.conn, nil }

func (p *Proxy) socks(conn net.Conn, address string) error {
	var auth *socks.Auth
	if user := p.url.User; user != nil {
		auth = &socks.Auth{User: user.Username()}
		auth.Password, _ = user.Password()
	}
	dialer, err := socks.SOCKS5("tcp", p.url.Host, auth, connected{conn})
	if err == nil {
		_, err = dialer.Dial("tcp", address)
	}
	if err == nil {
		return nil
	}
	// The library has no error values to compare with.
	if _, reply, answered := strings.Cut(err.Error(), "unknown error "); answered {
		return &ProxyError{Cause: "did not connect to it: " + reply, Answered: true}
	} else if strings.Contains(err.Error(), "authentication") {
		return errProxyLogin
	}
	return &ProxyError{Cause: "does not answer in SOCKS5; is the scheme of RAM_PROXY right?"}
}
