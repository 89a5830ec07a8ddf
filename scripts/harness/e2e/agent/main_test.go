// Package agent_test has the agent runtime cope with models as they really are, through both providers' SDKs.
package agent_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/internal/cli/demoshop"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

var (
	model *standin.Model
	shop  = demoshop.NewShop()
	site  string
	// servers has one for each provider, streamed and whole.
	servers = map[string]*rig.Server{}
)

func TestMain(m *testing.M) {
	rig.Main(func(t rig.T) int {
		pages := httptest.NewServer(routes())
		t.Cleanup(pages.Close)
		site, model = pages.URL, standin.Start(t)
		for _, provider := range []string{standin.OpenAI, standin.Anthropic} {
			servers[provider] = rig.Start(t, rig.Allow(site), model.Brain(provider))
			servers[provider+" whole"] = rig.Start(t, rig.Allow(site), model.Brain(provider), rig.Set("RAM_BRAIN_STREAM", "false"))
		}
		servers[standin.Responses] = rig.Start(t, rig.Allow(site), model.Brain(standin.Responses))
		return m.Run()
	})
}

func routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", shop)
	mux.Handle("/challenge", rig.Page(`<title>Just a moment...</title><h1>Verify you are human</h1><div class="cf-turnstile"></div>`))
	mux.Handle("/desk", rig.Page(`<title>Desk</title><input aria-label="Search" onkeydown="out.textContent = 'pressed ' + event.key">
		<input type="file" aria-label="Attachment" onchange="out.textContent = 'chose ' + this.files[0].name">
		<button onclick="out.textContent = 'confirmed ' + confirm('Sure?')">Ask</button><a href="/orders" target="_blank">Orders</a>
		<p id="out"></p><div style="height: 3000px"></div><script>onscroll = () => out.textContent = "scrolled"</script>`))
	mux.Handle("/roster", rig.Page(`<h1>House rules</h1><p>`+strings.Repeat("Guests leave by ten. ", 30)+`</p><div id=guests></div>
		<button onclick="guests.insertAdjacentHTML('beforeend', '<input aria-label=Guest>')">Add a guest</button><input id=owner aria-label=Host>
		<button onclick="out.textContent = owner.value + ' and ' + guests.children.length">Count</button><p id=out></p>`))
	mux.HandleFunc("/large/{n}", func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, `<!doctype html><title>Page %s</title><a href="/large/%[1]s0">Next</a>`, r.PathValue("n"))
		for row := range 400 {
			_, _ = fmt.Fprintf(w, `<p>Row %d of page %s has a fair amount to say. <a href="#%[1]d">More</a>`, row, r.PathValue("n"))
		}
		_, _ = io.WriteString(w, "<p>The very end.")
	})
	mux.Handle("/login", rig.Page(`<form method="post" action="/session"><input name="user" aria-label="User">
		<input type="password" name="password" aria-label="Password"><button>Sign in</button></form>`))
	mux.HandleFunc("POST /session", func(w http.ResponseWriter, r *http.Request) {
		rig.Page(fmt.Sprintf("<h1>Signed in: %t</h1>", r.FormValue("password") == "open sesame"))(w, r)
	})
	officeRoutes(mux)
	return mux
}

// brain is an account on a server with one of the providers.
type brain struct {
	rig.Account
	t      *testing.T
	server *rig.Server
}

// withEach runs a test for each API, streamed and, unless it is a long one, whole.
func withEach(t *testing.T, long bool, test func(b brain)) {
	for name, server := range servers {
		if !long || !strings.HasSuffix(name, "whole") {
			t.Run(name, func(t *testing.T) { test(brain{server.NewAccount(t), t, server}) })
		}
	}
}

// play runs a goal until it stops with a status, and returns it with what the model was sent.
func (b brain) play(status string, request rig.M, steps ...standin.Script) (rig.JSON, []*standin.Request) {
	b.t.Helper()
	goal := rig.Unique("goal")
	part := model.Play(goal, standin.Steps(steps...))
	request["runtime"], request["prompt"] = "agent", goal
	return b.AwaitStatus(b.t, b.StartRun(b.t, request), status), part.Requests()
}

// events are a run's events of one type.
func (b brain) events(run rig.JSON, eventType string) (found []rig.JSON) {
	for _, event := range b.Events(b.t, run.Str("id")) {
		if event.Str("type") == eventType {
			found = append(found, event)
		}
	}
	return found
}

var done = standin.Finish("Done.")

func visit(path string) standin.Script { return standin.Tool("navigate", rig.M{"url": site + path}) }
