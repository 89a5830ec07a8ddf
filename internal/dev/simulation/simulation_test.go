package simulation

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
)

var (
	seeds = flag.Uint64("seeds", 10_000, "how many seeds to run")
	only  = flag.Uint64("seed", 0, "run this seed alone, and print each fact")
)

const (
	storm = 25 * time.Second
	// calmLimit is how long after the last fault every run must have ended or paused.
	calmLimit = 20 * time.Minute
)

func simulate(seed uint64, seen map[string]int, trace func(string, ...any)) []string {
	w := &world{
		rng: rand.New(rand.NewPCG(seed, 0)), now: time.Unix(0, 0).UTC(), subjects: map[string]*[]fact.Entry{},
		boots: map[string]*process{}, trace: trace, oracle: oracle{seen: seen},
	}
	defer func() {
		for _, t := range w.tasks {
			t.stop()
		}
	}()
	w.credits().commit(w.credits().state.Grant(w.rng.Int64N(12*worstCase), "")...)
	for range 2 {
		w.startScheduler()
		w.startExecutor()
	}
	for i := range 3 {
		w.submit(fmt.Sprint("run", i))
	}
	w.every(time.Duration(1+w.rng.IntN(12))*time.Second, (*task).upset)
	w.every(time.Second, func(t *task) {
		if len(w.runs) > 0 {
			t.meddle(w.runs[w.rng.IntN(len(w.runs))])
		}
	})
	for end := w.now.Add(storm); w.now.Before(end) && len(w.broken) == 0; {
		w.step()
	}
	w.calm = true
	for end := w.now.Add(calmLimit); w.now.Before(end) && len(w.broken) == 0 && !w.atRest(); {
		w.step()
	}
	if len(w.broken) == 0 {
		w.audit()
	}
	return w.broken
}

// every starts something at random times, until the calm.
func (w *world) every(longest time.Duration, do func(*task)) {
	w.spawn(nil, func(t *task) {
		for t.nap(longest); !w.calm; t.nap(longest) {
			w.spawn(nil, do)
		}
	})
}

func (w *world) atRest() bool {
	return !slices.ContainsFunc(w.tasks, func(t *task) bool { return t.owner == nil }) &&
		!slices.ContainsFunc(w.runs, func(r *record) bool { return r.run.refresh().Active() })
}

func TestPromisesHoldUnderEverySeed(t *testing.T) {
	seen := map[string]int{}
	if *only != 0 {
		if broken := simulate(*only, seen, t.Logf); len(broken) > 0 {
			t.Fatal(strings.Join(broken, "\n"))
		}
		return
	}
	var next atomic.Uint64
	var mu sync.Mutex
	var cores sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		cores.Go(func() {
			reached := map[string]int{}
			for seed := next.Add(1); seed <= *seeds && !t.Failed(); seed = next.Add(1) {
				if broken := simulate(seed, reached, nil); len(broken) > 0 {
					t.Errorf("seed %d (see it with -seed %[1]d):\n%s", seed, strings.Join(broken, "\n"))
				}
			}
			mu.Lock()
			defer mu.Unlock()
			for kind, n := range reached {
				seen[kind] += n
			}
		})
	}
	if cores.Wait(); t.Failed() {
		return
	}
	for _, path := range []string{forwarded, doneAgain, changed} {
		if t.Logf("%s: %d", path, seen[path]); seen[path] == 0 {
			t.Errorf("no seed reached %s", path)
		}
	}
	for _, f := range run.Facts() {
		if _, erased := f.(run.Erased); !erased && seen[f.Type()] == 0 {
			t.Errorf("no seed reached %s", f.Type())
		}
	}
}
