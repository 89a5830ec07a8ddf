package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/internal/domain/recipe"
	"github.com/ramtrail/ramtrail/internal/domain/scriptfile"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/client"
)

type recipesCommand struct {
	Save   recipesSave   `cmd:"" help:"Save a run's recipe, or a file, as the next version under a name."`
	List   recipesList   `cmd:"" help:"List the saved recipes."`
	Show   recipesShow   `cmd:"" help:"Print a recipe, to edit and save again."`
	Diff   recipesDiff   `cmd:"" help:"Show what changed between two versions, and what repairs propose."`
	Run    recipesRun    `cmd:"" help:"Run a recipe and follow it."`
	Accept recipesAccept `cmd:"" help:"Make a proposed repair the next version, or drop it."`
	Delete recipesDelete `cmd:"" help:"Take a recipe out of use."`
}

func (recipesCommand) Help() string {
	return `    ramtrail recipes save order --from-run RUN
    ramtrail recipes run order --var quantity=3 --allow-mutations
    ramtrail recipes show order > order.json && ramtrail recipes save order order.json
    ramtrail recipes diff order && ramtrail recipes accept order`
}

// oneRecipe is the argument of a command about one recipe.
type oneRecipe struct {
	Name string `arg:"" name:"recipe" help:"The recipe's name, or NAME@VERSION."`
}

type recipesSave struct {
	oneRecipe
	Source     string `arg:"" optional:"" predictor:"file" help:"A script's file, - for standard input, or the id of a run."`
	FromRun    string `placeholder:"RUN" help:"The successful run whose recipe it is."`
	Script     string `placeholder:"FILE" predictor:"file" help:"The file, as JSON or YAML."`
	AcceptGaps bool   `help:"Let it run in spite of its gaps."`
	query
}

func (c recipesSave) Run(ctx context.Context, env Env) error {
	body, file := api.RecipeRequest{FromRun: c.FromRun, AcceptGaps: c.AcceptGaps}, cmp.Or(c.Script, c.Source)
	switch {
	case c.FromRun == "" && strings.HasPrefix(c.Source, "run_") && !strings.Contains(c.Source, "."):
		body.FromRun = c.Source
	case file != "":
		script, err := readFile(file, env, scriptfile.Read)
		if err != nil {
			return err
		}
		body.StartURL, body.Recipe = script.StartURL, script.AsRecipe()
	case c.FromRun == "" && !c.AcceptGaps:
		return errors.New("give a script's file, or --from-run RUN")
	}
	return ask(c.query, env, func(gateway *client.Client) (api.SavedRecipe, error) { return gateway.SaveRecipe(ctx, c.Name, body) }, recipeRows)
}

func recipeRows(r api.SavedRecipe) [][]string {
	rows := [][]string{{"Recipe", recipe.Pinned(r.Name, r.Version)}, {"Steps", strconv.Itoa(len(r.Steps))}}
	for _, name := range slices.Sorted(maps.Keys(r.Variables)) {
		rows = append(rows, []string{"Variable", name + "=" + shorten(r.Variables[name], 60)})
	}
	for _, gap := range r.Gaps {
		rows = append(rows, []string{map[bool]string{false: "Gap", true: "Accepted gap"}[gap.Accepted], gap.Description})
	}
	if open := len(recipe.OpenGaps(r.Recipe)); open > 0 {
		rows = append(rows, []string{"Next", "It will not run with " + narrate.Count(open, "open gap") + ". Add steps, or save it with --accept-gaps."})
	}
	return rows
}

type recipesList struct{ query }

