package scheduler

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// sweepInterval is how often the dispatcher looks for what no commit tells it: dead
// owners, deadlines, and work to try again.
const sweepInterval = 500 * time.Millisecond

// dispatcher follows RUNS, and gives each run whose turn it is a worker. It is one goroutine.
type dispatcher struct {
	*scheduler
	public *eventlog.Log
	runs   map[string]*tracked
	queues *queues
	// cursor is the last sequence seen. No worker starts before it reaches present.
	cursor, present uint64
	workers         int
	exits           chan exit
}

// tracked is what the dispatcher knows of one run.
type tracked struct {
	*eventlog.Subject[*run.Run]
	// worker, while there is one, knows better than Subject.
	worker *worker
	// newest is the run's last sequence that the dispatcher was told of.
	newest  uint64
	retryAt time.Time
	aside   bool
}

// exit is a worker's end.
type exit struct {
	run *tracked
	err error
}

func newDispatcher(s *scheduler) *dispatcher {
	return &dispatcher{scheduler: s, public: s.Log.Public(), runs: map[string]*tracked{}, queues: newQueues(), exits: make(chan exit, 256)}
}

func (d *dispatcher) run(ctx context.Context, ready func()) error {
	if err := d.loadOpenRuns(ctx); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer d.drain(stop)
	batches, broke := make(chan []eventlog.Record), make(chan error, 1)
	go func(span eventlog.Span) {
		broke <- d.Log.Follow(ctx, span, func(records []eventlog.Record) error {
			select {
			case batches <- records:
			case <-ctx.Done():
			}
			return nil
		})
	}(eventlog.Span{Stream: streams.Runs, After: d.cursor})
	ready()
	tick := time.NewTicker(sweepInterval)
	defer tick.Stop()
	for d.sweep(ctx); ; {
		select {
		case err := <-broke:
			return err
		case records := <-batches:
			d.receive(ctx, records)
		case e := <-d.exits:
			d.workerExited(ctx, e)
		case <-tick.C:
			d.sweep(ctx)
		}
	}
}

// loadOpenRuns starts from the projection's open runs, so that start-up does not grow with history.
func (d *dispatcher) loadOpenRuns(ctx context.Context) error {
	db, err := readmodel.Open(ctx, d.Settings.Storage)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	open, checkpoint, err := db.ActiveRuns(ctx)
	if err != nil {
		return fmt.Errorf("list the open runs: %w", err)
	}
	last, _, err := d.Log.Last(ctx, streams.Run("*", "*"))
	if err != nil {
		return err
	}
	d.cursor, d.present = min(checkpoint, last.Seq), last.Seq
	for _, r := range open {
		t := d.track(streams.Run(r.Account, r.ID))
		t.newest = 1
		d.enqueue(t, t.Refresh(ctx))
	}
	return nil
}

func (d *dispatcher) track(subject string) *tracked {
	name := streams.Parse(subject)
	t := d.runs[name.ID]
	if t == nil {
		t = &tracked{Subject: eventlog.At(d.public, subject, run.New(name.Account, name.ID))}
		d.runs[name.ID] = t
	}
	return t
}

func (d *dispatcher) receive(ctx context.Context, records []eventlog.Record) {
	lines := map[string]bool{}
	behind := d.cursor < d.present
	for _, r := range records {
		t := d.track(r.Subject)
		d.cursor, t.newest = r.Seq, r.Seq
		if t.worker != nil {
			t.worker.tell(r.Seq)
		} else if !t.aside {
			lines[lineOf(t.State)] = true
			d.enqueue(t, t.Offer(ctx, r))
			lines[lineOf(t.State)] = true
		}
	}
	if behind {
		d.sweep(ctx)
		return
	}
	for line := range lines {
		d.start(ctx, d.queues.due(line))
	}
}

// enqueue puts a run in its queue, given how the last attempt to read or move it came out.
func (d *dispatcher) enqueue(t *tracked, err error) {
	switch {
	case fault.Is(err, fault.HistoryBroken), fault.Is(err, fault.ReleaseTooOld):
		d.logger.Error("a run is set aside, and this process will not move it", "run_id", t.State.ID, "error", err)
		t.aside = true
		d.metrics.setAside.Inc()
		d.queues.remove(t.State.ID)
		return
	case err != nil && !errors.Is(err, context.Canceled):
		d.logger.Warn("a run is held up, and will be tried again", "run_id", t.State.ID, "error", err)
		t.retryAt = time.Now().Add(time.Second)
	}
	d.queues.put(t.State, false)
}

// sweep does what is due by the clock, and forgets the runs that are done with.
func (d *dispatcher) sweep(ctx context.Context) {
	for id, t := range d.runs {
		switch {
		case t.worker != nil || t.aside:
		case t.Head.Seq < t.newest && t.State.Exists() || !t.retryAt.IsZero() && !t.State.Exists():
			t.retryAt = time.Time{}
			d.enqueue(t, t.Refresh(ctx))
		case !t.State.Active() && t.Head.Seq <= d.cursor:
			delete(d.runs, id)
		}
	}
	d.start(ctx, d.queues.allDue(time.Now()))
	d.metrics.queued.Set(float64(d.queues.waiting()))
}

func (d *dispatcher) start(ctx context.Context, ids []string) {
	if d.cursor < d.present || ctx.Err() != nil {
		return
	}
	for _, id := range ids {
		t := d.runs[id]
		if t.worker != nil || time.Now().Before(t.retryAt) || len(t.State.Claim(d.Boot, d.alive)) == 0 {
			continue
		}
		w := newWorker(d.scheduler, t.State.Account, id)
		t.worker = w
		d.workers++
		d.queues.put(t.State, true)
		go func() { d.exits <- exit{t, w.run(ctx)} }()
	}
}

// workerExited takes over what a worker knew, which spares reading its commits again.
func (d *dispatcher) workerExited(ctx context.Context, e exit) {
	t, err := e.run, e.err
	line := lineOf(t.State)
	if known := t.worker.story; known.Head.Seq > t.Head.Seq {
		t.State, t.Head = known.State.Run, known.Head
	}
	t.worker = nil
	d.workers--
	if err == nil && t.newest > t.Head.Seq {
		err = t.Refresh(ctx)
	}
	d.enqueue(t, err)
	d.start(ctx, d.queues.due(line))
}

// drain waits for the workers, each of which finishes its action in flight.
func (d *dispatcher) drain(stop func()) {
	stop()
	for ; d.workers > 0; d.workers-- {
		<-d.exits
	}
}
