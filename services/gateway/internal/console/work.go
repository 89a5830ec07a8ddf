package console

import (
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// workForm is the choices of a form that says what a batch or a schedule runs.
type workForm struct {
	api.ComputerList
	Recipes []api.RecipeSummary
	Brain   bool
}

func (v *visit) workForm() (f workForm, err error) {
	if f.ComputerList, err = v.core.Computers(v.ctx, v.who); err != nil {
		return f, err
	}
	status, err := v.core.Status(v.ctx, v.who, "")
	f.Brain = status.Brain.Configured
	for q := (api.RecipeQuery{Limit: api.MaxRunsLimit}); err == nil; {
		var page api.RecipeList
		page, err = v.core.Recipes(v.ctx, v.who, q)
		if f.Recipes = append(f.Recipes, page.Recipes...); page.NextBefore == nil {
			break
		}
		q.Before = *page.NextBefore
	}
	return f, err
}

// work is the run that the template "work" asks for.
func (v *visit) work() (api.RunRequest, error) {
	r := api.RunRequest{ComputerID: v.text("computer_id"), Recipe: v.text("recipe"), Prompt: v.text("prompt"), StartURL: v.text("start_url")}
	if r.Recipe == "" && r.Prompt == "" {
		return r, fault.New(fault.InvalidRequest, "pick a recipe, or give a goal")
	}
	if r.Recipe != "" && v.ticked("read_requests") {
		saved, err := v.core.SavedRecipe(v.ctx, v.who, r.Recipe)
		if err != nil {
			return r, err
		}
		r.Policy.ReadRequests = saved.Policy.ReadRequests
	}
	return r, v.permit(&r)
}
