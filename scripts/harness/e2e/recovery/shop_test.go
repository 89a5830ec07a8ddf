package recovery

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

func TestMain(m *testing.M) { rig.Main(func(rig.T) int { return m.Run() }) }

const (
	formPage = `<title>Checkout</title><form method="post" action="/order"><button>Place order</button></form>`
	// latePage posts once /cue has answered, however long after the click that is.
	latePage = `<title>Checkout</title><button onclick="this.replaceWith('Please wait.');
		new EventSource('/cue').onmessage = e => { e.target.close(); fetch('/order', {method: 'POST'}).finally(() => fetch('/tried')) }">Place order</button>`
)

// shop counts its orders, and holds a request until the test lets it go.
type shop struct {
	url    string
	orders atomic.Int32
	// held offers each order, cue and slow page. Close what it gives to let that one go on.
	held  chan chan struct{}
	tried chan struct{}
}

func startShop(t *testing.T) *shop {
	s := &shop{held: make(chan chan struct{}, 16), tried: make(chan struct{}, 16)}
	hold := func(r *http.Request) {
		release := make(chan struct{})
		s.held <- release
		select {
		case <-release:
		case <-r.Context().Done():
		}
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		switch r.URL.Path {
		case "/order":
			s.orders.Add(1)
			hold(r)
			fmt.Fprint(w, "<title>Receipt</title>Here is your receipt.")
		case "/cue":
			w.Header().Set("Content-Type", "text/event-stream")
			_ = http.NewResponseController(w).Flush()
			hold(r)
			fmt.Fprint(w, "data: now\n\n")
		case "/tried":
			s.tried <- struct{}{}
		case "/slow":
			hold(r)
		case "/late":
			fmt.Fprint(w, latePage)
		default:
			fmt.Fprint(w, formPage)
		}
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.url = server.URL
	return s
}

func await[T any](t *testing.T, what string, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(rig.Patience):
		t.Fatalf("%s never came", what)
	}
	return value
}

func (s *shop) wantOrders(t *testing.T, want int32) {
	t.Helper()
	if got := s.orders.Load(); got != want {
		t.Fatalf("the shop has %d orders, want %d", got, want)
	}
}

// order is the request of a run that may buy on a page of the shop.
func (s *shop) order(path string) rig.M {
	return rig.M{
		"runtime": "agent", "prompt": "Order.", "start_url": s.url + path,
		"allow_mutations": true, "policy": rig.M{"authorize": []string{"purchase"}},
	}
}

func (s *shop) visit() rig.M { return rig.Script(rig.M{"action": "navigate", "url": s.url}) }

// stubborn orders until it sees a receipt.
func (s *shop) stubborn(r *standin.Request) standin.Reply {
	switch {
	case strings.Contains(r.Page(), "receipt"):
		return standin.Finish("Ordered.")(r)
	case r.ID("Place order") != "" && strings.Contains(r.News(), r.Page()):
		return standin.Click("Place order")(r)
	}
	return standin.Do("navigate", rig.M{"url": s.url})
}

// setUp starts a shop, and gives the options of a server whose model plays this script, or with none is stubborn.
func setUp(t *testing.T, script standin.Script) (*shop, []rig.Option) {
	s, model := startShop(t), standin.Start(t)
	if script == nil {
		script = s.stubborn
	}
	model.Play("", script)
	return s, []rig.Option{rig.Allow(s.url), model.Brain(standin.OpenAI)}
}

func wantPause(t *testing.T, c rig.Client, id, want string) {
	t.Helper()
	run := c.Await(t, id)
	if got := run.Str("required_action.type") + "/" + run.Str("required_action.reason"); got != want {
		t.Fatalf("want a pause for %s, got %s", want, run)
	}
}

func wantEffects(t *testing.T, c rig.Client, id, want string) {
	t.Helper()
	var states []string
	for _, effect := range c.Effects(t, id) {
		states = append(states, effect.Str("state"))
	}
	if got := strings.Join(states, " "); got != want {
		t.Fatalf("want the effects %q, got %v", want, c.Effects(t, id))
	}
}
