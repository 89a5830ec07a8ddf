// Package recipe turns a successful run into script steps that repeat it with no
// model, and keeps the versions of a recipe that is saved under a name.
package recipe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// From derives the recipe of a chain of runs from their entries, oldest run
// first, read with their seals open. What a person showed to a run comes among its
// entries, before its writes. Its error is a *fault.Error.
func From(stories [][]fact.Entry) (api.Recipe, error) {
	d := draft{values: newValues(), downloads: map[string]bool{}, script: scriptRun{targets: map[string]browser.Target{}}}
	for _, story := range stories {
		for i, e := range story {
			if shown, ok := e.Fact.(action.Shown); !ok {
				d.apply(e.Fact)
			} else if i+1 == len(story) || !typedOn(shown, story[i+1].Fact) {
				d.shown(shown, e.ID)
			}
		}
	}
	if d.result == nil || d.result.Outcome != api.OutcomeSuccess {
		return api.Recipe{}, fault.New(fault.Conflict, "only a run that completed with success has a recipe").
			Advise("Ask for the recipe of the last run of the chain, once it has succeeded.")
	}
	r := api.Recipe{AllowMutations: d.request.AllowMutations, Policy: d.request.Policy, ResultSchema: d.request.ResultSchema}
	switch {
	case !d.agentic:
		d.keepScript(len(d.request.Steps))
	case d.firstRelease:
		// Its data was never traced to the page, so no step could meet the schema.
		r.ResultSchema = nil
	default:
		r.ResultSchema = d.extractData()
	}
	d.declareWrites()
	r.Steps, r.Gaps = d.finish()
	if d.request.Record {
		r.AllowMutations = slices.ContainsFunc(r.Steps, func(a browser.Action) bool { return len(a.Sends) > 0 })
	}
	variables, withheld := d.values.publish(r.Steps)
	r.Variables, r.Gaps = variables, append(r.Gaps, withheld...)
	slices.SortStableFunc(r.Gaps, func(a, b api.Gap) int { return a.AfterStep - b.AfterStep })
	return r, nil
}

// draft is a recipe as far as the facts have told it.
type draft struct {
	request api.RunRequest
	steps   []*step
	// gaps count their steps among all that were drafted.
	gaps   []api.Gap
	values values
	result *api.Result
	// agentic says that a model had the last word.
	agentic bool
	traced  []browser.Action
	// firstRelease says that the last model call was made by the first release. Programs have
	// read such a run's recipe, so it keeps the steps and the gaps that it had.
	firstRelease bool

	// asked is the action that has no result yet, and page what it acts on.
	asked run.ActionRequested
	page  page
	// waiting is a model's action whose write waits for a person. A later look completes it.
	waiting *run.ActionRequested
	// lost says that the browser went with that page, so the next one has to be opened.
	lost         bool
	writes       ledger
	downloads    map[string]bool
	lastDownload string
	// readFile says that the model read a file after its last step.
	readFile bool
	script   scriptRun
	signIn   signIn
}

// step is a step of a draft, with what the run showed of it.
type step struct {
	browser.Action
	target        browser.Target
	before, after page
	// during are the writes that came while it was done, and late those before the next step.
	during, late []*sent
	// value is what it extracted.
	value json.RawMessage
	// void says that it did nothing, since its dialog was dismissed. Dropped leaves it out of the recipe.
	void, dropped bool
	// signsIn says that it is part of a sign-in, and written that a script had it.
	signsIn, written bool
	expect           *browser.Action
	// shownAt is the position in the ledger at which a person did it.
	shownAt int
}

// page is what a run saw of a page.
type page struct {
	url, text string
	// messages came and went on the way to it.
	messages []string
}

func pageOf(a browser.Answer) page {
	if a.Page != nil {
		return page{url: a.Page.URL, text: a.Page.Text, messages: a.Page.Messages}
	}
	return page{url: a.URL, text: a.Text, messages: a.Messages}
}

func (d *draft) apply(f fact.Fact) {
	switch f := f.(type) {
	case run.Created:
		d.begin(f)
	case run.Started:
		if d.lost && d.agentic {
			d.open(f.Answer.Location())
		}
		d.see(f.Answer)
	case run.ActionRequested:
		d.asked, d.writes.open = f, f.N
	case run.ActionFinished:
		d.finished(f)
	case run.ModelRequested:
		d.firstRelease = f.Wording == 0
	case run.SessionLost:
		d.lost = true
	case run.Closed:
		d.lost, d.traced = true, f.Traced
	case run.HandedOver:
		d.handedOver(f)
	case run.Repaired:
		d.repaired(f)
	case run.ControlTaken:
		if !d.request.Record {
			d.gap("A person took control of the browser at " + d.page.url + ". The steps do not repeat what they did.")
		}
	case run.WriteRecorded:
		d.record(f.Write)
	case run.Completed:
		d.result = &f.Result
	}
}

