// Package schedule decides when a schedule fires, once for each nominal time.
//
// A firing is committed here first, and then made as a run or a batch whose id
// follows from the schedule and the time. So it is made once, whoever crashes
// and however many schedulers try.
package schedule

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// Kept is how many entries of a schedule's history can be read. The log has them all.
const Kept = 1000

// ID is the id of an account's schedule with a name, in any letter case.
func ID(account, name string) string { return fact.DeriveID("sched", account, strings.ToLower(name)) }

// Schedule is the state of a schedule. Apply never changes what a copy shares with it, but for History.
type Schedule struct {
	ID, Account string
	// Saved is the newest version. Its name is empty unless the schedule exists.
	Saved
	Author  fact.Actor
	SavedAt time.Time
	Halt    *api.Halt
	// PausedAt is when Halt was last set by a pause.
	PausedAt time.Time
	// Open are the firings that have not ended, oldest first. Only the first may be running.
	Open []api.Firing
	// History holds at least the newest Kept entries, oldest first. A draft keeps none.
	History []api.Firing

	calendar Calendar
	// through is the time up to which every nominal time is dealt with.
	through time.Time
	entries int
	drafted bool
}

// New is a schedule before its first fact.
func New(account, id string) *Schedule { return &Schedule{ID: id, Account: account} }

// Exists reports whether the schedule has been saved, and not deleted since.
func (s *Schedule) Exists() bool { return s.Name != "" }

// Apply implements eventlog.State.
func (s *Schedule) Apply(e fact.Entry) {
	switch f := e.Fact.(type) {
	case Saved:
		s.save(f, e)
	case Deleted:
		*s = Schedule{ID: s.ID, Account: s.Account, through: s.through, entries: s.entries, drafted: s.drafted}
	case Paused:
		s.Halt, s.PausedAt = &f.Halt, e.At
	case Fired:
		s.enter(f.Firing)
	case FiringStarted:
		s.amend(f.Number, func(firing *api.Firing) {
			firing.State, firing.RunID, firing.BatchID = api.FiringRunning, f.RunID, f.BatchID
		})
	case FiringEnded:
		s.amend(f.Number, func(firing *api.Firing) {
			if firing.State, firing.Error = f.State, f.Error; f.Error != "" {
				firing.RunID, firing.BatchID = "", ""
			}
		})
		s.Open = slices.DeleteFunc(slices.Clone(s.Open), func(open api.Firing) bool { return open.Number == f.Number })
	}
}

func (s *Schedule) save(f Saved, e fact.Entry) {
	// Times that passed during a pause, or under another calendar, are not owed.
	if before := s.Request; (s.Halt != nil || before.Cron != f.Request.Cron || before.TimeZone != f.Request.TimeZone) && e.At.After(s.through) {
		s.through = e.At
	}
	s.Saved, s.Author, s.SavedAt, s.Halt = f, e.Actor, e.At, nil
	var err error
	if s.calendar, err = ParseCalendar(f.Request.Cron, f.Request.TimeZone); err != nil {
		s.Halt = &api.Halt{Reason: api.ReasonFailures, Message: "This release cannot read the schedule's times: " + err.Error()}
	} else if f.Request.Paused {
		s.Halt = &requested
	}
}

var requested = api.Halt{Reason: api.ReasonRequested, Message: "The schedule was paused."}

func (s *Schedule) enter(f api.Firing) {
	if s.entries = f.Number; f.Trigger == "" {
		s.through = f.Time
	}
	if f.State == api.FiringQueued {
		s.Open = append(slices.Clip(s.Open), f)
	}
	if s.drafted {
		return
	}
	if s.History = append(s.History, f); len(s.History) >= 2*Kept {
		s.History = slices.Clone(s.History[Kept:])
	}
}

func (s *Schedule) amend(number int, change func(*api.Firing)) {
	s.Open = slices.Clone(s.Open)
	for _, list := range [][]api.Firing{s.Open, s.History} {
		if i, found := slices.BinarySearchFunc(list, number, func(f api.Firing, n int) int { return f.Number - n }); found {
			change(&list[i])
		}
	}
}

// Key is the idempotency key of a firing's run or batch, as people see it.
func (s *Schedule) Key(f api.Firing) string {
	return "schedule/" + s.Name + "/" + cmp.Or(f.Trigger, f.Time.UTC().Format(time.RFC3339))
}

// Running is the firing under way.
func (s *Schedule) Running() (api.Firing, bool) {
	if len(s.Open) > 0 && s.Open[0].State == api.FiringRunning {
		return s.Open[0], true
	}
	return api.Firing{}, false
}

// Triggered finds the firing that was triggered with an idempotency key.
func (s *Schedule) Triggered(key string) (api.Firing, bool) {
	for _, f := range slices.Backward(s.History) {
		if f.Trigger == key {
			return f, true
		}
	}
	return api.Firing{}, false
}

// View is the schedule as clients see it.
func (s *Schedule) View(now time.Time) api.Schedule {
	v := api.Schedule{Name: s.Name, ScheduleRequest: s.Request, Pause: s.Halt, NextRuns: []time.Time{}, SavedBy: s.Author.String(), UpdatedAt: s.SavedAt}
	if v.Paused = s.Halt != nil; !v.Paused {
		v.NextRuns = s.calendar.Upcoming(now, 5)
	}
	if n := len(s.History); n > 0 {
		v.LastFiring = new(s.History[n-1])
	}
	return v
}

// Save is the fact that stores a valid request.
func Save(name string, r api.ScheduleRequest) Saved {
	r.TimeZone, r.Overlap = cmp.Or(r.TimeZone, "UTC"), cmp.Or(r.Overlap, api.OverlapSkip)
	public := r
	public.Run = run.Create(r.Run, "").Request
	if r.Batch != nil {
		public.Batch = new(*r.Batch)
		public.Batch.Rows = nil
	}
	return Saved{Name: name, Request: public, Sealed: &r}
}

// Pause keeps the schedule from firing by the clock. A firing under way goes on.
func (s *Schedule) Pause() []fact.Fact {
	if s.Halt != nil {
		return nil
	}
	return fact.List(Paused{requested})
}

// Resume saves a paused schedule anew, under the rights of whoever commits that. It must have been read with its seals open.
func (s *Schedule) Resume() []fact.Fact {
	if s.Halt == nil {
		return nil
	}
	r := *s.Sealed
	r.Paused = false
	return fact.List(Save(s.Name, r))
}

// Trigger fires now, paused or not, once for each key. The overlap holds as for any firing.
func (s *Schedule) Trigger(now time.Time, key string, allowed bool) ([]fact.Fact, error) {
	if _, done := s.Triggered(key); done {
		return nil, nil
	}
	if !allowed {
		return nil, fault.New(fault.Forbidden, "whoever saved the schedule may no longer start runs").Advise("Save it again, so that it has your rights.")
	}
	d := s.draft(now)
	d.fire(api.Firing{Time: now, Trigger: key})
	return d.facts, nil
}

// Restored pauses a schedule after a restore, which has forgotten the firings since its backup.
func (s *Schedule) Restored() []fact.Fact {
	if !s.Exists() {
		return nil
	}
	d := s.draft(time.Time{})
	d.pause(api.ReasonRestored, "The installation was restored from a backup, so firings since then are forgotten. Resume the schedule to go on from now.")
	for _, f := range s.Open {
		if f.State == api.FiringQueued {
			d.state(FiringEnded{Number: f.Number, State: api.FiringCancelled})
		}
	}
	return d.facts
}
