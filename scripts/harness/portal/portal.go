// Package portal is a site with a sign-in and one form, which counts what it is sent. The suites of batches enter rows into it.
package portal

import (
	"crypto/rand"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// Portal is the site. An entry's note says how it is treated: "reject" is refused with a message,
// "502" is taken and answered so, and "drop" is taken and never answered.
type Portal struct {
	URL string

	mu sync.Mutex
	// password is empty for a site with no sign-in.
	password string
	sessions map[string]bool
	entries  map[string]int
	signIns  int
	hooks    Hooks
}

// Hooks let a test step into requests. Each may be nil, and may block.
type Hooks struct {
	// Form runs before the form is shown. It reports whether it has answered in its place.
	Form func(w http.ResponseWriter) bool
	// Entry runs once an entry has been counted, before it is answered.
	Entry func(key string)
}

// Start serves a portal, with a sign-in if the password is not empty.
func Start(t rig.T, password string) *Portal {
	p := &Portal{password: password, sessions: map[string]bool{}, entries: map[string]int{}}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /entry", p.form)
	routes.HandleFunc("POST /login", p.signIn)
	routes.HandleFunc("POST /entries", p.enter)
	routes.HandleFunc("GET /saved", func(w http.ResponseWriter, r *http.Request) {
		page(w, `<p id="receipt">Saved %s</p>`, html.EscapeString(r.FormValue("key")))
	})
	site := httptest.NewServer(routes)
	t.Cleanup(func() { site.CloseClientConnections(); site.Close() })
	p.URL = site.URL
	return p
}

func page(w http.ResponseWriter, body string, args ...any) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = fmt.Fprintf(w, `<!doctype html><title>Portal</title><link rel="icon" href="data:,">`+body, args...)
}

const (
	signInForm = `<h1>Sign in</h1><form method="post" action="/login"><label>User <input name="user"></label>
<label>Password <input name="password" type="password"></label><button>Sign in</button></form>`
	entryForm = `<h1>New entry</h1><form method="post" action="/entries"><label>Reference <input name="key"></label>
<label>Note <input name="note"></label><button>Save</button></form>`
)

func (p *Portal) admits(r *http.Request) (bool, Hooks) {
	p.mu.Lock()
	defer p.mu.Unlock()
	cookie, err := r.Cookie("session")
	return p.password == "" || (err == nil && p.sessions[cookie.Value]), p.hooks
}

func (p *Portal) form(w http.ResponseWriter, r *http.Request) {
	switch admitted, hooks := p.admits(r); {
	case !admitted:
		page(w, signInForm)
	case hooks.Form == nil || !hooks.Form(w):
		page(w, entryForm)
	}
}

func (p *Portal) signIn(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.signIns++; r.PostFormValue("password") != p.password {
		page(w, `<p role="alert">Wrong password.</p>`+signInForm)
		return
	}
	session := rand.Text()
	p.sessions[session] = true
	http.SetCookie(w, &http.Cookie{Name: "session", Value: session, Path: "/", HttpOnly: true})
	http.Redirect(w, r, "/entry", http.StatusSeeOther)
}

func (p *Portal) enter(w http.ResponseWriter, r *http.Request) {
	// An entry is taken on the strength of its form, so that a test may end the sessions at any moment.
	_, hooks := p.admits(r)
	key, note := r.PostFormValue("key"), r.PostFormValue("note")
	if key == "" || note == "reject" {
		w.WriteHeader(http.StatusUnprocessableEntity)
		page(w, `<p role="alert">That reference is not allowed.</p>`)
		return
	}
	p.mu.Lock()
	p.entries[key]++
	p.mu.Unlock()
	if hooks.Entry != nil {
		hooks.Entry(key)
	}
	switch note {
	case "502":
		http.Error(w, "Bad gateway", http.StatusBadGateway)
	case "drop":
		panic(http.ErrAbortHandler)
	default:
		http.Redirect(w, r, "/saved?key="+r.PostForm.Get("key"), http.StatusSeeOther)
	}
}

// Hook replaces the hooks.
func (p *Portal) Hook(h Hooks) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hooks = h
}

// Reset ends every session, and sets the password.
func (p *Portal) Reset(password string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.password, p.sessions = password, map[string]bool{}
}

// Entries is how often each key has been entered.
func (p *Portal) Entries() map[string]int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return maps.Clone(p.entries)
}

// SignIns counts the attempts to sign in, right or wrong.
func (p *Portal) SignIns() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.signIns
}

// Store gives an account the credential with which Run signs in.
func (p *Portal) Store(t rig.T, a rig.Account, password string) {
	t.Helper()
	a.Put(t, "/api/credentials/portal", rig.M{"origin": p.URL, "username": "clerk", "password": password}).OK(t)
}

// Run is a run request, with no key, that enters {{reference}} and {{note}}. It signs in only if it is asked to.
func (p *Portal) Run(a rig.Account) rig.M {
	var steps []rig.M
	p.mu.Lock()
	defer p.mu.Unlock()
	if asked := (rig.M{"label": "Password"}); p.password != "" {
		steps = []rig.M{
			{"action": "fill_credential", "label": "User", "credential": "portal", "part": "username", "if_visible": asked},
			{"action": "fill_credential", "label": "Password", "credential": "portal", "part": "password", "if_visible": asked},
			{"action": "click", "role": "button", "name": "Sign in", "if_visible": asked},
		}
	}
	return rig.M{
		"computer_id": a.ComputerID, "start_url": p.URL + "/entry", "allow_mutations": true, "variables": rig.M{"note": ""},
		"steps": append(steps,
			rig.M{"action": "fill", "label": "Reference", "value": "{{reference}}"},
			rig.M{"action": "fill", "label": "Note", "value": "{{note}}"},
			rig.M{"action": "click", "role": "button", "name": "Save"},
			rig.M{"action": "extract", "selector": "#receipt", "as": "receipt"}),
	}
}

// Rows is n rows with the references r1, r2 and so on. Notes are given by number.
func Rows(n int, notes map[int]string) (rows []rig.M) {
	for i := 1; i <= n; i++ {
		rows = append(rows, rig.M{"Reference": fmt.Sprint("r", i), "Note": notes[i]})
	}
	return rows
}
