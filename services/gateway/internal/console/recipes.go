package console

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/internal/domain/recipe"
	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/internal/domain/scriptfile"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

var _ = register(section{
	Title: "Recipes", Path: "/recipes", Order: 30, Inbox: proposedRepairs,
	Done: map[string]string{
		"recipe-saved": "The recipe was saved.", "recipe-deleted": "The recipe was deleted.",
		"repair-accepted": "The repair is the new version.", "repair-rejected": "The repair was dropped.",
	},
	Routes: []route{
		get("/recipes", core.Read, recipesPage),
		post("/recipes", core.Operate, saveRecipe, recipesPage),
		post("/recordings", core.Operate, startRecording, recipesPage).creating(),
		get("/recipes/{id}", core.Read, recipePage),
		post("/recipes/{id}", core.Operate, saveRecipe, recipePage),
		post("/recipes/{id}/run", core.Operate, runRecipe, recipePage).creating(),
		post("/recipes/{id}/repair", core.Operate, decideRepair, recipePage),
		post("/recipes/{id}/delete", core.Operate, deleteRecipe, recipePage),
	},
})

func recipePath(name string) string { return "/recipes/" + url.PathEscape(name) }

func recipesPage(v *visit) error {
	list, err := v.core.Recipes(v.ctx, v.who, api.RecipeQuery{Before: v.r.URL.Query().Get("before")})
	if err != nil {
		return err
	}
	computers, err := v.core.Computers(v.ctx, v.who)
	if err != nil {
		return err
	}
	return v.show("recipes", struct {
		api.RecipeList
		api.ComputerList
		Pager   pager
		FromRun string
	}{list, computers, v.pager(list.NextBefore), v.r.FormValue("from_run")})
}

// shownRecipe is one version, as its page shows it.
type shownRecipe struct {
	api.SavedRecipe
	api.ComputerList
	Brain bool
	// Changes are those since the version before.
	Changes api.RecipeDiff
	By      string
}

// shownStep is a step's line.
type shownStep struct {
	Number, Words string
	browser.Action
}

// Lines lists the steps, with those of loops.
func (r shownRecipe) Lines() (lines []shownStep) {
	script.Walk(r.Steps, func(at script.Position, step *browser.Action) {
		lines = append(lines, shownStep{at.String(), narrate.Step(*step), *step})
	})
	return lines
}

// Needs lists the variables that a run of it takes.
func (r shownRecipe) Needs() []string { return script.Needs(r.Steps) }

// Secret reports whether a variable's value is to stay off the page.
func (r shownRecipe) Secret(name string) bool {
	_, hasDefault := r.Variables[name]
	return !hasDefault || core.SecretVariable(api.RunRequest{Steps: r.Steps}, name)
}

// OpenGaps lists the gaps that keep it from running.
func (r shownRecipe) OpenGaps() []api.Gap { return recipe.OpenGaps(r.Recipe) }

// Earlier is the number of the version before.
func (r shownRecipe) Earlier() int { return r.Version - 1 }

// Source is the recipe as a file would hold it.
func (r shownRecipe) Source() (string, error) {
	text, err := json.MarshalIndent(r.Recipe, "", "  ")
	return string(text), err
}

func recipePage(v *visit) (err error) {
	var page shownRecipe
	if page.SavedRecipe, err = v.core.SavedRecipe(v.ctx, v.who, v.id()); err != nil {
		return err
	}
	_, saver, _ := strings.Cut(page.SavedBy, ":")
	status, noStatus := v.core.Status(v.ctx, v.who, "")
	page.By, page.Brain = v.nameOf(saver), noStatus == nil && status.Brain.Configured
	if page.ComputerList, err = v.core.Computers(v.ctx, v.who); err == nil {
		page.Changes, err = v.core.DiffRecipe(v.ctx, v.who, v.id(), 0, 0)
	}
	if err != nil {
		return err
	}
	return v.show("recipe", page)
}

func saveRecipe(v *visit) error {
	body := api.RecipeRequest{FromRun: v.text("from_run"), AcceptGaps: v.ticked("accept_gaps")}
	if v.ticked("script") {
		file, err := scriptfile.Read(strings.NewReader(v.r.PostFormValue("script")))
		if err != nil {
			return fault.New(fault.InvalidRequest, "script cannot be read: %v", err)
		}
		body.StartURL, body.Recipe = file.StartURL, file.AsRecipe()
	}
	saved, err := v.core.SaveRecipe(v.ctx, v.who, cmp.Or(v.id(), v.text("name")), body)
	return v.then(recipePath(saved.Name)+"?done=recipe-saved", err)
}

func startRecording(v *visit) error {
	answer, err := v.core.CreateRun(v.ctx, v.who, api.RunRequest{
		Runtime: api.Script, Record: true, StartURL: v.text("start_url"), ComputerID: v.text("computer_id"), IdempotencyKey: v.once(),
	})
	return v.then("/runs/"+answer.Run.ID, err)
}

// runRecipe starts the version that the page showed. Only the form's boxes say what the run may do.
func runRecipe(v *visit) error {
	saved, err := v.core.SavedRecipe(v.ctx, v.who, v.id())
	if err != nil {
		return err
	}
	r := api.RunRequest{
		Runtime: api.Script, Recipe: v.id(), ComputerID: v.text("computer_id"), IdempotencyKey: v.once(), Prompt: v.text("prompt"),
		Policy: api.Policy{AllowedOrigins: saved.Policy.AllowedOrigins, ReadRequests: saved.Policy.ReadRequests}, Variables: api.Variables{},
	}
	page := shownRecipe{SavedRecipe: saved}
	for _, name := range page.Needs() {
		if value := v.r.PostForm.Get(variablePrefix + name); value != "" || !page.Secret(name) {
			r.Variables[name] = strings.ReplaceAll(value, "\r\n", "\n")
		}
	}
	if err := v.permit(&r); err != nil {
		return err
	}
	answer, err := v.core.CreateRun(v.ctx, v.who, r)
	return v.then("/runs/"+answer.Run.ID, err)
}

func decideRepair(v *visit) error {
	accept := v.text("decision") == "accept"
	_, err := v.core.DecideProposal(v.ctx, v.who, v.id(), api.ProposalRequest{RunID: v.text("run_id")}, accept)
	return v.then(recipePath(v.id())+map[bool]string{true: "?done=repair-accepted", false: "?done=repair-rejected"}[accept], err)
}

func deleteRecipe(v *visit) error {
	return v.then("/recipes?done=recipe-deleted", v.core.DeleteRecipe(v.ctx, v.who, v.id()))
}

func proposedRepairs(v *visit) (items []inboxItem, err error) {
	list, err := v.core.Recipes(v.ctx, v.who, api.RecipeQuery{Limit: api.MaxRunsLimit})
	for _, r := range slices.DeleteFunc(list.Recipes, func(r api.RecipeSummary) bool { return r.Proposals == 0 }) {
		items = append(items, inboxItem{
			Title: r.Name, Words: narrate.Count(r.Proposals, "repair") + " of this recipe to accept or drop.", Needs: "review",
			Link: home + recipePath(r.Name), Since: r.SavedAt, Right: core.Operate,
		})
	}
	return items, err
}
