package rig

import (
	"crypto/rand"
	"fmt"
	"maps"
	"strings"
)

// Account is an account with a computer. As a Client it holds the account's runner key.
type Account struct {
	Client
	ID, ComputerID string
	// Name and Password sign in to the console. They are empty for the owner.
	Name, Password string

	admin Client
}

// Unique returns a name that nothing else has.
func Unique(prefix string) string { return prefix + "-" + strings.ToLower(rand.Text()[:12]) }

// NewAccount makes an account with a runner key and a computer. If t fails, the server's log from now on is shown.
func (s *Server) NewAccount(t T) Account {
	t.Helper()
	s.Watch(t)
	a := Account{Name: Unique("account"), Password: rand.Text(), admin: s.Admin}
	a.ID = s.Admin.Post(t, "/api/admin/accounts", M{"name": a.Name, "password": a.Password}).OK(t).Str("account.id")
	a.Client, _ = a.NewKey(t, M{"purpose": "runner"})
	a.ComputerID = a.NewComputer(t, M{"label": "Test computer"})
	return a
}

// NewKey makes a key from a body such as M{"purpose": "task_observer"}.
func (a Account) NewKey(t T, body M) (client Client, id string) {
	t.Helper()
	key := a.admin.Post(t, "/api/admin/accounts/"+a.ID+"/keys", body).OK(t).At("key")
	return Client{URL: a.admin.URL, Key: key.Str("secret")}, key.Str("id")
}

// NewComputer makes a computer from a body such as M{"label": "Second"}, and returns its id.
func (a Account) NewComputer(t T, body M) string {
	t.Helper()
	return a.admin.Post(t, "/api/admin/accounts/"+a.ID+"/computers", body).OK(t).Str("computer.id")
}

// Grant adds credits, and returns the balance.
func (a Account) Grant(t T, amount int) int {
	t.Helper()
	body := M{"amount": amount, "idempotency_key": Unique("grant")}
	return a.admin.Post(t, "/api/admin/accounts/"+a.ID+"/credits", body).OK(t).Int("balance")
}

// Script is the request of a run that does these steps.
func Script(steps ...M) M { return M{"runtime": "script", "steps": steps} }

// Request fills in the computer and a new idempotency key, where a run's request lacks them.
func (a Account) Request(request M) M {
	whole := M{"computer_id": a.ComputerID, "idempotency_key": Unique("run")}
	maps.Copy(whole, request)
	return whole
}

// StartRun creates a run from a Request, and returns its id.
func (a Account) StartRun(t T, request M) string {
	t.Helper()
	return a.Post(t, "/api/runs", a.Request(request)).OK(t).Str("run.id")
}

// Run is a run as it stands.
func (c Client) Run(t T, id string) JSON {
	t.Helper()
	return c.Get(t, "/api/runs/"+id).OK(t).At("run")
}

// Await returns a run once it has paused or ended, or its preparation is unknown.
func (c Client) Await(t T, id string) (run JSON) {
	t.Helper()
	goesOn := func() bool { return run.Str("result.outcome") == "" && run.Str("preparation.state") != "unknown" }
	for before := -1; goesOn(); before = run.Int("last_event_id") {
		// Patience is for each step forward, so that a long run may take its time.
		Eventually(t, func() error {
			if run = c.Get(t, "/api/runs/"+id+"?wait=10").OK(t).At("run"); goesOn() && run.Int("last_event_id") == before {
				return fmt.Errorf("the run has neither paused nor ended, and does not move: %s", run)
			}
			return nil
		})
	}
	return run
}

// AwaitStatus is Await, and fails unless the run then has this status.
func (c Client) AwaitStatus(t T, id, status string) JSON {
	t.Helper()
	run := c.Await(t, id)
	if run.Str("status") != status {
		t.Fatalf("want a run that is %s, got %s", status, run)
	}
	return run
}

// Events is all of a run's events so far.
func (c Client) Events(t T, id string) (events []JSON) {
	t.Helper()
	for after := 0; ; {
		page := c.Get(t, fmt.Sprintf("/api/runs/%s/events?after=%d", id, after)).OK(t)
		if len(page.List("events")) == 0 {
			return events
		}
		events, after = append(events, page.List("events")...), page.Int("next_after")
	}
}

// AwaitEvent returns a run's first event of a type, once there is one.
func (c Client) AwaitEvent(t T, id, eventType string) (found JSON) {
	t.Helper()
	after := 0
	Eventually(t, func() error {
		page := c.Get(t, fmt.Sprintf("/api/runs/%s/events?after=%d&wait=10", id, after)).OK(t)
		for _, found = range page.List("events") {
			if found.Str("type") == eventType {
				return nil
			}
		}
		after = page.Int("next_after")
		return fmt.Errorf("run %s has no event %s among its %d", id, eventType, after)
	})
	return found
}

// Effects is a run's ledger of writes.
func (c Client) Effects(t T, id string) []JSON {
	t.Helper()
	return c.Get(t, "/api/runs/"+id+"/effects").OK(t).List("effects")
}
