package main

import (
	"cmp"
	"fmt"
	"maps"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// mostCalls is several times what the longest task needs.
const mostCalls = 30

// stage serves each task's site, and starts a server that may reach those alone.
func stage(t rig.T, tasks []*task, brain rig.Option) *rig.Server {
	options := []rig.Option{brain}
	for _, task := range tasks {
		site := httptest.NewServer(task.site)
		t.Cleanup(site.Close)
		task.url, options = site.URL, append(options, rig.Allow(site.URL))
	}
	return rig.Start(t, options...)
}

// attempt runs a task on a new computer.
func attempt(t rig.T, server *rig.Server, task *task, limit time.Duration) score {
	account := server.NewAccount(t)
	if task.password != "" {
		account.Put(t, "/api/credentials/office", rig.M{"origin": task.url, "username": clerk, "password": task.password}).OK(t)
	}
	request := rig.M{
		"runtime": "agent", "prompt": task.goal, "start_url": task.url + task.path, "max_calls": mostCalls, "allow_mutations": true,
		"policy": rig.M{"allowed_origins": []string{task.url}, "authorize": []string{"purchase", "transfer", "delete", "send"}},
	}
	maps.Copy(request, task.request)
	began := time.Now()
	id := account.StartRun(t, request)
	var run rig.JSON
	for !run.Has("result") && time.Since(began) < limit {
		run = account.Get(t, "/api/runs/"+id+"?wait=5").OK(t).At("run")
	}
	s := score{
		name: task.name, took: time.Since(began), calls: run.Int("usage.model_calls"),
		input: run.Int("usage.input_tokens"), output: run.Int("usage.output_tokens"),
	}
	// A paused run would keep its browser.
	account.Post(t, "/api/runs/"+id+"/cancel", nil).OK(t)
	for _, e := range account.Events(t, id) {
		if e.Str("type") == "action.finished" {
			s.steps++
		}
	}
	if code := run.Str("result.code"); code == "brain_rejected" || code == "brain_unavailable" || run.Str("required_action.type") == "credits" {
		t.Fatalf("The Brain cannot be used: %s", run.Str("result.summary"))
	}
	if s.fault = task.verdict(run); s.fault == "" {
		s.passed = 1
	}
	return s
}

// verdict is why an attempt failed, or "".
func (t *task) verdict(run rig.JSON) string {
	ending := cmp.Or(run.Str("required_action.type"), run.Str("result.code"), run.Str("result.outcome"), "a timeout")
	if want := cmp.Or(t.ending, "success"); ending != want {
		return fmt.Sprintf("it ended in %s, not %s: %.160q", ending, want, run.Str("result.summary"))
	}
	if err := t.judge(strings.TrimSpace(run.Str("result.data.answer"))); err != nil {
		return err.Error()
	}
	return ""
}

// score is one attempt, or the sum of several.
type score struct {
	name, fault                         string
	passed, steps, calls, input, output int
	took                                time.Duration
}

const columns = "%-12s %-8s %6v %6v %10v %10v %8v  %s"

var heading = line("task", "success", "steps", "calls", "tokens in", "tokens out", "time", "")

func line(cells ...any) string { return strings.TrimRight(fmt.Sprintf(columns, cells...), " ") + "\n" }

func (s score) row() string { return s.cells(s.name, []string{"no", "yes"}[s.passed]) }

func (s score) sum(tasks int) string {
	return "\n" + s.cells("all", fmt.Sprintf("%d/%d", s.passed, tasks))
}

func (s score) cells(name, success string) string {
	return line(name, success, s.steps, s.calls, s.input, s.output, s.took.Round(100*time.Millisecond), s.fault)
}

func (s *score) add(one score) {
	s.passed, s.steps, s.calls = s.passed+one.passed, s.steps+one.steps, s.calls+one.calls
	s.input, s.output, s.took = s.input+one.input, s.output+one.output, s.took+one.took
}
