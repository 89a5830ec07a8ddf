package egress

import (
	"net/netip"
	"strings"
	"testing"
)

// These tests ask the rules alone, and dial nothing.

func TestCheck(t *testing.T) {
	const own = 4222
	rules, err := NewRules(
		[]string{" Intranet.Example:8443 ", "", "wiki.example", "10.1.0.0/16", "192.168.5.5", "127.0.0.1:4222", "[::1]:3000"},
		func(port int) bool { return port == own }, []netip.Addr{netip.MustParseAddr("10.1.0.9")})
	if err != nil {
		t.Fatal(err)
	}
	const private, port, ours = "not a public address", "not on port", "own ports"
	for _, c := range []struct{ host, resolved, want string }{
		{"site.example", "93.184.216.34:443", ""},
		{"site.example", "[2606:2800:220:1::1]:80", ""},
		{"site.example", "93.184.216.34:22", port},
		{"site.example", "127.0.0.1:80", private},
		{"site.example", "0.0.0.0:80", private},
		{"site.example", "10.2.0.1:443", private},
		{"site.example", "172.16.0.1:443", private},
		{"site.example", "100.64.0.1:443", private},
		{"site.example", "169.254.1.1:80", private},
		{"site.example", "[::1]:80", private},
		{"site.example", "[::ffff:127.0.0.1]:80", private},
		{"site.example", "[64:ff9b::7f00:1]:80", private},
		{"site.example", "[fd00::1]:80", private},
		{"site.example", "[fe80::1%eth0]:80", private},
		{"intranet.example.", "10.9.9.9:8443", ""},
		{"intranet.example", "10.9.9.9:443", private},
		{"wiki.example", "10.9.9.9:443", ""},
		{"wiki.example", "10.9.9.9:8443", private},
		{"site.example", "10.1.2.3:9000", ""},
		{"site.example", "192.168.5.5:9000", ""},
		{"localhost", "[::1]:3000", ""},
		{"127.0.0.1", "127.0.0.1:4222", ours},
		{"site.example", "10.1.0.9:4222", ours},
		{"site.example", "10.1.2.3:4222", ours},
	} {
		got := ""
		if err := rules.Check(c.host, netip.MustParseAddrPort(c.resolved)); err != nil {
			got = err.Error()
		}
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%s at %s: got %q, want %q", c.host, c.resolved, got, c.want)
		}
	}
}

func TestABadEntryIsNamed(t *testing.T) {
	for _, entry := range []string{"http://shop.example", "*.example", "shop.example:0", "shop.example:http", "10.0.0.0/33"} {
		if _, err := NewRules([]string{entry}, nil, nil); err == nil || !strings.Contains(err.Error(), entry) {
			t.Errorf("%q: got %v", entry, err)
		}
	}
}
