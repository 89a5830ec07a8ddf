package simulation

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/batch"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// office is a world with one batch, schedulers that all drive it at once, a site and a person. Its runs are
// not driven step by step, which the other simulation does: each tells one of the stories that a run can tell.
type office struct {
	*world
	batch *view[*batch.Batch]
	// stories holds the facts of each run.
	stories map[string][]fact.Fact
	// entries counts how often the site has taken each row.
	entries                 map[int]int
	signedIn, wrongPassword bool
	signIns                 int
}

const batchRows = 12

func newWorld(seed uint64, seen map[string]int) *world {
	return &world{
		rng: rand.New(rand.NewPCG(seed, 0)), now: time.Unix(0, 0).UTC(), subjects: map[string]*[]fact.Entry{},
		boots: map[string]*process{}, oracle: oracle{seen: seen},
	}
}

func (w *world) stopTasks() {
	for _, t := range w.tasks {
		t.stop()
	}
}

// keepAlive runs a driver in a process that dies or freezes now and then, and is started anew.
func (w *world) keepAlive(meanLife, longestDown time.Duration, drive func(*task)) {
	w.spawn(nil, func(t *task) {
		for {
			p := w.boot("driver")
			w.spawn(p, drive)
			for t.nap(2 * meanLife); w.calm || w.chance(30); t.nap(2 * meanLife) {
				if !w.calm {
					p.thawAt = w.now.Add(time.Duration(w.rng.Int64N(int64(longestDown))))
				}
			}
			p.dead = true
			t.nap(longestDown)
		}
	})
}

func (o *office) trail(id string) *batch.Trail {
	t := batch.NewTrail("account", id)
	for i, f := range o.stories[id] {
		t.Apply(fact.Entry{ID: i + 1, Fact: f})
	}
	return t
}

func (o *office) tell(id string, facts ...fact.Fact) { o.stories[id] = append(o.stories[id], facts...) }

func (o *office) cancel(id string) {
	if t := o.trail(id); t.Exists() {
		o.tell(id, t.Cancel()...)
	}
}

// drive is the scheduler's driver. Anything may happen between what it reads and what it commits.
func (o *office) drive(t *task) {
	v := look(o.world, "batch.one", batch.New("account", "one"))
	for ; ; t.nap(time.Second) {
		b, reports := v.refresh(), map[int]batch.Report{}
		for _, number := range b.OpenRows() {
			row := b.Row(number)
			id := b.RunID(number, row.Attempt)
			first := b.Begin(run.Created{Row: &run.Row{Number: number, SharesLogin: row.SharesLogin}}, id, nil)
			if t.pause(); o.stories[id] == nil {
				o.tell(id, first...)
				o.spawn(nil, func(t *task) { o.enter(t, id, number, row.SharesLogin) })
			}
			if reports[number] = batch.Judge(row.Attempt, []*batch.Trail{o.trail(id)}); reports[number].Abandon || b.Cancelling {
				t.pause()
				o.cancel(id)
			}
		}
		v.decide(t, func(b *batch.Batch) []fact.Fact {
			facts, _ := b.Advance(batch.World{Now: o.now, Reports: reports, Turns: func(_, wanted int) int { return wanted }})
			return facts
		})
	}
}

// enter is a row's run. Like the gate, it records a write before the site gets it, and sends nothing once it has ended.
func (o *office) enter(t *task, id string, row int, sharesLogin bool) {
	failed := run.Failed{Result: api.Result{Outcome: api.OutcomeError}}
	uncertain := run.Paused{Need: api.Need{Type: api.NeedTakeover, Reason: api.ReasonUncertainEffect}}
	write := func(n int, state action.WriteState, signIn bool) fact.Fact {
		return run.WriteRecorded{Write: action.Write{ID: n, N: n, State: state, Status: 200, WriteSent: action.WriteSent{SignIn: signIn}}}
	}
	// goesOn lets time pass, and tells what ends the run if that has come.
	goesOn := func(ends bool, facts ...fact.Fact) bool {
		if t.nap(500 * time.Millisecond); o.trail(id).Ended() {
			return false
		} else if ends {
			o.tell(id, facts...)
		}
		return !ends
	}
	if !goesOn(o.fault(5), run.SessionLost{}, run.PreparationUnknown{}, run.Freed{}) ||
		!goesOn(o.fault(3), run.Started{Answer: browser.Answer{View: &browser.View{HTTPStatus: 429}}}, failed) {
		return
	}
	if !o.signedIn {
		if !goesOn(sharesLogin, run.Paused{Need: api.Need{Type: api.NeedContinue, Reason: api.ReasonSignInTurn}}) {
			return
		}
		o.tell(id, write(1, action.Answered, true))
		if o.signedIn = !o.wrongPassword; o.wrongPassword {
			o.signIns++
			o.tell(id, failed)
			return
		}
		o.tell(id, run.ActionFinished{N: 2, Answer: browser.Answer{ActionOK: true, Verb: browser.Fill}})
	}
	if !goesOn(o.fault(10), run.SessionLost{}, failed) || !goesOn(o.fault(10), failed) {
		return
	}
	o.tell(id, write(3, action.Uncertain, false))
	if o.fault(10) {
		o.entries[row] += o.rng.IntN(2)
		o.tell(id, run.SessionLost{}, uncertain)
		return
	}
	o.entries[row]++
	if goesOn(false) {
		o.tell(id, write(3, action.Answered, false))
	}
	if goesOn(o.fault(10), run.SessionLost{}, failed) {
		o.tell(id, run.Completed{Result: api.Result{Outcome: api.OutcomeSuccess}})
	}
}

