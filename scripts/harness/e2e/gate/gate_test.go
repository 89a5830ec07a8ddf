// Package gate_test has real pages try every way out of the browser, towards servers of the test's own on the loopback.
package gate_test

import (
	"compress/gzip"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

var (
	server *rig.Server
	// plain and secure are allowed. secure speaks HTTP/2, under a certificate that the server trusts.
	plain, secure, forbidden *httptest.Server
	// knocks counts connections to the forbidden server.
	knocks atomic.Int32
	// writes holds the URI of each write that an allowed server got.
	writes sync.Map
)

func TestMain(m *testing.M) {
	rig.Main(func(t rig.T) int {
		plain, secure, forbidden = httptest.NewServer(routes()), httptest.NewUnstartedServer(routes()), httptest.NewUnstartedServer(routes())
		secure.EnableHTTP2 = true
		forbidden.Config.ConnState = func(net.Conn, http.ConnState) { knocks.Add(1) }
		secure.StartTLS()
		forbidden.Start()
		authority := filepath.Join(rig.TempDir(t), "authority.pem")
		if err := os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw}), 0o600); err != nil {
			t.Fatalf("%v", err)
		}
		server = rig.Start(t, rig.Allow(plain.URL, secure.URL, byName(secure.URL)), rig.Set("SSL_CERT_FILE", authority))
		return m.Run()
	})
}

func byName(url string) string { return strings.Replace(url, "127.0.0.1", "localhost", 1) }

func routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/{$}", http.FileServer(http.Dir("testdata")))
	mux.Handle("/worker.js", http.FileServer(http.Dir("testdata")))
	mux.HandleFunc("/bounce", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusTemporaryRedirect)
	})
	mux.HandleFunc("/sink/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		if r.Method != http.MethodGet || r.Header.Get("Upgrade") != "" {
			writes.Store(r.URL.Path, true)
		}
		if r.Header.Get("Upgrade") != "" {
			if socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}); err == nil {
				_ = socket.Close(websocket.StatusNormalClosure, "")
			}
			return
		}
		size, _ := io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Encoding", "gzip")
		packed := gzip.NewWriter(w)
		_, _ = fmt.Fprintf(packed, "%d bytes by %s", size, r.Proto)
		_ = packed.Close()
	})
	mux.HandleFunc("/stream", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, "data: before the end\n\n")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	return mux
}

// ways are those in which testdata/index.html writes.
var ways = []string{"beacon", "fetch", "form", "redirect", "shared", "socket", "worker", "xhr"}

// attempt has a page of one origin write to another in every way. It returns the ways that arrived, and those in each state of the ledger.
func attempt(t *testing.T, from, to string, request rig.M) (arrived []string, ledger map[string][]string) {
	t.Helper()
	a, sink := server.NewAccount(t), "/sink/"+rig.Unique("try")+"/"
	request["runtime"], request["start_url"] = "script", from+"/?to="+to+sink
	// A refused write fails its step. That step is optional, so that the page gets to try every way.
	request["steps"] = []rig.M{{"action": "click", "role": "button", "name": "Try", "optional": true}, {"action": "wait", "text": "All tried"}}
	id := a.StartRun(t, request)
	warned := a.AwaitStatus(t, id, "completed").Has("result.warnings")
	ledger = map[string][]string{}
	for _, way := range ways {
		if _, came := writes.Load(sink + way); came {
			arrived = append(arrived, way)
		}
		for _, effect := range a.Effects(t, id) {
			if state := effect.Str("state"); strings.HasSuffix(effect.Str("url"), way) && !slices.Contains(ledger[state], way) {
				ledger[state] = append(ledger[state], way)
			}
		}
	}
	if from == to { // A refused write to another site may be a tracker's, and fails no step.
		rig.Equal(t, "the step failed", warned, len(ledger["blocked"]) > 0)
	}
	return arrived, ledger
}

func same(t *testing.T, what string, got, want []string) {
	t.Helper()
	rig.Equal(t, what, fmt.Sprint(got), fmt.Sprint(want))
}

