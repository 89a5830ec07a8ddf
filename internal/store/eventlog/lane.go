package eventlog

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// A batch costs about as much as ten single writes, whatever its size.
	minGroup    = 12
	maxGroup    = 256
	longestHold = 20 * time.Millisecond
)

// lane lets appends to one stream share a sync. A single server syncs each
// message by itself, so once many wait, they go as one atomic batch. Each keeps
// its own guard, and a lone writer never waits.
type lane struct {
	publish func(context.Context, []guarded) (uint64, error)

	mu      sync.Mutex
	busy    bool
	waiting []waiter
	// gathered, while the lane is held for a group, is closed once expected appends wait.
	gathered chan struct{}
	expected int
}

type waiter struct {
	guarded
	// turn gets one value: how a group's send came out, or the word to send alone.
	turn chan turn
}

type turn struct {
	// alone says that the waiter sends for itself; inLane, that it then passes the lane on.
	alone, inLane bool
	seq           uint64
	err           error
}

func (l *lane) send(ctx context.Context, record guarded) (uint64, error) {
	t := l.await(record)
	if t.inLane {
		defer l.passOn()
	}
	if t.alone {
		return l.publish(ctx, []guarded{record})
	}
	return t.seq, t.err
}

// await is as long as the sends ahead of it, each of which has a timeout.
func (l *lane) await(record guarded) turn {
	l.mu.Lock()
	if !l.busy {
		l.busy = true
		l.mu.Unlock()
		return turn{alone: true, inLane: true}
	}
	w := waiter{record, make(chan turn, 1)}
	if l.waiting = append(l.waiting, w); l.gathered != nil && len(l.waiting) >= l.expected {
		close(l.gathered)
		l.gathered = nil
	}
	l.mu.Unlock()
	return <-w.turn
}

// passOn gives the lane to a group, to the first that waits, or up.
func (l *lane) passOn() {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch n := len(l.waiting); {
	case n >= minGroup:
		n = min(n, maxGroup)
		go l.sendGroup(l.waiting[:n:n])
		l.waiting = l.waiting[n:]
	case n > 0:
		l.waiting[0].turn <- turn{alone: true, inLane: true}
		l.waiting = l.waiting[1:]
	default:
		l.busy = false
	}
}

func (l *lane) sendGroup(group []waiter) {
	defer l.passOn()
	records := make([]guarded, len(group))
	for i, w := range group {
		records[i] = w.guarded
	}
	began := time.Now()
	last, err := l.publish(context.Background(), records)
	// A refusal stores nothing, and does not say whose guard was lost.
	_, refused := errors.AsType[*jetstream.APIError](err)
	refused = refused && !hasCode(err, codeStoreFailed)
	gathered := l.expect(len(group) - len(group)/10)
	for i, w := range group {
		w.turn <- turn{alone: refused, seq: last - uint64(len(group)-1-i), err: err} //nolint:gosec // i is an index
	}
	if err != nil {
		return
	}
	// Most of a group is soon back with its next commit. Without a short wait
	// for them, the writers split into halves that each pay for a whole batch.
	select {
	case <-gathered:
	case <-time.After(min(time.Since(began)/2, longestHold)):
	}
}

// expect returns a channel that is closed once so many more appends wait, or enough for a whole group.
func (l *lane) expect(more int) <-chan struct{} {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.gathered, l.expected = make(chan struct{}), min(len(l.waiting)+more, maxGroup)
	return l.gathered
}
