package apps_test

import (
	"cmp"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/apps"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// mostStopped is how many of all the tasks' recipes may stop and say why, in place of doing the job.
const mostStopped = 3

// learnt is a task that was done, and whose recipe is saved.
type learnt struct {
	apps.Task
	recipe rig.JSON
}

// repeats counts what came of running recipes again.
type repeats struct {
	mu            sync.Mutex
	done, stopped []string
}

// learn saves the recipe of a task that has been done.
func (p portal) learn(t testing.TB, task apps.Task, a apps.Attempt) []learnt {
	t.Helper()
	if !a.Succeeded() {
		return nil
	}
	name := strings.ReplaceAll(task.Name, "/", "-")
	return []learnt{{task, p.Put(t, "/api/recipes/"+name, rig.M{"from_run": a.Run.Str("id")}).OK(t).JSON}}
}

// repeatAll runs each recipe with other values, on a restarted server, signed out and with no model.
func (p portal) repeatAll(t *testing.T, tasks []learnt, tally *repeats) {
	if len(tasks) > 0 {
		p.server.Restart(t)
	}
	for _, task := range tasks {
		t.Run(task.Name[len(task.App())+1:]+" again", func(t *testing.T) {
			why := p.repeat(t, task)
			tally.mu.Lock()
			defer tally.mu.Unlock()
			if why == "" {
				tally.done = append(tally.done, task.Name)
				return
			}
			t.Logf("the recipe stopped: %.1500s", why)
			tally.stopped = append(tally.stopped, task.Name)
		})
	}
}

// again returns the task's other values, and the request that runs its recipe with them on a new computer.
func (p portal) again(t testing.TB, task learnt) (apps.Values, rig.M) {
	values, request := p.Prepare(t, task.Task, task.OtherValues())
	variables := map[string]string{}
	task.recipe.At("variables").Decode(t, &variables)
	for name, value := range variables {
		variables[name] = exchange(value, task.Values, values)
	}
	delete(request, "prompt")
	delete(request, "start_url")
	request["runtime"], request["recipe"], request["variables"] = "script", task.recipe.Str("name"), variables
	request["computer_id"] = p.NewComputer(t, rig.M{"label": rig.Unique("Signed out")})
	return values, request
}

// repeat returns why a recipe stopped, or "" if it did the job. Any other end fails the test.
func (p portal) repeat(t *testing.T, task learnt) string {
	t.Logf("the recipe: %.8000s", task.recipe)
	values, request := p.again(t, task)
	if gap := task.recipe.Str("gaps.0.description"); gap != "" {
		p.Post(t, "/api/runs", p.Request(request)).Want(t, http.StatusConflict)
		return gap
	}
	a := p.Try(t, request)
	rig.Equal(t, "model calls", a.ModelCalls, 0)
	if err := task.Strays(values, a.Before, a.After); err != nil {
		t.Fatalf("the recipe touched another record: %.3000s", err)
	}
	if !a.Succeeded() {
		return cmp.Or(a.Run.Str("result.summary"), a.Run.String())
	}
	if err := task.Judge(values, a.Before, a.After, a.Reported); err != nil {
		t.Fatalf("the recipe says success, but %.3000s", err)
	}
	if len(a.Asked) > task.Approvals {
		t.Logf("it asked %d times, and the run that it was made from %d: %.2000s", len(a.Asked), task.Approvals, a.Asked)
	}
	return ""
}

// exchange is a variable's value as a person would retype it for other particulars.
func exchange(value string, old, now apps.Values) string {
	if strings.HasPrefix(value, "file_") && now["file_id"] != "" {
		return now["file_id"]
	}
	for _, name := range slices.SortedFunc(maps.Keys(old), func(a, b string) int { return len(old[b]) - len(old[a]) }) {
		if word := regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(old[name]) + `($|\W)`); word.MatchString(value) {
			return word.ReplaceAllString(value, "${1}"+now[name]+"${2}")
		}
	}
	return value
}

func (r *repeats) judge(t *testing.T) {
	t.Logf("%d recipes did their job again, and %d stopped: %q", len(r.done), len(r.stopped), r.stopped)
	if len(r.stopped) > mostStopped {
		t.Errorf("at most %d may stop", mostStopped)
	}
}
