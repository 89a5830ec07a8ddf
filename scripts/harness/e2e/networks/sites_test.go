package networks_test

import (
	"bufio"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"software.sslmate.com/src/go-pkcs12"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

func TestAMissingIntermediateIsFetchedWithinTheRules(t *testing.T) {
	var forbiddenFetches atomic.Int32
	middle := issue(t, root, x509.Certificate{IsCA: true}, nil)
	stranger := issue(t, identity{}, x509.Certificate{IsCA: true}, nil)
	published := servePlain(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write(map[string][]byte{"/middle": middle.Raw, "/stranger": stranger.Raw}[r.URL.Path])
	})
	forbidden := servePlain(t, func(w http.ResponseWriter, _ *http.Request) {
		forbiddenFetches.Add(1)
		_, _ = w.Write(middle.Raw)
	})
	site := func(issuer identity, source string) string {
		return serveTLS(t, issue(t, issuer, x509.Certificate{IssuingCertificateURL: []string{source}}, nil), &tls.Config{}, hello)
	}
	good, selfMade, outOfReach := site(middle, published+"/middle"), site(stranger, published+"/stranger"), site(middle, forbidden)
	b := openTab(t, rig.Start(t, rig.Allow(published, good, selfMade, outOfReach), trust).NewAccount(t))
	rig.Contains(t, b.visit(outOfReach).Str("error"), "certificate is not trusted")
	rig.Equal(t, "fetches from a forbidden address", forbiddenFetches.Load(), 0)
	rig.Contains(t, b.visit(selfMade).Str("error"), "certificate is not trusted")
	rig.Equal(t, "the page", b.read(good), "Hello")
}

func TestRSAKeyExchange(t *testing.T) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	must(t, err)
	config := &tls.Config{MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{tls.TLS_RSA_WITH_AES_128_GCM_SHA256}}
	rig.Equal(t, "the page", openTab(t, server.NewAccount(t)).read(serveTLS(t, issue(t, root, x509.Certificate{}, key), config, hello)), "Hello")
}

// serveBytes starts a site that writes its own HTTP, over TLS if it has a certificate.
func serveBytes(t *testing.T, id identity, answer func(requestLine string) string) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	scheme := "http://"
	if id.key != nil {
		scheme, listener = "https://", tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{id.Raw}, PrivateKey: id.key}}})
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func() {
				defer conn.Close()
				from := bufio.NewReader(conn)
				first, err := from.ReadString('\n')
				for line := first; err == nil && line != "\r\n"; {
					line, err = from.ReadString('\n')
				}
				_, _ = io.WriteString(conn, answer(strings.TrimSpace(first)))
			}()
		}
	}()
	return scheme + listener.Addr().String()
}

const htmlHead = "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Type: text/html\r\n"

func TestAStrayPercentReachesTheSiteAsItWasWritten(t *testing.T) {
	a := server.NewAccount(t)
	b := openTab(t, a)
	for _, id := range []identity{{}, issue(t, root, x509.Certificate{}, nil)} {
		site := serveBytes(t, id, func(line string) string {
			if strings.Contains(line, "/moved") {
				return "HTTP/1.1 302 Found\r\nConnection: close\r\nLocation: /100%\r\n\r\n"
			}
			return htmlHead + "\r\n<form method=post action='/buy-50%-off'><button>Go</button></form><p>" + line
		})
		for _, path := range []string{"/sale-50%-off", "/a%2Fb%zz%?q=5%&r=%3C", "/%3C%"} {
			rig.Contains(t, b.read(site+path), "GET "+path+" HTTP")
		}
		rig.Contains(t, b.read(site+"/moved"), "GET /100% HTTP")

		request := rig.Script(rig.M{"action": "click", "role": "button", "name": "Go"}, rig.M{"action": "wait", "text": "POST /buy-50%-off"})
		request["start_url"], request["allow_mutations"] = site+"/sale-50%-off", true
		run := a.StartRun(t, request)
		a.AwaitStatus(t, run, "completed")
		rig.Equal(t, "the write's URL", a.Effects(t, run)[0].Str("url"), site+"/buy-50%-off")
	}
}

func TestSloppyAnswersLoad(t *testing.T) {
	const chunks, length = "5\r\nHello\r\n0\r\n\r\n", "Content-Length: 5\r\n\r\nHello"
	answers := map[string]string{
		"no-colon": htmlHead + "junk\r\n" + length, "bad-name": htmlHead + "Bad Name: 1\r\n" + length, "cookie": htmlHead + "Set-Cookie: a=\x01\r\n" + length,
		"doubled":  htmlHead + "Transfer-Encoding: chunked\r\nTransfer-Encoding: chunked\r\n\r\n" + chunks,
		"identity": htmlHead + "Transfer-Encoding: identity\r\n" + length, "lengths": htmlHead + "Content-Length: 5, 5\r\n\r\nHello",
		"negative": htmlHead + "Content-Length: -1\r\n\r\nHello", "leading": "\r\n" + htmlHead + length,
		"line-feeds": htmlHead + "Transfer-Encoding: chunked\r\n\r\n" + strings.ReplaceAll(chunks, "\r", ""),
	}
	b := openTab(t, server.NewAccount(t))
	for _, id := range []identity{{}, issue(t, root, x509.Certificate{}, nil)} {
		site := serveBytes(t, id, func(line string) string {
			_, rest, _ := strings.Cut(line, "/")
			name, _, _ := strings.Cut(rest, " ")
			return answers[name]
		})
		for name := range answers {
			rig.Equal(t, name, b.read(site+"/"+name), "Hello")
		}
	}
}

