package gate

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/policy"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// MaxBodies is the most that a session's writes may carry at one time. A body
// is hashed before it leaves, and is held in memory because it may hold secrets.
const MaxBodies = 256 << 20

func (g *Gate) serve(w http.ResponseWriter, r *http.Request) {
	enforcer := g.enforcer.Load()
	t, inside := r.Context().Value(tunnelKey{}).(*tunnel)
	switch {
	case enforcer == nil:
		http.Error(w, "this gate has no session", http.StatusForbidden)
		return
	case r.Method == http.MethodConnect && !inside:
		g.connect(w, r, *enforcer)
		return
	case inside:
		r.URL.Scheme, r.URL.Host = t.site.Scheme, t.site.Host
	}
	request, err := describe(r)
	if err != nil || r.Method == http.MethodConnect {
		http.Error(w, "the gate forwards only http and https requests", http.StatusBadRequest)
		return
	}
	x := &exchange{gate: g, enforcer: *enforcer, request: request, w: w, r: r}
	if inside && t.refusal != nil {
		// The next request makes a new tunnel, which is judged anew.
		w.Header().Set("Connection", "close")
		x.refuseItself(t.refusal)
		return
	}
	x.run()
}

func describe(r *http.Request) (policy.Request, error) {
	origin, err := account.ParseOrigin(r.URL.Scheme + "://" + r.URL.Host)
	request := policy.Request{
		Method: r.Method, URL: origin + r.URL.RequestURI(), Origin: origin, Referer: r.Referer(), ContentType: r.Header.Get("Content-Type"),
		ContentEncoding: r.Header.Get("Content-Encoding"), MethodOverride: r.Header.Get("X-HTTP-Method-Override"),
	}
	if httpguts.HeaderValuesContainsToken(r.Header["Connection"], "upgrade") {
		request.Channel, request.URL = policy.WebSocket, "ws"+strings.TrimPrefix(request.URL, "http")
	}
	// Browsers send the Sec-Fetch headers to secure origins alone.
	mode, target := r.Header.Get("Sec-Fetch-Mode"), r.Header.Get("Sec-Fetch-Dest")
	request.Navigation = mode == "navigate" || (mode == "" && r.Header.Get("Upgrade-Insecure-Requests") != "")
	request.Top = request.Navigation && (target == "document" || target == "")
	request.Beacon = mode == "no-cors"
	return request, err
}

// exchange is one request on its way through the gate.
type exchange struct {
	gate     *Gate
	enforcer Enforcer
	request  policy.Request
	w        http.ResponseWriter
	r        *http.Request
	write    bool
	// answered is set while a write that is on record awaits its answer.
	answered func(status int, failure string)
}

func (x *exchange) run() {
	var refusal *fault.Error
	if x.write, refusal = x.enforcer.Screen(x.request); refusal != nil {
		x.refuse(refusal)
		return
	}
	if !x.write {
		x.forward(x.r.Context())
		return
	}
	// The dialer would refuse it too, but only once it stood in the ledger as sent.
	if err := x.gate.gates.dialer.Vet(x.r.Context(), x.r.URL); err != nil {
		x.fail(err)
		return
	}
	held := &budget{gate: x.gate, from: x.r.Body}
	defer held.release()
	body, err := io.ReadAll(held)
	if tooLarge, ok := errors.AsType[*fault.Error](err); ok {
		x.refuseItself(tooLarge)
		return
	} else if err != nil {
		http.Error(x.w, "the request's body was cut short", http.StatusBadRequest)
		return
	}
	x.r.Body, x.r.ContentLength, x.r.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	channels := x.gate.channels.Load()
	receipt, refusal := x.enforcer.Admit(x.r.Context(), x.request, body)
	switch {
	case refusal != nil:
		x.refuse(refusal)
	case receipt == nil:
		x.write = false
		x.forward(x.r.Context())
	default:
		x.send(channels, receipt)
	}
}

// refuse answers a navigation with 204, which leaves the page and its form as they were. To a
// script, a write that policy refuses fails as it would offline: a status would pass for the site's word, such as a lost login.
func (x *exchange) refuse(why *fault.Error) {
	status := http.StatusForbidden
	if x.request.Navigation {
		status = http.StatusNoContent
	} else if why.Code == fault.WriteBlocked || why.Code == fault.ApprovalRequired {
		// Chromium takes two of these for a network error, and does not send the request again as it may after a reset.
		status, x.w.Header()["Location"] = http.StatusServiceUnavailable, []string{"/refused", "/offline"}
	}
	x.answer(why.Message, status)
}

func (x *exchange) refuseItself(why *fault.Error) {
	x.enforcer.Refused(x.request, why)
	x.refuse(why)
}

// answer speaks for the site. It reads the request to its end first: Chromium
// may resend a POST on a reset socket.
func (x *exchange) answer(text string, status int) {
	_, _ = io.Copy(io.Discard, x.r.Body)
	x.w.Header().Set("Cache-Control", "no-store")
	http.Error(x.w, "ramtrail: "+text, status)
}

// budget counts what is read against MaxBodies.
type budget struct {
	gate *Gate
	from io.Reader
	used int64
}

func (b *budget) Read(p []byte) (int, error) {
	n, err := b.from.Read(p)
	b.used += int64(n)
	if b.gate.buffered.Add(int64(n)) > MaxBodies {
		return n, fault.New(fault.TooLarge, "a session may upload %d MB at a time", MaxBodies>>20)
	}
	return n, err
}

func (b *budget) release() { b.gate.buffered.Add(-b.used) }
