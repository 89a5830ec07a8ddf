package batch

import (
	"cmp"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/check"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// CheckPace refuses a pace that is out of range. A zero field stands for its default.
func CheckPace(p api.Pace) error {
	return check.First(check.Between("concurrency", cmp.Or(p.Concurrency, 1), 1, api.MaxConcurrency),
		check.Between("rate", cmp.Or(p.Rate, 1), 0.01, 60_000),
		check.Between("pause_after_failures", cmp.Or(p.PauseAfter, 1), 1, api.MaxBatchRows))
}

func paceOver(p, before api.Pace) api.Pace {
	return api.Pace{Concurrency: cmp.Or(p.Concurrency, before.Concurrency), Rate: cmp.Or(p.Rate, before.Rate), PauseAfter: cmp.Or(p.PauseAfter, before.PauseAfter)}
}

// Create is a batch's first commit.
func (b *Batch) Create(c Created, paused bool) []fact.Fact {
	c.Pace = paceOver(c.Pace, api.Pace{Concurrency: 1, PauseAfter: api.DefaultPauseAfter})
	d := b.draft(time.Time{})
	if d.state(c); paused {
		d.pause(api.ReasonRequested, "No row has started. Check the rows, then try the first or run them all.")
	}
	return d.commit()
}

// Pause keeps further rows from starting. Those under way go on.
func (b *Batch) Pause() []fact.Fact {
	d := b.draft(time.Time{})
	d.pause(api.ReasonRequested, "The batch was paused. Resume it to run the rest.")
	return d.commit()
}

// Resume lets rows start again. The fields of the pace that are set replace the batch's, paused or not.
func (b *Batch) Resume(r api.ResumeRequest) []fact.Fact {
	d := b.draft(time.Time{})
	if pace := paceOver(r.Pace, b.Pace); !b.ended && !b.Cancelling && (b.Halt != nil || b.TryFirst || pace != b.Pace) {
		d.state(Resumed{Pace: pace, Trying: r.TryFirst})
	}
	return d.commit()
}

// Cancel ends the batch. What its rows have sent is not undone.
func (b *Batch) Cancel() []fact.Fact {
	d := b.draft(time.Time{})
	if !b.ended && !b.Cancelling {
		d.state(CancelRequested{})
	}
	return d.commit()
}

// Retry queues the failed and cancelled rows that had no effect, and ends a pause that their failures caused.
func (b *Batch) Retry() (facts []fact.Fact, rows int, err error) {
	if b.Cancelling && !b.ended {
		return nil, 0, fault.New(fault.Conflict, "the batch is still being cancelled").Advise("Try again in a moment.")
	}
	if b.Erased {
		return nil, 0, fault.New(fault.Conflict, "the batch's rows have been erased").Advise("Start a new batch.")
	}
	var again []int
	for number := 1; number <= b.Rows; number++ {
		if row := b.Row(number); !row.Sent && (row.State == api.RowFailed || row.State == api.RowCancelled) {
			again = append(again, number)
		}
	}
	d := b.draft(time.Time{})
	if len(again) > 0 {
		d.state(Retried{Rows: again})
	}
	if h := b.Halt; h != nil && h.Reason != api.ReasonRequested && h.Reason != api.ReasonRestored && (len(again) > 0 || !b.TryFirst) {
		d.state(Resumed{Pace: b.Pace, Trying: b.TryFirst})
	}
	return d.commit(), len(again), nil
}

// Settleable returns the row with a number, if it is for a person to say whether it took effect.
func (b *Batch) Settleable(number int) (Row, error) {
	if number < 1 || number > b.Rows {
		return Row{}, fault.New(fault.NotFound, "there is no row %d: the batch has %d", number, b.Rows)
	}
	row := b.Row(number)
	if stopped := row.State == api.RowFailed || row.State == api.RowCancelled; (stopped && (row.Sent || row.SettledBy != "")) || row.Uncertain() {
		return row, nil
	}
	return row, fault.New(fault.Conflict, "row %d is %s, and there is no doubt about what it sent", number, row.State)
}

// Settle records a person's word on a row. The run that they judged must have ended, and still be its newest.
func (b *Batch) Settle(number int, runID string, happened bool) ([]fact.Fact, error) {
	if number < 1 || number > b.Rows || b.Row(number).Run != runID {
		return nil, fault.New(fault.Conflict, "row %d has gone on since the run %s", number, runID)
	}
	d := b.draft(time.Time{})
	d.state(RowSettled{Row: number, Happened: happened})
	return d.commit(), nil
}

// Restored pauses a batch that was open when a backup was made. Rows that it takes for queued may have run since.
func (b *Batch) Restored() []fact.Fact {
	d := b.draft(time.Time{})
	if b.Exists() && !b.ended && !b.Cancelling {
		d.state(Paused{api.Halt{Reason: api.ReasonRestored, Message: "The installation was restored from a backup, " +
			"so rows that are queued here may have been entered since. Compare them with the site. Then resume the batch, or cancel it and start one with the rest."}})
	}
	return d.commit()
}

// Erase gives up the cells of a batch that has ended, after which no row can run again.
func (b *Batch) Erase() ([]fact.Fact, error) {
	if !b.ended {
		return nil, fault.New(fault.RunActive, "the batch has not ended").Advise("Cancel the batch, then erase it.")
	}
	d := b.draft(time.Time{})
	if !b.Erased {
		d.state(CellsErased{})
	}
	return d.commit(), nil
}
