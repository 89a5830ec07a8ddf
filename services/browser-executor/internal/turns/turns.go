// Package turns lets accounts share an executor's processors, by holding back the actions of one that has many.
package turns

import (
	"context"
	"slices"
	"sync"
	"time"
)

const (
	// computing is how long an action is taken to use a processor. After that it is more likely to wait for its site.
	computing = 250 * time.Millisecond
	// present is how long an account counts as at work after an action of its began.
	present = 2 * computing
	// longestWait leaves an action most of its deadline.
	longestWait = 5 * time.Second
)

// Turns says when each action may begin. It is safe for concurrent use.
type Turns struct {
	cores int

	mu       sync.Mutex
	accounts map[string]*account
	// changed is closed and replaced whenever an action begins or ends.
	changed chan struct{}
}

type account struct {
	// actions are in the order of their arrival, which is the order in which they begin.
	actions   []*action
	lastBegan time.Time
}

// action has a zero time while it waits.
type action struct{ began time.Time }

// New shares so many processors.
func New(cores int) *Turns {
	return &Turns{cores: cores, accounts: map[string]*account{}, changed: make(chan struct{})}
}

// Take returns when an action of the account may begin, or ctx ends. The caller calls done when the action is over.
func (t *Turns) Take(ctx context.Context, name string) (done func()) {
	ctx, cancel := context.WithTimeout(ctx, longestWait)
	defer cancel()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.accounts[name] == nil {
		t.accounts[name] = &account{}
	}
	a, mine := t.accounts[name], &action{}
	a.actions = append(a.actions, mine)
	for wait := t.wait(a, mine); wait > 0 && ctx.Err() == nil; wait = t.wait(a, mine) {
		changed := t.changed
		t.mu.Unlock()
		select {
		case <-changed:
		case <-time.After(wait):
		case <-ctx.Done():
		}
		t.mu.Lock()
	}
	mine.began, a.lastBegan = time.Now(), time.Now()
	t.wake()
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		a.actions = slices.DeleteFunc(a.actions, func(other *action) bool { return other == mine })
		t.wake()
	}
}

func (t *Turns) wake() {
	close(t.changed)
	t.changed = make(chan struct{})
}

// wait is how long an action must wait if nothing changes.
func (t *Turns) wait(a *account, mine *action) time.Duration {
	var busyUntil []time.Time
	for _, ahead := range a.actions[:slices.Index(a.actions, mine)] {
		if ahead.began.IsZero() {
			return longestWait
		}
		if time.Since(ahead.began) < computing {
			busyUntil = append(busyUntil, ahead.began.Add(computing))
		}
	}
	if len(busyUntil) < t.share(a) {
		return 0
	}
	return time.Until(busyUntil[0])
}

// share is how many of an account's actions may compute at once: enough to fill the
// processors, or half of them while an account with fewer actions is at work.
func (t *Turns) share(a *account) int {
	for name, other := range t.accounts {
		atWork := time.Since(other.lastBegan) < present
		if atWork && len(other.actions) < len(a.actions) {
			return max(t.cores/2, 1)
		} else if !atWork && len(other.actions) == 0 {
			delete(t.accounts, name)
		}
	}
	return 2 * t.cores
}
