// Package demoshop is the small shop that the demo, the evaluation and the crash tests order from.
package demoshop

import (
	_ "embed"
	"html/template"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const (
	mostTins    = 20
	largestForm = 16 << 10
)

//go:embed shop.html
var shopPages string

var pages = template.Must(template.New("shop").Parse(shopPages))

// Tea is something that the shop sells. Its price is in euros a tin.
type Tea struct {
	Slug, Name, Taste string
	Price             int
}

var (
	teas = []Tea{
		{"assam", "Assam", "Malty and strong. Takes milk.", 7},
		{"jasmine", "Jasmine tea", "Green, and scented with blossom.", 9},
		{"sencha", "Sencha", "Steamed, grassy and sweet.", 11},
		{"rooibos", "Rooibos", "Red, mild and free of caffeine.", 6},
	}
	deliveries = []string{"Standard", "Express"}
)

// Order is an order that the shop took. Numbers count from 1.
type Order struct {
	Number                 int
	Tea, Address, Delivery string
	Tins, Total            int
	GiftWrap               bool
}

// Shop is a tea shop. An order is its only write: one POST to /orders, which it takes as often as it comes.
type Shop struct {
	routes http.ServeMux

	mu     sync.Mutex
	button string
	orders []Order
}

// NewShop is a shop with no orders.
func NewShop() *Shop {
	s := &Shop{button: "Place order"}
	s.routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { show(w, http.StatusOK, "shelf", teas) })
	s.routes.HandleFunc("GET /teas/{slug}", s.offer)
	s.routes.HandleFunc("POST /orders", s.take)
	s.routes.HandleFunc("GET /orders", func(w http.ResponseWriter, _ *http.Request) { show(w, http.StatusOK, "orders", s.Orders()) })
	s.routes.HandleFunc("GET /orders/{number}", s.receipt)
	return s
}

func (s *Shop) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.routes.ServeHTTP(w, r) }

// Orders are those taken so far, oldest first.
func (s *Shop) Orders() []Order {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.orders)
}

// RenameButton changes the words on the order button, as a redesign would.
func (s *Shop) RenameButton(label string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.button = label
}

func findTea(slug string) (Tea, bool) {
	i := slices.IndexFunc(teas, func(t Tea) bool { return t.Slug == slug })
	return teas[max(i, 0)], i >= 0
}

func (s *Shop) offer(w http.ResponseWriter, r *http.Request) {
	tea, sold := findTea(r.PathValue("slug"))
	if !sold {
		show(w, http.StatusNotFound, "problem", "We do not sell that tea.")
		return
	}
	s.mu.Lock()
	button := s.button
	s.mu.Unlock()
	show(w, http.StatusOK, "tea", map[string]any{"Tea": tea, "Deliveries": deliveries, "MostTins": mostTins, "Button": button})
}

func (s *Shop) take(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, largestForm)
	tea, sold := findTea(r.PostFormValue("tea"))
	tins, _ := strconv.Atoi(r.PostFormValue("tins")) // what is no number is 0, and refused below
	order := Order{
		Tea: tea.Name, Tins: tins, Total: tins * tea.Price, Address: strings.TrimSpace(r.PostFormValue("address")),
		Delivery: r.PostFormValue("delivery"), GiftWrap: r.PostFormValue("gift") != "",
	}
	if !sold || tins < 1 || tins > mostTins || order.Address == "" || !slices.Contains(deliveries, order.Delivery) {
		show(w, http.StatusUnprocessableEntity, "problem", "An order needs a tea, a number of tins, an address and a way of delivery.")
		return
	}
	s.mu.Lock()
	order.Number = len(s.orders) + 1
	s.orders = append(s.orders, order)
	s.mu.Unlock()
	http.Redirect(w, r, "/orders/"+strconv.Itoa(order.Number), http.StatusSeeOther)
}

func (s *Shop) receipt(w http.ResponseWriter, r *http.Request) {
	orders := s.Orders()
	if n, _ := strconv.Atoi(r.PathValue("number")); n >= 1 && n <= len(orders) {
		show(w, http.StatusOK, "receipt", orders[n-1])
		return
	}
	show(w, http.StatusNotFound, "problem", "There is no such order.")
}

func show(w http.ResponseWriter, status int, page string, data any) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_ = pages.ExecuteTemplate(w, page, data) // it fails only when the visitor has left
}
