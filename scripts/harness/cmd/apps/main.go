// Command apps starts the applications of `make apps`, to try things in by hand. With -do it gives their tasks
// to the model that the RAM_BRAIN_ variables name, approves what is asked, and judges each from the application's data.
//
//	go run ./cmd/apps wordpress roundcube
//	go run ./cmd/apps -do wordpress/publish node-red
package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ramtrail/ramtrail/scripts/harness/apps"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

func main() {
	do := flag.Bool("do", false, "do the tasks with the configured model")
	flag.Parse()
	rig.Main(func(t rig.T) int {
		chosen := choose(flag.Args())
		if len(chosen) == 0 {
			t.Fatalf("no application or task has such a name")
		}
		running, options := map[string]apps.App{}, brain()
		for name := range chosen {
			app := apps.Starters[name](t)
			running[name], options = app, append(options, rig.Allow(app.URL))
			fmt.Printf("%s\t%s\t%s\t%s\n", name, app.URL, app.User, app.Password)
		}
		if !*do {
			fmt.Printf("They run until Ctrl-C. The id of this process is %d.\n", os.Getpid())
			select {}
		}
		// A model may take its time.
		rig.Patience = time.Hour
		server := rig.Start(t, options...)
		fmt.Printf("ramtrail\t%s\t%s\n", server.URL, server.Data)
		var code atomic.Int32
		var each sync.WaitGroup
		for name, tasks := range chosen {
			each.Go(func() {
				if !tryAll(t, apps.NewTeam(t, server, running[name]), tasks) {
					code.Store(1)
				}
			})
		}
		each.Wait()
		return int(code.Load())
	})
}

// choose returns the tasks that are named, or whose application is, by application. No name means all.
func choose(names []string) map[string][]apps.Task {
	chosen := map[string][]apps.Task{}
	for _, task := range apps.Tasks {
		if len(names) == 0 || slices.Contains(names, task.Name) || slices.Contains(names, task.App()) {
			chosen[task.App()] = append(chosen[task.App()], task)
		}
	}
	return chosen
}

func brain() (options []rig.Option) {
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "RAM_BRAIN_") {
			options = append(options, rig.Set(name, value))
		}
	}
	return options
}

func tryAll(t rig.T, team apps.Team, tasks []apps.Task) (allRight bool) {
	allRight = true
	for _, task := range tasks {
		values, request := team.Prepare(t, task, task.Values)
		a := team.Try(t, request)
		verdict := "right"
		if err := task.Judge(values, a.Before, a.After, a.Reported); err != nil {
			verdict, allRight = fmt.Sprintf("WRONG: %.1000s", err), false
		}
		fmt.Printf("%s\t%s\t%s\t%d turns\t%d approvals\t%s\n", task.Name, a.Run.Str("id"), a.Run.Str("result.outcome"), a.ModelCalls, len(a.Asked), verdict)
	}
	return allRight
}
