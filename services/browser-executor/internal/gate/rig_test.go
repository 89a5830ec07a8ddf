package gate

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/policy"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// rig is a gate between a client that stands for the browser and one site.
type rig struct {
	*testing.T
	gate    *Gate
	site    *httptest.Server
	browser *http.Client
	// story is what the enforcer and the site heard, in order.
	story chan string
	// refuse makes the enforcer refuse every write.
	refuse atomic.Bool
}

// The kinds of site.
var (
	plain = (*httptest.Server).Start
	http1 = (*httptest.Server).StartTLS
	http2 = func(s *httptest.Server) { s.EnableHTTP2 = true; s.StartTLS() }
)

// overEach runs a test against each kind of site.
func overEach(t *testing.T, handle http.HandlerFunc, test func(*rig)) {
	for name, start := range map[string]func(*httptest.Server){"plain": plain, "tls": http1, "h2": http2} {
		t.Run(name, func(t *testing.T) { test(newRig(t, start, handle, func(*Options) {})) })
	}
}

func newRig(t *testing.T, start func(*httptest.Server), handle http.HandlerFunc, change func(*Options)) *rig {
	r := &rig{T: t, story: make(chan string, 100)}
	r.site = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.story <- "site " + request.Method + " " + request.RequestURI
		handle(w, request)
	}))
	start(r.site)
	t.Cleanup(r.site.Close)
	options := Options{Allow: []string{r.site.Listener.Addr().String()}, Own: func(int) bool { return false }, Roots: x509.NewCertPool()}
	if r.site.TLS != nil {
		options.Roots.AddCert(r.site.Certificate())
	}
	change(&options)
	gates, err := New(options)
	if err == nil {
		r.gate, err = gates.Open()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.gate.Close)
	r.gate.Enforce(r)
	proxy, _ := url.Parse(r.gate.URL())
	transport := &http.Transport{
		Proxy: http.ProxyURL(proxy), TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, ForceAttemptHTTP2: true, DisableCompression: true,
	}
	t.Cleanup(transport.CloseIdleConnections)
	r.browser = &http.Client{Transport: transport}
	return r
}

func (r *rig) Screen(q policy.Request) (bool, *fault.Error) {
	return new(policy.Session).Screen(q), nil
}
func (r *rig) Refused(_ policy.Request, why *fault.Error) { r.story <- "refused " + string(why.Code) }
func (r *rig) CookieSet()                                 { r.story <- "cookie" }
func (r *rig) Closed()                                    { r.story <- "closed" }

func (r *rig) Admit(_ context.Context, q policy.Request, body []byte) (Receipt, *fault.Error) {
	if r.refuse.Load() {
		return nil, fault.New(fault.WriteBlocked, "not now")
	}
	r.story <- strings.TrimSpace(fmt.Sprintf("sent %s %d %s", q.Method, len(body), q.Channel))
	return r, nil
}

func (r *rig) Answered(status int, failure string) {
	r.story <- strings.TrimSpace(fmt.Sprintf("answered %d %s", status, failure))
}

// request makes a request to the site. Headers come as names and values.
func (r *rig) request(method, path, body string, headers ...string) *http.Request {
	request, err := http.NewRequestWithContext(r.Context(), method, r.site.URL+path, strings.NewReader(body))
	if err != nil {
		r.Fatal(err)
	}
	request.GetBody = nil
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	return request
}

// answer is a response that has been read.
type answer struct {
	status int
	header http.Header
	body   string
}

func (r *rig) do(request *http.Request) answer {
	r.Helper()
	response, err := r.browser.Do(request)
	if err != nil {
		r.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return answer{response.StatusCode, response.Header, string(body)}
}

// hear waits for these lines of the story, each by its beginning.
func (r *rig) hear(lines ...string) {
	r.Helper()
	for _, want := range lines {
		select {
		case got := <-r.story:
			if !strings.HasPrefix(got, want) {
				r.Fatalf("heard %q, want %q", got, want)
			}
		case <-time.After(time.Minute):
			r.Fatalf("never heard %q", want)
		}
	}
}

// hearOnly is hear, and fails if more has happened.
func (r *rig) hearOnly(lines ...string) {
	r.Helper()
	if r.hear(lines...); len(r.story) > 0 {
		r.Fatalf("also heard %q", <-r.story)
	}
}
