package core

import "testing"

func TestACodeGoesOnlyWhereItsHostRegistered(t *testing.T) {
	host := Host{Redirects: []string{"https://host.example/back", "http://127.0.0.1:4000/back", "editor://oauth/back", "javascript://x/%0Aalert(1)", "http://host.example/back"}}
	for address, want := range map[string]bool{
		"https://host.example/back": true, "http://127.0.0.1:5000/back": true, "editor://oauth/back": true,
		"https://host.example:8443/back": false, "https://host.example/back/more": false, "https://host.example/back#": false,
		"http://127.0.0.1:5000/other": false, "http://a@127.0.0.1/back": false, "http://host.example/back": false, "javascript://x/%0Aalert(1)": false, "": false,
	} {
		if host.takes(address) != want {
			t.Errorf("%q is taken: %t", address, !want)
		}
	}
}
