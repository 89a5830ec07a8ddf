package apps_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/scripts/harness/apps"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// BenchmarkRecipes times each recipe that has no gap beside a plain Playwright script of its steps. Each side has
// a copy of the application to itself, on which it has done every task once before, and starts signed out.
func BenchmarkRecipes(b *testing.B) {
	var ours, theirs time.Duration
	for _, name := range slices.Sorted(maps.Keys(apps.Starters)) {
		b.Run(name, func(b *testing.B) {
			p, twin, recipes := open(b, name), apps.Starters[name](b), []learnt{}
			for _, task := range apps.Tasks {
				if task.App() == name {
					recipes = append(recipes, p.learn(b, task, p.do(b, task))...)
				}
			}
			recipes = slices.DeleteFunc(recipes, func(task learnt) bool { return task.recipe.Has("gaps.0") })
			for _, task := range recipes {
				byPlaywright(b, twin, task.Task, task.Values)
			}
			for _, task := range recipes {
				values, request := p.again(b, task)
				a := p.Try(b, request)
				if err := task.Judge(values, a.Before, a.After, a.Reported); err != nil || !a.Succeeded() {
					b.Fatalf("%s: %v: %s", task.Name, err, a.Run)
				}
				plain := byPlaywright(b, twin, task.Task, task.OtherValues())
				printTimes(fmt.Sprintf("%s, %d approvals", task.Name, len(a.Asked)), a.Took, plain)
				ours, theirs = ours+a.Took, theirs+plain
			}
		})
	}
	printTimes("All recipes", ours, theirs)
}

func printTimes(work string, ours, theirs time.Duration) {
	fmt.Printf("%-46s ramtrail %6d ms, Playwright %6d ms, ratio %.2f\n", work, ours.Milliseconds(), theirs.Milliseconds(), float64(ours)/float64(theirs))
}

// byPlaywright has the plain script do a task, judges it, and returns how long it took.
func byPlaywright(b *testing.B, app apps.App, task apps.Task, values apps.Values) time.Duration {
	b.Helper()
	given := rig.M{"start": app.URL + task.Start, "user": app.User, "password": app.Password}
	for name, value := range values {
		given[name] = value
	}
	before := app.Content(b)
	result := rig.Playwright(b, "portals.js", task.Name, rig.JSON{Value: given}).JSON(b)
	if err := task.Judge(values, before, app.Content(b), result.Str("read")); err != nil {
		b.Fatalf("the plain script of %s: %.2000s", task.Name, err)
	}
	return time.Duration(result.Int("milliseconds")) * time.Millisecond
}
