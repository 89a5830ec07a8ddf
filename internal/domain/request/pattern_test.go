package request

import "testing"

func TestMatchURL(t *testing.T) {
	for _, c := range []struct {
		pattern, url string
		want         bool
	}{
		{shop + "/graphql", shop + "/graphql?op=list", true},
		{shop + "/graphql", shop + "/graphql/admin", false},
		{" HTTPS://SHOP.example:443/api/* ", shop + "/api/a/b", true},
		{"https://*.shop.example/*", "https://eu.shop.example/a", true},
		{"https://*.shop.example/*", "https://evil.example/.shop.example/a", false},
		{"http://127.0.0.1:*/search", "http://127.0.0.1:81/search", true},
		{shop + "*", shop + "/a", true},
		{shop, shop + "/order", false},
		{"*/search", shop + "/api/search", true},
		{"*/search", shop + "/order?next=/search", false},
		{"*search*", shop + "/order?from=search", false},
		{"/search", shop + "/search", true},
		{"shop.example/search", shop + "/search", true},
		{"*/rpc?op=read*", shop + "/rpc?op=readAll", true},
		{"*/rpc?op=read*", shop + "/rpc?op=write", false},
		{"wss://shop.example/live", "wss://shop.example/live", true},
		{"*://shop.example/live", "ws://shop.example/live", true},
		{"http://shop.example/live", "wss://shop.example/live", false},
		{"/a*a", shop + "/a", false},
		{"*", shop + "/", true},
		{"", shop + "/", false},
	} {
		if got := MatchURL(c.pattern, c.url); got != c.want {
			t.Errorf("MatchURL(%q, %q) = %v, want %v", c.pattern, c.url, got, c.want)
		}
	}
}
