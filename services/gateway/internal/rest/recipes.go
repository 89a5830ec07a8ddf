package rest

import (
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

func (r router) recipes() {
	read, change := r.group("/api/recipes", core.Read), r.group("/api/recipes", core.Operate)
	read(get, "", func(c call) error {
		q := c.query()
		asked := api.RecipeQuery{Limit: q.limit(), Before: q.Get("before")}
		if q.err != nil {
			return q.err
		}
		return c.ok(r.Core.Recipes(c.ctx, c.who, asked))
	})
	read(get, "/:name", func(c call) error {
		name := c.id()
		if version := c.QueryParam("version"); version != "" {
			name += "@" + version
		}
		return c.ok(r.Core.SavedRecipe(c.ctx, c.who, name))
	})
	read(get, "/:name/diff", func(c call) error {
		q := c.query()
		from, to := q.whole("from"), q.whole("to")
		if q.err != nil {
			return q.err
		}
		return c.ok(r.Core.DiffRecipe(c.ctx, c.who, c.id(), from, to))
	})
	change(put, "/:name", taking(func(c call, b api.RecipeRequest) error { return c.ok(r.Core.SaveRecipe(c.ctx, c.who, c.id(), b)) }))
	change(remove, "/:name", func(c call) error { return c.done(r.Core.DeleteRecipe(c.ctx, c.who, c.id())) })
	for path, accept := range map[string]bool{"/:name/accept": true, "/:name/reject": false} {
		change(post, path, taking(func(c call, b api.ProposalRequest) error {
			return c.ok(r.Core.DecideProposal(c.ctx, c.who, c.id(), b, accept))
		}))
	}
}