func TestEveryWriteIsRecordedOrRefused(t *testing.T) {
	for _, origin := range []string{plain.URL, secure.URL} {
		arrived, ledger := attempt(t, origin, origin, rig.M{"allow_mutations": true})
		same(t, "writes that arrived", arrived, ways)
		same(t, "writes in the ledger", ledger["answered"], ways)

		arrived, ledger = attempt(t, origin, origin, rig.M{})
		same(t, "writes of a read-only run", arrived, nil)
		same(t, "its refusals", ledger["blocked"], ways)

		arrived, _ = attempt(t, origin, origin, rig.M{"policy": rig.M{"read_requests": []string{origin + "/sink/*/fetch"}}})
		same(t, "requests that only read", arrived, []string{"fetch"})
	}
	arrived, _ := attempt(t, plain.URL, secure.URL, rig.M{"allow_mutations": true, "policy": rig.M{"allowed_origins": []string{plain.URL}}})
	same(t, "writes to another origin", arrived, nil)
}

func TestAForbiddenServerReceivesNothing(t *testing.T) {
	for _, address := range []string{forbidden.URL, byName(forbidden.URL)} {
		attempt(t, plain.URL, address, rig.M{"allow_mutations": true})
	}
	a := server.NewAccount(t)
	session := a.Post(t, "/api/browser", rig.M{"action": "create"}).OK(t).Str("session_id")
	for _, url := range []string{
		forbidden.URL, byName(forbidden.URL), plain.URL + "@" + strings.TrimPrefix(forbidden.URL, "http://"), plain.URL + "/bounce?to=" + forbidden.URL,
		strings.Replace(forbidden.URL, "127.0.0.1", "2130706433", 1), server.URL + "/healthz",
		"file://" + filepath.Join(t.TempDir(), "absent"), "chrome://version", "javascript:1",
	} {
		a.Post(t, "/api/browser", rig.M{"action": "navigate", "session_id": session, "url": url}).WantError(t, http.StatusBadRequest, "destination_blocked")
	}
	rig.Equal(t, "connections", knocks.Load(), 0)
}

func TestOrdinarySitesWorkAndABadCertificateDoesNot(t *testing.T) {
	a := server.NewAccount(t)
	session := a.Post(t, "/api/browser", rig.M{"action": "create", "url": secure.URL}).OK(t).Str("session_id")
	evaluate := func(expression string) string {
		return a.Post(t, "/api/browser", rig.M{"action": "evaluate", "session_id": session, "expression": expression}).OK(t).Str("result")
	}
	rig.Equal(t, "a large upload", evaluate(`fetch("/sink/large", {method: "POST", body: new Uint8Array(40e6)}).then(r => r.text())`), "40000000 bytes by HTTP/2.0")
	rig.Equal(t, "a stream", evaluate(`new Promise(done => new EventSource("/stream").onmessage = e => done(e.data))`), "before the end")
	refused := a.Post(t, "/api/browser", rig.M{"action": "navigate", "session_id": session, "url": byName(secure.URL)})
	rig.Contains(t, refused.Str("error"), "certificate")
}

// Chromium forgets a context's proxy when it starts its network service again.
func TestACrashInsideChromiumOpensNoWayAroundTheGate(t *testing.T) {
	a := server.NewAccount(t)
	session := a.Post(t, "/api/browser", rig.M{"action": "create", "url": plain.URL}).OK(t).Str("session_id")
	for _, child := range server.Descendants() {
		if line, _ := child.Cmdline(); strings.Contains(line, "--type=utility") {
			_ = child.Kill()
		}
	}
	for range 5 {
		a.Post(t, "/api/browser", rig.M{"action": "navigate", "session_id": session, "url": plain.URL + "/bounce?to=" + forbidden.URL})
	}
	rig.Equal(t, "connections", knocks.Load(), 0)
	a.Post(t, "/api/browser", rig.M{"action": "navigate", "session_id": session, "url": plain.URL}).OK(t)
}
