package apps_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/apps"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

func TestMain(m *testing.M) { rig.Main(func(rig.T) int { return m.Run() }) }

// plays has, for each task's name, how the stand-in model does it. It picks controls only from what it is shown.
// Each application's file adds its own.
var plays = map[string]func(v apps.Values) standin.Script{}

// portal is one application, a server that may reach it, and the stand-in model.
type portal struct {
	apps.Team
	server *rig.Server
	model  *standin.Model
}

func open(t testing.TB, name string, options ...rig.Option) portal {
	t.Helper()
	app, model := apps.Starters[name](t), standin.Start(t)
	server := rig.Start(t, append(options, rig.Allow(app.URL), model.Brain(standin.OpenAI))...)
	return portal{Team: apps.NewTeam(t, server, app), server: server, model: model}
}

// do has the stand-in do a task, and judges it.
func (p portal) do(t testing.TB, task apps.Task) apps.Attempt {
	t.Helper()
	play, written := plays[task.Name]
	if !written {
		t.Fatalf("the stand-in has no play for %s", task.Name)
	}
	values, request := p.Prepare(t, task, task.Values)
	part := p.model.Play(values.Fill(task.Goal), play(values))
	a := p.Try(t, request)
	t.Logf("%s after %d turns and %d approvals: %.2000s", a.Run.Str("result.outcome"), a.ModelCalls, len(a.Asked), a.Run.Str("result.summary"))
	if err := task.Judge(values, a.Before, a.After, a.Reported); err != nil {
		if requests := part.Requests(); requests != nil {
			t.Logf("the model was last told: %.4000s", requests[len(requests)-1].News())
		}
		t.Fatalf("%.3000s", err)
	}
	if len(a.Asked) != task.Approvals {
		t.Fatalf("want %d approvals, got %d: %.4000s", task.Approvals, len(a.Asked), a.Asked)
	}
	rig.Equal(t, "the run says that it succeeded", a.Succeeded(), task.Changes != nil || task.Reports != nil)
	return a
}

func TestTasks(t *testing.T) {
	var again repeats
	t.Cleanup(func() { again.judge(t) })
	for _, name := range slices.Sorted(maps.Keys(apps.Starters)) {
		t.Run(name, func(t *testing.T) {
			p, recipes := open(t, name), []learnt{}
			for _, task := range apps.Tasks {
				if task.App() == name {
					t.Run(task.Name[len(name)+1:], func(t *testing.T) { recipes = append(recipes, p.learn(t, task, p.do(t, task))...) })
				}
			}
			p.repeatAll(t, recipes, &again)
		})
	}
}
