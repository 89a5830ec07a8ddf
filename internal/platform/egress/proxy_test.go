package egress

import (
	"context"
	"errors"
	"net/netip"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/internal/platform/settings"
)

func TestParseProxy(t *testing.T) {
	for given, want := range map[string]string{
		" proxy.example:3128 ":         "http://proxy.example:3128", //nolint:gocritic // People paste spaces too.
		"HTTP://a:p@ss@proxy.example/": "http://proxy.example:80", "socks5h://[::1]": "socks5h://[::1]:1080",
	} {
		if p, err := ParseProxy(given, nil); err != nil || p.String() != want {
			t.Errorf("%q: %v, %v", given, p, err)
		}
	}
	for _, given := range []string{"ftp://a:hunter2@proxy.example", "http://a:hunter2/x@proxy.example", "http://a:1#hunter2@proxy.example", "http://"} {
		if _, err := ParseProxy(given, nil); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: %v", given, err)
		}
	}
}

func TestExceptions(t *testing.T) {
	p, _ := ParseProxy("proxy.example", []string{" Corp.Example", "*.a.example .b.example", "c.example:8443", "10.0.0.0/8", "::1", ""})
	for address, want := range map[string]bool{
		"corp.example:443": false, "wiki.corp.example:80": false, "notcorp.example:80": true, "x.a.example:80": false, "b.example:80": false,
		"c.example:8443": false, "c.example:443": true, "10.1.2.3:80": false, "[::1]:80": false, "127.0.0.1:80": true, "localhost:80": true,
	} {
		if got := p.Carries(address); got != want {
			t.Errorf("%s: %v", address, got)
		}
	}
}

// It resolves by a table, and dials nothing.
func TestTheRulesHoldBehindAProxy(t *testing.T) {
	d, err := New(settings.Browser{Proxy: "proxy.example", EgressAllow: []string{"wiki:8080"}}, func(int) bool { return false })
	if err != nil {
		t.Fatal(err)
	}
	public, private := netip.MustParseAddr("93.184.215.14"), netip.MustParseAddr("10.0.0.1")
	d.lookup = func(_ context.Context, _, host string) ([]netip.Addr, error) {
		if addrs := map[string][]netip.Addr{"out.example": {public}, "in.example": {private}, "both.example": {private, public}}[host]; addrs != nil {
			return addrs, nil
		}
		return nil, errors.New("no such host")
	}
	for address, want := range map[string]string{
		"out.example:443": "out.example:443", "both.example:443": "93.184.215.14:443", "unknown.example:80": "unknown.example:80", "wiki:8080": "wiki:8080",
		"in.example:443": "", "out.example:22": "", "unknown.example:22": "", "wiki:80": "", "db.internal:80": "", "0x0a.1:80": "", "167772161:80": "",
	} {
		if got, err := d.target(t.Context(), address); (err != nil) != (want == "") || (err == nil && got != want) {
			t.Errorf("%s: %q, %v", address, got, err)
		}
	}
}

func FuzzProxy(f *testing.F) {
	f.Add("socks5://a:b@c:1", "*.a,10.0.0.0/8", "x.a:80")
	f.Fuzz(func(t *testing.T, address, direct, host string) {
		if p, _ := ParseProxy(address, []string{direct}); p != nil && direct == "" && !p.Carries(host) {
			t.Errorf("%q is an exception", host)
		} else {
			p.Carries(host)
		}
	})
}
