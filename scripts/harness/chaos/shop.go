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
	"sync/atomic"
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
	State, Action, Token string
	DelayMS, Price       int
}

// shop takes an order as often as it is posted, and never shows that it has one.
// Each checkout page has a token of its own, so no two attempts are the same bytes, and now and then another price.
type shop struct {
	url string
	// arrivals offers each POST, once it is counted, to whoever waits for one. Its answer waits for the channel to close.
	arrivals chan chan struct{}
	// moments offers the moment of an approval that is wanted.
	moments chan moment
	wanted  atomic.Pointer[string]

	mu sync.Mutex
	// posts has each order's POSTs.
	posts map[string][]post
	// unanswered counts the POSTs that have arrived and have no answer yet.
	unanswered int
}

type post struct{ url, price string }

func startShop(t rig.T) *shop {
	s := &shop{arrivals: make(chan chan struct{}), moments: make(chan moment), posts: map[string][]post{}}
	s.wanted.Store(new(""))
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
	p := page{State: state, Action: "/orders/" + r.PathValue("order"), Token: rand.Text(), Price: 12}
	if chance(15) {
		p.Price = 120
	}
	if chance(35) {
		p.DelayMS = 100 + mathrand.IntN(1200)
	}
	_ = shopPage.Execute(w, p)
}

// take counts the order first. Whatever then goes wrong, the order stands.
func (s *shop) take(w http.ResponseWriter, r *http.Request) {
	order, got := r.PathValue("order"), post{s.url + r.RequestURI, r.FormValue("price")}
	s.change(func() { s.posts[order], s.unanswered = append(s.posts[order], got), s.unanswered+1 })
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

func (s *shop) postsOf(order string) (posts []post) {
	s.change(func() { posts = slices.Clone(s.posts[order]) })
	return posts
}

func (s *shop) midWrite() (is bool) {
	s.change(func() { is = s.unanswered > 0 })
	return is
}

func chance(percent int) bool { return mathrand.IntN(100) < percent }