func (c recipesList) Run(ctx context.Context, env Env) error {
	return ask(c.query, env, func(gateway *client.Client) (api.RecipeList, error) {
		all := api.RecipeList{Recipes: []api.RecipeSummary{}}
		for next := new(""); next != nil; {
			page, err := gateway.Recipes(ctx, api.RecipeQuery{Limit: api.MaxRunsLimit, Before: *next})
			if err != nil {
				return all, err
			}
			all.Recipes, next = append(all.Recipes, page.Recipes...), page.NextBefore
		}
		return all, nil
	}, func(list api.RecipeList) [][]string {
		rows := [][]string{{"RECIPE", "VERSION", "SAVED", "STEPS", "OPEN GAPS", "PROPOSALS", "VARIABLES"}}
		for _, r := range list.Recipes {
			rows = append(rows, []string{
				r.Name, strconv.Itoa(r.Version), moment(r.SavedAt), strconv.Itoa(r.Steps), strconv.Itoa(r.OpenGaps), strconv.Itoa(r.Proposals),
				shorten(strings.Join(r.Variables, ", "), 60),
			})
		}
		return rows
	})
}

type recipesShow struct {
	oneRecipe
	query
}

func (c recipesShow) Run(ctx context.Context, env Env) error {
	c.JSON = true
	return ask(c.query, env, func(gateway *client.Client) (api.SavedRecipe, error) { return gateway.SavedRecipe(ctx, c.Name) }, nil)
}

type recipesDiff struct {
	oneRecipe
	From int `arg:"" optional:"" help:"The earlier version. Default: the one before the later."`
	To   int `arg:"" optional:"" help:"The later version. Default: the newest."`
	query
}

func (c recipesDiff) Run(ctx context.Context, env Env) error {
	var proposals []api.RecipeProposal
	return ask(c.query, env, func(gateway *client.Client) (api.RecipeDiff, error) {
		if newest, err := gateway.SavedRecipe(ctx, c.Name); err == nil && c.From == 0 {
			proposals = newest.Proposals
		}
		return gateway.DiffRecipe(ctx, c.Name, c.From, c.To)
	}, func(diff api.RecipeDiff) [][]string {
		rows := changeRows(fmt.Sprintf("Version %d to %d:", diff.From, diff.To), diff.Changes)
		for _, p := range proposals {
			rows = append(rows, changeRows(fmt.Sprintf("Proposed by %s for version %d:", p.RunID, p.Base), p.Changes)...)
		}
		return rows
	})
}

func changeRows(title string, changes []api.RecipeChange) [][]string {
	if len(changes) == 0 {
		title += " no change"
	}
	rows := [][]string{{title}}
	for _, change := range changes {
		rows = append(append(rows, field("- "+change.Where, string(change.Before))...), field("+ "+change.Where, string(change.After))...)
	}
	return rows
}

type recipesRun struct {
	oneRecipe
	runCommand
}

func (recipesRun) Help() string {
	return `The flags decide what the run may send, whatever the recipe says. With a goal, the model repairs a step that fails.

    ramtrail recipes run order --var quantity=3 --allow-mutations --authorize purchase
    ramtrail recipes run order@2 "Order three tins" --var quantity=3 --allow-mutations`
}

func (c recipesRun) Run(ctx context.Context, env Env) error {
	c.Recipe = c.Name
	return c.runCommand.Run(ctx, env)
}

type recipesAccept struct {
	oneRecipe
	RunID  string `arg:"" name:"run" optional:"" help:"The run that proposed it. Default: the only one."`
	Reject bool   `help:"Drop the proposal."`
	query
}

func (c recipesAccept) Run(ctx context.Context, env Env) error {
	return ask(c.query, env, func(gateway *client.Client) (api.SavedRecipe, error) {
		if c.Reject {
			return gateway.RejectRepair(ctx, c.Name, c.RunID)
		}
		return gateway.AcceptRepair(ctx, c.Name, c.RunID)
	}, recipeRows)
}

type recipesDelete struct {
	oneRecipe
	query
}

func (c recipesDelete) Run(ctx context.Context, env Env) error {
	return ask(c.query, env, func(gateway *client.Client) (api.Done, error) {
		return api.Done{OK: true}, gateway.DeleteRecipe(ctx, c.Name)
	}, func(api.Done) [][]string { return field("Deleted", c.Name) })
}
