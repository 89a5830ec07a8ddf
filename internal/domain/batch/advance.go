package batch

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/pkg/api"
)

const (
	// MaxAsking is how many rows may wait for an answer, each with a live browser, before no more start.
	MaxAsking = 25
	// MaxRestarts is how often a row that sent nothing runs again by itself.
	MaxRestarts = 10

	firstBackoff, longestBackoff = 5 * time.Second, 5 * time.Minute
)

// World is what a decision needs to know besides the batch.
type World struct {
	Now time.Time
	// Withdrawn says that the batch's author may no longer start its runs.
	Withdrawn bool
	// Reports says, by row, what the runs of open rows have come to.
	Reports map[int]Report
	// Turns is told how many rows run and how many more could, and says how many may.
	Turns func(running, wanted int) int
}

// Advance records what has changed, and starts the rows whose turn it is. It
// also says when the clock alone will let another start, if that is what holds it.
func (b *Batch) Advance(w World) (facts []fact.Fact, next time.Time) {
	d := b.draft(w.Now)
	for _, number := range slices.Sorted(maps.Keys(w.Reports)) {
		d.record(number, w.Reports[number])
	}
	if d.TryFirst && d.Counts.Running == 0 && d.Row(1).State != api.RowQueued && d.asking == 0 {
		d.pause(api.ReasonFirstRow, "The first row has been tried (%s). Check it, then resume the batch to run the rest.", d.Row(1).State)
	}
	if w.Withdrawn {
		d.pause(api.ReasonRightsWithdrawn, "Whoever started the batch may no longer start its runs. Resume it, so that the rest has your rights.")
	}
	wanted := d.room()
	if due := d.due(); wanted > 0 && w.Now.Before(due) {
		wanted, next = 0, due
	} else if d.Pace.Rate > 0 {
		wanted = min(wanted, 1)
	}
	for range w.Turns(d.Counts.Running, wanted) {
		shares := !d.alone && !d.unshared && d.Pace.Concurrency > 1
		d.state(RowStarted{Row: d.cursor, Attempt: d.Row(d.cursor).Attempt + 1, SharesLogin: shares})
	}
	return d.commit(), next
}

// room is how many more rows could run now, but for the clock.
func (b *Batch) room() int {
	most := b.Pace.Concurrency
	switch {
	case b.Halt != nil || b.Cancelling || b.asking >= MaxAsking || (b.TryFirst && b.cursor > 1):
		return 0
	case b.alone && b.asking > 0 && b.backoffs == 0:
		// What the one row lacks, such as a credential, the others would lack too.
		return 0
	case b.alone || b.TryFirst:
		most = 1
	}
	return max(min(most-b.Counts.Running, b.Counts.Queued), 0)
}

// due is the earliest time at which the next row may start.
func (b *Batch) due() time.Time {
	if b.Pace.Rate > 0 {
		if spaced := b.lastStart.Add(time.Duration(float64(time.Minute) / b.Pace.Rate)); spaced.After(b.backoffUntil) {
			return spaced
		}
	}
	return b.backoffUntil
}

// record takes in a report on a row's current attempt.
func (d *draft) record(number int, r Report) {
	row := d.Row(number)
	if !row.Open() || r.Attempt != row.Attempt {
		return
	}
	switch {
	case d.Cancelling && r.Ended && (r.State == api.RowQueued || r.State == api.RowWaiting):
		r.State = api.RowCancelled
	case r.State == api.RowQueued && row.Restarts >= MaxRestarts:
		r.State, r.Failure = api.RowFailed, true
	}
	if r.Standing == row.Standing {
		return
	}
	// A row that stays in doubt is one failure, however often it is reported.
	stops := row.State == api.RowRunning
	r.Failure = r.Failure && stops
	d.state(RowChanged{Row: number, Standing: r.Standing, Signs: r.Signs})
	if r.Throttled && stops && r.State != api.RowRunning && !d.now.Before(d.backoffUntil) {
		d.state(BackedOff{Until: d.now.Add(min(firstBackoff<<min(d.backoffs, 10), longestBackoff))})
	}
	switch {
	case r.SignInFailed:
		d.pause(api.ReasonSignInFailed, "Row %d signed in and got no further, so the password may be wrong. No other row will try it. "+
			"Check the credential and the run %s, then retry the batch.", number, r.Run)
	case r.Failure && d.failures >= d.Pace.PauseAfter:
		d.pause(api.ReasonFailures, "%d rows in a row have failed, the last of them row %d in the run %s. Mend the cause, then retry or resume the batch.",
			d.failures, number, r.Run)
	}
}

// pause does nothing to a batch that has no row to hold back.
func (d *draft) pause(reason, format string, args ...any) {
	if d.Halt == nil && !d.Cancelling && d.Counts.Queued > 0 {
		d.state(Paused{api.Halt{Reason: reason, Message: fmt.Sprintf(format, args...)}})
	}
}

// CodeRowRefused is the code with which the run of a row fails that could not be admitted.
const CodeRowRefused = "row_refused"

// Begin is the first commit of a row's run, given why admission refused it, if it did.
func (b *Batch) Begin(created run.Created, id string, refusal error) []fact.Fact {
	r := run.New(b.Account, id)
	r.Apply(fact.Entry{ID: 1, Fact: created})
	switch {
	case b.Cancelling:
		return append(fact.List(created), r.Cancel()...)
	case b.Halt != nil && b.Halt.Reason == api.ReasonRestored:
		// The run may have been made after the backup.
		return append(fact.List(created), r.Restored(action.Evidence{})...)
	case refusal != nil:
		return fact.List(created, run.Failed{Result: api.Result{Outcome: api.OutcomeError, Code: CodeRowRefused, Summary: "The row could not start: " + refusal.Error()}})
	}
	return fact.List(created)
}
