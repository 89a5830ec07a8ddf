package scheduler

import (
	"testing"
	"time"
)

func TestRoomThatComesFreeGoesToWhoeverHasLeast(t *testing.T) {
	r, now := newRoom(), time.Unix(100, 0)
	busy, small := asker{tenant: tenant{"pool", "busy"}}, asker{tenant: tenant{"pool", "small"}}
	rows, elsewhere := asker{busy.tenant, true}, asker{tenant: tenant{"other", "busy"}}
	want := func(when string, allowed map[asker]bool) {
		t.Helper()
		for a, may := range allowed {
			if r.mayAsk(a, now) != may {
				t.Errorf("%s: want %v for %+v", when, may, a)
			}
		}
	}
	r.count(busy.tenant, 1)
	r.count(elsewhere.tenant, 1)
	want("while there is room", map[asker]bool{busy: true, rows: true, small: true})
	r.refused(busy, now.Add(time.Minute))
	want("while a single run waits", map[asker]bool{busy: true, rows: false, small: true})
	r.refused(small, now.Add(time.Second))
	want("while another account waits", map[asker]bool{busy: false, small: true, elsewhere: true})
	r.count(busy.tenant, -1)
	want("when neither has a session", map[asker]bool{busy: false, small: true})
	r.count(small.tenant, 1)
	want("once that has had its turn", map[asker]bool{busy: true, small: false})
	now = now.Add(time.Hour)
	want("once nobody waits", map[asker]bool{rows: true, small: true})
}
