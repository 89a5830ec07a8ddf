package client

import (
	"context"
	"net/http"
	"strconv"

	"github.com/ramtrail/ramtrail/pkg/api"
)

// SaveRecipe saves a recipe, or that of a run, as the next version under a name.
func (c *Client) SaveRecipe(ctx context.Context, name string, r api.RecipeRequest) (api.SavedRecipe, error) {
	return call[api.SavedRecipe](ctx, c, request{method: http.MethodPut, path: []string{"recipes", name}, body: r, repeatable: true})
}

// SavedRecipe returns a recipe's newest version, or for "name@3" that one.
func (c *Client) SavedRecipe(ctx context.Context, name string) (api.SavedRecipe, error) {
	return call[api.SavedRecipe](ctx, c, get(nil, "recipes", name))
}

// Recipes returns a page of the account's recipes, by name.
func (c *Client) Recipes(ctx context.Context, q api.RecipeQuery) (api.RecipeList, error) {
	return call[api.RecipeList](ctx, c, get(values("limit", strconv.Itoa(q.Limit), "before", q.Before), "recipes"))
}

// DiffRecipe compares two versions. With 0, to is the newest, and from the one before it.
func (c *Client) DiffRecipe(ctx context.Context, name string, from, to int) (api.RecipeDiff, error) {
	return call[api.RecipeDiff](ctx, c, get(values("from", strconv.Itoa(from), "to", strconv.Itoa(to)), "recipes", name, "diff"))
}

// DeleteRecipe takes a recipe out of use.
func (c *Client) DeleteRecipe(ctx context.Context, name string) error {
	_, err := call[api.Done](ctx, c, request{method: http.MethodDelete, path: []string{"recipes", name}})
	return err
}

// AcceptRepair makes the repair that a run proposed a recipe's next version. The run may be empty if only one waits.
func (c *Client) AcceptRepair(ctx context.Context, name, runID string) (api.SavedRecipe, error) {
	return call[api.SavedRecipe](ctx, c, post(api.ProposalRequest{RunID: runID}, "recipes", name, "accept").repeatableIf(runID != ""))
}

// RejectRepair drops the repair that a run proposed.
func (c *Client) RejectRepair(ctx context.Context, name, runID string) (api.SavedRecipe, error) {
	return call[api.SavedRecipe](ctx, c, post(api.ProposalRequest{RunID: runID}, "recipes", name, "reject"))
}
