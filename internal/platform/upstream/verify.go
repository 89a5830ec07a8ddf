package upstream

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/asn1"
	"encoding/pem"
	"errors"
	"io"
	"net/http"
	"slices"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/ramtrail/ramtrail/internal/platform/egress"
)

const (
	// mostFetches and largestIssuer bound what one certificate can have us fetch.
	mostFetches   = 5
	largestIssuer = 64 << 10
	remembered    = 1024
	// rememberFor is how long a verdict or a fetched issuer is used again.
	rememberFor = 30 * time.Minute
)

// verifier checks sites' certificates. Like a browser, it fetches an issuer that a site leaves out.
type verifier struct {
	roots  *x509.CertPool
	client *http.Client
	// trusted holds until when each host's certificate needs no new check.
	trusted *lru.Cache[presented, time.Time]
	issuers *lru.Cache[string, fetched]
}

type presented struct {
	host string
	leaf [sha256.Size]byte
}

type fetched struct {
	certificates []*x509.Certificate
	at           time.Time
}

func newVerifier(dialer *egress.Dialer, roots *x509.CertPool) *verifier {
	v := &verifier{roots: roots, client: &http.Client{
		Transport: dialer.Transport(&http.Transport{DisableKeepAlives: true, MaxResponseHeaderBytes: largestIssuer}),
	}}
	// Either fails only for a size that is not positive.
	v.trusted, _ = lru.New[presented, time.Time](remembered)
	v.issuers, _ = lru.New[string, fetched](remembered)
	return v
}

func (v *verifier) verify(ctx context.Context, host string, chain []*x509.Certificate) error {
	leaf, now := chain[0], time.Now() // No handshake gets here with no certificate.
	key := presented{host, sha256.Sum256(leaf.Raw)}
	if until, ok := v.trusted.Get(key); ok && now.Before(until) {
		return nil
	}
	options := x509.VerifyOptions{DNSName: host, Roots: v.roots, Intermediates: x509.NewCertPool()}
	var sources []string
	learn := func(certificates []*x509.Certificate) {
		for _, c := range certificates {
			options.Intermediates.AddCert(c)
			for _, source := range c.IssuingCertificateURL {
				if len(sources) < mostFetches && !slices.Contains(sources, source) {
					sources = append(sources, source)
				}
			}
		}
	}
	learn(chain)
	for tried := 0; ; tried++ {
		chains, err := leaf.Verify(options)
		if err == nil {
			until := now.Add(rememberFor)
			for _, c := range chains[0] {
				if c.NotAfter.Before(until) {
					until = c.NotAfter
				}
			}
			v.trusted.Add(key, until)
			return nil
		}
		if _, unknown := errors.AsType[x509.UnknownAuthorityError](err); !unknown || tried == len(sources) {
			return &tls.CertificateVerificationError{UnverifiedCertificates: chain, Err: err}
		}
		learn(v.fetch(ctx, sources[tried]))
	}
}

// fetch gives nothing if it fails: the error that matters is that the site's certificate is not trusted.
func (v *verifier) fetch(ctx context.Context, source string) []*x509.Certificate {
	if known, ok := v.issuers.Get(source); ok && time.Since(known.at) < rememberFor {
		return known.certificates
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, source, nil)
	if err != nil {
		return nil
	}
	response, err := v.client.Do(request)
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(io.LimitReader(response.Body, largestIssuer)) // What is cut short does not parse.
	certificates := parseIssuers(data)
	if len(certificates) > 0 {
		v.issuers.Add(source, fetched{certificates, time.Now()})
	}
	return certificates
}

// parseIssuers reads the forms in which authorities publish: DER, a PKCS #7 bundle, or either as PEM.
func parseIssuers(data []byte) []*x509.Certificate {
	if block, _ := pem.Decode(data); block != nil {
		data = block.Bytes
	}
	var bundle struct {
		Type   asn1.ObjectIdentifier
		Signed struct {
			Version          int
			Digests, Content asn1.RawValue
			Certificates     asn1.RawValue `asn1:"tag:0"`
		} `asn1:"explicit,tag:0"`
	}
	if _, err := asn1.Unmarshal(data, &bundle); err == nil {
		data = bundle.Signed.Certificates.Bytes
	}
	certificates, _ := x509.ParseCertificates(data) // With an error there are none.
	return certificates
}
