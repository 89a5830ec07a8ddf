package runs_test

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

func TestFiftyCreatesWithOneKeyMakeOneRun(t *testing.T) {
	a := server.NewAccount(t)
	request := a.Request(rig.Script(look))
	answers := make([]rig.Response, 50)
	var all sync.WaitGroup
	for i := range answers {
		all.Go(func() { answers[i] = a.Post(t, "/api/runs", request) })
	}
	all.Wait()
	made := 0
	for _, answer := range answers {
		rig.Equal(t, "the run", answer.OK(t).Str("run.id"), answers[0].Str("run.id"))
		if rig.Equal(t, "duplicate", answer.Bool("duplicate"), answer.Status == http.StatusOK); answer.Status == http.StatusCreated {
			made++
		}
	}
	rig.Equal(t, "runs made", made, 1)
	rig.Equal(t, "runs listed", len(a.Get(t, "/api/runs").List("runs")), 1)
	request["allow_mutations"] = true
	rig.Contains(t, a.Post(t, "/api/runs", request).WantError(t, http.StatusConflict, "idempotency_conflict").Str("error"), "allow_mutations")
}

// eachRoute calls every documented route that takes a key, on one run.
func eachRoute(t *testing.T, c rig.Client, id string, check func(route string, answer rig.Response)) {
	for path, item := range rig.OpenAPI().Paths.Map() {
		for method := range item.Operations() {
			if strings.HasPrefix(path, "/api/") && !strings.HasSuffix(path, "openapi.json") {
				var body any
				if strings.HasSuffix(path, "/settle") {
					body = rig.M{"happened": true, "by": "anyone"}
				} else if method != http.MethodGet {
					body = rig.M{"idempotency_key": "any"}
				}
				check(method+" "+path, c.Do(t, method, strings.NewReplacer("{id}", id, "{name}", "any").Replace(path), body))
			}
		}
	}
}

func TestAKeyReachesOnlyWhatItsPurposeAllows(t *testing.T) {
	a, neighbour := server.NewAccount(t), server.NewAccount(t)
	id := a.StartRun(t, rig.Script(look))
	observer, observerID := a.NewKey(t, rig.M{"purpose": "task_observer"})
	reached := 0
	eachRoute(t, observer, id, func(route string, answer rig.Response) {
		if route == "GET /api/runs" || route == "GET /api/runs/{id}" || route == "GET /api/runs/{id}/events" {
			answer.OK(t)
			reached++
		} else {
			answer.WantError(t, http.StatusForbidden, "forbidden")
		}
	})
	rig.Equal(t, "routes reached", reached, 3)
	eachRoute(t, neighbour.Client, id, func(route string, answer rig.Response) {
		switch {
		case strings.Contains(route, "/admin/"):
			answer.Want(t, http.StatusForbidden)
		case strings.Contains(route, "/runs/{id}"):
			answer.WantError(t, http.StatusNotFound, "not_found")
		}
	})
	rig.Equal(t, "the neighbour's runs", len(neighbour.Get(t, "/api/runs").OK(t).List("runs")), 0)
	server.Admin.Get(t, "/api/runs").Want(t, http.StatusForbidden)

	restricted, _ := a.NewKey(t, rig.M{"purpose": "runner", "restricted": true})
	request := a.Request(rig.Script(look))
	request["policy"] = rig.M{"authorize": []string{"purchase"}}
	restricted.Post(t, "/api/runs", request).Want(t, http.StatusForbidden)
	restricted.Post(t, "/api/browser", rig.M{"action": "sessions"}).Want(t, http.StatusForbidden)

	server.Admin.Delete(t, "/api/admin/keys/"+observerID).OK(t)
	eachRoute(t, observer, id, func(_ string, answer rig.Response) { answer.WantError(t, http.StatusUnauthorized, "unauthorized") })
}

func TestBadInputNamesItsCauseAndStoresNothing(t *testing.T) {
	a := server.NewAccount(t)
	with := func(fields rig.M) rig.M {
		request := a.Request(rig.Script(look))
		maps.Copy(request, fields)
		return request
	}
	for _, c := range []struct {
		body   any
		status int
		names  string
	}{
		{`{"runtime": "script",`, http.StatusBadRequest, "JSON"},
		{with(rig.M{"policy": rig.M{"allow_origins": []string{site}}}), http.StatusBadRequest, "allow_origins"},
		{with(rig.M{"allow_mutations": "yes"}), http.StatusBadRequest, "allow_mutations"},
		{with(rig.M{"idempotency_key": strings.Repeat("k", 161)}), http.StatusBadRequest, "idempotency_key"},
		{with(rig.M{"start_url": "file:///etc/hostname"}), http.StatusBadRequest, "start_url"},
		{with(rig.M{"steps": []rig.M{{"action": "clik"}}}), http.StatusBadRequest, "clik"},
		{with(rig.M{"result_schema": rig.M{"type": "thing"}}), http.StatusBadRequest, "result_schema"},
		{with(rig.M{"computer_id": server.Owner.ComputerID}), http.StatusNotFound, "computer_id"},
		{with(rig.M{"prompt": strings.Repeat("long ", 1<<18)}), http.StatusRequestEntityTooLarge, "1 MB"},
	} {
		rig.Contains(t, a.Post(t, "/api/runs", c.body).Want(t, c.status).Str("error"), c.names)
	}
	for _, query := range []string{"limit=0", "limit=many", "status=done", "before=yesterday", "since=monday"} {
		name, _, _ := strings.Cut(query, "=")
		rig.Contains(t, a.Get(t, "/api/runs?"+query).WantError(t, http.StatusBadRequest, "invalid_request").Str("error"), name)
	}
	rig.Equal(t, "runs stored", len(a.Get(t, "/api/runs").List("runs")), 0)
}

func TestListsAndEventsComeInPages(t *testing.T) {
	a := server.NewAccount(t)
	var newestFirst []string
	for range 5 {
		newestFirst = append([]string{a.StartRun(t, rig.Script(look))}, newestFirst...)
	}
	last := a.AwaitStatus(t, newestFirst[0], "completed")
	var listed []string
	for query := "limit=2&status=completed&computer_id=" + a.ComputerID; ; {
		page := a.Get(t, "/api/runs?"+query).OK(t)
		for _, run := range page.List("runs") {
			listed = append(listed, run.Str("id"))
		}
		if !page.Has("next_before") {
			break
		}
		query = "limit=2&before=" + page.Str("next_before")
	}
	rig.Equal(t, "the list", fmt.Sprint(listed), fmt.Sprint(newestFirst))
	path := "/api/runs/" + newestFirst[0] + "/events"
	rig.Equal(t, "the cursor", a.Get(t, path+"?after=2&limit=3").Int("next_after"), 5)
	end := last.Int("last_event_id")
	rig.Equal(t, "an empty page's cursor", a.Get(t, fmt.Sprintf("%s?after=%d", path, end)).Int("next_after"), end)
	stream := a.With("Accept", "text/event-stream").With("Last-Event-ID", fmt.Sprint(end-1)).Get(t, path).OK(t)
	rig.Equal(t, "events in the resumed stream", strings.Count(string(stream.Body), "id: "), 1)
	rig.Contains(t, string(stream.Body), fmt.Sprintf("id: %d\n", end), "run.completed")
}
