package gate

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver"
)

// lateAnswer is how long a write's answer is awaited once the browser has lost interest in it.
const lateAnswer = 2 * time.Minute

// send forwards a write that is on record. The ledger wants its answer even if
// the page moves on, so the browser cannot call it off before that.
func (x *exchange) send(channels context.Context, receipt Receipt) {
	life := x.gate.life
	if x.request.Channel != "" {
		life = channels
	}
	ctx, cancel := context.WithCancel(life)
	defer cancel()
	answered := make(chan struct{})
	defer context.AfterFunc(x.r.Context(), func() {
		select {
		case <-answered:
		case <-time.After(lateAnswer):
		}
		cancel()
	})()
	opened := false
	x.answered = func(status int, failure string) {
		x.answered, opened = nil, status == http.StatusSwitchingProtocols
		receipt.Answered(status, failure)
		close(answered)
	}
	x.forward(ctx)
	if opened {
		receipt.Closed()
	}
}

func (x *exchange) forward(ctx context.Context) {
	proxy := httputil.ReverseProxy{
		Rewrite: x.rewrite, Transport: x.gate.pooled, ModifyResponse: x.received,
		ErrorHandler:  func(_ http.ResponseWriter, _ *http.Request, err error) { x.fail(err) },
		FlushInterval: -1, BufferPool: buffers{}, ErrorLog: x.gate.server.ErrorLog,
	}
	w := x.w
	if x.write {
		w = eager{w}
		if x.r.ContentLength == 0 {
			// Go may send a request with no body again, but never on a new HTTP/1.1 connection.
			proxy.Transport = x.gate.single
		}
	}
	x.w.Header()["Content-Type"] = nil // Or the server would guess one.
	proxy.ServeHTTP(w, x.r.WithContext(context.WithValue(ctx, http.ServerContextKey, x.gate.server)))
}

// rewrite undoes the proxy's tidying, so that the site gets what the browser sent.
func (x *exchange) rewrite(p *httputil.ProxyRequest) {
	u := p.Out.URL
	u.RawQuery = p.In.URL.RawQuery
	if u.RawPath != "" && !strings.HasPrefix(u.RawPath, "//") {
		u.Opaque = u.RawPath
	}
	_, p.Out.Host, _ = strings.Cut(x.request.Origin, "://")
}

func (x *exchange) received(response *http.Response) error {
	response.Header.Del(driver.FailureHeader)
	response.Header.Del(driver.TransientHeader)
	if len(response.Header["Set-Cookie"]) > 0 {
		x.enforcer.CookieSet()
	}
	if x.answered == nil {
		return nil
	}
	x.answered(response.StatusCode, "")
	// Chromium answers these two by sending the request again.
	if response.StatusCode == http.StatusRequestTimeout || response.StatusCode == http.StatusMisdirectedRequest {
		response.StatusCode = http.StatusBadRequest
	}
	return nil
}

// fail turns the lack of an answer into one: Chromium may resend a POST on a reset socket.
func (x *exchange) fail(err error) {
	cause, transient := Explain(err)
	if x.answered != nil {
		x.answered(0, cause)
	} else if blocked, ok := errors.AsType[*fault.Error](err); ok {
		x.refuseItself(blocked)
		return
	}
	x.w.Header().Set(driver.FailureHeader, strings.Trim(strconv.QuoteToASCII(cause), `"`))
	if transient && !x.write {
		x.w.Header().Set(driver.TransientHeader, "1")
	}
	x.answer(cause, http.StatusBadGateway)
}

// Explain says why a site gave no answer, without its address, and whether a second attempt may succeed.
func Explain(err error) (cause string, transient bool) {
	if blocked, ok := errors.AsType[*fault.Error](err); ok {
		return blocked.Message, false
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
	case errors.Is(err, syscall.ECONNREFUSED):
		return "the connection was refused", true
	case errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE), errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return "the connection was dropped", true
	case strings.Contains(err.Error(), "tls: "):
		return "no secure connection could be made", false
	}
	return "the connection failed", true
}

// eager sends a write's status at once, so that a body which breaks off cannot
// leave the browser with no answer at all.
type eager struct{ http.ResponseWriter }

func (e eager) WriteHeader(status int) {
	e.ResponseWriter.WriteHeader(status)
	if status >= http.StatusOK {
		_ = http.NewResponseController(e.ResponseWriter).Flush()
	}
}

func (e eager) Unwrap() http.ResponseWriter { return e.ResponseWriter }

type buffer = [32 << 10]byte

var spareBuffers = sync.Pool{New: func() any { return new(buffer) }}

type buffers struct{}

func (buffers) Get() []byte  { return spareBuffers.Get().(*buffer)[:] }
func (buffers) Put(b []byte) { spareBuffers.Put((*buffer)(b)) }
