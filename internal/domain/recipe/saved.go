package recipe

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/check"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// maxVersions bounds a recipe's history, which each run of it reads, and maxProposals the repairs that wait at once.
const (
	maxVersions  = 1000
	maxProposals = 10
)

// Saved is a new version of a recipe. What its steps would type, and its variables, are masked.
type Saved struct {
	Name    string      `json:"name"`
	Version int         `json:"version"`
	Recipe  api.Recipe  `json:"recipe"`
	Run     string      `json:"run_id,omitempty"`
	Sealed  *run.Script `json:"-"`
}

// Deleted takes a recipe out of use. One that is saved under its name again goes on with its numbers.
type Deleted struct{}

// Proposed is the repairs that a run made to a version, and with which it succeeded.
type Proposed struct {
	Run   string        `json:"run_id"`
	Base  int           `json:"base_version"`
	Mends []script.Mend `json:"mends"`
}

// Rejected drops a proposal.
type Rejected struct {
	Run string `json:"run_id"`
}

// Facts lists every fact of a saved recipe.
func Facts() []fact.Fact { return fact.List(Saved{}, Deleted{}, Proposed{}, Rejected{}) }

func (Saved) Type() string    { return "recipe.saved" }
func (Deleted) Type() string  { return "recipe.deleted" }
func (Proposed) Type() string { return "recipe.proposed" }
func (Rejected) Type() string { return "recipe.rejected" }

var validName = regexp.MustCompile(`^[\p{L}\p{N}]([\p{L}\p{M}\p{N}_. -]{0,78}[\p{L}\p{M}\p{N}_-])?$`)

// ParseName reads "name" or "name@3". The version is 0 for the newest.
func ParseName(text string) (name string, version int, err error) {
	name, number, pinned := strings.Cut(strings.TrimSpace(text), "@")
	if !validName.MatchString(name) {
		return "", 0, check.Invalid("a recipe's name is 1 to 80 letters, digits, spaces, dots, hyphens or underscores, and %.100q is not", name)
	}
	if version, err = strconv.Atoi(number); pinned && (err != nil || version < 1) {
		return "", 0, check.Invalid("a recipe's version is a number from 1, as in %s@3, and %.40q is not", name, number)
	}
	return name, version, nil
}

// Pinned names one version, as a run records it.
func Pinned(name string, version int) string { return name + "@" + strconv.Itoa(version) }

// ID stands for a recipe's name in its subject, whatever its letter case.
func ID(account, name string) string { return fact.DeriveID("rcp", account, strings.ToLower(name)) }

// History is the state of a recipe's subject. The zero value has no versions.
type History struct {
	// versions has all that were ever saved. Those before first were deleted.
	versions  []api.SavedRecipe
	first     int
	proposals []fact.Entry
	// rejected are the mends that were turned down for the newest version.
	rejected [][]script.Mend
}

// Apply implements eventlog.State.
func (h *History) Apply(e fact.Entry) {
	switch f := e.Fact.(type) {
	case Saved:
		if f.Sealed != nil {
			f.Recipe.Steps, f.Recipe.Variables = f.Sealed.Steps, f.Sealed.Variables
		}
		if f.Recipe.Variables == nil {
			f.Recipe.Variables = api.Variables{}
		}
		h.versions = append(h.versions, api.SavedRecipe{Name: f.Name, Version: f.Version, Recipe: f.Recipe, SourceRunID: f.Run, SavedAt: e.At, SavedBy: e.Actor.String()})
		h.proposals, h.rejected = nil, nil
	case Deleted:
		h.first, h.proposals = len(h.versions), nil
	case Proposed:
		h.proposals = append(h.proposals, e)
	case Rejected:
		if i := slices.IndexFunc(h.proposals, func(e fact.Entry) bool { return proposed(e).Run == f.Run }); i >= 0 {
			h.rejected, h.proposals = append(h.rejected, proposed(h.proposals[i]).Mends), slices.Delete(h.proposals, i, i+1)
		}
	}
}

func proposed(e fact.Entry) Proposed {
	p, _ := e.Fact.(Proposed)
	return p
}

// Exists reports whether the recipe has a version that is not deleted.
func (h *History) Exists() bool { return len(h.versions) > h.first }

// Ever is a version whether or not it has been deleted since.
func (h *History) Ever(version int) (api.SavedRecipe, bool) {
	if version < 1 || version > len(h.versions) {
		return api.SavedRecipe{}, false
	}
	return h.versions[version-1], true
}

