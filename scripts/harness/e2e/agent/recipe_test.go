package agent_test

import (
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

// recipe is the request that repeats a run, with each of its typed values changed as others says.
func (b brain) recipe(run rig.JSON, others map[string]string) rig.M {
	recipe := b.Get(b.t, "/api/runs/"+run.Str("id")+"/recipe").OK(b.t)
	var variables map[string]string
	recipe.At("variables").Decode(b.t, &variables)
	for name, value := range variables {
		if other, changes := others[value]; changes {
			variables[name] = other
		}
	}
	return rig.M{"runtime": "script", "steps": recipe.At("steps"), "variables": variables, "allow_mutations": recipe.Bool("allow_mutations"), "policy": recipe.At("policy")}
}

func TestAnOrderBecomesARecipe(t *testing.T) {
	withEach(t, true, func(b brain) {
		t, before := b.t, len(shop.Orders())
		defer shop.RenameButton("Place order")
		run, _ := b.play("completed", rig.M{"start_url": site, "allow_mutations": true, "policy": rig.M{"authorize": []string{"purchase"}}},
			standin.Shopper(site, "1 First Street"))

		again := b.AwaitStatus(t, b.StartRun(t, b.recipe(run, map[string]string{"1 First Street": "2 Second Street", "2": "7"})), "completed")
		rig.Equal(t, "model calls", again.Int("usage.model_calls"), 0)
		order := shop.Orders()[before+1]
		rig.Equal(t, "the repeated order", [3]any{order.Address, order.Tins, order.Delivery}, [3]any{"2 Second Street", 7, "Express"})

		unauthorised := b.recipe(run, nil)
		delete(unauthorised, "policy")
		held := b.AwaitStatus(t, b.StartRun(t, unauthorised), "waiting_for_input")
		rig.Equal(t, "the need", held.Str("required_action.type"), "approval")
		b.Post(t, "/api/runs/"+held.Str("id")+"/cancel", nil).OK(t)

		shop.RenameButton("Buy now")
		changed := b.recipe(run, map[string]string{"1 First Street": "3 Third Street"})
		failed := b.AwaitStatus(t, b.StartRun(t, changed), "failed")
		rig.Contains(t, failed.At("result").String(), "step_failed", "Place order")
		changed["prompt"] = rig.Unique("Order tea")
		model.Play(changed["prompt"].(string), standin.Shopper(site, "3 Third Street"))
		rig.Contains(t, b.AwaitStatus(t, b.StartRun(t, changed), "completed").Str("result.summary"), "3 Third Street")
		rig.Equal(t, "orders", len(shop.Orders()), before+3)
	})
}

func TestARecipeSignsInByNameAndOnlyWhenAsked(t *testing.T) {
	withEach(t, true, func(b brain) {
		t := b.t
		b.Put(t, "/api/credentials/desk", rig.M{"origin": site, "username": "ada", "password": "open sesame"}).OK(t)
		run, _ := b.play("completed", rig.M{"start_url": site + "/login"},
			standin.Credential("User", "desk", "username"), standin.Credential("Password", "desk", "password"), standin.Click("Sign in"), done)
		request := b.recipe(run, nil)
		steps := request["steps"].(rig.JSON)
		rig.Contains(t, steps.String(), "fill_credential", `"desk"`, "if_visible")
		rig.Lacks(t, steps.String(), "open sesame")
		heading := rig.JSON{Value: rig.M{"action": "extract", "selector": "h1", "as": "heading"}}
		request["steps"] = append(steps.List(""), heading)
		rig.Equal(t, "the page", b.AwaitStatus(t, b.StartRun(t, request), "completed").Str("result.data.heading"), "Signed in: true")

		request["steps"] = append(append([]rig.JSON{{Value: rig.M{"action": "navigate", "url": site}}}, steps.List("")[1:]...), heading)
		rig.Equal(t, "the page with no login", b.AwaitStatus(t, b.StartRun(t, request), "completed").Str("result.data.heading"), "Teas")
	})
}
