package recipes_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

func (c clerk) learnToDelete() {
	c.t.Helper()
	saved := c.learn("delete", "Delete the customer with the ID 7.", allowed(rig.M{"start_url": c.url + "/"}), clickInRow("| 7 |", "Delete"), done)
	rig.Equal(c.t, "the variables", saved.At("variables").String(), `{"id":"7"}`)
	rig.Equal(c.t, "the write", saved.Str("steps.1.sends.0.url"), c.url+"/customers/*/delete")
	c.hasten("delete")
}

func (c clerk) learnToAdd(first ...standin.Script) {
	c.t.Helper()
	c.learn("add", "Add a customer.", allowed(rig.M{"start_url": c.url + "/"}), append(first, standin.Fill("Full name", "Mary Jackson"), standin.Click("Add customer"), done)...)
	c.hasten("add")
}

func TestARecipeDoesTheRightThingOrStopsAsItsPageChanges(t *testing.T) {
	c := newClerk(t)
	c.learnToDelete()
	for seed := uint64(1); seed <= 10; seed++ {
		random := rand.New(rand.NewPCG(seed, 2))
		id, renamed, removed := []int{7, 70, 17, 9}[random.IntN(4)], seed%5 == 0, seed%3 == 0
		c.reset(look{Seed: seed, Remove: map[bool]string{true: "Archive"}[renamed]})
		if removed {
			c.change(func() { c.drop(id) })
		}
		run, want := c.repeat("delete", rig.M{"id": id}), fmt.Sprintf("/customers/%d/delete", id)
		if renamed || removed {
			c.failed(run)
			want = ""
		} else {
			c.succeeded(run)
		}
		rig.Equal(t, fmt.Sprint("the writes with the seed ", seed), c.written(), want)
	}
}

func TestRowSevenNeverGivesWayToSeventy(t *testing.T) {
	c := newClerk(t)
	c.learnToDelete()
	c.reset(look{})
	c.change(func() { c.customers = c.customers[:1] })
	// The model is not asked either: the record is missing, and not the control.
	run := c.Await(t, c.StartRun(t, allowed(rig.M{"runtime": "script", "recipe": "delete", "prompt": "Delete the customer."})))
	c.failed(run, "no such row")
	rig.Equal(t, "writes and model calls", fmt.Sprint(c.written(), run.Int("usage.model_calls")), "0")
}

func TestSuccessIsWhatTheSiteSaysAndSends(t *testing.T) {
	c := newClerk(t)
	c.reset(look{Notice: true})
	c.learnToAdd(standin.Click("Got it"))

	c.reset(look{Seed: 3})
	run := c.succeeded(c.repeat("add", rig.M{"full_name": "Katherine Johnson"}))
	rig.Contains(t, run.At("result.warnings").String(), "Optional step 2", "Got it")
	rig.Equal(t, "the version that ran", run.Str("recipe"), "add@2")
	rig.Equal(t, "the writes", c.written(), "/customers Katherine Johnson")
	c.failed(c.repeat("add", rig.M{"full_name": "Grace Hopper"}), "the name Grace Hopper is taken")

	c.reset(look{Dead: true, Notice: true})
	c.failed(c.repeat("add", nil), "did not send POST")
	c.reset(look{Stray: true, Notice: true})
	held := c.repeat("add", nil)
	rig.Equal(t, "the pause", held.Str("required_action.reason"), "unexpected_write")
	c.Post(t, "/api/runs/"+held.Str("id")+"/cancel", nil).OK(t)

	c.reset(look{Notice: true})
	c.failed(c.Await(t, c.StartRun(t, rig.M{"runtime": "script", "recipe": "add"})), "did not leave")
	rig.Equal(t, "the writes of a run that may not write", c.written(), "")
}

func TestTheModelRepairsOneStep(t *testing.T) {
	c := newClerk(t)
	c.learnToDelete()
	repair := func(turns ...standin.Script) rig.JSON {
		goal := rig.Unique("Delete the customer")
		model.Play(goal, standin.Steps(turns...))
		c.reset(look{Seed: 4, Remove: "Erase"})
		return c.Await(t, c.StartRun(t, allowed(rig.M{"runtime": "script", "recipe": "delete", "prompt": goal, "variables": rig.M{"id": 9}})))
	}
	c.failed(repair(clickInRow("| 70 |", "Erase"), standin.GiveUp("It is refused.")), "could not repair")
	rig.Equal(t, "the writes of a repair in another row", c.written(), "")

	run := c.succeeded(repair(clickInRow("| 9 |", "Erase"), standin.GiveUp("It was asked twice.")))
	rig.Equal(t, "model calls and writes", fmt.Sprint(run.Int("usage.model_calls"), c.written()), "1/customers/9/delete")
	proposal := c.Get(t, "/api/recipes/delete").OK(t).At("proposals.0")
	rig.Equal(t, "the change", proposal.Str("changes.0.before.name")+" to "+proposal.Str("changes.0.after.name"), "Delete to Erase")

	restricted, _ := c.NewKey(t, rig.M{"purpose": "runner", "restricted": true})
	restricted.Post(t, "/api/recipes/delete/accept", nil).WantError(t, 403, "forbidden")
	restricted.Put(t, "/api/recipes/delete", rig.M{"steps": []rig.M{{"action": "reload"}}}).WantError(t, 403, "forbidden")
	c.Console(t).Press(t, server.URL+"/console/recipes/delete", "Accept repair")
	c.reset(look{Seed: 5, Remove: "Erase"})
	rig.Equal(t, "the version", c.succeeded(c.repeat("delete", rig.M{"id": 17})).Str("recipe"), "delete@3")
	rig.Equal(t, "the writes of the new version", c.written(), "/customers/17/delete")
}

