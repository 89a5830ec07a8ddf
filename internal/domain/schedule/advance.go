package schedule

import (
	"slices"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
)

const (
	// Grace is how late a firing may start and still be on time. It outlasts a restart.
	Grace = 30 * time.Second
	// MaxQueued is how many firings may be open. Further ones are skipped.
	MaxQueued = 100
	// maxCounted is how many missed times one decision looks at.
	maxCounted = 100_000
)

// World is what a decision needs to know besides the schedule.
type World struct {
	Now time.Time
	// Allowed says that the schedule's author may still start runs.
	Allowed bool
	// Ended is what the running firing has come to, if it has.
	Ended *FiringEnded
}

// Advance records the end of the running firing, enters the times that have
// come, and starts the next firing. It also says when the next time comes.
func (s *Schedule) Advance(w World) (facts []fact.Fact, next time.Time) {
	if !s.Exists() {
		return nil, next
	}
	d := s.draft(w.Now)
	if running, ok := d.Running(); ok && w.Ended != nil && w.Ended.Number == running.Number {
		if d.state(*w.Ended); w.Ended.State == api.FiringFailed && d.Request.PauseOnFailure && d.Halt == nil {
			d.pause(api.ReasonFailures, "The firing of "+running.Time.In(d.calendar.zone).Format(time.RFC1123)+" failed. Mend the cause, then resume the schedule.")
		}
	}
	if !w.Allowed && d.Halt == nil {
		d.pause(api.ReasonRightsWithdrawn, "Whoever saved the schedule may no longer start runs. Resume it, or save it again, so that it has your rights.")
	}
	if d.Halt == nil {
		next = d.enterDue()
	}
	if _, busy := d.Running(); !busy && w.Allowed {
		d.startNext()
	}
	return d.facts, next
}

// enterDue enters every time that has come, and returns the first that is left.
func (d *draft) enterDue() time.Time {
	var due []time.Time
	next := d.calendar.Next(d.through)
	for ; !next.IsZero() && !next.After(d.now) && len(due) < maxCounted; next = d.calendar.Next(next) {
		due = append(due, next.UTC())
	}
	fired := 0
	switch {
	case len(due) == 0 || (!next.IsZero() && !next.After(d.now)):
	case d.Request.CatchUp && d.Request.Overlap == api.OverlapQueue:
		fired = min(len(due), MaxQueued)
	case d.Request.CatchUp || d.now.Sub(due[len(due)-1]) <= Grace:
		fired = 1
	}
	if missed := due[:len(due)-fired]; len(missed) > 0 {
		d.state(Fired{api.Firing{Number: d.entries + 1, State: api.FiringMissed, Missed: len(missed), Since: missed[0], Time: missed[len(missed)-1]}})
	}
	for _, at := range due[len(due)-fired:] {
		d.fire(api.Firing{Time: at})
	}
	return next
}

// startNext starts the oldest firing. While the schedule is paused, a triggered one goes ahead of those that wait.
func (d *draft) startNext() {
	for d.Halt != nil && slices.ContainsFunc(d.Open, func(f api.Firing) bool { return f.Trigger != "" }) && d.Open[0].Trigger == "" {
		d.state(FiringEnded{Number: d.Open[0].Number, State: api.FiringSkipped})
	}
	if len(d.Open) == 0 || (d.Halt != nil && d.Open[0].Trigger == "") {
		return
	}
	f := d.Open[0]
	started, parts := FiringStarted{Number: f.Number}, []string{d.Account, d.ID, "trigger " + f.Trigger}
	if f.Trigger == "" {
		parts[2] = f.Time.UTC().Format(time.RFC3339)
	}
	if d.Request.Batch != nil {
		started.BatchID = fact.DeriveID("batch", parts...)
	} else {
		started.RunID = fact.DeriveID("run", parts...)
	}
	d.state(started)
}

// draft is a decision in the making: a schedule as it will be after the facts so far.
type draft struct {
	Schedule
	now   time.Time
	facts []fact.Fact
}

func (s *Schedule) draft(now time.Time) *draft {
	d := &draft{Schedule: *s, now: now}
	d.History, d.drafted = nil, true
	return d
}

func (d *draft) state(f fact.Fact) {
	d.Apply(fact.Entry{At: d.now, Fact: f})
	d.facts = append(d.facts, f)
}

func (d *draft) pause(reason, message string) {
	d.state(Paused{api.Halt{Reason: reason, Message: message}})
}

func (d *draft) fire(f api.Firing) {
	f.Number, f.State = d.entries+1, api.FiringQueued
	if len(d.Open) >= MaxQueued || (len(d.Open) > 0 && d.Request.Overlap != api.OverlapQueue) {
		f.State = api.FiringSkipped
	}
	d.state(Fired{f})
}
