package browserapi_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

func TestOnlyAnUnrestrictedRunnerKeyMayCall(t *testing.T) {
	account, list := server.NewAccount(t), rig.M{"action": "sessions"}
	observer, _ := account.NewKey(t, rig.M{"purpose": "task_observer"})
	restricted, _ := account.NewKey(t, rig.M{"purpose": "runner", "restricted": true})
	revoked, id := account.NewKey(t, rig.M{"purpose": "runner"})
	server.Admin.Delete(t, "/api/admin/keys/"+id).OK(t)
	for _, path := range []string{"/api/browser", "/api/browser.php"} {
		account.Post(t, path, list).OK(t)
		wantFields(t, account.Get(t, path+"?health=1").OK(t), rig.M{"ok": true, "ready": true, "version": "2.3.1"})
		account.Get(t, path).WantError(t, http.StatusMethodNotAllowed, "method_not_allowed")
		for _, client := range []rig.Client{server.Client(""), server.Client("no-such-key"), revoked} {
			client.Post(t, path, list).WantError(t, http.StatusUnauthorized, "unauthorized")
		}
		for _, client := range []rig.Client{observer, restricted, server.Admin} {
			client.Post(t, path, list).WantError(t, http.StatusForbidden, "forbidden")
		}
	}
}

func TestBadInputIsRefusedByName(t *testing.T) {
	c := newCaller(t, server)
	for body, cause := range map[string]string{
		``:                     "JSON",
		`{"action":`:           "JSON",
		`[]`:                   "one JSON object",
		`{}`:                   "action is required",
		`{"action":"fly"}`:     `"fly"`,
		`{"action":"click"}`:   "session_id",
		`{"selector":["#a"]}`:  "selector must be a string",
		`{"timeout_ms":"ten"}`: "timeout_ms must be a whole number",
		`{"action":"wait","session_id":"s","selector":"p","timeout_ms":25001}`:                     "timeout_ms",
		`{"mode":"agent","action":"open","url":"` + site.URL + `"}`:                                "request_id",
		`{"mode":"agent","action":"open","url":"` + site.URL + `","request_id":"short"}`:           "request_id",
		`{"mode":"agent","action":"fill_form","page_id":"p","request_id":"no-fields","fields":{}}`: "fields",
	} {
		wantText(t, wantRefusal(t, c.Post(t, endpoint, body), http.StatusBadRequest, "invalid_request"), "error", cause)
	}
	c.do(rig.M{"action": "sessions", "client_note": "a field of the client's own"})
}

func TestAFailedActionSaysWhyAndKeepsItsSession(t *testing.T) {
	var reached atomic.Int32
	unlisted := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Add(1) }))
	defer unlisted.Close()
	c := newCaller(t, server)
	s := c.create("/search.html")
	wantRefusal(t, c.send(s.action("click", rig.M{"role": "button", "name": "Look up"})), http.StatusBadRequest, "target_ambiguous")
	wantRefusal(t, c.send(s.action("click", rig.M{"selector": "#absent", "timeout_ms": 50})), http.StatusRequestTimeout, "target_not_found")
	c.send(s.action("wait", rig.M{"selector": "#absent", "timeout_ms": 50})).WantError(t, http.StatusRequestTimeout, "action_timeout")
	c.send(s.action("evaluate", rig.M{"expression": "absent.value"})).WantError(t, http.StatusBadRequest, "action_failed")
	for _, url := range []string{unlisted.URL, strings.Replace(site.URL, "//", "//reader:secret@", 1), "javascript:void 0"} {
		c.send(s.action("navigate", rig.M{"url": url})).WantError(t, http.StatusBadRequest, "destination_blocked")
	}
	if reached.Load() != 0 {
		t.Error("a site that is not allowed was reached")
	}
	wantText(t, c.do(s.action("navigate", rig.M{"url": site.URL + "/hops/10"})), "text", "Arrived")
	c.send(s.action("navigate", rig.M{"url": site.URL + "/hops/11"})).WantError(t, http.StatusBadRequest, "navigation_failed")
	wantFields(t, c.do(s.action("navigate", rig.M{"url": site.URL + "/absent"})), rig.M{"http_status": 404})
}

func TestRequestsAndAnswersHaveASize(t *testing.T) {
	c := newCaller(t, server)
	s := c.create("/hours.html")
	evaluate := func(expression string) rig.M { return s.action("evaluate", rig.M{"expression": expression}) }
	wantFields(t, c.do(evaluate("'"+strings.Repeat("x", 100_000)+"'.length")), rig.M{"result": 100_000})
	wantRefusal(t, c.send(evaluate("'"+strings.Repeat("x", 103_000)+"'.length")), http.StatusRequestEntityTooLarge, "too_large")
	if got := len(c.do(evaluate("'x'.repeat(3e6)")).Str("result")); got != 3e6 {
		t.Errorf("a result of 3,000,000 characters came as %d", got)
	}
	wantFields(t, c.send(evaluate("'x'.repeat(9e6)")).WantError(t, http.StatusRequestEntityTooLarge, "too_large"), rig.M{"rejected": false})
	c.do(s.action("snapshot"))
}
