package scheduler

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/platform/panics"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/streams"
)

// worker moves one run for as long as this scheduler owns it. After any error
// it just stops: the next worker recovers as it would from a crash.
type worker struct {
	*scheduler
	logger  *slog.Logger
	story   *eventlog.Subject[*story]
	browser Browser
	brain   brain
	lapse   lapse
	// counted is the tenant whose share counts the run's session, if it has one.
	counted *tenant

	mu sync.Mutex
	// told is the run's newest sequence that the dispatcher has seen.
	told uint64
	// interrupt ends the wait in progress, which began with the run at sequence at.
	interrupt func()
	at        uint64
}

// story is a run, and the facts that its model has yet to be shown.
type story struct {
	*run.Run
	unheard []fact.Entry
}

func (s *story) Apply(e fact.Entry) {
	if s.Run.Apply(e); s.Request.Prompt != "" {
		s.unheard = append(s.unheard, e)
	}
}

// outcome is the facts that some work comes to, for the run as it is when they are committed.
type outcome func(*run.Run, run.World) []fact.Fact

func just(facts ...fact.Fact) outcome {
	return func(*run.Run, run.World) []fact.Fact { return facts }
}

func newWorker(s *scheduler, account, id string) *worker {
	return &worker{
		scheduler: s, logger: s.logger.With("run_id", id),
		story: eventlog.At(s.Log, streams.Run(account, id), &story{Run: run.New(account, id)}),
	}
}

// run works until the run needs no scheduler, or ctx ends.
func (w *worker) run(ctx context.Context) error {
	return panics.Contain(func() error { return w.work(ctx) })
}

func (w *worker) work(ctx context.Context) error {
	// A commit is never cut short, since its fate would be unknown.
	steady := context.WithoutCancel(ctx)
	if err := w.story.Refresh(steady); err != nil {
		return err
	}
	r := w.story.State.Run
	w.browser = w.scheduler.browser(r)
	defer w.browser.Close()
	defer w.lapse.stop()
	defer w.holdSession(false)
	next := outcome(func(r *run.Run, _ run.World) []fact.Fact { return r.Claim(w.Boot, w.alive) })
	for {
		work, err := w.commit(steady, next)
		if err == nil {
			err = w.settle(steady)
		}
		if err != nil || work.Task == run.Quit || ctx.Err() != nil {
			return err
		}
		if err := w.watchControl(steady); err != nil {
			return err
		}
		if next, err = w.do(ctx, work); err != nil {
			return err
		}
	}
}

// commit states an outcome together with the intents that follow from it.
func (w *worker) commit(ctx context.Context, next outcome) (work run.Work, err error) {
	r := w.story.State.Run
	before := r.Status()
	var facts []fact.Fact
	err = w.story.Decide(ctx, w.actor, func(*story) ([]fact.Fact, error) {
		world := run.World{Now: time.Now().UTC(), Self: w.Boot, Brain: w.Settings.Brain.Configured(), PauseHold: w.Settings.Runs.PauseHold}
		facts, work = r.Advance(world, next(r, world))
		return facts, nil
	})
	if err == nil {
		w.metrics.count(facts)
		w.noteRoom(facts)
	}
	if r.Scheduler == w.Boot {
		w.brain.epoch = r.Epoch
	}
	if now := r.Status(); now != before && r.Stopped() {
		w.logger.Info("run stopped", "status", now)
	} else if now != before {
		w.logger.Debug("run moved", "status", now)
	}
	return work, err
}

// do performs work. Someone else's commit to the run cuts it short, and so does
// the end of ctx, except that an action in flight may finish.
func (w *worker) do(ctx context.Context, work run.Work) (outcome, error) {
	steady := context.WithoutCancel(ctx)
	waiting, done := w.begin(steady, work.Until)
	if work.Task != run.Perform && work.Task != run.Fence {
		defer context.AfterFunc(ctx, done)()
	}
	next, err := w.perform(waiting, ctx.Done(), work.Task)
	cut := waiting.Err() != nil
	done()
	if !cut {
		return next, err
	}
	if err != nil {
		next = just()
	}
	// Work that did finish is read anew too: it may commit nothing, and so meet no guard.
	return next, w.story.Refresh(steady)
}

func (w *worker) perform(ctx context.Context, draining <-chan struct{}, task run.Task) (outcome, error) {
	r := w.story.State.Run
	learn := func(e action.Evidence, err error) (outcome, error) {
		return func(r *run.Run, world run.World) []fact.Fact { return r.Learn(world, e) }, err
	}
	switch task {
	case run.Acquire:
		return just(run.Acquired{}), w.acquire(ctx)
	case run.Release:
		if err := w.propose(context.WithoutCancel(ctx)); err != nil {
			w.logger.Warn("a repair could not be proposed", "error", err)
		}
		return just(run.Freed{}), w.release(context.WithoutCancel(ctx))
	case run.Perform:
		if err := w.awaitTurn(ctx, draining); err != nil {
			return nil, err
		}
		return learn(w.browser.Perform(ctx, draining, r.Requested))
	case run.Fence:
		return learn(w.browser.Fence(ctx))
	case run.Attend:
		return learn(w.browser.Attend(ctx))
	case run.Reserve:
		return w.reserve(context.WithoutCancel(ctx))
	case run.Ask:
		return w.ask(ctx)
	case run.Wait, run.Quit:
	}
	<-ctx.Done()
	return nil, ctx.Err()
}

// begin returns a context that ends at until, if that is set, or when the run has a commit that the worker lacks.
func (w *worker) begin(ctx context.Context, until time.Time) (context.Context, func()) {
	var cancel context.CancelFunc
	if until.IsZero() {
		ctx, cancel = context.WithCancel(ctx)
	} else {
		ctx, cancel = context.WithDeadline(ctx, until)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.interrupt, w.at = cancel, w.story.Head.Seq; w.told > w.at {
		cancel()
	}
	return ctx, cancel
}

// tell says that the run has a commit at this sequence.
func (w *worker) tell(seq uint64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.told = seq; seq > w.at && w.interrupt != nil {
		w.interrupt()
	}
}
