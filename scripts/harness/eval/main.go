// Eval gives the Brain that RAM_BRAIN_* names a set of tasks on bundled sites,
// through the built binary, and judges each by what its site saw.
package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

func main() {
	only := flag.String("only", "", "the tasks to run, with commas between; by default all")
	limit := flag.Duration("timeout", 15*time.Minute, "how long one task may take")
	flag.Parse()
	rig.Main(func(t rig.T) int {
		model := os.Getenv("RAM_BRAIN_MODEL")
		if model == "" {
			t.Fatalf("There is no model to evaluate. Set RAM_BRAIN_MODEL and its provider; see docs/models.md.")
		}
		tasks, err := pick(allTasks(), *only)
		if err != nil {
			t.Fatalf("%v", err)
		}
		server := stage(t, tasks, ownBrain)
		fmt.Printf("%d tasks for %s\n\n", len(tasks), model)
		var total score
		fmt.Print(heading)
		for _, task := range tasks {
			s := attempt(t, server, task, *limit)
			fmt.Print(s.row())
			total.add(s)
		}
		fmt.Print(total.sum(len(tasks)))
		return 0
	})
}

// ownBrain passes on the user's Brain, and none of their other settings.
func ownBrain(env map[string]string) {
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "RAM_BRAIN_") {
			env[name] = value
		}
	}
}

func pick(tasks []*task, only string) ([]*task, error) {
	var picked []*task
	for _, name := range strings.Fields(strings.ReplaceAll(strings.ToLower(only), ",", " ")) {
		i := slices.IndexFunc(tasks, func(t *task) bool { return t.name == name })
		if i < 0 {
			var names []string
			for _, t := range tasks {
				names = append(names, t.name)
			}
			return nil, fmt.Errorf("there is no task %q; the tasks are %s", name, strings.Join(names, ", "))
		}
		if !slices.Contains(picked, tasks[i]) {
			picked = append(picked, tasks[i])
		}
	}
	if picked == nil {
		return tasks, nil
	}
	return picked, nil
}
