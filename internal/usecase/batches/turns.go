package batches

import (
	"sync"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/batch"
)

// Turns shares a scheduler's running rows among its batches. It is safe for concurrent use.
type Turns struct {
	mu     sync.Mutex
	turns  batch.Turns
	wakers map[string]chan struct{}
	// held keeps rows from starting on a pool until a time.
	held map[string]time.Time
}

// NewTurns lets so many rows run at once.
func NewTurns(slots int) *Turns {
	return &Turns{turns: batch.Turns{Slots: slots}, wakers: map[string]chan struct{}{}, held: map[string]time.Time{}}
}

// Yield starts no row on a pool for a while, so that the room which ending rows leave goes to a run that was turned away.
func (t *Turns) Yield(pool string, until time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if until.After(t.held[pool]) {
		t.held[pool] = until
	}
}

// join returns a channel that signals when the batch's turn may have come.
func (t *Turns) join(id string) <-chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.wakers[id] = make(chan struct{}, 1)
	return t.wakers[id]
}

func (t *Turns) take(b *batch.Batch, pool string, running, wanted int) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer t.wake()
	if time.Now().Before(t.held[pool]) {
		wanted = 0
	}
	return t.turns.Take(b.Account, b.ID, running, wanted)
}

func (t *Turns) leave(id string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.wakers, id)
	t.turns.Leave(id)
	t.wake()
}

func (t *Turns) wake() {
	for _, id := range t.turns.Due() {
		select {
		case t.wakers[id] <- struct{}{}:
		default:
		}
	}
}
