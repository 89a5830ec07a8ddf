// Package runs_test holds the runs API to its contract: keys, idempotency, queues, cursors and cancelling.
package runs_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/ramtrail/ramtrail/internal/cli/demoshop"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

var (
	server *rig.Server
	model  *standin.Model
	shop   = demoshop.NewShop()
	site   string
	look   = rig.M{"action": "snapshot"}
)

func TestMain(m *testing.M) {
	rig.Main(func(t rig.T) int {
		mux := http.NewServeMux()
		mux.Handle("/", shop)
		mux.HandleFunc("/remember", func(w http.ResponseWriter, r *http.Request) {
			http.SetCookie(w, &http.Cookie{Name: "visitor", Value: "known", MaxAge: 3600})
			rig.Page(`<script>localStorage.seat = "12A"</script>`)(w, r)
		})
		mux.Handle("/recall", rig.Page(`<h1></h1><script>document.querySelector("h1").textContent = "I know: " + document.cookie + " " + localStorage.seat</script>`))
		mux.Handle("/visit", rig.Page(visitPage))
		pages := httptest.NewServer(mux)
		t.Cleanup(pages.Close)
		site, model = pages.URL, standin.Start(t)
		server = start(t)
		return m.Run()
	})
}

func start(t rig.T) *rig.Server { return rig.Start(t, rig.Allow(site), model.Brain(standin.OpenAI)) }

// agent is the request of a run whose model follows a script.
func agent(script standin.Script) (rig.M, *standin.Part) {
	goal := rig.Unique("goal")
	return rig.M{"runtime": "agent", "prompt": goal}, model.Play(goal, script)
}

// gapless returns a run's events as one text, and fails unless their ids count from 1.
func gapless(t *testing.T, a rig.Account, id string) string {
	t.Helper()
	events := a.Events(t, id)
	for i, event := range events {
		rig.Equal(t, "an event's id", event.Int("id"), i+1)
	}
	return fmt.Sprint(events)
}