func TestDataIsExtractedAfreshOrIsAGap(t *testing.T) {
	c := newClerk(t)
	rows := []rig.M{{"name": "Ada Lovelace", "owes": 1200.5}, {"name": "Ada", "owes": 7}, {"name": "Grace Hopper", "owes": 0}, {"name": "Alan Turing", "owes": 31.25}}
	saved := c.learn("list", "Report the customers.", rig.M{"start_url": c.url + "/"}, report(rig.M{"customers": rows, "on_file": 4, "total": 1238.75}))
	rig.Equal(t, "the gaps", len(saved.List("gaps")), 1)
	rig.Contains(t, saved.Str("gaps.0.description"), `"total"`)
	c.Post(t, "/api/runs", c.Request(rig.M{"runtime": "script", "recipe": "list"})).WantError(t, 409, "conflict")
	pasted := c.succeeded(c.Await(t, c.StartRun(t, rig.M{"runtime": "script", "steps": saved.At("steps"), "gaps": saved.At("gaps")})))
	rig.Contains(t, pasted.Str("result.summary"), "gap", `"total"`)

	c.Put(t, "/api/recipes/list", rig.M{"accept_gaps": true}).OK(t)
	c.reset(look{Seed: 6})
	c.change(func() { c.customers = []customer{{5, "Emmy Noether", "€2,000.10"}} })
	rig.Equal(t, "today's data", c.succeeded(c.repeat("list", nil)).At("result.data").String(), `{"customers":[{"name":"Emmy Noether","owes":2000.1}],"on_file":1}`)
}

func TestARecipeSignsInOnceItsSessionHasLapsed(t *testing.T) {
	c := newClerk(t)
	c.learnToAdd()
	c.reset(look{Locked: true})
	paused := c.repeat("add", rig.M{"full_name": "Hedy Lamarr"})
	rig.Equal(t, "the need", paused.Str("required_action.type"), "credential")
	c.Put(t, "/api/credentials/"+paused.Str("required_action.details.name"), rig.M{"origin": sites.URL, "username": "ada", "password": "open sesame"}).OK(t)
	c.succeeded(c.Await(t, c.Post(t, "/api/runs/"+paused.Str("id")+"/continue", rig.M{"idempotency_key": "on"}).OK(t).Str("run.id")))
	rig.Equal(t, "the writes", c.written(), "/customers Hedy Lamarr")
}

func TestASignInLoadsTheWantedPageOnce(t *testing.T) {
	c := newClerk(t)
	c.learnToAdd()
	c.Put(t, "/api/credentials/office", rig.M{"origin": sites.URL, "username": "ada", "password": "open sesame"}).OK(t)
	for landing, want := range map[string]string{"": "/", "news": "/news /"} {
		c.reset(look{Locked: true, Landing: landing})
		c.change(func() { c.opened, c.session = nil, "" })
		c.succeeded(c.repeat("add", rig.M{"full_name": "Hedy Lamarr"}))
		c.change(func() { rig.Equal(t, "the pages opened", strings.Join(c.opened, " "), want) })
	}
}

// These steps are what the first release made of the run that adds a customer.
func TestARecipeOfTheFirstReleaseStillRuns(t *testing.T) {
	c := newClerk(t)
	released := fmt.Sprintf(`{"steps":[{"action":"navigate","url":"%s/"},{"action":"fill","label":"Full name","exact":true,"value":"{{full_name}}"},
		{"action":"click","role":"button","name":"Add customer","exact":true}],"variables":{"full_name":"Mary Jackson"},"allow_mutations":true,"policy":{},"gaps":[]}`, c.url)
	c.Put(t, "/api/recipes/old", released).OK(t)
	c.succeeded(c.repeat("old", nil))
	rig.Equal(t, "the writes", c.written(), "/customers Mary Jackson")
}
