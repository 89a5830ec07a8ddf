// Package networks_test has a real Chromium load sites as they really are, and reach them through proxies.
// Every site, authority and proxy is the test's own, on the loopback.
package networks_test

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

var (
	// server may reach every port of 127.0.0.1, and trusts root as a company's own authority.
	server *rig.Server
	root   identity
	trust  rig.Option
)

func TestMain(m *testing.M) {
	rig.Main(func(t rig.T) int {
		root = issue(t, identity{}, x509.Certificate{IsCA: true}, nil)
		file := filepath.Join(rig.TempDir(t), "authority.pem")
		must(t, os.WriteFile(file, []byte(root.certificatePEM()), 0o600))
		trust = rig.Set("SSL_CERT_FILE", file)
		server = rig.Start(t, rig.Allow("127.0.0.1"), trust)
		return m.Run()
	})
}

func must(t rig.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// identity is a certificate and its key.
type identity struct {
	*x509.Certificate
	key crypto.Signer
}

// issue signs a certificate for 127.0.0.1. With no issuer it signs itself, and with no key it makes one.
func issue(t rig.T, issuer identity, template x509.Certificate, key crypto.Signer) identity {
	var err error
	if key == nil {
		key, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
		must(t, err)
	}
	template.Subject, template.BasicConstraintsValid = pkix.Name{CommonName: rig.Unique("name")}, true
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	template.IPAddresses = []net.IP{net.IPv4(127, 0, 0, 1)}
	if issuer.key == nil {
		issuer = identity{&template, key}
	}
	der, err := x509.CreateCertificate(rand.Reader, &template, issuer.Certificate, key.Public(), issuer.key)
	must(t, err)
	certificate, err := x509.ParseCertificate(der)
	must(t, err)
	return identity{certificate, key}
}

func (id identity) certificatePEM() string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: id.Raw}))
}

func (id identity) keyPEM(t rig.T) string {
	der, err := x509.MarshalPKCS8PrivateKey(id.key)
	must(t, err)
	return string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
}

func servePlain(t *testing.T, handle http.HandlerFunc) string {
	site := httptest.NewServer(handle)
	t.Cleanup(site.Close)
	return site.URL
}

// serveTLS starts a site that presents one certificate, and no chain.
func serveTLS(t *testing.T, id identity, config *tls.Config, handle http.HandlerFunc) string {
	site := httptest.NewUnstartedServer(handle)
	config.Certificates = []tls.Certificate{{Certificate: [][]byte{id.Raw}, PrivateKey: id.key}}
	site.TLS, site.Config.ErrorLog = config, log.New(io.Discard, "", 0)
	site.StartTLS()
	t.Cleanup(site.Close)
	return site.URL
}

var hello = rig.Page("<h1>Hello</h1>")

// tab is a session of the browser API.
type tab struct {
	rig.Account
	t  *testing.T
	id string
}

func openTab(t *testing.T, a rig.Account) tab {
	b := tab{a, t, a.Post(t, "/api/browser", rig.M{"action": "create"}).OK(t).Str("session_id")}
	t.Cleanup(func() { b.do(rig.M{"action": "close"}) })
	return b
}

func (b tab) do(action rig.M) rig.Response {
	action["session_id"] = b.id
	return b.Post(b.t, "/api/browser", action)
}

func (b tab) visit(url string) rig.Response { return b.do(rig.M{"action": "navigate", "url": url}) }

func (b tab) evaluate(expression string) string {
	return b.do(rig.M{"action": "evaluate", "expression": expression}).OK(b.t).Str("result")
}

// read is the text of a page that must load.
func (b tab) read(url string) string {
	b.t.Helper()
	b.visit(url).OK(b.t)
	return b.evaluate("document.body.innerText")
}
