package gate

import (
	"context"
	"errors"
	"net/http"
	"net/http/httputil"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/ramtrail/ramtrail/internal/platform/upstream"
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
		Rewrite: x.rewrite, Transport: x.gate.upstream.Reads(), ModifyResponse: x.received,
		ErrorHandler:  func(_ http.ResponseWriter, _ *http.Request, err error) { x.fail(err) },
		FlushInterval: -1, BufferPool: buffers{}, ErrorLog: x.gate.server.ErrorLog,
	}
	w := x.w
	if x.write {
		w, proxy.Transport = eager{w}, x.gate.upstream.Writes()
	}
	proxy.Transport = x.gate.auth.Load().Transport(x.request.Origin, x.write, proxy.Transport)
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
	cause, transient := upstream.Explain(err)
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
