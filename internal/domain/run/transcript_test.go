package run_test

import (
	"flag"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

var update = flag.Bool("update", false, "write the transcripts anew")

type transcript struct{ strings.Builder }

func (t *transcript) add(title string, s *scene, play func(*scene)) {
	play(s)
	t.WriteString("# " + title + "\n" + s.text.String() + "\n")
}

func (t *transcript) compare(tb testing.TB, name string) {
	tb.Helper()
	file := "testdata/" + name + ".txt"
	if *update {
		if err := os.WriteFile(file, []byte(t.String()), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	want, err := os.ReadFile(file)
	if diff := cmp.Diff(string(want), t.String()); err != nil || diff != "" {
		tb.Fatalf("%s differs (%v); if that is meant, run with -update:\n%s", file, err, diff)
	}
}

func TestTheEvidenceTable(t *testing.T) {
	var all transcript
	learning := func(what string, e action.Evidence) func(*scene) { return func(s *scene) { s.learn(what, e) } }
	failed := done()
	failed.Writes = []action.Write{post(502)}
	all.add("Finished", clicking(), learning("the click finished", done()))
	all.add("Never started", clicking(), learning("the click was fenced first", action.Evidence{Fenced: true}))
	all.add("Started, no write", clicking(), learning("the executor died", lost()))
	all.add("Every write answered", clicking(), learning("the executor died after a 200", lost(post(200))))
	all.add("A write unanswered", clicking(), learning("the executor died during a POST", lost(post(0))))
	all.add("A write that failed", clicking(), learning("the click finished with a 502", failed))
	all.add("A late write, lost with the next action", clicking(), func(s *scene) {
		s.learn("the click finished", done())
		s.reply("the model looks again", run.Call{ID: "look", Action: &browser.Action{Verb: browser.Snapshot}})
		s.learn("the executor died, and the page had posted meanwhile", action.Evidence{Fenced: true, Lost: true, Writes: []action.Write{post(0)}})
	})
	all.add("A preparation that started and left nothing", preparing(api.RunRequest{Runtime: api.Agent}), func(s *scene) {
		s.learn("the executor died", lost())
		s.then("the computer is free", run.Freed{})
		facts, _ := s.Reconcile(lost())
		s.outside("reconcile finds no result", facts...)
	})
	script := api.RunRequest{Runtime: api.Script, Steps: []browser.Action{{Verb: browser.Click}, {Verb: browser.Snapshot}}}
	all.add("A script never starts over", running(script), learning("the executor died after a 200", lost(post(200))))
	all.compare(t, "evidence")
}

func TestStoppingAndTheModel(t *testing.T) {
	var all transcript
	agent := api.RunRequest{Runtime: api.Agent, Prompt: "Order tea.", MaxCalls: 2}
	failing := func(what string, f chat.Failure) func(*scene) {
		return func(s *scene) {
			s.ask()
			s.then(what, s.Unanswered(s.world, f)...)
		}
	}
	all.add("A cancel closes the pending action first", clicking(), func(s *scene) {
		s.outside("a client cancels", s.Cancel()...)
		s.then("the scheduler hears of it")
		s.learn("the click had started, and its POST was answered", action.Evidence{Started: done().Started, Fenced: true, Writes: []action.Write{post(200)}})
		s.learn("the session closed", done())
		s.then("the computer is free", run.Freed{})
	})
	all.add("A pause keeps its page for a time", running(agent), func(s *scene) {
		s.reply("the model asks for a person", run.Call{Need: &api.Need{Type: api.NeedTakeover, Reason: api.ReasonAgentRequest}})
		s.learn("the ledger is fenced", action.Evidence{Fenced: true})
		s.world.Now = s.world.Now.Add(time.Hour)
		s.then("an hour has passed")
		s.learn("the session closed", done())
		s.then("the computer is free", run.Freed{})
	})
	all.add("The call limit", running(agent), func(s *scene) {
		s.reply("prose with no call")
		s.reply("a broken call, and a click after it", run.Call{ID: "broken", Problem: "no such tool"}, click())
		s.learn("the ledger is fenced", action.Evidence{Fenced: true})
	})
	all.add("Retry-After", running(agent), failing("429", chat.Failure{Kind: chat.Transient, RetryAfter: 7 * time.Second}))
	all.add("A bad key", running(agent), failing("401", chat.Failure{Kind: chat.Rejected}))
	all.compare(t, "stopping")
}
