package run_test

import (
	"fmt"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

const shop = "https://shop.example"

var tasks = [...]string{
	run.Quit: "quit", run.Wait: "wait", run.Acquire: "acquire the computer", run.Release: "release the computer", run.Perform: "perform",
	run.Fence: "fence", run.Attend: "attend", run.Reserve: "reserve credits", run.Ask: "ask the model",
}

// scene plays scheduler and world to one run, and writes down each commit and the work after it.
type scene struct {
	*run.Run
	world run.World
	text  strings.Builder
	// quiet leaves out of the text the beginning that all scenes share.
	quiet bool
}

func queued(request api.RunRequest) *scene {
	s := &scene{Run: run.New("account", "run"), world: run.World{Now: time.Unix(0, 0), Self: "me", Brain: true, PauseHold: time.Hour}, quiet: true}
	s.outside("", run.Create(request, "default"))
	s.then("", s.Claim("me", nil)...)
	return s
}

func preparing(request api.RunRequest) *scene {
	s := queued(request)
	s.then("", run.Acquired{})
	s.quiet = false
	return s
}

func running(request api.RunRequest) *scene {
	s := preparing(request)
	s.quiet = true
	s.learn("", done())
	s.quiet = false
	return s
}

// clicking is an agent whose click has been requested.
func clicking() *scene {
	s := running(api.RunRequest{Runtime: api.Agent, Prompt: "Order tea."})
	s.quiet = true
	s.reply("", click())
	s.quiet = false
	return s
}

func click() run.Call { return run.Call{ID: "call", Action: &browser.Action{Verb: browser.Click}} }

func done() action.Evidence {
	answer := browser.Answer{OK: true, ActionOK: true, Page: &browser.Page{URL: shop}}
	return action.Evidence{Started: &action.Started{Executor: "executor", Session: "session"}, Finished: &action.Finished{Answer: answer}}
}

func lost(writes ...action.Write) action.Evidence {
	return action.Evidence{Started: done().Started, Fenced: true, Lost: true, Writes: writes}
}

// post is a write with this answer, or with 0 none yet.
func post(status int) action.Write {
	w := action.Write{ID: 3, Revision: 3, State: action.Uncertain, Status: status, Pending: status == 0}
	if w.Origin = shop; status > 0 && status < 500 {
		w.State = action.Answered
	}
	return w
}

func (s *scene) learn(what string, e action.Evidence) {
	e.N = s.Ops
	s.then(what, s.Learn(s.world, e)...)
}

func (s *scene) ask() {
	quiet := s.quiet
	s.quiet = true
	s.then("", s.Reserved(s.NextCall("model", nil), true)...)
	s.quiet = quiet
}

func (s *scene) reply(what string, calls ...run.Call) {
	s.ask()
	s.then(what, s.Answered(chat.Reply{}, calls, 0)...)
}

// then commits an outcome as the scheduler does.
func (s *scene) then(what string, outcome ...fact.Fact) {
	facts, work := s.Advance(s.world, outcome)
	s.outside(what, facts...)
	next := tasks[work.Task]
	if !work.Until.IsZero() {
		next += " " + work.Until.Sub(s.world.Now).String()
	}
	if len(s.Held) > 0 {
		next += ", holding " + strings.Join(s.Held, " ")
	}
	s.say("    -> %s (%s)\n", next, s.Status())
}

// outside commits facts as a gateway does.
func (s *scene) outside(what string, facts ...fact.Fact) {
	s.say("  %s\n", what)
	for _, f := range facts {
		s.Apply(fact.Entry{ID: s.LastEvent + 1, At: s.world.Now, Fact: f})
		s.say("%s\n", strings.TrimRight("    "+f.Type()+" "+detail(f), " "))
	}
}

func (s *scene) say(format string, args ...any) {
	if !s.quiet {
		fmt.Fprintf(&s.text, format, args...)
	}
}

func detail(f fact.Fact) string {
	switch f := f.(type) {
	case run.ActionRequested:
		return string(f.Action.Verb)
	case run.ActionFinished:
		return map[bool]string{f.Answer.Rejected: "rejected", f.Answer.Uncertain: "uncertain"}[true]
	case run.WriteRecorded:
		return string(f.State)
	case run.Paused:
		return string(f.Need.Type) + "/" + f.Reason
	case run.Ending:
		return string(f.Result.Outcome) + " " + f.Result.Code
	}
	return ""
}
