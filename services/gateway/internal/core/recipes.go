package core

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/recipe"
	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/usecase/admission"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// namedRecipe is a recipe's subject, with the name and the version that were asked for.
type namedRecipe struct {
	*eventlog.Subject[*recipe.History]
	name    string
	version int
}

// loadRecipe reads "name" or "name@3". Whoever may not run it sees what it types masked.
func (c *Core) loadRecipe(ctx context.Context, who Caller, right Right, text string) (r namedRecipe, err error) {
	if err := who.May(right); err != nil {
		return r, err
	}
	if r.name, r.version, err = recipe.ParseName(text); err != nil {
		return r, err
	}
	log := c.node.Log
	if who.May(Operate) != nil {
		log = log.Public()
	}
	r.Subject, err = admission.LoadRecipe(ctx, log, who.Account, r.name)
	return r, err
}

// changeRecipe commits a decision about a recipe as a whole.
func (c *Core) changeRecipe(ctx context.Context, who Caller, text string, decide func(namedRecipe) ([]fact.Fact, error)) (namedRecipe, error) {
	r, err := c.loadRecipe(ctx, who, Operate, text)
	if err == nil && r.version != 0 {
		err = invalid("a version cannot be changed, so name the recipe without @%d", r.version)
	}
	if err != nil {
		return r, err
	}
	return r, r.Decide(context.WithoutCancel(ctx), who.Actor(), func(h *recipe.History) ([]fact.Fact, error) {
		// Others may run it with more rights than a restricted key has.
		if newest, err := h.Version(r.name, 0); err == nil && who.Restricted && newest.SavedBy != who.Actor().String() {
			return nil, fault.New(fault.Forbidden, "a restricted key may change only a recipe that it saved itself")
		}
		return decide(r)
	})
}

// SavedRecipe is a recipe's newest version, or with "name@3" that one.
func (c *Core) SavedRecipe(ctx context.Context, who Caller, name string) (api.SavedRecipe, error) {
	r, err := c.loadRecipe(ctx, who, Read, name)
	if err != nil {
		return api.SavedRecipe{}, err
	}
	return r.State.Version(r.name, r.version)
}

// SaveRecipe makes a recipe, or that of a run, the next version under a name. The same recipe again makes none.
func (c *Core) SaveRecipe(ctx context.Context, who Caller, name string, body api.RecipeRequest) (api.SavedRecipe, error) {
	content, err := c.recipeToSave(ctx, who, name, body)
	if err == nil {
		content, err = admission.CheckRecipe(content, body.StartURL)
	}
	if err != nil {
		return api.SavedRecipe{}, err
	}
	// A run has shown that its page has the roles that it names.
	if bad := script.CheckRoles(content.Steps); bad != nil && len(body.Steps) > 0 {
		return api.SavedRecipe{}, invalid("step %s (%s): %v", bad.At, bad.Field(), bad.Err)
	}
	for i, gap := range content.Gaps {
		content.Gaps[i].Accepted = gap.Accepted || (body.AcceptGaps && gap.Variable == "")
	}
	r, err := c.changeRecipe(ctx, who, name, func(r namedRecipe) ([]fact.Fact, error) { return r.State.Save(r.name, content, body.FromRun) })
	if err != nil {
		return api.SavedRecipe{}, err
	}
	return r.State.Version(r.name, 0)
}

func (c *Core) recipeToSave(ctx context.Context, who Caller, name string, body api.RecipeRequest) (api.Recipe, error) {
	switch {
	case body.FromRun != "" && (len(body.Steps) > 0 || body.StartURL != ""):
		return api.Recipe{}, invalid("from_run stands in place of steps and start_url, so send only one of them")
	case body.FromRun != "":
		content, err := c.Recipe(ctx, who, body.FromRun)
		if body.ResultSchema != nil {
			content.ResultSchema = body.ResultSchema
		}
		for name, value := range body.Variables {
			if err == nil {
				content.Variables[name] = value
			}
		}
		return content, err
	case len(body.Steps) == 0 && body.AcceptGaps:
		saved, err := c.SavedRecipe(ctx, who, name)
		return saved.Recipe, err
	}
	return body.Recipe, who.May(Operate)
}

// DeleteRecipe takes a recipe out of use. The runs that it has made keep their steps.
func (c *Core) DeleteRecipe(ctx context.Context, who Caller, name string) error {
	_, err := c.changeRecipe(ctx, who, name, func(r namedRecipe) ([]fact.Fact, error) {
		_, err := r.State.Version(r.name, 0)
		return fact.List(recipe.Deleted{}), err
	})
	return err
}

// DecideProposal accepts a run's repair as a recipe's next version, or rejects it.
func (c *Core) DecideProposal(ctx context.Context, who Caller, name string, p api.ProposalRequest, accept bool) (api.SavedRecipe, error) {
	if who.Restricted {
		return api.SavedRecipe{}, fault.New(fault.Forbidden, "a restricted key may not accept or reject a repair")
	}
	r, err := c.changeRecipe(ctx, who, name, func(r namedRecipe) ([]fact.Fact, error) { return r.State.Decide(r.name, p.RunID, accept) })
	if err != nil {
		return api.SavedRecipe{}, err
	}
	return r.State.Version(r.name, 0)
}

// DiffRecipe compares two versions. To is by default the newest, and from the one before it.
func (c *Core) DiffRecipe(ctx context.Context, who Caller, name string, from, to int) (api.RecipeDiff, error) {
	r, err := c.loadRecipe(ctx, who, Read, name)
	if err != nil {
		return api.RecipeDiff{}, err
	}
	after, err := r.State.Version(r.name, cmp.Or(to, r.version))
	if err != nil {
		return api.RecipeDiff{}, err
	}
	before, err := r.State.Version(r.name, cmp.Or(from, max(after.Version-1, 1)))
	if err != nil && from == 0 {
		before, err = after, nil // The versions before it were deleted.
	}
	return api.RecipeDiff{From: before.Version, To: after.Version, Changes: recipe.Diff(before.Recipe, after.Recipe)}, err
}

// Recipes lists the account's recipes by name.
func (c *Core) Recipes(ctx context.Context, who Caller, q api.RecipeQuery) (api.RecipeList, error) {
	list, limit := api.RecipeList{Recipes: []api.RecipeSummary{}}, cmp.Or(q.Limit, api.DefaultRunsLimit)
	if err := first(who.May(Read), between("limit", limit, 1, api.MaxRunsLimit)); err != nil {
		return list, err
	}
	subjects, err := c.node.Log.Subjects(ctx, streams.Recipe(who.Account, "*"))
	for i := 0; i < len(subjects) && err == nil; i++ {
		var s *eventlog.Subject[*recipe.History]
		if s, err = eventlog.Load(ctx, c.node.Log, subjects[i], &recipe.History{}); err != nil {
			break
		}
		if r, gone := s.State.Version("", 0); gone == nil && strings.ToLower(r.Name) > strings.ToLower(q.Before) {
			list.Recipes = append(list.Recipes, api.RecipeSummary{
				Name: r.Name, Version: r.Version, SavedAt: r.SavedAt, Steps: len(r.Steps), Variables: append([]string{}, script.Needs(r.Steps)...),
				OpenGaps: len(recipe.OpenGaps(r.Recipe)), Proposals: len(r.Proposals),
			})
		}
	}
	slices.SortFunc(list.Recipes, func(a, b api.RecipeSummary) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	if len(list.Recipes) > limit {
		list.Recipes, list.NextBefore = list.Recipes[:limit], &list.Recipes[limit-1].Name
	}
	return list, err
}
