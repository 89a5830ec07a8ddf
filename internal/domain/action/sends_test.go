package action_test

import (
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

func TestADeclaredWriteCoversItsKindAlone(t *testing.T) {
	const site = "https://shop.example"
	for _, c := range []struct {
		pattern, path string
		want          bool
	}{
		{site + "/orders", "/orders?token=1", true},
		{"/orders", "/orders", true},
		{"/orders", "/orders/7", false},
		{"https://other.example/orders", "/orders", false},
		{site + "/orders/*", "/orders/7?x=1", true},
		{site + "/orders/*", "/orders/7/delete", false},
		{site + "/orders/**", "/orders/7/delete", true},
		{site + "/*", "/orders/7", true},
		{"*/orders*", "/orders?x=1", true},
		{"/index.php?route=/row/save&id=*", "/index.php?id=7&route=%2Frow%2Fsave&t=1", true},
		{"/index.php?route=/row/save", "/index.php?route=/row/drop", false},
		{"/files/a%20b?q=c%20d", "/files/a%20b?q=c+d", true},
		{"/files/%2A", "/files/other", false},
	} {
		if got := action.Matches(browser.Write{Method: "post", URL: c.pattern}, "POST", site+c.path); got != c.want {
			t.Errorf("%s against %s: %v", c.pattern, c.path, got)
		}
	}
	if action.Declared([]browser.Write{{Method: "POST", URL: "*"}}, "DELETE", site) {
		t.Error("another method passed")
	}
}

func FuzzMatches(f *testing.F) {
	f.Add("/a/*/b?c=%zz*", "https://x/a/%ff/b?c=%zz1")
	f.Fuzz(func(t *testing.T, pattern, address string) {
		if action.Matches(browser.Write{Method: "PUT", URL: pattern}, "PUT", address) && !action.Matches(browser.Write{URL: "*"}, "PUT", address) {
			t.Errorf("%q matches %q, and * does not", pattern, address)
		}
	})
}
