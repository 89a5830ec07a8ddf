package core

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// maxWaiters is how many requests may wait on one gateway.
const maxWaiters = 20_000

// waiters wakes the requests that wait for a run, or for a stream's checkpoint,
// when the projector says that it has changed. A waiter costs nothing until then.
type waiters struct {
	// closing is closed when the gateway stops.
	closing <-chan struct{}

	mu      sync.Mutex
	byTopic map[string]map[chan struct{}]bool
	count   int
	// notified is the checkpoint of RUNS up to which every change has been passed on.
	notified int64
}

func newWaiters(ctx context.Context, conn *nats.Conn, db *readmodel.DB) (*waiters, error) {
	w := &waiters{closing: ctx.Done(), byTopic: map[string]map[chan struct{}]bool{}}
	sub, err := conn.Subscribe(readmodel.ProgressSubject, func(msg *nats.Msg) {
		var p readmodel.Progress
		if json.Unmarshal(msg.Data, &p) == nil {
			w.notify(p)
		}
	})
	if err != nil {
		return nil, err
	}
	go func() {
		w.recheck(ctx, db)
		_ = sub.Unsubscribe()
	}()
	return w, nil
}

// recheck looks at the checkpoint once a second, in case a message of the projector's was missed.
func (w *waiters) recheck(ctx context.Context, db *readmodel.DB) {
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	// The message about a checkpoint may be just behind it, so it is missed only a round later.
	for seen := int64(0); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		w.mu.Lock()
		missed, idle := seen > w.notified, w.count == 0
		w.mu.Unlock()
		if missed {
			w.notify(readmodel.Progress{Stream: streams.Runs, After: seen, Through: seen})
		}
		if !idle {
			checkpoint, _ := db.Queries.Checkpoint(ctx, streams.Runs) // the next round tries again
			seen = checkpoint.Seq
		}
	}
}

func (w *waiters) notify(p readmodel.Progress) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, topic := range append(p.Runs, p.Stream) {
		wake(w.byTopic[topic])
	}
	for _, id := range p.Stopped {
		wake(w.byTopic[stopOf(id)])
	}
	if p.Stream != streams.Runs {
		return
	}
	if p.After > w.notified {
		for _, waiting := range w.byTopic {
			wake(waiting)
		}
	}
	w.notified = p.Through
}

// stopOf is the topic of those changes of a run after which it stands still.
func stopOf(run string) string { return run + " stop" }

func wake(waiting map[chan struct{}]bool) {
	for waiter := range waiting {
		select {
		case waiter <- struct{}{}:
		default:
		}
	}
}

// watch signals each change of a run or a stream from now on, and now and then none. Watch first, then read.
func (w *waiters) watch(topic string) (changed <-chan struct{}, stop func(), err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.count >= maxWaiters {
		err := fault.New(fault.RateLimited, "%d requests are waiting on this gateway, which is the limit", maxWaiters)
		err.RetryAfter = 1
		return nil, nil, err
	}
	if w.byTopic[topic] == nil {
		w.byTopic[topic] = map[chan struct{}]bool{}
	}
	waiter := make(chan struct{}, 1)
	w.byTopic[topic][waiter] = true
	w.count++
	return waiter, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.count--
		if delete(w.byTopic[topic], waiter); len(w.byTopic[topic]) == 0 {
			delete(w.byTopic, topic)
		}
	}, nil
}

// await reports whether a signal came before the deadline, the caller's leaving or the gateway's stop.
func (w *waiters) await(ctx context.Context, changed <-chan struct{}, deadline time.Time) bool {
	timer := time.NewTimer(time.Until(deadline))
	defer timer.Stop()
	select {
	case <-changed:
		return time.Now().Before(deadline)
	case <-timer.C:
	case <-ctx.Done():
	case <-w.closing:
	}
	return false
}
