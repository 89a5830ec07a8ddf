// Package recipes_test makes recipes from runs, and runs them again on pages that have changed.
package recipes_test

import (
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

var (
	model  *standin.Model
	server *rig.Server
)

func TestMain(m *testing.M) {
	rig.Main(func(t rig.T) int {
		startSites(t)
		model = standin.Start(t)
		server = rig.Start(t, rig.Allow(sites.URL), model.Brain(standin.OpenAI))
		return m.Run()
	})
}

// clerk is an account, and an office of its own to work in.
type clerk struct {
	rig.Account
	*office
	t *testing.T
}

func newClerk(t *testing.T) clerk { return clerk{server.NewAccount(t), newOffice(t), t} }

// allowed adds to a request all that the office's jobs need.
func allowed(request rig.M) rig.M {
	request["allow_mutations"], request["policy"] = true, rig.M{"authorize": []string{"delete", "send"}}
	return request
}

// learn has the stand-in do a job, and saves its recipe under a name.
func (c clerk) learn(name, goal string, request rig.M, turns ...standin.Script) rig.JSON {
	c.t.Helper()
	goal += " " + rig.Unique("Job")
	model.Play(goal, standin.Steps(turns...))
	request["runtime"], request["prompt"] = "agent", goal
	run := c.AwaitStatus(c.t, c.StartRun(c.t, request), "completed")
	rig.Equal(c.t, "the outcome", run.Str("result.outcome"), "success")
	return c.Put(c.t, "/api/recipes/"+name, rig.M{"from_run": run.Str("id")}).OK(c.t).JSON
}

// repeat runs a saved recipe until it stops.
func (c clerk) repeat(name string, variables rig.M) rig.JSON {
	c.t.Helper()
	request := allowed(rig.M{"runtime": "script", "recipe": name})
	if variables != nil {
		request["variables"] = variables
	}
	return c.Await(c.t, c.StartRun(c.t, request))
}

// hasten saves a recipe's steps with less patience, so that a test of their failure is quick.
func (c clerk) hasten(name string) {
	var recipe struct {
		Steps     []rig.M `json:"steps"`
		Variables rig.M   `json:"variables"`
	}
	c.Get(c.t, "/api/recipes/"+name).OK(c.t).Decode(c.t, &recipe)
	for _, step := range recipe.Steps {
		step["timeout_ms"] = 1000
	}
	c.Put(c.t, "/api/recipes/"+name, recipe).OK(c.t)
}

func (c clerk) succeeded(run rig.JSON) rig.JSON {
	c.t.Helper()
	if run.Str("result.outcome") != "success" {
		c.t.Fatalf("want success, got %s %s", run.At("result"), run.At("required_action"))
	}
	return run
}

func (c clerk) failed(run rig.JSON, words ...string) {
	c.t.Helper()
	rig.Contains(c.t, run.Str("status")+run.At("result").String(), append(words, "failed", "step_failed")...)
}

func clickInRow(row, label string) standin.Script {
	return func(r *standin.Request) standin.Reply {
		return standin.Do("click", rig.M{"target_id": standin.IDIn(lineWith(r.Page(), row), label)})
	}
}

func report(data any) standin.Script {
	return standin.Tool("finish", rig.M{"outcome": "success", "summary": "Here it is.", "data": data})
}

var done = standin.Finish("Done.")
