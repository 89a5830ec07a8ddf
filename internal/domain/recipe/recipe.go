// Package recipe turns a successful run into script steps that repeat it with no model.
package recipe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// From derives the recipe of a chain of runs from their entries, oldest run
// first, read with their seals open. Its error is a *fault.Error.
func From(stories [][]fact.Entry) (api.Recipe, error) {
	d := draft{values: newValues(), steps: []browser.Action{}, gaps: []api.Gap{}}
	for _, story := range stories {
		for _, e := range story {
			d.apply(e.Fact)
		}
	}
	if !d.succeeded {
		return api.Recipe{}, fault.New(fault.Conflict, "only a run that completed with success has a recipe").
			Advise("Ask for the recipe of the last run of the chain, once it has succeeded.")
	}
	variables, withheld := d.values.publish(d.steps)
	gaps := append(slices.Clip(d.gaps), withheld...)
	slices.SortStableFunc(gaps, func(a, b api.Gap) int { return a.AfterStep - b.AfterStep })
	return api.Recipe{Steps: d.steps, Variables: variables, AllowMutations: d.request.AllowMutations, Policy: d.request.Policy, Gaps: gaps}, nil
}

// draft is a recipe as far as the facts have told it.
type draft struct {
	request   api.RunRequest
	steps     []browser.Action
	gaps      []api.Gap
	values    values
	succeeded bool

	// asked is the action that has no result yet, and url the page that it acts on.
	asked run.ActionRequested
	url   string
	// lost says that the browser went with that page, so the next one has to be opened.
	lost   bool
	signIn signIn
}

func (d *draft) apply(f fact.Fact) {
	switch f := f.(type) {
	case run.Created:
		d.begin(f)
	case run.Started:
		if d.lost {
			d.open(f.Answer.Location())
		}
		d.see(f.Answer)
	case run.ActionRequested:
		d.asked = f
	case run.ActionFinished:
		d.finished(f)
		d.see(f.Answer)
	case run.SessionLost, run.Closed:
		d.lost = true
	case run.ControlTaken:
		d.gap("A person took control of the browser at " + d.url + ". The steps do not repeat what they did.")
	case run.WriteRecorded:
		if f.Person != "" && f.Left() {
			address, _, _ := strings.Cut(f.URL, "?")
			d.gap(fmt.Sprintf("A person sent %s %s.", f.Method, address))
		}
	case run.Completed:
		d.succeeded = f.Result.Outcome == api.OutcomeSuccess
	}
}

func (d *draft) begin(f run.Created) {
	d.succeeded = false
	if d.request.Runtime != "" {
		return
	}
	d.request = f.Whole()
	d.values.adopt(d.request.Variables)
	if d.request.StartURL != "" {
		d.values.clear(browser.Action{URL: d.request.StartURL})
		d.steps = append(d.steps, browser.Action{Verb: browser.Navigate, URL: d.request.StartURL})
	}
}

func (d *draft) open(url string) {
	if strings.HasPrefix(url, "http") {
		d.steps = append(d.steps, browser.Action{Verb: browser.Navigate, URL: d.values.literal(url)})
	}
}

func (d *draft) see(a browser.Answer) {
	if a.Location() == "" {
		return
	}
	d.signIn.see(a, d.steps, a.Location() != d.url)
	d.url, d.lost = a.Location(), false
}

func (d *draft) finished(f run.ActionFinished) {
	asked := d.asked.Whole()
	d.values.learn(asked, f.Targets)
	switch a := f.Answer; {
	case f.Again || (f.Step == 0 && f.Call == ""):
	case a.Uncertain:
		d.gap(fmt.Sprintf("A %s at %s gave no result and may have taken effect. No step repeats it.", asked.Verb, d.url))
	case f.Step > 0:
		if a.ActionOK && f.Step <= len(d.request.Steps) {
			d.keep(d.request.Steps[f.Step-1], f)
		}
	case asked.Verb == browser.FillForm:
		d.fillForm(asked.Fields, f)
	case a.ActionOK:
		d.translate(asked, f)
	}
}

func (d *draft) gap(description string) {
	gap := api.Gap{AfterStep: len(d.steps), Description: description}
	if n := len(d.gaps); n == 0 || d.gaps[n-1] != gap {
		d.gaps = append(d.gaps, gap)
	}
}
