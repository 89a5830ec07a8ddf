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

// lookout wakes the requests that wait for a run, or for a stream's checkpoint,
// when the projector says that it has changed. A waiter costs nothing until then.
type lookout struct {
	// closing is closed when the gateway stops.
	closing <-chan struct{}

	mu      sync.Mutex
	waiters map[string]map[chan struct{}]bool
	count   int
	// heard is the checkpoint of RUNS up to which every change has been passed on.
	heard int64
}

func newLookout(ctx context.Context, conn *nats.Conn, db *readmodel.DB) (*lookout, error) {
	l := &lookout{closing: ctx.Done(), waiters: map[string]map[chan struct{}]bool{}}
	sub, err := conn.Subscribe(readmodel.ProgressSubject, func(msg *nats.Msg) {
		var p readmodel.Progress
		if json.Unmarshal(msg.Data, &p) == nil {
			l.hear(p)
		}
	})
	if err != nil {
		return nil, err
	}
	go func() {
		l.patrol(ctx, db)
		_ = sub.Unsubscribe()
	}()
	return l, nil
}

// patrol makes up for word that was lost, by looking at the checkpoint once a second.
func (l *lookout) patrol(ctx context.Context, db *readmodel.DB) {
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	// Word of a checkpoint may be just behind it, so it is missed only a round later.
	for seen := int64(0); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
		}
		l.mu.Lock()
		missed, idle := seen > l.heard, l.count == 0
		l.mu.Unlock()
		if missed {
			l.hear(readmodel.Progress{Stream: streams.Runs, After: seen, Through: seen})
		}
		if !idle {
			checkpoint, _ := db.Queries.Checkpoint(ctx, streams.Runs) // the next round tries again
			seen = checkpoint.Seq
		}
	}
}

func (l *lookout) hear(p readmodel.Progress) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, topic := range append(p.Runs, p.Stream) {
		wake(l.waiters[topic])
	}
	for _, id := range p.Stopped {
		wake(l.waiters[stopOf(id)])
	}
	if p.Stream != streams.Runs {
		return
	}
	if p.After > l.heard {
		for _, waiters := range l.waiters {
			wake(waiters)
		}
	}
	l.heard = p.Through
}

// stopOf is the topic of those changes of a run after which it stands still.
func stopOf(run string) string { return run + " stop" }

func wake(waiters map[chan struct{}]bool) {
	for waiter := range waiters {
		select {
		case waiter <- struct{}{}:
		default:
		}
	}
}

// watch signals each change of a run or a stream from now on, and now and then none. Watch first, then read.
func (l *lookout) watch(topic string) (changed <-chan struct{}, stop func(), err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.count >= maxWaiters {
		err := fault.New(fault.RateLimited, "%d requests are waiting on this gateway, which is the limit", maxWaiters)
		err.RetryAfter = 1
		return nil, nil, err
	}
	if l.waiters[topic] == nil {
		l.waiters[topic] = map[chan struct{}]bool{}
	}
	waiter := make(chan struct{}, 1)
	l.waiters[topic][waiter] = true
	l.count++
	return waiter, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.count--
		if delete(l.waiters[topic], waiter); len(l.waiters[topic]) == 0 {
			delete(l.waiters, topic)
		}
	}, nil
}

// await reports whether a signal came before the deadline, the caller's leaving or the gateway's stop.
func (l *lookout) await(ctx context.Context, changed <-chan struct{}, deadline time.Time) bool {
	timer := time.NewTimer(time.Until(deadline))
	defer timer.Stop()
	select {
	case <-changed:
		return time.Now().Before(deadline)
	case <-timer.C:
	case <-ctx.Done():
	case <-l.closing:
	}
	return false
}
