// Package sites_test covers what an account learns of its sites, and a run's list of writes: rulings, settling and cards.
package sites_test

import (
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"sync"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

var (
	server *rig.Server
	model  *standin.Model
)

func TestMain(m *testing.M) {
	rig.Main(func(t rig.T) int {
		model = standin.Start(t)
		server = rig.Start(t, rig.Allow("127.0.0.1"), model.Brain(standin.OpenAI))
		return m.Run()
	})
}

// office is one test's site, and an account of its own.
type office struct {
	rig.Account
	t   *testing.T
	url string
	// answer ends a POST to /slow, with a status, or with 0 by dropping its connection.
	answer chan int

	mu sync.Mutex
	// posts holds each POST's path and form.
	posts []string
}

func open(t *testing.T) *office {
	o := &office{Account: server.NewAccount(t), t: t, answer: make(chan int, 10)}
	mux := http.NewServeMux()
	mux.HandleFunc("/table", func(w http.ResponseWriter, r *http.Request) {
		var page int
		_, _ = fmt.Sscan(r.FormValue("page"), &page)
		rig.Page(fmt.Sprintf(`<h1>Page %d</h1><form method=post><input type=hidden name=page value=%d><input type=hidden name=csrf value=%s>
			<button name=op value=list>Next</button><button name=op value=tidy>Tidy</button><button name=op value=list>Delete</button></form>`,
			page, page+1, rig.Unique("token")))(w, r)
	})
	mux.Handle("/noisy", rig.Page(`<h1>Noisy</h1><form method=post action=/saved><input aria-label=Title name=title value=Minutes><button>Save</button></form>
		<script>Promise.allSettled([1, 2, 3].map(n => fetch("/heartbeat?n=" + n, {method: "POST", body: "{}"}))).then(() => document.body.append("Calm"))</script>`))
	mux.Handle("/entry", rig.Page(`<input aria-label=Title id=subject value=Minutes>
		<button onclick="fetch('/slow', {method: 'POST', body: JSON.stringify({title: subject.value})}).then(r => document.body.append('Got ' + r.status))">Save</button>`))
	mux.HandleFunc("/slow", func(w http.ResponseWriter, _ *http.Request) {
		select {
		case status := <-o.answer:
			if status == 0 {
				panic(http.ErrAbortHandler)
			}
			w.WriteHeader(status)
		case <-t.Context().Done():
		}
	})
	mux.Handle("/checkout", rig.Page(`<form method=post action=/paid><label>Card number <input name=a></label><label>Security code <input name=b></label>
		<p>Total: €12</p><button>Pay now</button></form>`))
	mux.HandleFunc("/paid", func(w http.ResponseWriter, r *http.Request) {
		rig.Page("<h1>Thanks</h1><p>Card "+html.EscapeString(r.FormValue("a")+", code "+r.FormValue("b")))(w, r)
	})
	mux.Handle("/", rig.Page("<h1>Done</h1>"))
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && r.ParseForm() == nil {
			form, _ := url.ParseQuery(r.PostForm.Encode())
			form.Del("csrf")
			o.mu.Lock()
			o.posts = append(o.posts, r.URL.Path+" "+form.Encode())
			o.mu.Unlock()
		}
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(site.Close)
	o.url = site.URL
	return o
}

func (o *office) wantPosts(want ...string) {
	o.t.Helper()
	o.mu.Lock()
	defer o.mu.Unlock()
	if !slices.Equal(o.posts, want) {
		o.t.Fatalf("the site got %q, want %q", o.posts, want)
	}
}

// agent starts a run at a path, with a stand-in that takes these steps.
func (o *office) agent(path string, request rig.M, steps ...standin.Script) (string, *standin.Part) {
	goal := rig.Unique("goal")
	part := model.Play(goal, standin.Steps(steps...))
	request["runtime"], request["prompt"], request["start_url"] = "agent", goal, o.url+path
	return o.StartRun(o.t, request), part
}

func (o *office) script(path string, mayWrite bool, steps ...rig.M) string {
	request := rig.Script(steps...)
	request["start_url"], request["allow_mutations"] = o.url+path, mayWrite
	return o.StartRun(o.t, request)
}

func (o *office) proceed(id string) string {
	return o.Post(o.t, "/api/runs/"+id+"/continue", rig.M{"idempotency_key": "console"}).OK(o.t).Str("run.id")
}

// cli runs a command with the account's key.
func (o *office) cli(args ...string) rig.Output {
	return rig.Run(o.t, rig.Command(o.t, map[string]string{"RAM_URL": server.URL, "RAM_API_KEY": o.Key}, args...))
}

func click(name string) rig.M { return rig.M{"action": "click", "role": "button", "name": name} }

// told is all that the model was sent in its last request.
func told(part *standin.Part) string {
	requests := part.Requests()
	return requests[len(requests)-1].Text()
}

var done = standin.Finish("Done.")