// attend is a person who looks at the site before they settle a row, and who pauses, cancels and retries at will.
func (o *office) attend(t *task) {
	v := look(o.world, "batch.one", batch.New("account", "one"))
	for ; ; t.nap(4 * time.Second) {
		for number := 1; number <= batchRows; number++ {
			if row, err := v.refresh().Settleable(number); err == nil && row.SettledBy == "" {
				o.cancel(row.Run)
				happened := o.entries[number] > 0
				v.decide(t, func(b *batch.Batch) []fact.Fact { facts, _ := b.Settle(number, row.Run, happened); return facts })
			}
		}
		if o.fault(10) {
			o.signedIn = false
		}
		cancels, pauses := o.fault(5), o.fault(10)
		if halt := v.refresh().Halt; o.wrongPassword && (halt == nil || halt.Reason != api.ReasonSignInFailed) {
			continue
		} else if o.wrongPassword {
			t.nap(5 * time.Second)
			o.expect(o.signIns == 1, "the wrong password was tried %d times", o.signIns)
			o.wrongPassword = false
		}
		v.decide(t, func(b *batch.Batch) []fact.Fact {
			if cancels {
				return b.Cancel()
			} else if pauses {
				return b.Pause()
			}
			facts, _, _ := b.Retry()
			return facts
		})
		v.decide(t, func(b *batch.Batch) []fact.Fact { return b.Resume(api.ResumeRequest{}) })
	}
}

// check holds at every step.
func (o *office) check(concurrency int) {
	b, counts := o.batch.refresh(), map[api.RowState]int{}
	for number := 1; number <= batchRows; number++ {
		row, entered := b.Row(number), o.entries[number]
		counts[row.State]++
		o.expect(entered <= 1, "row %d was entered twice", number)
		o.expect(row.State != api.RowSucceeded || entered == 1, "row %d has succeeded, and the site lacks it", number)
		o.expect(row.Open() || row.Sent || entered == 0, "row %d is %s with nothing sent, and the site has it", number, row.State)
	}
	c := b.Counts
	o.expect(c.Queued == counts[api.RowQueued] && c.Running == counts[api.RowRunning] && c.Waiting == counts[api.RowWaiting] &&
		c.Failed == counts[api.RowFailed] && c.Cancelled == counts[api.RowCancelled], "the counts %+v are not those of the rows, %v", c, counts)
	log := *o.batch.log
	o.expect(log[len(log)-1].Fact.(batch.Tallied).Counts == c, "the last commit does not tally %+v", c)
	if len(log) > 1 && log[len(log)-2].Fact.Type() == (batch.RowStarted{}).Type() {
		o.expect(c.Running <= concurrency, "%d rows run, and the batch allows %d", c.Running, concurrency)
	}
}

func simulateBatch(seed uint64, seen map[string]int) []string {
	o := &office{world: newWorld(seed, seen), stories: map[string][]fact.Fact{}, entries: map[int]int{}}
	defer o.stopTasks()
	o.batch, o.wrongPassword = look(o.world, "batch.one", batch.New("account", "one")), o.chance(30)
	pace := api.Pace{Concurrency: 1 + o.rng.IntN(4), PauseAfter: 2 + o.rng.IntN(batchRows)}
	script := api.RunRequest{Steps: []browser.Action{{Verb: browser.FillCredential, IfVisible: &browser.Locator{}}}}
	o.batch.commit(o.batch.state.Create(batch.Created{Run: script, Rows: batchRows, Pace: pace}, false)...)
	for range 2 {
		o.keepAlive(4*time.Second, 5*time.Second, o.drive)
	}
	o.spawn(nil, o.attend)
	for calm, end := o.now.Add(storm), o.now.Add(time.Hour); len(o.broken) == 0 && o.batch.state.Counts.Succeeded < batchRows; {
		// A person who finds the batch paused for another reason resumes it, wrong password or not.
		if o.calm = o.now.After(calm); o.calm && o.signIns == 0 {
			o.wrongPassword = false
		}
		o.step()
		o.check(pace.Concurrency)
		o.expect(o.now.Before(end), "the batch is stuck: %+v", o.batch.state.Progress())
	}
	return o.broken
}

func TestEachRowOfABatchIsEnteredOnceUnderEverySeed(t *testing.T) {
	seen := map[string]int{}
	for seed := uint64(1); seed <= max(*seeds/20, 100); seed++ {
		if broken := simulateBatch(seed, seen); len(broken) > 0 {
			t.Fatalf("seed %d:\n%s", seed, strings.Join(slices.Compact(broken), "\n"))
		}
	}
	for _, f := range batch.Facts() {
		if _, erases := f.(batch.CellsErased); !erases && seen[f.Type()] == 0 {
			t.Errorf("no seed reached %s", f.Type())
		}
	}
}
