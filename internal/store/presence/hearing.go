package presence

import (
	"maps"
	"time"

	"github.com/ramtrail/ramtrail/streams"
)

// deafAfter is a silence that the process must blame on itself: not even its own beats came back.
const deafAfter = streams.PresenceTTL / 2

// hearing is what one process has heard of the others. A process that was frozen
// or cut off has learnt nothing from their silence, so it gives each a whole
// PresenceTTL from when it hears again.
type hearing struct {
	seen map[string]sighting
	// last is when anything was heard, and since is when the last deafness ended.
	last, since time.Time
}

type sighting struct {
	Member
	at time.Time
}

func newHearing(now time.Time) hearing {
	return hearing{seen: map[string]sighting{}, last: now, since: now}
}

func (h *hearing) deaf(now time.Time) bool { return now.Sub(h.last) > deafAfter }

// note takes a beat. The zero Member is a departure.
func (h *hearing) note(key string, m Member, now time.Time) {
	if h.deaf(now) {
		h.since = now
	}
	if h.last = now; m.Service == "" {
		delete(h.seen, key)
	} else {
		h.seen[key] = sighting{m, now}
	}
}

func (h *hearing) alive(s sighting, now time.Time) bool {
	return h.deaf(now) || now.Sub(s.at) <= streams.PresenceTTL || now.Sub(h.since) <= streams.PresenceTTL
}

// forget drops the dead, so that a later deafness does not bring them back.
func (h *hearing) forget(now time.Time) {
	maps.DeleteFunc(h.seen, func(_ string, s sighting) bool { return !h.alive(s, now) })
}