func (d *draft) begin(f run.Created) {
	if d.result, d.writes.known, d.writes.shown = nil, map[int]*sent{}, nil; d.request.Runtime != "" {
		d.values.goal += "\n" + f.Message
		return
	}
	d.request = f.Whole()
	d.agentic, d.values.goal = d.request.Runtime == api.Agent, d.request.Prompt
	d.values.adopt(d.request.Variables)
	if d.request.StartURL != "" {
		d.values.clear(browser.Action{URL: d.request.StartURL})
		d.add(browser.Action{Verb: browser.Navigate, URL: d.request.StartURL}, browser.Target{})
	}
}

func (d *draft) open(url string) {
	if strings.HasPrefix(url, "http") {
		d.add(browser.Action{Verb: browser.Navigate, URL: d.values.literal(url)}, browser.Target{})
	}
}

// add drafts a step. One that did nothing, and that this one does again, is dropped.
func (d *draft) add(a browser.Action, target browser.Target) *step {
	for _, earlier := range slices.Backward(d.steps) {
		if earlier.Verb != browser.DialogPolicy {
			earlier.dropped = earlier.dropped || (!earlier.written && earlier.didNothing() && string(encode(earlier.Action)) == string(encode(a)))
			break
		}
	}
	s := &step{Action: a, target: target, before: d.page}
	d.steps, d.readFile = append(d.steps, s), false
	return s
}

func (d *draft) see(a browser.Answer) {
	if a.Location() == "" {
		return
	}
	seen := pageOf(a)
	d.signIn.see(a, d.steps, seen.url != d.page.url)
	d.arrive(seen)
}

func (d *draft) arrive(seen page) {
	if n := len(d.steps); n > 0 {
		// What a step leads to may take a second look to show.
		last := d.steps[n-1]
		last.after = page{url: seen.url, text: last.after.text + "\n" + seen.text, messages: slices.Concat(last.after.messages, seen.messages)}
	}
	d.page, d.lost = seen, false
}

func (d *draft) finished(f run.ActionFinished) {
	requested, first := d.asked, len(d.steps)
	if d.waiting != nil && requested.Call == "" && requested.Step == 0 && requested.Resumes {
		requested = *d.waiting
	}
	if d.waiting = nil; f.Again && requested.Call != "" {
		d.waiting = &requested
	}
	asked := requested.Whole()
	d.values.learn(asked, f.Targets)
	for _, file := range f.Answer.Downloads {
		d.downloads[file.ID], d.lastDownload = true, file.ID
	}
	switch a := f.Answer; {
	case f.Again || requested.Aside || d.script.repairing || (requested.Step == 0 && requested.Call == ""):
	case requested.Step > 0:
		d.scriptStep(requested.Position(), f)
	case a.Uncertain:
		d.gap(fmt.Sprintf("A %s at %s gave no result and may have taken effect. No step repeats it.", asked.Verb, d.page.url))
	case asked.Verb == browser.FillForm:
		d.fillForm(asked.Fields, f)
	case a.ActionOK:
		d.translate(asked, f)
	}
	if !f.Again {
		d.settleWrites(len(d.steps) > first, f.Answer.ActionOK)
	}
	d.see(f.Answer)
}

func (d *draft) gap(description string) {
	gap := api.Gap{AfterStep: len(d.steps), Description: description}
	if n := len(d.gaps); n == 0 || d.gaps[n-1] != gap {
		d.gaps = append(d.gaps, gap)
	}
}

// finish lists the steps that stay, each with its expect, and places the gaps among them.
func (d *draft) finish() (steps []browser.Action, gaps []api.Gap) {
	steps, gaps = []browser.Action{}, []api.Gap{}
	counts := []int{0}
	for _, s := range d.steps {
		if s.Verb == browser.Wait && !s.written {
			// What it waits for may be named only by a later step.
			s.Text = script.Generalize(s.Text, browser.PlainText, d.values.distinctive())
		}
		if !s.dropped {
			steps = append(steps, s.Action)
			if !s.written && !s.Optional && byPosition(s.Action) {
				gaps = append(gaps, api.Gap{AfterStep: len(steps) - 1, Description: fmt.Sprintf(
					"Step %d knows its element (%.80q) only by its place on the page, where another may stand next time. Give it a locator.", len(steps), cmp.Or(s.As, s.target.Label))})
			}
		}
		if s.expect != nil && !s.dropped {
			steps = append(steps, *s.expect)
		}
		counts = append(counts, len(steps))
	}
	for _, gap := range d.gaps {
		gap.AfterStep = counts[gap.AfterStep]
		gaps = append(gaps, gap)
	}
	if len(steps) > 0 && !d.signIn.met {
		steps[0].SignIn = true
	}
	return steps, gaps
}
