package presence

import (
	"testing"
	"time"
)

func TestSilenceCountsOnlyWhileHearing(t *testing.T) {
	for name, c := range map[string]struct {
		// The other beats at second 0 alone. This process hears its own beats at these seconds.
		echoes []int
		at     int
		alive  bool
	}{
		"silent for the whole TTL":     {[]int{2, 4, 6, 8, 10}, 10, true},
		"silent for longer":            {[]int{2, 4, 6, 8, 10}, 11, false},
		"one beat of our own lost":     {[]int{2, 6, 8, 10}, 11, false},
		"just thawed":                  {nil, 60, true},
		"thawed, and hearing again":    {[]int{60, 62, 64, 66, 68}, 70, true},
		"silent all through the grace": {[]int{60, 62, 64, 66, 68, 70}, 71, false},
		"dead before we were frozen":   {[]int{2, 4, 6, 8, 10, 12, 60}, 61, false},
	} {
		t.Run(name, func(t *testing.T) {
			second := func(n int) time.Time { return time.Unix(int64(n), 0) }
			h := newHearing(second(0))
			h.note("other", Member{Service: Scheduler}, second(0))
			for _, n := range c.echoes {
				h.forget(second(n))
				h.note("echo", Member{}, second(n))
			}
			s, known := h.seen["other"]
			if alive := known && h.alive(s, second(c.at)); alive != c.alive {
				t.Errorf("alive = %v, want %v", alive, c.alive)
			}
		})
	}
}
