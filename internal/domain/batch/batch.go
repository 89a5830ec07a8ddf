// Package batch decides which rows of a table run when, each at most once.
//
// A row's attempt is first committed here as an intent, and then made as a run
// whose id follows from the batch, the row and the attempt. Making it twice
// finds it, so any scheduler may go on after any crash. A next attempt needs
// proof from the last one's runs that nothing was sent, or a person's word.
package batch

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// ID is the id of the batch that an account makes with an idempotency key.
func ID(account, key string) string { return fact.DeriveID("batch", account, key) }

// Row is what a batch knows of one row.
type Row struct {
	Standing
	// Attempt is the newest that was started. Restarts counts those since the last retry that the batch began by itself.
	Attempt, Restarts int
	SharesLogin       bool
	SettledBy         string
}

// Open reports whether the row has a run that may still change it.
func (r Row) Open() bool { return r.State == api.RowRunning || r.State == api.RowWaiting }

// Uncertain reports whether only a person can say if the row took effect.
func (r Row) Uncertain() bool {
	return r.Reason == api.ReasonUncertainEffect || r.Reason == api.ReasonRestored
}

// Batch is the state of a batch. Applying a fact and making a decision cost the same whatever its size.
type Batch struct {
	ID, Account string
	Created
	// Author is whose rights its runs have: who made it, or took it over.
	Author     fact.Actor
	Counts     api.BatchCounts
	Halt       *api.Halt
	Cancelling bool
	// Erased says that its cells are gone.
	Erased bool

	rows []Row
	open map[int]bool
	// drafted holds the changes of a copy that shares rows with the original.
	drafted map[int]Row
	// cursor is a row number before which none is queued.
	cursor int
	// asking counts the waiting rows that keep a browser.
	asking   int
	failures int
	ended    bool

	lastStart, backoffUntil time.Time
	backoffs                int
	login
}

// New is a batch before its first fact.
func New(account, id string) *Batch { return &Batch{ID: id, Account: account, open: map[int]bool{}} }

// Exists reports whether the batch has been created.
func (b *Batch) Exists() bool { return b.Rows > 0 }

// Row is the row with a number, from 1.
func (b *Batch) Row(number int) Row {
	row, drafted := b.drafted[number]
	if !drafted {
		row = b.rows[number-1]
	}
	if row.State == "" {
		row.State = api.RowQueued
	}
	return row
}

// OpenRows lists the numbers of the rows that run or wait.
func (b *Batch) OpenRows() []int { return slices.Sorted(maps.Keys(b.open)) }

// RunID is the id of the first run of a row's attempt. No idempotency key of a client's gives it.
func (b *Batch) RunID(row, attempt int) string {
	return fact.DeriveID("run", b.Account, b.ID, strconv.Itoa(row), strconv.Itoa(attempt))
}

// Apply implements eventlog.State.
func (b *Batch) Apply(e fact.Entry) {
	switch f := e.Fact.(type) {
	case Created:
		b.Created, b.rows, b.cursor, b.login = f, make([]Row, f.Rows), 1, newLogin(f.Run)
		b.Author, b.Counts = e.Actor, api.BatchCounts{Total: f.Rows, Queued: f.Rows}
	case RowStarted:
		running := Standing{State: api.RowRunning, Run: b.RunID(f.Row, f.Attempt)}
		b.put(f.Row, Row{Standing: running, Attempt: f.Attempt, Restarts: b.Row(f.Row).Restarts, SharesLogin: f.SharesLogin})
		b.lastStart = e.At
	case RowChanged:
		b.change(f)
	case RowSettled:
		row := b.Row(f.Row)
		row.State, row.Sent, row.Reason, row.SettledBy = api.RowFailed, f.Happened, "", e.Actor.String()
		if f.Happened {
			row.State = api.RowSucceeded
		}
		b.put(f.Row, row)
	case Retried:
		for _, number := range f.Rows {
			b.put(number, Row{Standing: Standing{State: api.RowQueued}, Attempt: b.Row(number).Attempt})
		}
		b.Cancelling, b.ended, b.failures, b.login = false, false, 0, newLogin(b.Run)
	case BackedOff:
		b.backoffUntil, b.backoffs, b.alone = f.Until, b.backoffs+1, true
	case Paused:
		b.Halt = &f.Halt
	case Resumed:
		if b.Halt != nil && b.Halt.Reason == api.ReasonRightsWithdrawn {
			b.Author = e.Actor
		}
		b.Halt, b.Pace, b.TryFirst, b.failures, b.login = nil, f.Pace, f.Trying, 0, newLogin(b.Run)
	case CancelRequested:
		b.Cancelling, b.Halt = true, nil
		for b.Counts.Queued > 0 {
			row := b.Row(b.cursor)
			row.State = api.RowCancelled
			b.put(b.cursor, row)
		}
	case CellsErased:
		b.Erased = true
	case Ended:
		b.ended, b.Halt = true, nil
	}
}

