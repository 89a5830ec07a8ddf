// Package upstream carries a session's requests from its gate to sites. Toward their
// answers and certificates it is as lenient as Chromium. docs/networks.md lists the cases.
package upstream

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"
	"time"

	"github.com/ramtrail/ramtrail/internal/platform/egress"
)

const (
	handshakeTimeout = 12 * time.Second
	idleTimeout      = 30 * time.Second
	// connectionsPerHost bounds HTTP/1.1. The browser speaks HTTP/2 to the gate, so its own limit of six is
	// gone, and without another a page of 200 scripts would cost its site 200 handshakes.
	connectionsPerHost = 12
	resumableHosts     = 64
)

// cipherSuites are Chromium's for TLS 1.2. Go leaves the last four, with RSA key exchange, out by default.
var cipherSuites = []uint16{
	tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256, tls.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,
	tls.TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384, tls.TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384,
	tls.TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256, tls.TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256,
	tls.TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA, tls.TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA,
	tls.TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA, tls.TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA,
	tls.TLS_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_AES_256_GCM_SHA384,
	tls.TLS_RSA_WITH_AES_128_CBC_SHA, tls.TLS_RSA_WITH_AES_256_CBC_SHA,
}

// Network is what all sessions share: the way out, and what is known of certificates.
type Network struct {
	dialer   *egress.Dialer
	verifier *verifier
}

// NewNetwork makes a network whose sites must chain to roots. Nil means the system's.
func NewNetwork(dialer *egress.Dialer, roots *x509.CertPool) *Network {
	return &Network{dialer: dialer, verifier: newVerifier(dialer, roots)}
}

// Site is what one origin wants beside the browser's own request.
type Site struct {
	Headers     map[string]string
	Certificate *tls.Certificate
}

// Profile is how a session presents itself.
type Profile struct {
	// Locale is the computer's, such as de-CH. Empty means en-US.
	Locale string
	// Sites is keyed by origin, as a browser writes it.
	Sites map[string]Site
}

// Client is one session's way to sites. No connection or TLS session is shared with another's.
type Client struct {
	network *Network
	life    context.Context
	current atomic.Pointer[transports]
}

// transports are the connections that were made under one profile.
type transports struct {
	Profile
	// pooled keeps connections, and single makes a new HTTP/1.1 one for each request.
	pooled, single http.RoundTripper
	closeIdle      func()
}

// Client makes a client whose connections do not outlast life.
func (n *Network) Client(life context.Context) *Client {
	c := &Client{network: n, life: life}
	c.Use(Profile{})
	return c
}

// Use sets the profile of the requests that follow. They get new connections, since an old one may bear an old certificate.
func (c *Client) Use(p Profile) {
	resumable := tls.NewLRUClientSessionCache(resumableHosts)
	pooled, single := c.transport(p, resumable, "h2", "http/1.1"), c.transport(p, resumable, "http/1.1")
	pooled.ForceAttemptHTTP2, single.DisableKeepAlives = true, true
	if !c.network.dialer.Proxied() { // Plain HTTP through a proxy counts as one host.
		pooled.MaxConnsPerHost = connectionsPerHost
	}
	next := &transports{p, c.network.dialer.Transport(pooled), c.network.dialer.Transport(single), pooled.CloseIdleConnections}
	if old := c.current.Swap(next); old != nil {
		old.closeIdle()
	}
}

// transport asks for no compression of its own, so bodies pass as they are.
func (c *Client) transport(p Profile, resumable tls.ClientSessionCache, protocols ...string) *http.Transport {
	return &http.Transport{
		DisableCompression: true, IdleConnTimeout: idleTimeout,
		MaxIdleConns: 128, MaxIdleConnsPerHost: connectionsPerHost, MaxResponseHeaderBytes: 2 * MaxHead,
		DialContext: func(ctx context.Context, _, address string) (net.Conn, error) {
			conn, err := c.dial(ctx, address)
			if err != nil {
				return nil, err
			}
			return newLenient(conn), nil
		},
		DialTLSContext: func(ctx context.Context, _, address string) (net.Conn, error) {
			return c.dialTLS(ctx, address, p.Sites["https://"+strings.TrimSuffix(address, ":443")].Certificate, resumable, protocols)
		},
	}
}

