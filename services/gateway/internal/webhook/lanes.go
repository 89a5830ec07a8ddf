package webhook

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"
)

const (
	// laneWidth is how many requests one receiver of one account gets at a time,
	// and laneLength how many notices may be in its lane, those included.
	laneWidth  = 8
	laneLength = 64
	maxLanes   = 256
	// lanePatience keeps a notice's wait for its turn well within ackWait.
	lanePatience = ackWait / 2
)

// lanes give each receiver a queue of its own, so that a slow one delays only itself.
type lanes struct {
	mu   sync.Mutex
	open map[string]*lane
}

type lane struct {
	receiver string
	members  int
	sending  chan struct{}
}

// join returns nil if there is no room.
func (ls *lanes) join(receiver string) *lane {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if ls.open == nil {
		ls.open = map[string]*lane{}
	}
	l := ls.open[receiver]
	if l == nil && len(ls.open) < maxLanes {
		l = &lane{receiver: receiver, sending: make(chan struct{}, laneWidth)}
		ls.open[receiver] = l
	}
	if l == nil || l.members == laneLength {
		return nil
	}
	l.members++
	return l
}

func (ls *lanes) leave(l *lane) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	if l.members--; l.members == 0 {
		delete(ls.open, l.receiver)
	}
}

// inTurn calls send unless its turn is too long in coming.
func (l *lane) inTurn(ctx context.Context, send func()) {
	select {
	case l.sending <- struct{}{}:
		defer func() { <-l.sending }()
		send()
	case <-ctx.Done():
	case <-time.After(lanePatience):
	}
}

// crowded is when a notice that found no room tries again. The times are spread, so that the crowd thins.
func crowded() time.Time {
	return time.Now().Add(time.Second + rand.N(ackWait)) //nolint:gosec // jitter
}
