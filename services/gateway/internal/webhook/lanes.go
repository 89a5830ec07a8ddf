package webhook

import (
	"math/rand/v2"
	"sync"
	"time"
)

const (
	// laneWidth is how many requests one receiver of one account gets at a time.
	laneWidth = 8
	maxLanes  = 256
	// mostWaiting bounds all queues together, at about 30 MB.
	mostWaiting = 200_000
	// longestUncalled bounds the delay to the commits that a dead gateway had in its queues.
	longestUncalled = time.Hour
)

// lanes give each receiver a queue of its own, so that a slow one delays only itself.
//
// A commit that finds its lane full goes back to NATS, and is called for when its turn comes. So a backlog
// costs nothing while it waits: asking again at intervals would read, and keep in memory, ever more of the log.
type lanes struct {
	// recall has NATS deliver a commit again at once. It must not block.
	recall func(ack string)

	mu      sync.Mutex
	open    map[string]*lane
	waiting int
}

// commitID names a commit in whichever delivery.
type commitID struct {
	stream   string
	sequence uint64
}

type lane struct {
	sending int
	// slowest is the longest that a request has taken since the lane was last idle.
	slowest time.Duration
	queue   []commitID
	// acks holds, for each commit of the queue, the subject at which NATS hears of its last delivery.
	acks map[commitID]string
}

// enter takes a place among a receiver's requests, which leave gives back. If there is none, leave is nil,
// and latest is when the commit should come again if nobody calls for it, as after this gateway's death.
// A commit that comes for the first time takes no place from one that has been called for.
func (ls *lanes) enter(receiver string, first bool) (leave func(), latest time.Time) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	l, now := ls.laneOf(receiver), time.Now()
	if l == nil {
		return nil, now.Add(time.Second + rand.N(ackWait)) //nolint:gosec // jitter, so that the crowd thins
	}
	if l.sending == laneWidth || (first && len(l.queue) > 0) {
		return nil, now.Add(min(ackWait+2*l.slowest*time.Duration(len(l.queue))/laneWidth, longestUncalled))
	}
	l.sending++
	return func() {
		ls.mu.Lock()
		defer ls.mu.Unlock()
		l.sending--
		l.slowest = max(l.slowest, time.Since(now))
		ls.callNext(l, 1)
	}, time.Time{}
}

func (ls *lanes) laneOf(receiver string) *lane {
	if ls.open == nil {
		ls.open = map[string]*lane{}
	}
	if len(ls.open) == maxLanes {
		ls.closeIdle()
	}
	if ls.open[receiver] == nil && len(ls.open) < maxLanes {
		ls.open[receiver] = &lane{acks: map[commitID]string{}}
	}
	return ls.open[receiver]
}

// queue puts a commit that NATS has been handed back at the end of a receiver's queue, unless it has a place already.
func (ls *lanes) queue(receiver string, commit commitID, ack string) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	l := ls.laneOf(receiver)
	if l == nil {
		return
	}
	if _, queued := l.acks[commit]; !queued {
		if ls.waiting == mostWaiting {
			return
		}
		l.queue = append(l.queue, commit)
		ls.waiting++
	}
	l.acks[commit] = ack
	ls.callNext(l, min(1, laneWidth-l.sending))
}

// fill calls for a commit for each free place. A call may have gone to another gateway, or to a commit that owed nothing more.
func (ls *lanes) fill() {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	for _, l := range ls.open {
		ls.callNext(l, laneWidth-l.sending)
	}
	ls.closeIdle()
}

// empty calls for every commit, so that the next gateway need not wait for them.
func (ls *lanes) empty() {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	for _, l := range ls.open {
		ls.callNext(l, len(l.queue))
	}
}

func (ls *lanes) callNext(l *lane, count int) {
	count = min(count, len(l.queue))
	for _, commit := range l.queue[:count] {
		ls.recall(l.acks[commit])
		delete(l.acks, commit)
	}
	l.queue = l.queue[count:]
	ls.waiting -= count
}

func (ls *lanes) closeIdle() {
	for receiver, l := range ls.open {
		if l.sending == 0 && len(l.queue) == 0 {
			delete(ls.open, receiver)
		}
	}
}
