// Package browserapi_test calls the browser API of the built binary, as a client on another machine would.
package browserapi_test

import (
	"context"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

const endpoint = "/api/browser.php"

var (
	server *rig.Server
	site   *library
)

func TestMain(m *testing.M) {
	rig.Main(func(t rig.T) int {
		site = newLibrary(t)
		server = rig.Start(t, rig.Allow(site.URL))
		return m.Run()
	})
}

// caller is a key that calls the browser API.
type caller struct {
	rig.Client
	t       *testing.T
	account rig.Account
}

// newCaller makes an account. Its sessions are closed when the test ends.
func newCaller(t *testing.T, s *rig.Server) caller {
	account := s.NewAccount(t)
	return caller{t: t, account: account}.with(account.Client)
}

// sibling is another key of the same account.
func (c caller) sibling() caller {
	client, _ := c.account.NewKey(c.t, rig.M{"purpose": "runner"})
	return c.with(client)
}

func (c caller) with(client rig.Client) caller {
	c.Client = client
	c.t.Cleanup(func() {
		listed, _ := c.Try(context.Background(), http.MethodPost, endpoint, rig.M{"action": "sessions"})
		for _, s := range listed.List("sessions") {
			_, _ = c.Try(context.Background(), http.MethodPost, endpoint, rig.M{"action": "close", "session_id": s.Str("session_id")})
		}
	})
	return c
}

func (c caller) send(request rig.M) rig.Response {
	c.t.Helper()
	return c.Post(c.t, endpoint, request)
}

// do sends an action, and fails unless it completes.
func (c caller) do(request rig.M) rig.Response {
	c.t.Helper()
	answer := c.send(request).Want(c.t, http.StatusOK)
	wantFields(c.t, answer, rig.M{"ok": true, "action_ok": true, "action": request["action"], "rejected": false, "uncertain": false})
	return answer
}

// begin sends an action, and returns a function that waits for its answer. An answer that never came has status 0.
func (c caller) begin(request rig.M) func() rig.Response {
	answered := make(chan rig.Response, 1)
	go func() {
		answer, err := c.Try(c.t.Context(), http.MethodPost, endpoint, request)
		if err != nil {
			answer.Status, answer.Body = 0, []byte(err.Error())
		}
		answered <- answer
	}()
	return func() rig.Response { return <-answered }
}

// agent is an action in agent mode, with a new request id.
func agent(verb string, fields rig.M) rig.M {
	return merge(rig.M{"mode": "agent", "action": verb, "request_id": rig.Unique(verb)}, fields)
}

// session is the id of an open session.
type session string

func (c caller) create(path string) session {
	c.t.Helper()
	return session(c.do(rig.M{"action": "create", "url": site.URL + path}).Str("session_id"))
}

// action is a low-level action on the session.
func (s session) action(verb string, fields ...rig.M) rig.M {
	return merge(rig.M{"action": verb, "session_id": string(s)}, fields...)
}

func merge(into rig.M, more ...rig.M) rig.M {
	for _, fields := range more {
		maps.Copy(into, fields)
	}
	return into
}

// control is the control with this label on an answer's page.
func control(t *testing.T, answer rig.Response, label string) rig.JSON {
	t.Helper()
	for _, c := range answer.List("page.controls") {
		if c.Str("label") == label {
			return c
		}
	}
	t.Fatalf("no control %q in %s", label, answer)
	return rig.JSON{}
}

// aim is an agent action on the control with this label.
func aim(t *testing.T, page rig.Response, verb, field, label string, more ...rig.M) rig.M {
	t.Helper()
	return merge(agent(verb, rig.M{"page_id": page.Str("page.page_id"), field: control(t, page, label).Str("id")}), more...)
}

// wantFields compares the value at each path. Nil stands for no value.
func wantFields(t *testing.T, answer rig.Response, want rig.M) {
	t.Helper()
	for path, value := range want {
		if got, want := answer.At(path).String(), (rig.JSON{Value: value}).String(); got != want {
			t.Fatalf("%s is %s, want %s, in %s", path, got, want, answer)
		}
	}
}

func wantText(t *testing.T, answer rig.Response, path, part string) {
	t.Helper()
	if !strings.Contains(answer.Str(path), part) {
		t.Fatalf("%s lacks %q in %s", path, part, answer)
	}
}

// wantRefusal checks an error that says that nothing was dispatched.
func wantRefusal(t *testing.T, answer rig.Response, status int, code string) rig.Response {
	t.Helper()
	wantFields(t, answer.WantError(t, status, code), rig.M{"ok": false, "rejected": true, "uncertain": false})
	if answer.Str("error") == "" || answer.Str("retry_note") == "" {
		t.Fatalf("no cause or no advice in %s", answer)
	}
	return answer
}

// wantGone checks that a session's next action is told why the session ended.
func (c caller) wantGone(s session, status int, code string) {
	c.t.Helper()
	answer := wantRefusal(c.t, c.send(s.action("snapshot")), status, code)
	wantFields(c.t, answer, rig.M{"session_closed": true, "recovery": "open_new_session"})
}