// Version is one version, or with 0 the newest. Its error is a *fault.Error.
func (h *History) Version(name string, version int) (api.SavedRecipe, error) {
	latest := len(h.versions)
	if version == 0 {
		version = latest
	}
	switch {
	case !h.Exists():
		return api.SavedRecipe{}, fault.New(fault.NotFound, "there is no recipe %.140q", name).Advise("GET /api/recipes lists them.")
	case version <= h.first || version > latest:
		return api.SavedRecipe{}, fault.New(fault.NotFound, "the recipe %q has versions %d to %d, and no version %d", name, h.first+1, latest, version)
	}
	saved := h.versions[version-1]
	saved.Latest = latest
	for _, e := range h.proposals {
		if p := proposed(e); p.Base == version {
			saved.Proposals = append(saved.Proposals, api.RecipeProposal{RunID: p.Run, At: e.At, Base: p.Base, Changes: Diff(saved.Recipe, repaired(saved.Recipe, p))})
		}
	}
	return saved, nil
}

func repaired(r api.Recipe, p Proposed) api.Recipe {
	r.Steps, r.Gaps = script.Mended(r.Steps, p.Mends), slices.Clone(r.Gaps)
	for i, gap := range r.Gaps {
		for _, mend := range p.Mends {
			if mend.Before != nil && len(mend.Path) == 1 && mend.Path[0] <= gap.AfterStep {
				r.Gaps[i].AfterStep++
			}
		}
	}
	return r
}

// Save makes a valid recipe the next version, unless the newest is the same.
func (h *History) Save(name string, r api.Recipe, sourceRun string) ([]fact.Fact, error) {
	if h.Exists() && len(Diff(h.versions[len(h.versions)-1].Recipe, r)) == 0 {
		return nil, nil
	}
	if len(h.versions) >= maxVersions {
		return nil, fault.New(fault.Conflict, "the recipe %q has had %d versions, which is the limit", name, maxVersions).Advise("Save it under another name.")
	}
	saved := Saved{Name: name, Version: len(h.versions) + 1, Recipe: r, Run: sourceRun, Sealed: &run.Script{Steps: r.Steps, Variables: r.Variables}}
	saved.Recipe.Steps, saved.Recipe.Variables = script.Masked(r.Steps), api.Variables{}
	for name := range r.Variables {
		saved.Recipe.Variables[name] = browser.Mask
	}
	return fact.List(saved), nil
}

// Propose offers a run's repairs, unless their version is no longer the newest or the same ones have been offered.
func (h *History) Propose(p Proposed) []fact.Fact {
	same := func(mends []script.Mend) bool { return bytes.Equal(encode(mends), encode(p.Mends)) }
	offered := slices.ContainsFunc(h.proposals, func(e fact.Entry) bool { return proposed(e).Run == p.Run || same(proposed(e).Mends) })
	if !h.Exists() || p.Base != len(h.versions) || offered || slices.ContainsFunc(h.rejected, same) || len(h.proposals) >= maxProposals {
		return nil
	}
	return fact.List(p)
}

// Decide accepts a proposal as the next version, or rejects it. The run may be empty if only one waits.
func (h *History) Decide(name, runID string, accept bool) ([]fact.Fact, error) {
	base, err := h.Version(name, 0)
	i := slices.IndexFunc(h.proposals, func(e fact.Entry) bool { return proposed(e).Run == runID || (runID == "" && len(h.proposals) == 1) })
	switch {
	case err != nil:
		return nil, err
	case i < 0 && accept && runID != "" && base.SourceRunID == runID:
		return nil, nil
	case i < 0 && runID == "" && len(h.proposals) > 1:
		return nil, check.Invalid("run_id is required, since %d proposals wait", len(h.proposals))
	case i < 0:
		return nil, fault.New(fault.Conflict, "no such proposal waits for version %d of the recipe %q", base.Version, name)
	case !accept:
		return fact.List(Rejected{Run: proposed(h.proposals[i]).Run}), nil
	}
	p := proposed(h.proposals[i])
	return h.Save(base.Name, repaired(base.Recipe, p), p.Run)
}

// OpenGaps lists the gaps that keep a saved recipe from running: those that nobody has accepted, and that no variable fills.
func OpenGaps(r api.Recipe) []api.Gap {
	return slices.DeleteFunc(slices.Clone(r.Gaps), func(gap api.Gap) bool { return gap.Accepted || gap.Variable != "" })
}

func encode(value any) json.RawMessage {
	data, _ := json.Marshal(value) // It was read from JSON.
	return data
}
