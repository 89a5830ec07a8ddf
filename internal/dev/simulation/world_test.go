package simulation

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
)

// world is one simulated installation. Its tasks are coroutines, and the seed picks which moves next.
type world struct {
	rng      *rand.Rand
	now      time.Time
	subjects map[string]*[]fact.Entry
	tasks    []*task
	// calm ends the faults and the people's meddling, so that everything can come to rest.
	calm bool

	schedulers, executors []*process
	boots                 map[string]*process
	runs                  []*record
	trace                 func(format string, args ...any)
	oracle
}

// process is a scheduler or an executor, from its start to its death.
type process struct {
	boot   string
	dead   bool
	thawAt time.Time
	// absentAt is when presence stops listing it.
	absentAt time.Time
}

// task is one thread of a process, or with none of a client.
type task struct {
	w      *world
	owner  *process
	wakeAt time.Time
	yield  func(struct{}) bool
	resume func() (struct{}, bool)
	stop   func()
}

type killed struct{}

func (w *world) spawn(owner *process, body func(*task)) {
	t := &task{w: w, owner: owner}
	t.resume, t.stop = iter.Pull(func(yield func(struct{}) bool) {
		defer func() {
			if p := recover(); p != nil && p != (killed{}) {
				panic(p)
			}
		}()
		t.yield = yield
		body(t)
	})
	w.tasks = append(w.tasks, t)
}

// pause lets anything else happen, the death of this task's process included.
func (t *task) pause() {
	if !t.yield(struct{}{}) {
		panic(killed{})
	}
}

func (t *task) sleep(d time.Duration) {
	t.wakeAt = t.w.now.Add(d)
	t.pause()
}

func (t *task) nap(longest time.Duration) { t.sleep(time.Duration(t.w.rng.Int64N(int64(longest)))) }

func (w *world) chance(percent int) bool { return w.rng.IntN(100) < percent }

// fault is a chance that is nil once the world is calm.
func (w *world) fault(percent int) bool { return !w.calm && w.chance(percent) }

func (t *task) readyAt() time.Time {
	if t.owner != nil && t.owner.thawAt.After(t.wakeAt) {
		return t.owner.thawAt
	}
	return t.wakeAt
}

// step moves one task, or else the clock.
func (w *world) step() {
	var ready []*task
	next := w.now.Add(time.Hour)
	w.tasks = slices.DeleteFunc(w.tasks, func(t *task) bool {
		if t.resume == nil || (t.owner != nil && t.owner.dead) {
			t.stop()
			return true
		}
		if at := t.readyAt(); !at.After(w.now) {
			ready = append(ready, t)
		} else if at.Before(next) {
			next = at
		}
		return false
	})
	if len(ready) == 0 {
		w.now = next
		return
	}
	w.now = w.now.Add(time.Duration(w.rng.IntN(20)) * time.Millisecond)
	t := ready[w.rng.IntN(len(ready))]
	if _, more := t.resume(); !more {
		t.resume = nil
	}
}

func (w *world) boot(kind string) *process {
	p := &process{boot: fmt.Sprint(kind, len(w.boots)+1)}
	w.boots[p.boot] = p
	return p
}

// present is what presence says of a process: late for the dead, and wrong for the frozen.
func (w *world) present(boot string) bool {
	p := w.boots[boot]
	return p != nil && (w.now.Before(p.absentAt) || (!p.dead && !w.now.Before(p.thawAt)))
}

// view is a task's own copy of a subject, as stale as it happens to be.
type view[S eventlog.State] struct {
	w     *world
	name  string
	log   *[]fact.Entry
	state S
	seen  int
}

func look[S eventlog.State](w *world, name string, empty S) *view[S] {
	if w.subjects[name] == nil {
		w.subjects[name] = new([]fact.Entry)
	}
	v := &view[S]{w: w, name: name, log: w.subjects[name], state: empty}
	v.refresh()
	return v
}

func (v *view[S]) stale() bool { return v.seen < len(*v.log) }

func (v *view[S]) refresh() S {
	for ; v.stale(); v.seen++ {
		v.state.Apply((*v.log)[v.seen])
	}
	return v.state
}

// commit appends if the view is current, numbering the facts from the view's own head as the log does.
func (v *view[S]) commit(facts ...fact.Fact) bool {
	if v.stale() {
		return false
	}
	for i, f := range facts {
		e := fact.Entry{ID: v.seen + i + 1, At: v.w.now, Fact: f}
		*v.log = append(*v.log, e)
		if v.w.trace != nil {
			v.w.trace("%s %s #%d %s %+v", v.w.now.Format("04:05.000"), v.name, e.ID, f.Type(), f)
		}
		v.w.committed(v.name, e)
	}
	v.refresh()
	return true
}

// decide is eventlog.Subject.Decide, with room for anything to happen before and after the append.
func (v *view[S]) decide(t *task, decide func(S) []fact.Fact) bool {
	for {
		facts := decide(v.state)
		if len(facts) == 0 {
			return false
		}
		if t.pause(); v.commit(facts...) {
			t.pause()
			return true
		}
		v.refresh()
	}
}
