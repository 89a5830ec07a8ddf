package apps_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/apps"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

func TestATaskPassesBehindAProxyThatIsTheOnlyWayOut(t *testing.T) {
	app, model := apps.BehindProxy(t, apps.PHPMyAdmin(t)), standin.Start(t)
	if answer, err := http.Get(app.URL); err == nil {
		answer.Body.Close()
		t.Fatal("the application can be reached with no proxy")
	}
	rig.Equal(t, "connections that were dropped", app.Dropped.Load(), 1)
	server := rig.Start(t, rig.Allow(app.URL), model.Brain(standin.OpenAI), rig.Set("RAM_PROXY", app.Proxy), rig.Set("SSL_CERT_FILE", app.Authority))
	p := portal{Team: apps.NewTeam(t, server, app.App), server: server, model: model}
	p.do(t, apps.Tasks[slices.IndexFunc(apps.Tasks, func(task apps.Task) bool { return task.Name == "phpmyadmin/report" })])
	rig.Equal(t, "connections that were dropped", app.Dropped.Load(), 1)
}
