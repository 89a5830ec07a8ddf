package api

import (
	"encoding/json"
	"time"
)

// RecipeRequest is the body of PUT /api/recipes/{name}: a recipe, or from_run.
// What GET gave may be sent back as it is.
type RecipeRequest struct {
	SavedRecipe
	// FromRun names a successful run, whose recipe is saved.
	FromRun string `json:"from_run,omitempty"`
	// StartURL becomes the first step, as in a script's file.
	StartURL string `json:"start_url,omitempty"`
	// AcceptGaps accepts every gap. Sent alone, it accepts those of the newest version.
	AcceptGaps bool `json:"accept_gaps,omitempty"`
}

// SavedRecipe is one version of a recipe. Its allow_mutations and policy say what a run
// of it needs, and grant nothing: the run's own decide.
type SavedRecipe struct {
	Name    string `json:"name,omitempty"`
	Version int    `json:"version,omitempty"`
	Recipe
	// SourceRunID is the run that it was made from, or that repaired it.
	SourceRunID string    `json:"source_run_id,omitempty"`
	SavedAt     time.Time `json:"saved_at,omitzero"`
	SavedBy     string    `json:"saved_by,omitempty"`
	// Latest is the number of the newest version.
	Latest int `json:"latest_version,omitempty"`
	// Proposals are repairs of the newest version that wait to be accepted.
	Proposals []RecipeProposal `json:"proposals,omitempty"`
}

// RecipeProposal is a version that a run's repair proposes.
type RecipeProposal struct {
	RunID string    `json:"run_id"`
	At    time.Time `json:"at"`
	// Base is the version that was repaired.
	Base    int            `json:"base_version"`
	Changes []RecipeChange `json:"changes"`
}

// RecipeChange is one difference between two versions. Before is absent for what was added, and After for what was removed.
type RecipeChange struct {
	// Where is "step 3", "step 3.1" inside a loop, or the name of a field.
	Where  string          `json:"where"`
	Before json.RawMessage `json:"before,omitempty"`
	After  json.RawMessage `json:"after,omitempty"`
}

// RecipeDiff is the answer of GET /api/recipes/{name}/diff.
type RecipeDiff struct {
	From    int            `json:"from"`
	To      int            `json:"to"`
	Changes []RecipeChange `json:"changes"`
}

// ProposalRequest is the body of POST /api/recipes/{name}/accept and /reject.
type ProposalRequest struct {
	// RunID picks the proposal. It may be left out when there is one.
	RunID string `json:"run_id,omitempty"`
}

// RecipeSummary is a recipe's line in a list.
type RecipeSummary struct {
	Name    string    `json:"name"`
	Version int       `json:"version"`
	SavedAt time.Time `json:"saved_at"`
	Steps   int       `json:"steps"`
	// Variables are the names that its steps use.
	Variables []string `json:"variables"`
	// OpenGaps counts the gaps that keep it from running.
	OpenGaps  int `json:"open_gaps"`
	Proposals int `json:"proposals"`
}

// RecipeQuery is the query of GET /api/recipes.
type RecipeQuery struct {
	Limit int `json:"limit,omitempty"`
	// Before is the NextBefore of the previous page.
	Before string `json:"before,omitempty"`
}

// RecipeList is a page of recipes, by name. NextBefore is null on the last page.
type RecipeList struct {
	Recipes    []RecipeSummary `json:"recipes"`
	NextBefore *string         `json:"next_before"`
}
