package main

import (
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// heavyPage loads a page of many scripts over HTTPS in a new context. The page times itself, so both sides are measured alike.
func heavyPage(t rig.T) {
	const scriptBytes = 10 << 10
	mux := http.NewServeMux()
	mux.HandleFunc("/script/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		w.Header().Set("Cache-Control", "no-store")
		_, _ = io.WriteString(w, "loaded++; // "+strings.Repeat("x", scriptBytes))
	})
	page := "<title>Heavy</title><script>let loaded = 0</script>"
	for i := range *scripts {
		page += fmt.Sprintf(`<script src="/script/%d"></script>`, i)
	}
	mux.Handle("/", rig.Page(page+fmt.Sprintf(`<body onload="document.body.innerHTML =
		'<p id=took>' + (loaded === %d ? performance.now() : 'only ' + loaded + ' scripts ran')">`, *scripts)))
	site := httptest.NewUnstartedServer(mux)
	// With no gate, Chromium breaks off its first handshake before it overlooks the certificate.
	site.EnableHTTP2, site.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	site.StartTLS()
	defer site.Close()
	authority := filepath.Join(rig.TempDir(t), "authority.pem")
	must(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: site.Certificate().Raw}), 0o600))

	s := rig.Start(t, rig.Allow(site.URL), rig.Set("SSL_CERT_FILE", authority))
	defer s.Stop()
	compare(fmt.Sprintf("A page of %d scripts over HTTPS", *scripts), "with no gate", func() float64 {
		request := rig.Script(rig.M{"action": "navigate", "url": site.URL}, rig.M{"action": "extract", "selector": "#took", "as": "took"})
		return number(t, s.Owner.AwaitStatus(t, s.Owner.StartRun(t, request), "completed").Str("result.data.took"))
	}, func() float64 { return playwright(t, "load.js", site.URL) })
}
