package egress

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"
)

type forwardedKey struct{}

// Transport has t reach only what the rules allow, and through the proxy if there is one.
// If t dials for itself, it must do so with DialContext.
func (d *Dialer) Transport(t *http.Transport) http.RoundTripper {
	if t.DialContext == nil {
		t.DialContext = d.DialContext
	}
	if d.proxy == nil || !d.proxy.speaksHTTP() {
		return t
	}
	t.Proxy = func(r *http.Request) (*url.URL, error) {
		if r.Context().Value(forwardedKey{}) == nil {
			return nil, nil
		}
		return &url.URL{Scheme: "http", User: d.proxy.url.User, Host: d.proxyAlias}, nil
	}
	return forwarder{d, t}
}

// forwarder hands plain HTTP to the proxy request by request, as browsers do:
// most proxies make tunnels to port 443 alone.
type forwarder struct {
	dialer *Dialer
	next   *http.Transport
}

func (f forwarder) RoundTrip(r *http.Request) (*http.Response, error) {
	address := Address(r.URL)
	if r.URL.Scheme != "http" || r.Header.Get("Upgrade") != "" || !f.dialer.proxy.Carries(address) {
		return f.next.RoundTrip(r)
	}
	if target, err := f.dialer.target(r.Context(), address); err != nil || target != address {
		// DialContext gives the refusal, or a tunnel to the one address that is allowed.
		return f.next.RoundTrip(r)
	}
	r = r.Clone(context.WithValue(r.Context(), forwardedKey{}, true))
	if r.URL.Opaque != "" && !strings.HasPrefix(r.URL.Opaque, "//") {
		r.URL.Opaque = "//" + cmp.Or(r.Host, r.URL.Host) + r.URL.Opaque
	}
	response, err := f.next.RoundTrip(r)
	if err == nil && response.StatusCode == http.StatusProxyAuthRequired {
		_ = response.Body.Close()
		return nil, errProxyLogin
	}
	return response, err
}

// Proxied reports whether there is a proxy.
func (d *Dialer) Proxied() bool { return d.proxy != nil }
