package egress

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

const dialTimeout = 12 * time.Second

// Dialer connects to what its rules allow.
type Dialer struct{ rules *Rules }

// New makes the dialer for RAM_EGRESS_ALLOW. own reports whether a port is the product's.
func New(allow []string, own func(port int) bool) (*Dialer, error) {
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
	rules, err := NewRules(allow, own, local)
	return &Dialer{rules: rules}, err
}

// DialContext suits http.Transport. It checks each address as it is about to
// connect, so a name cannot change its answer in between. A refusal is
// fault.DestinationBlocked.
func (d *Dialer) DialContext(ctx context.Context, _, address string) (net.Conn, error) {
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
	host, port, err := split(Address(u))
	if err != nil {
		return fault.New(fault.DestinationBlocked, "%v", err)
	}
	addrs, err := net.DefaultResolver.LookupNetIP(ctx, "ip", toResolve(host))
	for _, addr := range addrs {
		if err = d.rules.Check(host, netip.AddrPortFrom(addr, port)); err == nil {
			return nil
		}
	}
	return err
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
