package batches

import (
	"context"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/batch"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/internal/usecase/admission"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/streams"
)

const (
	// recheck is how often a driver reads its running rows, in case it missed word of a commit.
	recheck = 2 * time.Second
	// waitingRecheck is how many rechecks pass between two readings of the waiting rows, which may be many.
	waitingRecheck = 15
)

// driver moves one batch on. Any number may do so at once: each commit is guarded, and each run has its one id.
type driver struct {
	*Store
	actor   fact.Actor
	subject *Subject
	batch   *batch.Batch
	cells   *Cells
	turns   *Turns
	// attempts holds the open rows by number, and runs the same by the id of each of their runs.
	attempts map[int]*attempt
	runs     map[string]*attempt
}

// Drive moves a batch on until it has ended, or ctx does. Changed signals a commit to the batch.
func (s *Store) Drive(ctx context.Context, accountID, id string, turns *Turns, changed <-chan struct{}) error {
	if tally, err := s.Progress(ctx, accountID, id); err != nil || tally.State.Status == "" || tally.State.Status.Ended() {
		return err
	}
	d := &driver{
		Store: s, actor: s.node.Actor(presence.Scheduler), subject: s.At(accountID, id), turns: turns,
		attempts: map[int]*attempt{}, runs: map[string]*attempt{},
	}
	if err := d.subject.CatchUp(ctx); err != nil {
		return err
	}
	d.batch, d.cells = d.subject.State, s.Cells(accountID, id, d.subject.State.Parts)
	commits := make(chan eventlog.Record, 1024)
	stop, err := s.node.Log.Watch(streams.Run(accountID, "*"), func(r eventlog.Record) {
		select {
		case commits <- r:
		default: // the next commit of the run, or a recheck, fills the gap
		}
	})
	if err != nil {
		return err
	}
	defer stop()
	turn := turns.join(id)
	defer turns.leave(id)
	return d.loop(ctx, commits, changed, turn)
}

func (d *driver) loop(ctx context.Context, commits <-chan eventlog.Record, changed, turn <-chan struct{}) (err error) {
	tick, due := time.NewTicker(recheck), time.NewTimer(0)
	defer tick.Stop()
	defer due.Stop()
	for ticks := 0; err == nil && !d.batch.Progress().Status.Ended(); {
		decide := true
		select {
		case <-ctx.Done():
			return ctx.Err()
		case r := <-commits:
			decide, err = d.offer(ctx, r)
		case <-changed:
			before := d.subject.Head
			err = d.subject.CatchUp(ctx)
			decide = d.subject.Head != before
		case <-tick.C:
			ticks++
			err = d.reread(ctx, ticks%waitingRecheck == 0)
		case <-turn:
		case <-due.C:
		}
		if decide && err == nil {
			var next time.Time
			if next, err = d.advance(ctx); !next.IsZero() {
				due.Reset(time.Until(next))
			}
		}
	}
	return err
}

// offer folds in a commit of one of the account's runs, and reports whether it changes a row.
func (d *driver) offer(ctx context.Context, r eventlog.Record) (bool, error) {
	id := streams.Parse(r.Subject).ID
	a := d.runs[id]
	if a == nil {
		return false, nil
	}
	for _, link := range a.chain {
		if link.State.ID == id {
			if err := a.check(link.Offer(ctx, r)); err != nil {
				return false, err
			}
		}
	}
	err := d.follow(ctx, a)
	return a.report.Standing != d.batch.Row(a.row).Standing || a.report.Abandon, err
}

func (d *driver) reread(ctx context.Context, waiting bool) error {
	for _, a := range d.attempts {
		if waiting || a.report.State == api.RowRunning {
			if err := d.read(ctx, a); err != nil {
				return err
			}
		}
	}
	return nil
}

// advance commits decisions and acts on them, until the batch has nothing more to say.
func (d *driver) advance(ctx context.Context) (next time.Time, err error) {
	for before := (eventlog.Head{}); before != d.subject.Head && ctx.Err() == nil; {
		if err := d.act(ctx); err != nil {
			return next, err
		}
		account, err := d.node.Accounts.Load(ctx, d.batch.Account)
		if err != nil {
			return next, err
		}
		before = d.subject.Head
		world := batch.World{Reports: map[int]batch.Report{}, Turns: func(running, wanted int) int {
			return d.turns.take(d.batch, running, wanted)
		}}
		for number, a := range d.attempts {
			if a.report.Standing != d.batch.Row(number).Standing || d.batch.Cancelling {
				world.Reports[number] = a.report
			}
		}
		err = d.subject.Decide(context.WithoutCancel(ctx), d.actor, func(b *batch.Batch) (facts []fact.Fact, _ error) {
			world.Now, world.Withdrawn = time.Now().UTC(), !admission.MayStart(account.State, b.Author, b.Run.Policy)
			facts, next = b.Advance(world)
			return facts, nil
		})
		if err != nil {
			return next, err
		}
	}
	return next, nil
}

// act brings the runs into line with the batch: each open row has one, and those that are to stop are asked to.
func (d *driver) act(ctx context.Context) error {
	for number, a := range d.attempts {
		if row := d.batch.Row(number); !row.Open() || row.Attempt != a.number {
			delete(d.attempts, number)
			for _, link := range a.chain {
				delete(d.runs, link.State.ID)
			}
		}
	}
	for _, number := range d.batch.OpenRows() {
		a, err := d.attempt(ctx, number)
		if err == nil && (a.report.Abandon || d.batch.Cancelling) {
			err = d.cancel(ctx, a)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
