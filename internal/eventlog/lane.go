package eventlog

import (
	"context"
	"errors"
	"sync"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// laneWidth is how many sends are under way before the next waits.
	laneWidth = 1
	// A batch costs about as much as ten single writes, whatever its size.
	minGroup = 12
	maxGroup = 256
)

// lane lets appends to one stream share a sync. A single server syncs each
// message by itself, so once many wait, they go as one atomic batch. Each keeps
// its own guard, and nothing waits for a group to form.
type lane struct {
	publish func(context.Context, []guarded) (uint64, error)

	mu      sync.Mutex
	busy    int
	waiting []waiter
}

type waiter struct {
	guarded
	// turn gets one value: how a group's send came out, or the word to send alone.
	turn chan turn
}

type turn struct {
	// alone says that the waiter sends for itself; inLane, that it then passes the place on.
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
	if l.busy < laneWidth {
		l.busy++
		l.mu.Unlock()
		return turn{alone: true, inLane: true}
	}
	w := waiter{record, make(chan turn, 1)}
	l.waiting = append(l.waiting, w)
	l.mu.Unlock()
	return <-w.turn
}

// passOn gives a place in the lane to a group, to the first that waits, or up.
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
		l.busy--
	}
}

func (l *lane) sendGroup(group []waiter) {
	defer l.passOn()
	records := make([]guarded, len(group))
	for i, w := range group {
		records[i] = w.guarded
	}
	last, err := l.publish(context.Background(), records)
	// A refusal stores nothing, and does not say whose guard was lost.
	_, refused := errors.AsType[*jetstream.APIError](err)
	refused = refused && !hasCode(err, codeStoreFailed)
	for i, w := range group {
		w.turn <- turn{alone: refused, seq: last - uint64(len(group)-1-i), err: err} //nolint:gosec // i is an index
	}
}
