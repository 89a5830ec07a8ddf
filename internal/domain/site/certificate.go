package site

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"strings"

	"software.sslmate.com/src/go-pkcs12"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/check"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// MaxCertificate bounds a client certificate with its chain and key, in bytes.
const MaxCertificate = 64 << 10

// checkCertificate gives a certificate's summary, and the PEM that is sealed.
func checkCertificate(origin string, given *api.ClientCertificate, was account.SiteStored) (*api.ClientCertificate, string, error) {
	if given == nil {
		return nil, "", nil
	}
	text := given.Certificate + "\n" + given.Key
	var err error
	switch size := len(text) + len(given.PKCS12); {
	case !strings.HasPrefix(origin, "https:"):
		err = check.Invalid("client_certificate needs an https origin")
	case size > MaxCertificate:
		err = check.AtMost("client_certificate", size, MaxCertificate, "bytes")
	case given.PKCS12 != "":
		text, err = fromPKCS12(given.PKCS12, given.Passphrase)
	case strings.Contains(text, "ENCRYPTED"):
		err = check.Invalid("client_certificate has an encrypted key: decrypt it with \"openssl pkey\", or give a pkcs12 file and its passphrase")
	case strings.TrimSpace(text) != "":
	case was.ClientCertificate != nil && was.ClientCertificate.SHA256 == given.SHA256:
		return was.ClientCertificate, was.Sealed.Certificate, nil
	default:
		err = check.Invalid("client_certificate needs certificate and key, or pkcs12")
	}
	if err != nil {
		return nil, "", err
	}
	pair, err := KeyPair(text)
	if err != nil {
		return nil, "", check.Invalid("client_certificate must be a PEM certificate with its own private key: %s", strings.TrimPrefix(err.Error(), "tls: "))
	}
	sum := sha256.Sum256(pair.Leaf.Raw)
	return &api.ClientCertificate{Subject: pair.Leaf.Subject.String(), ExpiresAt: pair.Leaf.NotAfter, SHA256: hex.EncodeToString(sum[:])}, text, nil
}

// KeyPair reads the PEM of a site's secrets.
func KeyPair(text string) (tls.Certificate, error) {
	return tls.X509KeyPair([]byte(text), []byte(text))
}

func fromPKCS12(encoded, passphrase string) (string, error) {
	file, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return "", check.Invalid("client_certificate.pkcs12 is not base64")
	}
	key, leaf, chain, err := pkcs12.DecodeChain(file, passphrase)
	if errors.Is(err, pkcs12.ErrIncorrectPassword) {
		return "", check.Invalid("client_certificate.passphrase does not open the file")
	}
	var der []byte
	if err == nil {
		der, err = x509.MarshalPKCS8PrivateKey(key)
	}
	if err != nil {
		return "", check.Invalid("client_certificate.pkcs12 is not a PKCS #12 file with a certificate and its key")
	}
	text := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})
	for _, c := range append([]*x509.Certificate{leaf}, chain...) {
		text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.Raw})...)
	}
	return string(text), nil
}
