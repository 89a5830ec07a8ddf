package google

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/ramtrail/ramtrail/internal/platform/settings"
)

func TestTokensAndCallsGoThroughTheProxy(t *testing.T) {
	f := newFixture(t)
	var carried atomic.Int32
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) { carried.Add(1) }})
	t.Cleanup(proxy.Close)
	f.Through(settings.Browser{Proxy: proxy.URL})
	f.connect("email")
	exchanges := carried.Load()
	answer, err := f.Send(t.Context(), Call{Method: http.MethodGet, URL: must(url.Parse(f.google.URL + "/"))}, "token")
	if err != nil {
		t.Fatal(err)
	}
	answer.Body.Close()
	if exchanges == 0 || carried.Load() != exchanges+1 {
		t.Errorf("the proxy carried %d requests for a token, and %d in all", exchanges, carried.Load())
	}
}
