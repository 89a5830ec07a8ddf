package rest

import (
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

func (r router) sites() {
	add := r.group("/api/sites", core.Operate)
	add(get, "", func(c call) error {
		q := c.query()
		asked := api.SiteQuery{Limit: q.limit(), Before: q.Get("before")}
		if q.err != nil {
			return q.err
		}
		return c.ok(r.Core.Sites(c.ctx, c.who, asked))
	})
	add(get, "/:name", func(c call) error { return c.ok(r.Core.Site(c.ctx, c.who, c.id())) })
	add(put, "/:name", taking(func(c call, b api.Site) error { return c.ok(r.Core.PutSite(c.ctx, c.who, c.id(), b)) }))
	add(remove, "/:name", func(c call) error { return c.done(r.Core.DeleteSite(c.ctx, c.who, c.id())) })
}