func (c *Client) dial(ctx context.Context, address string) (net.Conn, error) {
	conn, err := c.network.dialer.DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	return Bind(c.life, conn), nil
}

func (c *Client) dialTLS(ctx context.Context, address string, certificate *tls.Certificate, resumable tls.ClientSessionCache, protocols []string) (net.Conn, error) {
	conn, err := c.dial(ctx, address)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	host, _, _ := net.SplitHostPort(address) // It has been dialled.
	config := &tls.Config{
		ServerName: host, NextProtos: protocols, MinVersion: tls.VersionTLS12, CipherSuites: cipherSuites,
		ClientSessionCache: byAddress{resumable, address},
		// Some servers ask for a client's certificate only once they have seen the path.
		Renegotiation:      tls.RenegotiateFreelyAsClient,
		InsecureSkipVerify: true, //nolint:gosec // VerifyConnection does it, and can fetch a missing issuer.
		VerifyConnection: func(state tls.ConnectionState) error {
			return c.network.verifier.verify(ctx, host, state.PeerCertificates)
		},
	}
	if certificate != nil {
		config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return certificate, nil }
	}
	secure := tls.Client(conn, config)
	if err := secure.HandshakeContext(ctx); err != nil {
		_ = conn.Close()
		return nil, err
	}
	if secure.ConnectionState().NegotiatedProtocol == "h2" {
		return secure, nil
	}
	return newLenient(secure), nil
}

// byAddress keeps TLS sessions apart by port too, since a client's certificate is for one origin.
type byAddress struct {
	cache   tls.ClientSessionCache
	address string
}

func (b byAddress) Get(string) (*tls.ClientSessionState, bool) { return b.cache.Get(b.address) }
func (b byAddress) Put(_ string, s *tls.ClientSessionState)    { b.cache.Put(b.address, s) }

// Reads is for requests that may be sent again if a kept connection turns out to be closed.
func (c *Client) Reads() http.RoundTripper { return sender{c, false} }

// Writes sends each request once at most. A body must not be one that Go can rewind.
func (c *Client) Writes() http.RoundTripper { return sender{c, true} }

type sender struct {
	client *Client
	once   bool
}

func (s sender) RoundTrip(r *http.Request) (*http.Response, error) {
	t := s.client.current.Load()
	r = r.Clone(httptrace.WithClientTrace(r.Context(), expecting(r.Method)))
	t.addHeaders(r)
	// Go may send a request with no body again, but never on a new HTTP/1.1 connection.
	if (s.once && r.ContentLength == 0) || r.Header.Get("Upgrade") != "" {
		return t.single.RoundTrip(r)
	}
	return t.pooled.RoundTrip(r)
}

func (p Profile) addHeaders(r *http.Request) {
	// Headless Chromium names no language, or only its locale.
	if sent := r.Header.Get("Accept-Language"); sent == "" || sent == p.Locale {
		r.Header.Set("Accept-Language", acceptLanguage(p.Locale))
	}
	usual := map[string]string{"http": ":80", "https": ":443"}[r.URL.Scheme]
	for name, value := range p.Sites[r.URL.Scheme+"://"+strings.TrimSuffix(r.URL.Host, usual)].Headers {
		if own := r.Header.Get("Cookie"); own != "" && strings.EqualFold(name, "Cookie") {
			value = own + "; " + value
		}
		r.Header.Set(name, value)
	}
}

func acceptLanguage(locale string) string {
	if locale == "" {
		locale = "en-US"
	}
	if language, _, regional := strings.Cut(locale, "-"); regional {
		return locale + "," + language + ";q=0.9"
	}
	return locale
}

// bound is a connection that is closed when a context ends.
type bound struct {
	net.Conn
	release func() bool
}

// Bind has a connection closed when a context ends.
func Bind(ctx context.Context, conn net.Conn) net.Conn {
	return bound{conn, context.AfterFunc(ctx, func() { _ = conn.Close() })}
}

func (b bound) Close() error {
	b.release()
	return b.Conn.Close()
}
