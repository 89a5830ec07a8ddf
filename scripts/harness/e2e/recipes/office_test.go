package recipes_test

import (
	"fmt"
	"html/template"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// sites serves each test's office under a path of its own.
var sites struct {
	URL string
	mux *http.ServeMux
}

func startSites(t rig.T) {
	sites.mux = http.NewServeMux()
	pages := httptest.NewServer(sites.mux)
	t.Cleanup(pages.Close)
	sites.URL = pages.URL
}

type customer struct {
	ID      int
	Name    string
	Balance string
}

// look is how the office's pages are drawn today.
type look struct {
	// Seed makes ids, classes, wrappers and the order of rows. With 0 there are none.
	Seed uint64
	// Remove is the words of each row's button, and Add those of the form's.
	Remove, Add string
	// Notice shows a dialog over the page, and Locked asks for a sign-in.
	Notice, Locked bool
	// Landing is where a sign-in leads, below the office's own page.
	Landing string
	// Stray makes the form post somewhere else, and Dead makes it post nothing.
	Stray, Dead bool
}

// office is a list of customers, with a form that adds one. It keeps every write that it gets.
type office struct {
	url, path string

	mu        sync.Mutex
	look      look
	customers []customer
	writes    []string
	session   string
	// opened is the paths that someone who is signed in has asked for.
	opened []string
}

func newOffice(t *testing.T) *office {
	o := &office{path: "/" + strings.Map(func(r rune) rune { return 'a' + r%26 }, rig.Unique("o"))}
	o.url = sites.URL + o.path
	o.reset(look{})
	sites.mux.Handle(o.path+"/", http.StripPrefix(o.path, o))
	t.Cleanup(func() { o.reset(look{}) })
	return o
}

func (o *office) reset(l look) {
	o.change(func() {
		o.look, o.writes = l, nil
		o.customers = []customer{{70, "Ada Lovelace", "€1,200.50"}, {7, "Ada", "€7.00"}, {17, "Grace Hopper", "€0.00"}, {9, "Alan Turing", "€31.25"}}
	})
}

func (o *office) change(do func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	do()
}

func (o *office) drop(id int) {
	o.customers = slices.DeleteFunc(o.customers, func(c customer) bool { return c.ID == id })
}

// written is the writes since the last reset, in order.
func (o *office) written() (all string) {
	o.change(func() { all = strings.Join(o.writes, "; ") })
	return all
}

func (o *office) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	o.mu.Lock()
	defer o.mu.Unlock()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if cookie, err := r.Cookie("session"); o.look.Locked && (err != nil || cookie.Value != o.session || o.session == "") {
		o.signIn(w, r)
		return
	}
	message := ""
	if r.Method == http.MethodPost {
		o.writes = append(o.writes, strings.TrimSpace(r.URL.Path+" "+r.FormValue("name")))
		message = o.write(r)
	} else {
		o.opened = append(o.opened, strings.TrimPrefix(r.URL.Path, o.path))
	}
	o.draw(w, message)
}

func (o *office) signIn(w http.ResponseWriter, r *http.Request) {
	if r.FormValue("user") == "ada" && r.FormValue("password") == "open sesame" {
		o.session = rig.Unique("session")
		http.SetCookie(w, &http.Cookie{Name: "session", Value: o.session, Path: o.path})
		http.Redirect(w, r, o.path+"/"+o.look.Landing, http.StatusSeeOther)
		return
	}
	_, _ = fmt.Fprintf(w, `<!doctype html><title>Sign in</title><form method=post action="%s/login"><p><label>User <input name=user></label>
		<p><label>Password <input type=password name=password></label><p><button>Sign in</button></form>`, o.path)
}

// write answers with the status 200, whether or not it worked.
func (o *office) write(r *http.Request) string {
	name := r.FormValue("name")
	if parts := strings.Split(r.URL.Path, "/"); len(parts) == 4 {
		id, _ := strconv.Atoi(parts[2])
		o.drop(id)
		return fmt.Sprintf("Customer %d was deleted.", id)
	}
	if slices.ContainsFunc(o.customers, func(c customer) bool { return c.Name == name }) {
		return "Error: the name " + name + " is taken."
	}
	o.customers = append(o.customers, customer{100 + len(o.writes), name, "€0.00"})
	return "Added " + name + " to the list."
}

var officePage = template.Must(template.New("").Parse(`<!doctype html><title>Customers</title>
{{if .Notice}}<div role=dialog aria-label=Welcome style="position:fixed;inset:0;background:#fff">Welcome to the new office! <button onclick="parentNode.remove()">Got it</button></div>{{end}}
<h1>Customers</h1>{{with .Message}}<p class=message>{{.}}</p>{{end}}
{{call .Open}}<p>Customers on file: <b id="{{call .Name}}">{{len .Customers}}</b></p>
<table id="{{call .Name}}" class="{{call .Name}}"><thead><tr><th>ID<th>Name<th>Balance<th>Actions</thead><tbody>
{{range .Customers}}<tr id="{{call $.Name}}"><td>{{.ID}}<td>{{.Name}}<td>{{.Balance}}<td>{{call $.Open}}
<form method=post action="{{$.Path}}/customers/{{.ID}}/delete?token={{call $.Name}}"><button id="{{call $.Name}}" class="{{call $.Name}}">{{or $.Remove "Delete"}}</button></form>{{end}}
</table>{{call .Open}}
<form method=post action="{{.Path}}/{{if .Stray}}newsletter{{else}}customers{{end}}"{{if .Dead}} onsubmit="return false"{{end}}>{{call .Open}}
<label>Full name <input name=name id="{{call .Name}}"></label> <button class="{{call .Name}}">{{or .Add "Add customer"}}</button></form>`))

func (o *office) draw(w http.ResponseWriter, message string) {
	random, customers := rand.New(rand.NewPCG(o.look.Seed, 1)), slices.Clone(o.customers)
	if o.look.Seed != 0 {
		random.Shuffle(len(customers), func(i, j int) { customers[i], customers[j] = customers[j], customers[i] })
	}
	_ = officePage.Execute(w, struct {
		look
		Path, Message string
		Customers     []customer
		Name          func() string
		Open          func() template.HTML
	}{
		o.look, o.path, message, customers,
		func() string { return fmt.Sprintf("x%x", random.Uint32()) },
		func() template.HTML {
			return template.HTML(strings.Repeat("<div>", random.IntN(3)*min(int(o.look.Seed), 1)))
		},
	})
}

func lineWith(page, words string) string {
	for line := range strings.Lines(page) {
		if strings.Contains(line, words) {
			return line
		}
	}
	return ""
}
