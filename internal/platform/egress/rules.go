// Package egress is the one way out for requests that pages, models and callers
// choose: public addresses on ports 80 and 443, and what the operator allows.
package egress

import (
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"code.dny.dev/ssrf"
	"golang.org/x/net/idna"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

// Rules say which addresses may be dialled. They dial nothing themselves.
type Rules struct {
	// named holds host:port entries, each host a name or an address.
	named  map[string]bool
	ranges []netip.Prefix
	// own reports whether a port is the product's, and local lists this machine's addresses.
	own    func(port int) bool
	local  []netip.Addr
	public *ssrf.Guardian
}

// NewRules reads the entries of RAM_EGRESS_ALLOW. An address alone stands for
// all of its ports, and a name alone for its ports 80 and 443.
func NewRules(allow []string, own func(port int) bool, local []netip.Addr) (*Rules, error) {
	r := &Rules{named: map[string]bool{}, own: own, local: local, public: ssrf.New()}
	for _, entry := range allow {
		if entry = strings.TrimSpace(entry); entry != "" && !r.add(entry) {
			return nil, fmt.Errorf("RAM_EGRESS_ALLOW: %q is neither host:port nor a CIDR range such as 10.0.0.0/8", entry)
		}
	}
	return r, nil
}

func (r *Rules) add(entry string) bool {
	if prefix, err := netip.ParsePrefix(entry); err == nil {
		r.ranges = append(r.ranges, prefix)
		return true
	}
	if addr, err := netip.ParseAddr(entry); err == nil {
		r.ranges = append(r.ranges, netip.PrefixFrom(addr.Unmap(), addr.Unmap().BitLen()))
		return true
	}
	if strings.ContainsAny(entry, "/*@ ") {
		return false
	}
	if !strings.Contains(entry, ":") {
		r.named[key(entry, 80)], r.named[key(entry, 443)] = true, true
		return true
	}
	host, port, err := split(entry)
	if err == nil {
		r.named[key(host, port)] = true
	}
	return err == nil
}

func split(address string) (host string, port uint16, err error) {
	host, digits, err := net.SplitHostPort(address)
	if err != nil {
		return "", 0, err
	}
	number, err := strconv.ParseUint(digits, 10, 16)
	if err != nil || host == "" || number == 0 {
		return "", 0, fmt.Errorf("%q has no valid host and port", address)
	}
	return host, uint16(number), nil
}

func key(host string, port uint16) string {
	return net.JoinHostPort(Host(host), strconv.Itoa(int(port)))
}

// Host spells a name or an address the way a browser sends it, less a final dot.
func Host(host string) string {
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.Unmap().String()
	}
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		host = ascii
	}
	return strings.TrimSuffix(strings.ToLower(host), ".")
}

// Check returns fault.DestinationBlocked unless the address that host resolved
// to may be dialled. The error never tells what a name resolved to.
func (r *Rules) Check(host string, to netip.AddrPort) error {
	addr, port := to.Addr().Unmap().WithZone(""), to.Port()
	web := port == 80 || port == 443
	named := r.named[key(host, port)] || r.named[key(addr.String(), port)]
	here := addr.IsLoopback() || addr.IsUnspecified() || slices.Contains(r.local, addr)
	switch {
	// A range does not open the port of a NATS or a database on another machine either.
	case r.own(int(port)) && (here || (!named && !web)):
		return fault.New(fault.DestinationBlocked, "%s is one of ramtrail's own ports", key(host, port)).Advise("Use another address.")
	case named, slices.ContainsFunc(r.ranges, func(p netip.Prefix) bool { return p.Contains(addr) }):
		return nil
	case r.public.SafeAddr(addr) != nil:
		return fault.New(fault.DestinationBlocked, "%s is not a public address", key(host, port))
	case !web:
		return fault.New(fault.DestinationBlocked, "%s is not on port 80 or 443", key(host, port))
	}
	return nil
}

var (
	// domainName leaves out the spellings of an address, such as 0x7f.1, that a proxy may understand.
	domainName = regexp.MustCompile(`\.[a-z][a-z0-9-]*$`)
	innerName  = regexp.MustCompile(`\.(localhost|localdomain|local|internal|intranet|lan|corp|home|arpa|svc)$`)
)

// CheckName is Check for a name that only the proxy can resolve.
func (r *Rules) CheckName(host string, port uint16) error {
	switch name := Host(host); {
	case r.named[key(host, port)]:
		return nil
	case !domainName.MatchString(name) || innerName.MatchString(name):
		return fault.New(fault.DestinationBlocked, "%s is not a public address", key(host, port))
	case port != 80 && port != 443:
		return fault.New(fault.DestinationBlocked, "%s is not on port 80 or 443", key(host, port))
	}
	return nil
}
