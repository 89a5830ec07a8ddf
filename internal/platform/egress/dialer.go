package egress

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const (
	dialTimeout = 12 * time.Second
	// Behind a proxy there may be no DNS for outside names. A lookup gets this long, and its failure is remembered.
	proxiedLookup   = 3 * time.Second
	unresolvedFor   = time.Minute
	unresolvedHosts = 1024
)

// Dialer connects to what its rules allow.
type Dialer struct {
	rules *Rules
	proxy *Proxy
	// proxyAlias is the address under which transports dial the proxy itself. No page can guess it.
	proxyAlias string
	// unresolved holds when the lookup of each name failed.
	unresolved *lru.Cache[string, time.Time]
	lookup     func(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// New makes the dialer for RAM_EGRESS_ALLOW and RAM_PROXY. own reports whether a port is the product's.
func New(s settings.Browser, own func(port int) bool) (*Dialer, error) {
	interfaces, err := net.InterfaceAddrs()
	if err != nil {
		return nil, fmt.Errorf("list this machine's addresses: %w", err)
	}
	var local []netip.Addr
	for _, a := range interfaces {
		if prefix, err := netip.ParsePrefix(a.String()); err == nil {
			local = append(local, prefix.Addr().Unmap())
		}
	}
	d := &Dialer{proxyAlias: strings.ToLower(rand.Text()) + ".invalid:80", lookup: net.DefaultResolver.LookupNetIP}
	if d.rules, err = NewRules(s.EgressAllow, own, local); err != nil {
		return nil, err
	}
	if d.proxy, err = ParseProxy(s.Proxy, s.NoProxy); err != nil {
		return nil, err
	}
	d.unresolved, err = lru.New[string, time.Time](unresolvedHosts)
	return d, err
}

// DialContext suits http.Transport. It checks each address as it is about to
// connect, so a name cannot change its answer in between. A refusal is
// fault.DestinationBlocked.
func (d *Dialer) DialContext(ctx context.Context, _, address string) (net.Conn, error) {
	if d.proxy != nil && address == d.proxyAlias {
		return d.proxy.dial(ctx)
	}
	if d.proxy.Carries(address) {
		target, err := d.target(ctx, address)
		if err != nil {
			return nil, err
		}
		return d.proxy.tunnel(ctx, target)
	}
	host, port, err := split(address)
	if err != nil {
		return nil, fault.New(fault.DestinationBlocked, "%v", err)
	}
	var allowed atomic.Bool
	dialer := net.Dialer{Timeout: dialTimeout, Control: func(_, resolved string, _ syscall.RawConn) error {
		to, err := netip.ParseAddrPort(resolved)
		if err == nil {
			err = d.rules.Check(host, to)
		}
		if err == nil {
			allowed.Store(true)
		}
		return err
	}}
	conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(toResolve(host), fmt.Sprint(port)))
	if allowed.Load() && fault.Is(err, fault.DestinationBlocked) {
		// The dialer reports its first address, but another was allowed and failed.
		return nil, fmt.Errorf("dial %s: %w", address, syscall.ECONNREFUSED)
	}
	return conn, err
}

// Vet tells beforehand whether DialContext would refuse a URL's host, by
// resolving it and no more. Any other error is the resolver's.
func (d *Dialer) Vet(ctx context.Context, u *url.URL) error {
	if d.proxy.Carries(Address(u)) {
		_, err := d.target(ctx, Address(u))
		return err
	}
	host, port, err := split(Address(u))
	if err != nil {
		return fault.New(fault.DestinationBlocked, "%v", err)
	}
	addrs, err := d.lookup(ctx, "ip", toResolve(host))
	for _, addr := range addrs {
		if err = d.rules.Check(host, netip.AddrPortFrom(addr, port)); err == nil {
			return nil
		}
	}
	return err
}

// target is what the proxy may be asked for. That is the name, by which proxies filter,
// unless the rules allow only some of its addresses. A name that only the proxy can resolve is judged as a name.
func (d *Dialer) target(ctx context.Context, address string) (string, error) {
	host, port, err := split(address)
	if err != nil {
		return "", fault.New(fault.DestinationBlocked, "%v", err)
	}
	var addrs []netip.Addr
	if failed, known := d.unresolved.Get(host); !known || time.Since(failed) > unresolvedFor {
		brief, cancel := context.WithTimeout(ctx, proxiedLookup)
		defer cancel()
		if addrs, err = d.lookup(brief, "ip", toResolve(host)); ctx.Err() != nil {
			return "", ctx.Err()
		} else if err != nil {
			d.unresolved.Add(host, time.Now())
		}
	}
	if len(addrs) == 0 {
		return address, d.rules.CheckName(host, port)
	}
	var allowed netip.AddrPort
	var refusal error
	for _, addr := range addrs {
		to := netip.AddrPortFrom(addr.Unmap(), port)
		if err := d.rules.Check(host, to); err != nil {
			refusal = err
		} else if !allowed.IsValid() {
			allowed = to
		}
	}
	if refusal != nil && allowed.IsValid() {
		return allowed.String(), nil
	}
	return address, refusal
}

// Address is the host and port that a URL is dialled at.
func Address(u *url.URL) string {
	usual := "80"
	if u.Scheme == "https" || u.Scheme == "wss" {
		usual = "443"
	}
	return net.JoinHostPort(Host(u.Hostname()), cmp.Or(u.Port(), usual))
}

// toResolve keeps names under localhost on this machine, as browsers do (RFC 6761).
func toResolve(host string) string {
	if strings.HasSuffix(Host(host), ".localhost") {
		return "localhost"
	}
	return host
}
