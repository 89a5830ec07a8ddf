package scheduler

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// room lets accounts take turns at a pool whose browsers are full. While a run that was turned away waits to
// ask again, no run that ranks behind it asks, so the room that ending runs leave is kept for it. It is safe for concurrent use.
type room struct {
	mu     sync.Mutex
	shares map[tenant]*share
	// turnedAway holds, for each kind of run that waits, until when it may ask again.
	turnedAway map[asker]time.Time
	openings   int
}

// tenant is an account on a pool.
type tenant struct{ pool, account string }

// asker is a tenant's single runs, or the rows of its batches.
type asker struct {
	tenant
	row bool
}

type share struct {
	sessions int
	// opened is the number of its last opening.
	opened int
}

func newRoom() *room { return &room{shares: map[tenant]*share{}, turnedAway: map[asker]time.Time{}} }

func (r *room) share(t tenant) *share {
	if r.shares[t] == nil {
		r.shares[t] = &share{}
	}
	return r.shares[t]
}

// count notes that a tenant has opened a session, or with -1 lost one.
func (r *room) count(t tenant, change int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.share(t)
	if s.sessions += change; change > 0 {
		r.openings++
		s.opened = r.openings
	}
}

// refused notes that a run was turned away, and will have asked again by a time.
func (r *room) refused(a asker, until time.Time) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if until.After(r.turnedAway[a]) {
		r.turnedAway[a] = until
	}
}

// mayAsk reports whether no waiting run ranks ahead: one whose account has fewer
// sessions, or as many and has gone longer without a new one, or a single run of the same account.
func (r *room) mayAsk(a asker, now time.Time) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	for other, until := range r.turnedAway {
		switch mine, theirs := r.share(a.tenant), r.share(other.tenant); {
		case now.After(until):
			delete(r.turnedAway, other)
		case other.tenant == a.tenant && a.row && !other.row:
			return false
		case other.pool == a.pool && cmp.Or(theirs.sessions-mine.sessions, theirs.opened-mine.opened) < 0:
			return false
		}
	}
	return true
}

func (w *worker) asker() asker {
	r := w.story.State
	return asker{tenant{r.Pool, r.Account}, r.Row != nil}
}

// awaitTurn keeps a run from asking for its first session while another ranks ahead of it.
func (w *worker) awaitTurn(ctx context.Context, draining <-chan struct{}) (err error) {
	r := w.story.State
	for err == nil && r.Session == "" && r.Preparation == api.PreparationActive && !w.room.mayAsk(w.asker(), time.Now()) {
		err = pause(ctx, draining)
	}
	return err
}

// noteRoom tells the room what a commit shows.
func (w *worker) noteRoom(facts []fact.Fact) {
	w.holdSession(w.story.State.Session != "")
	for _, f := range facts {
		if deferred, ok := f.(run.Deferred); ok && time.Now().Before(deferred.Until) {
			w.room.refused(w.asker(), deferred.Until.Add(time.Second))
		}
	}
}

func (w *worker) holdSession(holds bool) {
	if holds && w.counted == nil {
		w.counted = new(w.asker().tenant)
		w.room.count(*w.counted, 1)
	} else if !holds && w.counted != nil {
		w.room.count(*w.counted, -1)
		w.counted = nil
	}
}
