package simulation

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/schedule"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// nominalTimes watches a zone's clock minute by minute, without the cron library. A reading fires
// the first time that the clock shows it or jumps past it, and with hourly each time that it shows it.
func nominalTimes(zone *time.Location, from, to time.Time, hourly bool, matches func(reading time.Time) bool) (times []time.Time) {
	read := func(t time.Time) time.Time {
		t = t.In(zone)
		return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), 0, 0, time.UTC)
	}
	for at, highest := from.Add(time.Minute), read(from); !at.After(to); at = at.Add(time.Minute) {
		reading := read(at)
		due := hourly && matches(reading)
		for ; !hourly && highest.Before(reading); due = due || matches(highest) {
			highest = highest.Add(time.Minute)
		}
		if due {
			times = append(times, at)
		}
	}
	return times
}

// year is a schedule under two schedulers that crash and freeze for hours.
type year struct {
	*world
	// ends holds when the run of each firing is over, by its id.
	ends map[string]time.Time
}

func (y *year) drive(t *task) {
	v := look(y.world, "schedule.one", schedule.New("account", "one"))
	for {
		w := schedule.World{Allowed: true}
		if f, running := v.refresh().Running(); running {
			if t.pause(); y.ends[f.RunID].IsZero() {
				for id, end := range y.ends {
					y.expect(!end.After(y.now), "%s started while %s was running", f.RunID, id)
				}
				y.ends[f.RunID] = y.now.Add(time.Duration(1+y.rng.ExpFloat64()*300) * time.Minute)
			} else if y.now.After(y.ends[f.RunID]) {
				w.Ended = &schedule.FiringEnded{Number: f.Number, State: api.FiringSucceeded}
			}
		}
		var next time.Time
		if !v.decide(t, func(s *schedule.Schedule) (facts []fact.Fact) {
			w.Now = y.now
			facts, next = s.Advance(w)
			return facts
		}) {
			t.sleep(min(next.Sub(y.now), time.Hour))
		}
	}
}

// account fails unless the log enters each nominal time once, in order, and starts no firing twice.
func (y *year) account(log []fact.Entry, r api.ScheduleRequest, want []time.Time) {
	started := map[string]bool{}
	for _, e := range log {
		switch f := e.Fact.(type) {
		case schedule.Fired:
			n := max(f.Missed, 1)
			if len(want) < n || !want[n-1].Equal(f.Time) || (f.Missed > 0 && !want[0].Equal(f.Since)) {
				y.expect(false, "the log has %+v where %v is due", f, want[:min(n, len(want))])
				return
			}
			y.seen[string(f.State)]++
			y.expect(!e.At.Before(f.Time), "%+v fired early, at %v", f, e.At)
			want = want[n:]
		case schedule.FiringStarted:
			y.expect(!started[f.RunID], "%s was started twice", f.RunID)
			started[f.RunID] = true
		}
		if f, ok := e.Fact.(schedule.Fired); ok && r.CatchUp && r.Overlap == api.OverlapQueue {
			y.expect(f.State != api.FiringMissed, "%+v was not caught up", f)
		}
	}
	y.expect(len(want) == 0, "%d times are not in the log", len(want))
}

func TestAYearOfFiringsInThreeTimeZones(t *testing.T) {
	seen, seed := map[string]int{}, uint64(0)
	for _, name := range []string{"America/New_York", "Europe/Berlin", "Australia/Lord_Howe"} {
		zone, err := time.LoadLocation(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range []struct {
			r       api.ScheduleRequest
			matches func(time.Time) bool
		}{
			{api.ScheduleRequest{Cron: "15,45 1,2 * * *"}, func(at time.Time) bool { return at.Minute()%30 == 15 && (at.Hour() == 1 || at.Hour() == 2) }},
			{api.ScheduleRequest{Cron: "30 2 * * *", CatchUp: true, Overlap: api.OverlapQueue}, func(at time.Time) bool { return at.Hour() == 2 && at.Minute() == 30 }},
			{api.ScheduleRequest{Cron: "40 * * * SUN", CatchUp: true}, func(at time.Time) bool { return at.Minute() == 40 && at.Weekday() == time.Sunday }},
		} {
			seed++
			y := &year{world: newWorld(seed, seen), ends: map[string]time.Time{}}
			y.now, c.r.TimeZone = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC), name
			began, v := y.now, look(y.world, "schedule.one", schedule.New("account", "one"))
			v.commit(schedule.Save("one", c.r))
			for range 2 {
				y.keepAlive(48*time.Hour, 40*time.Hour, y.drive)
			}
			// The last days are calm, so that everything due is entered.
			for end := began.AddDate(1, 0, 5).Add(5 * time.Minute); y.now.Before(end) && len(y.broken) == 0; y.step() {
				y.calm = y.now.After(began.AddDate(1, 0, 0))
			}
			y.stopTasks()
			v.refresh()
			through := v.state.History[len(v.state.History)-1].Time
			y.expect(through.After(began.AddDate(1, 0, 0)), "the last firing was at %v", through)
			y.account(*v.log, c.r, nominalTimes(zone, began, through, strings.Fields(c.r.Cron)[1] == "*", c.matches))
			if len(y.broken) > 0 {
				t.Errorf("%q in %s:\n%s", c.r.Cron, name, strings.Join(slices.Compact(y.broken), "\n"))
			}
		}
	}
	for _, state := range []api.FiringState{api.FiringQueued, api.FiringSkipped, api.FiringMissed} {
		if seen[string(state)] == 0 {
			t.Errorf("no firing was %s", state)
		}
	}
}
