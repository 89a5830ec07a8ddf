package mcp

import (
	"context"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

type (
	oneRecipe struct {
		Name string `json:"name"`
	}
	saveRecipeArguments struct {
		oneRecipe
		FromRun    string           `json:"from_run"`
		Steps      []browser.Action `json:"steps"`
		Variables  api.Variables    `json:"variables"`
		AcceptGaps bool             `json:"accept_gaps"`
	}
)

var _ = register("recipes", func(s *Server) map[string]tool {
	return map[string]tool{
		"recipes_list": define(core.Operate, func(ctx context.Context, c *call, q api.RecipeQuery) (api.RecipeList, error) {
			return s.core.Recipes(ctx, c.who, q)
		}),
		"recipe_get": define(core.Operate, func(ctx context.Context, c *call, a oneRecipe) (api.SavedRecipe, error) {
			return s.core.SavedRecipe(ctx, c.who, a.Name)
		}),
		"recipe_save": define(core.Operate, func(ctx context.Context, c *call, a saveRecipeArguments) (api.SavedRecipe, error) {
			body := api.RecipeRequest{FromRun: a.FromRun, AcceptGaps: a.AcceptGaps}
			body.Steps, body.Variables = a.Steps, a.Variables
			return s.core.SaveRecipe(ctx, c.who, a.Name, body)
		}),
	}
})
