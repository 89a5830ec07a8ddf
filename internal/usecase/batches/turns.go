package batches

import (
	"sync"

	"github.com/ramtrail/ramtrail/internal/domain/batch"
)

// Turns shares a scheduler's running rows among its batches. It is safe for concurrent use.
type Turns struct {
	mu     sync.Mutex
	turns  batch.Turns
	wakers map[string]chan struct{}
}

// NewTurns lets so many rows run at once.
func NewTurns(slots int) *Turns {
	return &Turns{turns: batch.Turns{Slots: slots}, wakers: map[string]chan struct{}{}}
}

// join returns a channel that signals when the batch's turn may have come.
func (t *Turns) join(id string) <-chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.wakers[id] = make(chan struct{}, 1)
	return t.wakers[id]
}

func (t *Turns) take(b *batch.Batch, running, wanted int) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer t.wake()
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
