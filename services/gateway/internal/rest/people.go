package rest

import (
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

func (r router) people() {
	add := r.group("/api/admin/accounts/:id", core.Administer)
	add(get, "/people", func(c call) error { return c.ok(r.Core.People(c.ctx, c.who, c.id())) })
	add(post, "/people", taking(func(c call, b api.PersonRequest) error { return c.created(r.Core.Invite(c.ctx, c.who, c.id(), b)) }))
	add(patch, "/people/:person", taking(func(c call, b api.PersonChange) error {
		return c.ok(r.Core.ChangePerson(c.ctx, c.who, c.id(), c.Param("person"), b))
	}))
	add(remove, "/people/:person", func(c call) error { return c.done(r.Core.RemovePerson(c.ctx, c.who, c.id(), c.Param("person"))) })
	add(post, "/people/:person/sign-in-link", func(c call) error { return c.created(r.Core.IssueLink(c.ctx, c.who, c.id(), c.Param("person"))) })
	add(get, "/settings", func(c call) error { return c.ok(r.Core.Settings(c.ctx, c.who, c.id())) })
	add(patch, "/settings", taking(func(c call, b api.AccountSettingsChange) error {
		return c.ok(r.Core.ChangeSettings(c.ctx, c.who, c.id(), b))
	}))
}
