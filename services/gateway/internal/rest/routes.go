package rest

import (
	"net/http"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

const (
	get    = http.MethodGet
	post   = http.MethodPost
	put    = http.MethodPut
	patch  = http.MethodPatch
	remove = http.MethodDelete
)

// group returns a function that adds routes which need one right.
func (r router) group(prefix string, right core.Right) func(method, path string, handle func(call) error) {
	return func(method, path string, handle func(call) error) {
		r.echo.Add(method, prefix+path, r.keyed(right, handle))
	}
}

func (r router) runs() {
	observe, add := r.group("/api/runs", core.Observe), r.group("/api/runs", core.Operate)
	observe(get, "", r.listRuns)
	observe(get, "/:id", r.getRun)
	observe(get, "/:id/events", r.events)
	add(post, "", taking(func(c call, b api.RunRequest) error { return c.created(r.Core.CreateRun(c.ctx, c.who, b)) }))
	add(post, "/:id/continue", taking(func(c call, b api.ContinueRequest) error { return c.created(r.Core.Continue(c.ctx, c.who, c.id(), b)) }))
	add(post, "/:id/cancel", func(c call) error { return c.ok(r.Core.Cancel(c.ctx, c.who, c.id())) })
	add(post, "/:id/reconcile", func(c call) error { return c.ok(r.Core.Reconcile(c.ctx, c.who, c.id())) })
	add(get, "/:id/viewer", func(c call) error { return c.ok(r.Core.Viewer(c.ctx, c.who, c.id())) })
	add(get, "/:id/intervention-descriptor", func(c call) error { return c.ok(r.Core.Intervention(c.ctx, c.who, c.id())) })
	add(get, "/:id/story", r.story)
	add(get, "/:id/effects", func(c call) error { return c.ok(r.Core.Effects(c.ctx, c.who, c.id())) })
	add(post, "/:id/effects/:effect/settle", taking(func(c call, b api.SettleRequest) error {
		return c.ok(r.Core.Settle(c.ctx, c.who, c.id(), c.Param("effect"), b))
	}))
	add(get, "/:id/recipe", func(c call) error { return c.ok(r.Core.Recipe(c.ctx, c.who, c.id())) })
	add(get, "/:id/artifacts", func(c call) error { return c.ok(r.Core.Artifacts(c.ctx, c.who, c.id())) })
}

func (r router) listRuns(c call) error {
	q := c.query()
	asked := api.RunQuery{
		Limit: q.limit(), Before: q.Get("before"), Status: api.Status(strings.ToLower(strings.TrimSpace(q.Get("status")))),
		ComputerID: q.Get("computer_id"), Search: q.Get("q"), Since: q.time("since"), Until: q.time("until"),
	}
	if q.err != nil {
		return q.err
	}
	return c.ok(r.Core.Runs(c.ctx, c.who, asked))
}

func (r router) getRun(c call) error {
	q := c.query()
	wait := q.wait()
	if q.err != nil {
		return q.err
	}
	return c.ok(r.Core.Run(c.ctx, c.who, c.id(), wait))
}

func (r router) account() {
	add := r.group("/api", core.Operate)
	add(get, "/computers", func(c call) error { return c.ok(r.Core.Computers(c.ctx, c.who)) })
	add(get, "/status", func(c call) error { return c.ok(r.Core.Status(c.ctx, c.who, c.QueryParam("computer_id"))) })
	add(get, "/credits", func(c call) error { return c.ok(r.Core.Credits(c.ctx, c.who)) })
	add(get, "/credentials", func(c call) error { return c.ok(r.Core.Credentials(c.ctx, c.who)) })
	add(put, "/credentials/:name", taking(func(c call, b api.CredentialRequest) error {
		return c.ok(r.Core.PutCredential(c.ctx, c.who, c.id(), b))
	}))
	add(patch, "/credentials/:name", taking(func(c call, b api.CredentialChange) error {
		return c.ok(r.Core.ChangeCredential(c.ctx, c.who, c.id(), c.QueryParam("origin"), b))
	}))
	add(remove, "/credentials/:name", func(c call) error {
		return c.done(r.Core.DeleteCredential(c.ctx, c.who, c.id(), c.QueryParam("origin")))
	})
	add(get, "/webhook-secret", func(c call) error { return c.ok(r.Core.WebhookSecret(c.ctx, c.who)) })
	add(post, "/webhook-secret", func(c call) error { return c.ok(r.Core.RotateWebhookSecret(c.ctx, c.who)) })
	add(post, "/files", r.upload)
	add(get, "/artifacts/:id", r.artifact)
}

func (r router) admin() {
	add := r.group("/api/admin", core.Administer)
	add(get, "/accounts", func(c call) error { return c.ok(r.Core.Accounts(c.ctx, c.who)) })
	add(post, "/accounts", taking(func(c call, b api.AccountRequest) error { return c.created(r.Core.CreateAccount(c.ctx, c.who, b)) }))
	add(get, "/accounts/:id/keys", func(c call) error { return c.ok(r.Core.Keys(c.ctx, c.who, c.id())) })
	add(post, "/accounts/:id/keys", taking(func(c call, b api.KeyRequest) error { return c.created(r.Core.IssueKey(c.ctx, c.who, c.id(), b)) }))
	add(get, "/accounts/:id/computers", func(c call) error { return c.ok(r.Core.ComputersOf(c.ctx, c.who, c.id())) })
	add(post, "/accounts/:id/computers", taking(func(c call, b api.ComputerRequest) error {
		return c.created(r.Core.AddComputer(c.ctx, c.who, c.id(), b))
	}))
	add(post, "/accounts/:id/credits", taking(func(c call, b api.GrantRequest) error { return c.ok(r.Core.Grant(c.ctx, c.who, c.id(), b)) }))
	add(post, "/accounts/:id/sign-in-link", func(c call) error { return c.created(r.Core.IssueLink(c.ctx, c.who, c.id(), "")) })
	add(patch, "/computers/:id", taking(func(c call, b api.ComputerChange) error { return c.ok(r.Core.ChangeComputer(c.ctx, c.who, c.id(), b)) }))
	add(remove, "/computers/:id", func(c call) error { return c.done(r.Core.RetireComputer(c.ctx, c.who, c.id())) })
	r.people()
	add(remove, "/keys/:id", func(c call) error { return c.done(r.Core.RevokeKey(c.ctx, c.who, c.id())) })
	add(remove, "/runs/:id", func(c call) error { return c.done(r.Core.Erase(c.ctx, c.who, c.id())) })
}