func (b *Batch) change(f RowChanged) {
	row := b.Row(f.Row)
	b.learn(f, row.SharesLogin)
	switch {
	case f.Failure:
		b.failures++
	case f.State == api.RowSucceeded:
		b.failures, b.backoffs = 0, 0
	case f.State == api.RowQueued:
		row.Restarts++
	}
	row.Standing = f.Standing
	b.put(f.Row, row)
}

// put replaces a row, and keeps all that is counted from the rows in step.
func (b *Batch) put(number int, row Row) {
	b.count(b.Row(number), -1)
	b.count(row, +1)
	switch {
	case b.drafted != nil:
		b.drafted[number] = row
	case row.Open():
		b.rows[number-1], b.open[number] = row, true
	default:
		b.rows[number-1] = row
		delete(b.open, number)
	}
	if row.State == api.RowQueued {
		b.cursor = min(b.cursor, number)
	}
	for b.Counts.Queued > 0 && b.Row(b.cursor).State != api.RowQueued {
		b.cursor++
	}
}

func (b *Batch) count(row Row, by int) {
	switch c := &b.Counts; row.State {
	case api.RowQueued:
		c.Queued += by
	case api.RowRunning:
		c.Running += by
	case api.RowSucceeded:
		c.Succeeded += by
	case api.RowFailed:
		c.Failed += by
	case api.RowCancelled:
		c.Cancelled += by
	case api.RowWaiting:
		if c.Waiting += by; !row.Uncertain() {
			b.asking += by
		}
	}
}

// Progress is the batch's status and counts.
func (b *Batch) Progress() api.BatchProgress {
	p := api.BatchProgress{Status: api.BatchRunning, Counts: b.Counts, Pace: b.Pace, Pause: b.Halt, Erased: b.Erased}
	switch open := b.Counts.Queued + b.Counts.Running + b.Counts.Waiting; {
	case open == 0 && b.Cancelling:
		p.Status = api.BatchCancelled
	case open == 0:
		p.Status, p.Pause = api.BatchCompleted, nil
	case b.Halt != nil:
		p.Status = api.BatchPaused
	case b.Counts.Running == 0 && b.room() == 0 && !b.Cancelling:
		p.Status = api.BatchWaiting
	case b.backoffUntil.After(b.lastStart):
		p.BackoffUntil = b.backoffUntil
	}
	return p
}

// draft is a decision in the making: a batch as it will be after the facts so far.
type draft struct {
	Batch
	now   time.Time
	facts []fact.Fact
}

func (b *Batch) draft(now time.Time) *draft {
	d := &draft{Batch: *b, now: now}
	d.drafted = map[int]Row{}
	return d
}

func (d *draft) state(f fact.Fact) {
	d.Apply(fact.Entry{At: d.now, Fact: f})
	d.facts = append(d.facts, f)
}

// commit is the draft's facts, closed with what they add up to.
func (d *draft) commit() []fact.Fact {
	if len(d.facts) == 0 {
		return nil
	}
	p := d.Progress()
	if p.Status.Ended() && !d.ended {
		d.state(Ended{Status: p.Status, Counts: p.Counts})
	}
	return append(d.facts, Tallied{p})
}

// Tally is a batch's progress, for a reader of its newest commit alone.
type Tally struct {
	api.BatchProgress
	At time.Time
}

// Apply implements eventlog.State.
func (t *Tally) Apply(e fact.Entry) {
	if f, ok := e.Fact.(Tallied); ok {
		t.BatchProgress, t.At = f.BatchProgress, e.At
	}
}
