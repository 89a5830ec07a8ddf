package batches

import (
	"context"
	"errors"
	"fmt"

	"github.com/ramtrail/ramtrail/internal/domain/batch"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/usecase/admission"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// attempt is a row's current attempt: its first run, and each continuation.
type attempt struct {
	row, number int
	chain       []*eventlog.Subject[*batch.Trail]
	report      batch.Report
	// broken says that one of its runs cannot be read, so that nothing is known of what it sent.
	broken bool
}

func (a *attempt) last() *eventlog.Subject[*batch.Trail] { return a.chain[len(a.chain)-1] }

// attempt returns an open row's attempt, having made its run if that is missing.
func (d *driver) attempt(ctx context.Context, number int) (*attempt, error) {
	a := d.attempts[number]
	if a == nil {
		a = &attempt{row: number, number: d.batch.Row(number).Attempt}
		d.link(a, d.batch.RunID(number, a.number))
		d.attempts[number] = a
		if err := d.read(ctx, a); err != nil {
			return nil, err
		}
	}
	if a.broken || a.chain[0].State.Exists() {
		return a, nil
	}
	facts, err := d.firstFacts(ctx, number)
	if err != nil {
		return nil, err
	}
	commits, err := d.node.Log.Append(context.WithoutCancel(ctx), d.batch.Author, a.chain[0].Change(facts...))
	if errors.Is(err, eventlog.ErrConflict) {
		return a, d.read(ctx, a)
	} else if err != nil {
		return nil, err
	}
	a.chain[0].Take(commits[0])
	return a, d.follow(ctx, a)
}

// firstFacts is the first commit of a row's run. A row that is not to run gets
// one that has already ended, so that no other scheduler can make it a live one.
func (d *driver) firstFacts(ctx context.Context, number int) ([]fact.Fact, error) {
	b, row := d.batch, d.batch.Row(number)
	cells, err := d.cells.Row(ctx, number)
	if err != nil {
		return nil, err
	}
	account, err := d.node.Accounts.Load(ctx, b.Account)
	if err != nil {
		return nil, err
	}
	request := b.Binding.Request(b.Sealed.Run, cells)
	request.IdempotencyKey = fmt.Sprintf("%s/%d/%d", b.ID, number, row.Attempt)
	var created run.Created
	if request, err = admission.Check(request); err == nil {
		created, err = d.admission.Admit(ctx, account.State, request)
	}
	if admission.Passing(err) {
		return nil, err
	} else if err != nil {
		created = run.Create(api.RunRequest{Runtime: request.Runtime, ComputerID: request.ComputerID, IdempotencyKey: request.IdempotencyKey}, api.DefaultPool)
	}
	created.Row = &run.Row{Batch: b.ID, Number: number, SharesLogin: row.SharesLogin}
	return b.Begin(created, d.batch.RunID(number, row.Attempt), err), nil
}

func (d *driver) link(a *attempt, id string) {
	a.chain = append(a.chain, eventlog.At(d.node.Log.Public(), streams.Run(d.batch.Account, id), batch.NewTrail(d.batch.Account, id)))
	d.runs[id] = a
}

// read brings each of an attempt's runs up to date.
func (d *driver) read(ctx context.Context, a *attempt) error {
	for _, link := range a.chain {
		if err := a.check(link.Refresh(ctx)); err != nil {
			return err
		}
	}
	return d.follow(ctx, a)
}

// check keeps a run whose history is broken from stopping the other rows.
func (a *attempt) check(err error) error {
	if fault.Is(err, fault.HistoryBroken) {
		a.broken = true
		return nil
	}
	return err
}

// follow adds the continuations that an attempt has gained, and judges it.
func (d *driver) follow(ctx context.Context, a *attempt) error {
	for next := a.last().State.ContinuedBy; next != ""; next = a.last().State.ContinuedBy {
		d.link(a, next)
		if err := a.check(a.last().Refresh(ctx)); err != nil {
			return err
		}
	}
	trails := make([]*batch.Trail, len(a.chain))
	for i, link := range a.chain {
		trails[i] = link.State
	}
	if a.report = batch.Judge(a.number, trails); a.broken {
		a.report = batch.Unreadable(a.number, a.last().State.ID)
	}
	return nil
}

func (d *driver) cancel(ctx context.Context, a *attempt) error {
	if a.broken {
		return nil
	}
	err := a.last().Decide(context.WithoutCancel(ctx), d.actor, func(t *batch.Trail) ([]fact.Fact, error) { return t.Cancel(), nil })
	if err != nil {
		return err
	}
	return d.follow(ctx, a)
}

// Judge reads the attempt that began with a run, and reports on it.
func (s *Store) Judge(ctx context.Context, accountID, firstRun string) (batch.Report, error) {
	d := &driver{Store: s, batch: batch.New(accountID, ""), runs: map[string]*attempt{}}
	a := &attempt{}
	d.link(a, firstRun)
	err := d.read(ctx, a)
	return a.report, err
}