func TestManyScriptsShareAFewConnections(t *testing.T) {
	var connections atomic.Int32
	site := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			_, _ = io.WriteString(w, "self.loaded = (self.loaded ?? 0) + 1")
			return
		}
		_, _ = io.WriteString(w, "<!doctype html>")
		for n := range 100 {
			_, _ = fmt.Fprintf(w, "<script src=/%d></script>", n)
		}
		_, _ = io.WriteString(w, "<body><script>document.write(loaded)</script>")
	}))
	id := issue(t, root, x509.Certificate{}, nil)
	site.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{id.Raw}, PrivateKey: id.key}}}
	site.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	site.StartTLS()
	t.Cleanup(site.Close)
	b := openTab(t, server.NewAccount(t))
	b.visit(site.URL).OK(t)
	b.do(rig.M{"action": "wait", "text": "100"}).OK(t)
	if connections.Load() > 25 {
		t.Errorf("%d connections", connections.Load())
	}
}

func TestAComputerHasALocaleATimeZoneAndAWindow(t *testing.T) {
	site := servePlain(t, func(w http.ResponseWriter, r *http.Request) {
		rig.Page(`<p id=out>`+r.Header.Get("Accept-Language")+`</p><script>
			out.append(" ", [navigator.language, (1234.5).toLocaleString(), Intl.DateTimeFormat().resolvedOptions().timeZone, innerWidth, innerHeight].join(" "))</script>`)(w, r)
	})
	a := server.NewAccount(t)
	rig.Contains(t, openTab(t, a).read(site), "en-US,en;q=0.9 en-US 1,234.5", "1280 800")

	computer := a.NewComputer(t, rig.M{"label": "Berlin", "locale": "de_DE.UTF-8", "time_zone": "Europe/Berlin", "width": 1600, "height": 900})
	shown := func() string {
		request := rig.Script(rig.M{"action": "extract", "selector": "#out", "as": "out"})
		request["start_url"], request["computer_id"] = site, computer
		return a.AwaitStatus(t, a.StartRun(t, request), "completed").Str("result.data.out")
	}
	rig.Equal(t, "the page", shown(), "de-DE,de;q=0.9 de-DE 1.234,5 Europe/Berlin 1600 900")
	server.CLI(t, "admin", "computer", "change", computer, "--time-zone", "Asia/Tokyo", "--width", "0").Want(t, 0)
	rig.Equal(t, "the page", shown(), "de-DE,de;q=0.9 de-DE 1.234,5 Asia/Tokyo 1280 900")
	for _, bad := range [][]string{{"--time-zone", "Mars/Olympus"}, {"--locale", "not a tag"}, {"--height", "5"}} {
		rig.Contains(t, server.CLI(t, "admin", "computer", "change", computer, bad[0], bad[1]).Want(t, 1).String(), "must be")
	}
}

func TestASiteGetsItsCertificateAndHeadersAndNoOtherDoes(t *testing.T) {
	const key = "Bearer k3y-of-the-test"
	authorities := x509.NewCertPool()
	authorities.AddCert(root.Certificate)
	var other string
	tell := func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/away" {
			http.Redirect(w, r, other, http.StatusFound)
			return
		}
		rig.Page(fmt.Sprintf("certificates %d, key %t, shown %q", len(r.TLS.PeerCertificates), r.Header.Get("Authorization") == key, r.Header.Get("Authorization")))(w, r)
	}
	id, ours := issue(t, root, x509.Certificate{}, nil), issue(t, root, x509.Certificate{}, nil)
	site := serveTLS(t, id, &tls.Config{ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: authorities}, tell)
	other = serveTLS(t, id, &tls.Config{ClientAuth: tls.RequestClientCert}, tell)
	file, err := pkcs12.Modern.Encode(ours.key, ours.Certificate, nil, "open up")
	must(t, err)
	for _, certificate := range []any{
		rig.M{"certificate": ours.certificatePEM(), "key": ours.keyPEM(t)},
		rig.M{"certificate": ours.keyPEM(t) + ours.certificatePEM()},
		rig.M{"pkcs12": base64.StdEncoding.EncodeToString(file), "passphrase": "open up"},
	} {
		a := server.NewAccount(t)
		stored := a.Put(t, "/api/sites/tax", rig.M{"origin": site, "headers": rig.M{"authorization": key}, "client_certificate": certificate}).OK(t)
		rig.Lacks(t, stored.String(), "k3y", "PRIVATE", "open up")
		rig.Equal(t, "the subject", stored.Str("site.client_certificate.subject"), ours.Subject.String())
		// What was read can be sent back, and keeps its secrets.
		a.Put(t, "/api/sites/tax", stored.At("site")).OK(t)
		b := openTab(t, a)
		rig.Equal(t, "the site", b.read(site), `certificates 1, key true, shown "Bearer ••••••"`)
		rig.Equal(t, "another", b.read(site+"/away"), `certificates 0, key false, shown ""`)
	}
	rig.Lacks(t, openTab(t, server.NewAccount(t)).visit(site).String(), "certificates 1")
	rig.Lacks(t, server.Log(), "k3y")
}
