package simulation

import (
	"fmt"
	"slices"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/computer"
	"github.com/ramtrail/ramtrail/internal/domain/credit"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/projection"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

func (w *world) story(id string) *view[*run.Run] { return look(w, "run."+id, run.New("account", id)) }

func (w *world) ledger(id string) *view[*action.Ledger] {
	return look(w, "action."+id, &action.Ledger{})
}

func (w *world) credits() *view[*credit.Ledger] { return look(w, "credit.account", &credit.Ledger{}) }

func (w *world) computer(id string) *view[*computer.Computer] {
	return look(w, "computer."+id, &computer.Computer{})
}

// submit creates a run, from two clients at once.
func (w *world) submit(key string) {
	request := api.RunRequest{Runtime: api.Agent, Prompt: "Order.", MaxCalls: 3 + w.rng.IntN(8), ComputerID: fmt.Sprint(w.rng.IntN(2))}
	if w.chance(40) {
		request.Policy.Authorize = []browser.Effect{browser.Purchase}
	}
	request.AllowMutations = w.chance(95)
	if w.chance(35) {
		request.Runtime, request.Steps = api.Script, []browser.Action{{Verb: browser.Navigate}, {Verb: browser.Click}, {Verb: browser.Snapshot}}
		if w.chance(30) {
			menu := browser.Action{Verb: browser.Hover, Locator: browser.Locator{Text: "Menu"}, Optional: w.chance(50)}
			request.Recipe, request.Steps = "order@1", slices.Insert(request.Steps, 1, menu)
			request.Steps[0].SignIn = true
		}
		if w.chance(50) {
			request.Prompt = ""
		}
	}
	if w.chance(10) {
		request.StartBy = new(w.now.Add(5 * time.Second))
	}
	for range 2 {
		w.spawn(nil, func(t *task) {
			t.nap(5 * time.Second)
			w.story(key).decide(t, func(r *run.Run) []fact.Fact {
				if r.Exists() {
					return nil
				}
				return fact.List(run.Create(request, "default"))
			})
		})
	}
}

// meddle does to a run whatever a client or a person may, whether or not it makes sense.
func (t *task) meddle(r *record) {
	w, story := t.w, t.w.story(r.id)
	try := func(decide func(*run.Run) ([]fact.Fact, error)) bool {
		return story.decide(t, func(r *run.Run) []fact.Fact {
			facts, _ := decide(r)
			return facts
		})
	}
	fence := func() {
		w.ledger(r.id).decide(t, func(l *action.Ledger) []fact.Fact { return l.Interrupt(story.state.Ops, "asked", false) })
	}
	switch roll := w.rng.IntN(20); {
	case roll == 0:
		if story.decide(t, (*run.Run).Cancel) {
			fence()
			r.cancelled = true
		}
	case roll < 3:
		person := fmt.Sprint("person", w.rng.IntN(2))
		if try(func(r *run.Run) ([]fact.Fact, error) { return r.TakeControl(person) }) {
			if story.state.Need == nil {
				fence()
			}
			t.nap(6 * time.Second)
			story.decide(t, func(r *run.Run) []fact.Fact { return r.ReleaseControl(person, "") })
		}
	case roll < 7:
		if need, yes := story.state.Need, w.chance(70); need != nil {
			try(func(r *run.Run) ([]fact.Fact, error) { return r.Decide("person", need.Details.Fingerprint, yes) })
		}
	case roll < 9:
		try(func(s *run.Run) ([]fact.Fact, error) {
			return s.Reconcile(w.ledger(r.id).state.Evidence(s.Ops, s.Copied))
		})
	case roll == 10:
		effects := r.effects()
		if at := slices.IndexFunc(effects, func(e api.Effect) bool { return e.InDoubt }); at >= 0 {
			word := api.Settlement{Happened: w.chance(50), By: "person"}
			try(func(r *run.Run) ([]fact.Fact, error) { return r.Settle(effects, effects[at].ID, word) })
		}
	case roll == 9 && w.chance(20):
		story.decide(t, func(r *run.Run) []fact.Fact { return r.Move("other") })
	case roll == 9:
		w.credits().decide(t, func(l *credit.Ledger) []fact.Fact { return l.Grant(2*worstCase, "") })
	case story.state.Need != nil || w.chance(20):
		parent, child, err := story.state.Continue(api.ContinueRequest{IdempotencyKey: fmt.Sprint(w.rng.IntN(2))}, true)
		if t.pause(); err == nil && !story.stale() {
			w.story(parent.By).commit(child)
			story.commit(parent)
		}
	}
}

// effects are the run's writes as a person sees them listed.
func (r *record) effects() (effects []api.Effect) {
	for _, e := range *r.run.log {
		if f, ok := e.Fact.(run.WriteRecorded); ok {
			effect := projection.Effect(f.Write, r.id, e.ID)
			effects = append(slices.DeleteFunc(effects, func(old api.Effect) bool { return old.ID == effect.ID }), effect)
		}
	}
	return effects
}

// upset kills or freezes a process. A dead one is soon replaced.
func (t *task) upset() {
	w := t.w
	pool, restart := w.schedulers, w.startScheduler
	if w.chance(60) {
		pool, restart = w.executors, w.startExecutor
	}
	p := pool[w.rng.IntN(len(pool))]
	if p.dead {
		return
	}
	p.absentAt = w.now.Add(time.Duration(w.rng.IntN(5)) * time.Second)
	if w.chance(35) {
		p.thawAt = w.now.Add(time.Duration(w.rng.IntN(15)) * time.Second)
		return
	}
	p.dead = true
	t.nap(2 * time.Second)
	restart()
}
