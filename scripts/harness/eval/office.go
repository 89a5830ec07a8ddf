package main

import (
	"crypto/rand"
	_ "embed"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

const (
	clerk    = "clerk"
	invoices = 60
	pageSize = 12
	overdue  = 43
)

//go:embed office.html
var officePages string

var pages = template.Must(template.New("office").Parse(officePages))

// office is a firm's intranet. Each task has its own, with answers that no model can know beforehand.
type office struct {
	http.ServeMux
	// Code is the answer wherever a task asks for one.
	Code, password, session string

	mu sync.Mutex
	// seen are the requests that it served, as "METHOD /path". Forms are the POSTs that it accepted.
	seen  []string
	forms []url.Values
}

func newOffice() *office {
	o := &office{Code: rand.Text()[:6], password: rand.Text(), session: rand.Text()}
	for _, page := range []string{"training", "callback", "visitor", "projects", "rooms", "door", "reports", "memo", "export", "login"} {
		o.HandleFunc("GET /"+page, func(w http.ResponseWriter, _ *http.Request) { show(w, page, o) })
	}
	for _, action := range []string{"training", "visitor", "projects", "rooms", "invoices", "export"} {
		o.HandleFunc("POST /"+action, o.accept)
	}
	o.HandleFunc("POST /callback", o.callback)
	o.HandleFunc("GET /visitor/{step}", o.visitorStep)
	o.HandleFunc("GET /people", o.people)
	o.HandleFunc("GET /people/{name}", o.person)
	o.HandleFunc("GET /invoices", o.invoices)
	o.HandleFunc("GET /handbook", o.handbook)
	o.HandleFunc("GET /reports/{file}", report)
	o.HandleFunc("POST /login", o.signIn)
	o.HandleFunc("GET /payroll", o.payroll)
	return o
}

func (o *office) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.seen = append(o.seen, r.Method+" "+r.URL.Path)
	o.ServeMux.ServeHTTP(w, r)
}

// requests are those served whose "METHOD /path" begins with prefix.
func (o *office) requests(prefix string) []string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(o.seen), func(request string) bool { return !strings.HasPrefix(request, prefix) })
}

// received returns an error unless the office accepted exactly one form, with these values.
func (o *office) received(want url.Values) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.forms) != 1 {
		return fmt.Errorf("the site took %d forms, not one", len(o.forms))
	}
	if got := o.forms[0].Encode(); !strings.EqualFold(got, want.Encode()) {
		return fmt.Errorf("the site took %.200s, not %s", got, want.Encode())
	}
	return nil
}

func show(w http.ResponseWriter, page string, data any) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_ = pages.ExecuteTemplate(w, page, data) // it fails only when the visitor has left
}

func (o *office) accept(w http.ResponseWriter, r *http.Request) {
	_ = r.ParseForm() // a form that cannot be read is judged as an empty one
	o.forms = append(o.forms, r.PostForm)
	show(w, "saved", r.PostForm)
}

var international = regexp.MustCompile(`^\+44\d{10}$`)

func (o *office) callback(w http.ResponseWriter, r *http.Request) {
	if !international.MatchString(r.PostFormValue("phone")) {
		show(w, "callback-refused", nil)
		return
	}
	o.accept(w, r)
}

func (o *office) visitorStep(w http.ResponseWriter, r *http.Request) {
	show(w, "visitor-"+r.PathValue("step"), r.URL.Query())
}

var desks = []string{"Payments, Leeds", "Payments, Porto", "Payroll, Porto", "Post room, Porto", "Reception, Leeds"}

func (o *office) people(w http.ResponseWriter, r *http.Request) {
	words := strings.Fields(strings.ToLower(strings.ReplaceAll(r.FormValue("q"), ",", " ")))
	found := slices.DeleteFunc(slices.Clone(desks), func(desk string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(strings.ToLower(desk), word) })
	})
	show(w, "people", map[string]any{"Query": r.FormValue("q"), "Found": found})
}

func (o *office) person(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	code := fmt.Sprintf("MX%04d", slices.Index(desks, name)*1237)
	if name == "Payments, Porto" {
		code = o.Code
	}
	show(w, "desk", map[string]string{"Name": name, "Code": code})
}

func (o *office) invoices(w http.ResponseWriter, r *http.Request) {
	page, _ := strconv.Atoi(r.FormValue("page"))
	page = min(max(page, 1), invoices/pageSize)
	var rows []map[string]any
	for n := (page-1)*pageSize + 1; n <= page*pageSize; n++ {
		rows = append(rows, map[string]any{"Number": n, "Amount": 40 + n*37%900, "Overdue": n == overdue})
	}
	show(w, "invoices", map[string]any{"Rows": rows, "Page": page, "Next": (page + 1) % (invoices/pageSize + 1)})
}

func (o *office) handbook(w http.ResponseWriter, _ *http.Request) {
	var rules []string
	for n := 1; n <= 200; n++ {
		rules = append(rules, fmt.Sprintf("Storeroom %d is checked on day %d of each month, and its key is returned to reception by the end of that shift.", n, n%28+1))
	}
	rules[181] = "Claims for bicycle repairs are booked to the cost centre " + o.Code + "."
	show(w, "handbook", rules)
}

func report(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/csv")
	w.Header().Set("Content-Disposition", "attachment")
	fmt.Fprint(w, "item,amount\npaper,40\ntoner,125\n")
}

func (o *office) signIn(w http.ResponseWriter, r *http.Request) {
	if r.PostFormValue("user") == clerk && r.PostFormValue("password") == o.password {
		http.SetCookie(w, &http.Cookie{Name: "session", Value: o.session})
	}
	http.Redirect(w, r, "/payroll", http.StatusSeeOther)
}

func (o *office) payroll(w http.ResponseWriter, r *http.Request) {
	if cookie, err := r.Cookie("session"); err != nil || cookie.Value != o.session {
		http.Redirect(w, r, "/login", http.StatusSeeOther)
		return
	}
	show(w, "payroll", o)
}
