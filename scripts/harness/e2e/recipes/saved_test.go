package recipes_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

func TestVersions(t *testing.T) {
	c := newClerk(t)
	version := func(selector string) rig.M {
		return rig.M{"start_url": c.url + "/", "variables": rig.M{"row": "7"}, "steps": []rig.M{{"action": "extract", "row": rig.M{"ID": "{{row}}"}, "column": selector, "as": "it"}}}
	}
	for i, column := range []string{"Name", "Name", "Balance"} {
		rig.Equal(t, "the version", c.Put(t, "/api/recipes/Look%20up", version(column)).OK(t).Int("version"), max(i, 1))
	}
	rig.Equal(t, "the first version's data", c.repeat("look up@1", rig.M{"row": 70}).Str("result.data.it"), "Ada Lovelace")
	rig.Equal(t, "the difference", c.Get(t, "/api/recipes/look%20up/diff").OK(t).Str("changes.0.where"), "step 2")
	rig.Equal(t, "the list", c.Get(t, "/api/recipes").OK(t).At("recipes.0.variables").String(), `["row"]`)
	c.Post(t, "/api/runs", c.Request(rig.M{"recipe": "look up", "variables": rig.M{"rwo": 9}})).WantError(t, 400, "invalid_request")
	server.NewAccount(t).Get(t, "/api/recipes/look%20up").WantError(t, 404, "not_found")

	request := c.Request(rig.M{"recipe": "look up"})
	first := c.Await(t, c.StartRun(t, request))
	rig.Equal(t, "the newest version's data", first.Str("result.data.it"), "€7.00")
	c.Put(t, "/api/recipes/look%20up", version("ID")).OK(t)
	c.Delete(t, "/api/recipes/look%20up").OK(t)
	rig.Equal(t, "the run of a key that is sent again", c.Post(t, "/api/runs", request).Want(t, 200).Str("run.id"), first.Str("id"))
	c.Post(t, "/api/runs", c.Request(rig.M{"recipe": "look up"})).WantError(t, 404, "not_found")
}

func TestABadRecipeIsRefusedWithItsStep(t *testing.T) {
	c := newClerk(t)
	loop := rig.M{"action": "for_each", "in": "names", "as": "name", "steps": []rig.M{{"action": "click", "text": "{{nmae}}"}}}
	for cause, body := range map[string]rig.M{
		"{{who}}":   {"steps": []rig.M{{"action": "reload"}, {"action": "click", "text": "{{who}}"}}},
		`"buton"`:   {"steps": []rig.M{{"action": "reload"}, {"action": "click", "role": "BUTON"}}},
		"{{nmae}}":  {"steps": []rig.M{{"action": "reload"}, loop}, "variables": rig.M{"names": []string{"Ada"}}},
		"the limit": {"steps": []rig.M{{"action": "reload"}, loop}, "variables": rig.M{"names": slices.Repeat([]string{"Ada"}, 1001)}},
	} {
		rig.Contains(t, c.Put(t, "/api/recipes/bad", body).WantError(t, 400, "invalid_request").Str("error"), "step 2", cause)
	}
	rig.Equal(t, "a role in capitals", c.Put(t, "/api/recipes/good", rig.M{"steps": []rig.M{{"action": "click", "role": "BUTTON"}}}).OK(t).Str("steps.0.role"), "button")
}

func TestTheCommands(t *testing.T) {
	o, file := newOffice(t), filepath.Join(t.TempDir(), "add.yaml")
	save := func(text string) {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		server.CLI(t, "recipes", "save", "add", file).Want(t, 0)
	}
	save("start_url: " + o.url + "/\nvariables: {who: Ada}\nsteps:\n- {action: fill, label: Full name, value: '{{who}}'}\n- {action: click, role: Button, name: Add customer}\n")
	save(server.CLI(t, "recipes", "show", "add").Want(t, 0).Stdout)
	rig.Contains(t, server.CLI(t, "recipes", "list").Want(t, 0).Stdout, "add", "who")
	rig.Contains(t, server.CLI(t, "recipes", "diff", "add").Want(t, 0).Stdout, "Version 1 to 1: no change")
	server.CLI(t, "recipes", "run", "add", "--var", "who=Lise", "--allow-mutations").Want(t, 0)
	rig.Equal(t, "the writes", o.written(), "/customers Lise")
	server.CLI(t, "recipes", "delete", "add").Want(t, 0)
}
