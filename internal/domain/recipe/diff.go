package recipe

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// Diff lists what changed from one version to another. A step has its number in the later one, unless it was removed.
func Diff(from, to api.Recipe) []api.RecipeChange {
	changes := diffSteps(from.Steps, to.Steps)
	add := func(where string, before, after json.RawMessage) {
		if !bytes.Equal(before, after) {
			changes = append(changes, api.RecipeChange{Where: where, Before: before, After: after})
		}
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(from.Variables)), maps.Keys(to.Variables))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		add("variables."+name, variable(from, name), variable(to, name))
	}
	add("allow_mutations", encode(from.AllowMutations), encode(to.AllowMutations))
	add("policy", encode(from.Policy), encode(to.Policy))
	add("result_schema", encode(from.ResultSchema), encode(to.ResultSchema))
	add("gaps", encode(append([]api.Gap{}, from.Gaps...)), encode(append([]api.Gap{}, to.Gaps...)))
	return changes
}

func variable(r api.Recipe, name string) json.RawMessage {
	if value, ok := r.Variables[name]; ok {
		return encode(value)
	}
	return nil
}

func diffSteps(from, to []browser.Action) []api.RecipeChange {
	before, after := listSteps(from), listSteps(to)
	changes := []api.RecipeChange{}
	for _, op := range difflib.NewMatcher(before.lines, after.lines).GetOpCodes() {
		for i, j := op.I1, op.J1; op.Tag != 'e' && (i < op.I2 || j < op.J2); i, j = i+1, j+1 {
			var change api.RecipeChange
			if i < op.I2 {
				change.Where, change.Before = before.places[i], bytes.TrimSpace([]byte(before.lines[i]))
			}
			if j < op.J2 {
				change.Where, change.After = after.places[j], bytes.TrimSpace([]byte(after.lines[j]))
			}
			changes = append(changes, change)
		}
	}
	return changes
}

// listing is a script with a line for each step, indented by its loops.
type listing struct{ places, lines []string }

func listSteps(steps []browser.Action) (l listing) {
	script.Walk(steps, func(at script.Position, step *browser.Action) {
		alone := *step
		alone.Steps = nil
		l.places = append(l.places, "step "+at.String())
		l.lines = append(l.lines, string(append(bytes.Repeat([]byte(" "), len(at)), encode(alone)...)))
	})
	return l
}
