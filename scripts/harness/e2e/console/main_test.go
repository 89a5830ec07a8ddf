// Package console_test resolves pauses as people do: in the console, through a real browser.
package console_test

import (
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/ramtrail/ramtrail/internal/cli/demoshop"
	"github.com/ramtrail/ramtrail/internal/usecase/google/googletest"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

var (
	server *rig.Server
	model  *standin.Model
	google *googletest.Server
	shop   = demoshop.NewShop()
	// shopURL and bank are the two sites that runs may reach.
	shopURL, bank string
)

func TestMain(m *testing.M) {
	rig.Main(func(t rig.T) int {
		first, second := httptest.NewServer(shop), httptest.NewServer(bankPages())
		shopURL, bank, model, google = first.URL, second.URL, standin.Start(t), googletest.Start()
		t.Cleanup(func() { first.Close(); second.Close(); google.Close() })
		server = start(t)
		rig.InstallPackages(t, filepath.Join(rig.Root(t), "scripts", "tools", "js"))
		launchBrowser(t)
		return m.Run()
	})
}

func start(t rig.T, options ...rig.Option) *rig.Server {
	g := google.Settings()
	return rig.Start(t, append(options, rig.Allow(shopURL, bank, google.URL), model.Brain(standin.OpenAI), rig.Set("RAM_LOG_LEVEL", "debug"),
		rig.Set("RAM_GOOGLE_CLIENT_ID", g.ClientID), rig.Set("RAM_GOOGLE_CLIENT_SECRET", g.ClientSecret), rig.Set("RAM_GOOGLE_API_HOSTS", google.URL),
		rig.Set("RAM_GOOGLE_AUTH_URL", g.AuthURL), rig.Set("RAM_GOOGLE_TOKEN_URL", g.TokenURL), rig.Set("RAM_GOOGLE_REVOKE_URL", g.RevokeURL))...)
}

// agent starts a run whose model does these steps, and returns its id with the model's part.
func agent(t *testing.T, a rig.Account, request rig.M, steps ...standin.Script) (string, *standin.Part) {
	t.Helper()
	goal := rig.Unique(t.Name())
	part := model.Play(goal, standin.Steps(steps...))
	request["runtime"], request["prompt"] = "agent", goal
	return a.StartRun(t, request), part
}

// awaitNeed waits for a pause of a type.
func awaitNeed(t *testing.T, a rig.Account, id, need string) rig.JSON {
	t.Helper()
	run := a.AwaitStatus(t, id, "waiting_for_input")
	rig.Equal(t, "the need", run.Str("required_action.type"), need)
	return run
}

func proceed(t *testing.T, a rig.Account, id string) rig.Response {
	t.Helper()
	return a.Post(t, "/api/runs/"+id+"/continue", rig.M{"idempotency_key": rig.Unique("on")})
}

func awaitSuccess(t *testing.T, a rig.Account, id string) rig.JSON {
	t.Helper()
	run := a.AwaitStatus(t, id, "completed")
	if run.Str("result.outcome") != "success" {
		t.Fatalf("want success, got %s", run)
	}
	return run
}

var askForPerson = standin.Tool("request_takeover", rig.M{"reason": "Please sign in."})

// report finishes with what the model was last told, so that a test finds it in the summary.
func report(r *standin.Request) standin.Reply { return standin.Finish(r.News())(r) }
