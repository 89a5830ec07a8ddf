package admission

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/check"
	"github.com/ramtrail/ramtrail/internal/domain/recipe"
	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// LoadRecipe reads the versions of an account's recipe.
func LoadRecipe(ctx context.Context, log *eventlog.Log, accountID, name string) (*eventlog.Subject[*recipe.History], error) {
	return eventlog.Load(ctx, log, streams.Recipe(accountID, recipe.ID(accountID, name)), &recipe.History{})
}

// Resolve gives a request that names a recipe its steps, the values of the variables
// that it leaves out, and the number of its version. The recipe's allow_mutations
// and policy are not taken: the request's own decide.
func (ad *Admission) Resolve(ctx context.Context, accountID string, r api.RunRequest) (api.RunRequest, error) {
	return ad.ResolveAs(ctx, accountID, r, "")
}

// ResolveAs is Resolve for a request that has made a run before, which ran this version.
// The recipe may have been changed or deleted since, and the request still means that run.
func (ad *Admission) ResolveAs(ctx context.Context, accountID string, r api.RunRequest, ran string) (api.RunRequest, error) {
	if r.Recipe == "" {
		return r, nil
	}
	name, version, err := recipe.ParseName(r.Recipe)
	if err == nil && (len(r.Steps) > 0 || r.Record) {
		err = check.Invalid("recipe stands in place of steps, so send only one of them")
	}
	if err != nil {
		return r, err
	}
	s, err := LoadRecipe(ctx, ad.node.Log, accountID, name)
	if err != nil {
		return r, err
	}
	ranName, ranVersion, _ := recipe.ParseName(ran) // It may be empty.
	saved, again := s.State.Ever(ranVersion)
	if !again || !strings.EqualFold(name, ranName) || cmp.Or(version, ranVersion) != ranVersion {
		if saved, err = s.State.Version(name, version); err != nil {
			return r, err
		}
	}
	if gaps := recipe.OpenGaps(saved.Recipe); len(gaps) > 0 {
		return r, fault.New(fault.Conflict, "the recipe %s has a gap after step %d: %s", recipe.Pinned(saved.Name, saved.Version), gaps[0].AfterStep, gaps[0].Description).
			Advise(`Add the steps that fill it and save the recipe without it, or save it with "accept_gaps": true.`)
	}
	variables := maps.Clone(saved.Variables)
	maps.Copy(variables, r.Variables)
	r.Runtime, r.Recipe = cmp.Or(r.Runtime, api.Script), recipe.Pinned(saved.Name, saved.Version)
	r.Steps, r.Variables = saved.Steps, variables
	if r.ResultSchema = unlessNull(r.ResultSchema); r.ResultSchema == nil {
		r.ResultSchema = saved.ResultSchema
	}
	return r, nil
}

// CheckRecipe returns a valid recipe in the form in which it is saved. A variable
// that has no default value is declared by a gap that names it.
func CheckRecipe(r api.Recipe, startURL string) (api.Recipe, error) {
	if len(r.Steps) == 0 {
		return r, check.Invalid("a recipe needs steps, or from_run")
	}
	r.Gaps, r.Variables = append([]api.Gap{}, r.Gaps...), maps.Clone(r.Variables)
	r.Steps = script.Clone(r.Steps)
	if script.Respell(r.Steps); strings.TrimSpace(startURL) != "" {
		r.Steps = slices.Insert(r.Steps, 0, browser.Action{Verb: browser.Navigate, URL: strings.TrimSpace(startURL)})
	}
	trial := api.RunRequest{
		Runtime: api.Script, ComputerID: "any", IdempotencyKey: "any",
		Steps: r.Steps, Variables: api.Variables{}, Policy: r.Policy, ResultSchema: r.ResultSchema, Gaps: r.Gaps,
	}
	maps.Copy(trial.Variables, r.Variables)
	var supplied []string
	for _, gap := range r.Gaps {
		supplied = append(supplied, gap.Variable)
	}
	for name, value := range r.Variables {
		if value == "" {
			supplied = append(supplied, name)
		}
	}
	trial, err := checkRequest(trial, supplied)
	if bad, ok := errors.AsType[*script.StepError](err); ok {
		return r, check.Invalid("step %s (%s): %v", bad.At, bad.Field(), bad.Err)
	}
	r.Policy, r.ResultSchema = trial.Policy, trial.ResultSchema
	return r, err
}

// Misspelt refuses a request for a recipe that gives a variable which no step uses, and leaves
// out one that a step does. It would do the job for the default value, which is seldom what was meant.
func Misspelt(asked, resolved api.RunRequest) error {
	if asked.Recipe == "" {
		return nil
	}
	needed := append(script.Needs(resolved.Steps), script.Placeholders(browser.Action{URL: asked.StartURL})...)
	unknown := slices.DeleteFunc(slices.Sorted(maps.Keys(asked.Variables)), func(name string) bool { return slices.Contains(needed, name) })
	if len(unknown) > 0 && len(asked.Variables)-len(unknown) < len(needed) {
		return check.Invalid("the recipe %s has no variable %.80q; it has %.500s", resolved.Recipe, unknown[0], strings.Join(needed, ", "))
	}
	return nil
}
