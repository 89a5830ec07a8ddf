package upstream

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"strings"
	"syscall"

	"github.com/ramtrail/ramtrail/internal/platform/egress"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// Explain says why a site gave no answer, without its address, and whether a second attempt may succeed.
func Explain(err error) (cause string, transient bool) {
	if blocked, ok := errors.AsType[*fault.Error](err); ok {
		return blocked.Message, false
	}
	if refused, ok := errors.AsType[*egress.ProxyError](err); ok {
		return refused.Error(), false
	}
	if bad, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "its certificate is not trusted: " + strings.TrimPrefix(bad.Err.Error(), "x509: "), false
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return "its name could not be resolved", lookup.IsTemporary
	}
	if late, ok := errors.AsType[net.Error](err); ok && late.Timeout() {
		return "the connection timed out", false
	}
	switch {
	case errors.Is(err, context.Canceled), errors.Is(err, net.ErrClosed):
		return "the browser stopped waiting for the answer", false
	case errors.Is(err, errMalformed):
		return errMalformed.Error(), false
	case strings.Contains(err.Error(), "tls: certificate required"), strings.Contains(err.Error(), "tls: bad certificate"),
		strings.Contains(err.Error(), "tls: unknown certificate"), strings.Contains(err.Error(), "tls: expired certificate"):
		return "it wants a client certificate, or refuses the site's client_certificate", false
	case errors.Is(err, syscall.ECONNREFUSED):
		return "the connection was refused", true
	case errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE), errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return "the connection was dropped", true
	case strings.Contains(err.Error(), "tls: "):
		return "no secure connection could be made", false
	}
	return "the connection failed", true
}
