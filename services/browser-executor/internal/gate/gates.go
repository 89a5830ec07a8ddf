// Package gate is the proxy that carries all of one session's traffic. It ends
// TLS to see each request, asks its enforcer, and forwards at most once.
package gate

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ramtrail/ramtrail/internal/platform/egress"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/internal/platform/upstream"
)

// Options are what all of an executor's gates have in common.
type Options struct {
	// Allow is RAM_EGRESS_ALLOW, and Passthrough RAM_PASSTHROUGH.
	Allow, Passthrough []string
	// Proxy is RAM_PROXY, and NoProxy RAM_NO_PROXY.
	Proxy   string
	NoProxy []string
	// Own reports whether a port is the product's.
	Own func(port int) bool
	// Roots are the authorities that sites must chain to. Nil means the system's.
	Roots *x509.CertPool
}

// Gates makes gates that share one key.
type Gates struct {
	options Options
	dialer  *egress.Dialer
	network *upstream.Network
	tls     *tls.Config
	spki    string
	// ports are those of the open gates, which no page may reach.
	ports sync.Map
}

// New makes the key with which the gates end TLS. It lasts as long as the process.
func New(o Options) (*Gates, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	// Chromium trusts the key itself, whatever names and dates its certificate has.
	now := time.Now()
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "ramtrail gate"}, NotBefore: now.AddDate(0, 0, -1), NotAfter: now.AddDate(1, 0, 0),
		DNSNames: []string{"gate.invalid"}, KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	public, err := x509.MarshalPKIXPublicKey(key.Public())
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(public)
	gs := &Gates{options: o, spki: base64.StdEncoding.EncodeToString(sum[:]), tls: &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}},
		NextProtos:   []string{"h2", "http/1.1"}, MinVersion: tls.VersionTLS13, CurvePreferences: []tls.CurveID{tls.X25519},
	}}
	gs.dialer, err = egress.New(settings.Browser{EgressAllow: o.Allow, Proxy: o.Proxy, NoProxy: o.NoProxy}, func(port int) bool {
		_, open := gs.ports.Load(port)
		return open || o.Own(port)
	})
	if err != nil {
		return nil, err
	}
	gs.network = upstream.NewNetwork(gs.dialer, o.Roots)
	return gs, nil
}

// SPKI is the base64 SHA-256 of the key, for Chromium to trust.
func (gs *Gates) SPKI() string { return gs.spki }

func (gs *Gates) passesThrough(host string) bool {
	return slices.ContainsFunc(gs.options.Passthrough, func(entry string) bool {
		domain, under := strings.CutPrefix(strings.TrimSpace(entry), "*.")
		if under {
			return strings.HasSuffix(host, "."+egress.Host(domain))
		}
		return host == egress.Host(domain)
	})
}
