package chaos

import (
	"crypto/rand"
	_ "embed"
	"html/template"
	mathrand "math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

var (
	//go:embed shop.html
	shopHTML string
	shopPage = template.Must(template.New("shop").Parse(shopHTML))
	//go:embed late.js
	lateScript []byte
)

// What the page says of an order.
const (
	waitingText = "Please wait."
	receiptText = "Here is your receipt."
)

type page struct {
	State, Action string
	DelayMS       int
}

// shop takes an order as often as it is posted, and never shows that it has one.
// Each checkout page has a token of its own, so no two attempts look alike.
type shop struct {
	url string
	// arrivals offers each POST, once it is counted, to whoever waits for one. Its answer waits for the channel to close.
	arrivals chan chan struct{}

	mu sync.Mutex
	// posts has the URLs of each order's POSTs.
	posts map[string][]string
	// unanswered counts the POSTs that have arrived and have no answer yet.
	unanswered int
}

func startShop(t rig.T) *shop {
	s := &shop{arrivals: make(chan chan struct{}), posts: map[string][]string{}}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /checkout/{order}", func(w http.ResponseWriter, r *http.Request) { checkout(w, r, "One tin of tea.") })
	routes.HandleFunc("POST /orders/{order}", s.take)
	routes.HandleFunc("GET /receipt", func(w http.ResponseWriter, _ *http.Request) { _ = shopPage.Execute(w, page{State: receiptText}) })
	routes.HandleFunc("GET /late.js", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(lateScript) })
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func checkout(w http.ResponseWriter, r *http.Request, state string) {
	p := page{State: state, Action: "/orders/" + r.PathValue("order") + "?attempt=" + rand.Text()}
	if chance(35) {
		p.DelayMS = 100 + mathrand.IntN(1200)
	}
	_ = shopPage.Execute(w, p)
}

// take counts the order first. Whatever then goes wrong, the order stands.
func (s *shop) take(w http.ResponseWriter, r *http.Request) {
	order := r.PathValue("order")
	s.change(func() { s.posts[order], s.unanswered = append(s.posts[order], s.url+r.RequestURI), s.unanswered+1 })
	defer s.change(func() { s.unanswered-- })
	release := make(chan struct{})
	select {
	case s.arrivals <- release:
		<-release
	case <-time.After(mathrand.N(60 * time.Millisecond)):
	}
	switch {
	case chance(5):
		panic(http.ErrAbortHandler)
	case chance(5): //nolint:gocritic // each call is a new throw of the dice
		w.WriteHeader(http.StatusBadGateway)
		checkout(w, r, "That did not work. Try again.")
	default:
		http.Redirect(w, r, "/receipt", http.StatusSeeOther)
	}
}

func (s *shop) change(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *shop) postsOf(order string) (urls []string) {
	s.change(func() { urls = slices.Clone(s.posts[order]) })
	return urls
}

func (s *shop) midWrite() (is bool) {
	s.change(func() { is = s.unanswered > 0 })
	return is
}

func chance(percent int) bool { return mathrand.IntN(100) < percent }
