package core

import (
	"context"
	"errors"

	"github.com/ramtrail/ramtrail/internal/domain/batch"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/ops/erase"
	"github.com/ramtrail/ramtrail/internal/usecase/batches"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// withBatch lends one of the caller's batches, with the states of all its rows.
func (c *Core) withBatch(ctx context.Context, who Caller, right Right, id string, use func(*batches.Subject) error) error {
	if err := who.May(right); err != nil {
		return err
	}
	if _, err := c.batches.Origin(ctx, who.Account, id); err != nil {
		return err
	}
	return withFold(ctx, c.folds.batches, streams.Batch(who.Account, id), c.batches.At(who.Account, id), use)
}

// amendBatch commits a decision about one of the caller's batches, and returns the batch as that left it.
func (c *Core) amendBatch(ctx context.Context, who Caller, id string, decide func(*batch.Batch) ([]fact.Fact, error)) (api.BatchAnswer, error) {
	err := c.withBatch(ctx, who, Operate, id, func(s *batches.Subject) error { return s.Decide(context.WithoutCancel(ctx), who.Actor(), decide) })
	if err != nil {
		return api.BatchAnswer{}, err
	}
	return c.Batch(ctx, who, id, 0)
}

// PauseBatch keeps further rows from starting.
func (c *Core) PauseBatch(ctx context.Context, who Caller, id string) (api.BatchAnswer, error) {
	return c.amendBatch(ctx, who, id, func(b *batch.Batch) ([]fact.Fact, error) { return b.Pause(), nil })
}

// ResumeBatch lets rows start again, and changes the parts of the pace that are given.
func (c *Core) ResumeBatch(ctx context.Context, who Caller, id string, r api.ResumeRequest) (api.BatchAnswer, error) {
	return c.amendBatch(ctx, who, id, func(b *batch.Batch) ([]fact.Fact, error) {
		return b.Resume(r), first(batch.CheckPace(r.Pace), mayRelax(who, b.Run.Policy))
	})
}

// CancelBatch stops a batch. Once it has answered, no run of the batch sends a write.
func (c *Core) CancelBatch(ctx context.Context, who Caller, id string) (api.BatchAnswer, error) {
	var open []string
	_, err := c.amendBatch(ctx, who, id, func(b *batch.Batch) ([]fact.Fact, error) {
		open = open[:0]
		for _, number := range b.OpenRows() {
			open = append(open, b.Row(number).Run)
		}
		return b.Cancel(), nil
	})
	for i := 0; i < len(open) && err == nil; i++ {
		var answer api.RunAnswer
		switch answer, err = c.Cancel(ctx, who, open[i]); {
		case fault.Is(err, fault.NotFound), fault.Is(err, fault.RunErased), fault.Is(err, fault.HistoryBroken):
			// The scheduler cancels a run that it has yet to make.
			err = nil
		case err == nil && answer.Run.ContinuedBy != nil:
			open = append(open, *answer.Run.ContinuedBy)
		}
	}
	if err != nil {
		return api.BatchAnswer{}, err
	}
	return c.Batch(ctx, who, id, settleLimit.Seconds())
}

// RetryBatch queues again the rows that are known to have had no effect.
func (c *Core) RetryBatch(ctx context.Context, who Caller, id string) (api.BatchAnswer, error) {
	var undone []int
	err := c.withBatch(ctx, who, Operate, id, func(s *batches.Subject) error {
		for _, number := range s.State.OpenRows() {
			if s.State.Row(number).Uncertain() {
				undone = append(undone, number)
			}
		}
		return mayRelax(who, s.State.Run.Policy)
	})
	for i := 0; i < len(undone) && err == nil; i++ {
		err = c.adoptSettlements(ctx, who, id, undone[i])
	}
	if err != nil {
		return api.BatchAnswer{}, err
	}
	retried := 0
	answer, err := c.amendBatch(ctx, who, id, func(b *batch.Batch) (facts []fact.Fact, err error) {
		facts, retried, err = b.Retry()
		return facts, err
	})
	answer.Retried = retried
	return answer, err
}

// adoptSettlements closes a row that waits in doubt, if people have said of each of its writes that it did not happen.
func (c *Core) adoptSettlements(ctx context.Context, who Caller, id string, number int) error {
	var row batch.Row
	var firstRun string
	err := c.withBatch(ctx, who, Operate, id, func(s *batches.Subject) error {
		row = s.State.Row(number)
		firstRun = s.State.RunID(number, row.Attempt)
		return nil
	})
	if err != nil {
		return err
	}
	report, err := c.batches.Judge(ctx, who.Account, firstRun)
	if err != nil || report.Sent || report.Run != row.Run {
		return err
	}
	if err := c.endRun(ctx, who, row.Run); err != nil {
		return err
	}
	// Until the run had ended, someone in control of it could have sent more.
	if report, err = c.batches.Judge(ctx, who.Account, firstRun); err != nil || report.Sent {
		return err
	}
	_, err = c.amendBatch(ctx, who, id, func(b *batch.Batch) ([]fact.Fact, error) { return b.Settle(number, row.Run, false) })
	return err
}

// SettleRow takes a person's word on whether a row took effect. It ends the row's run first. Whoever may settle a write may.
func (c *Core) SettleRow(ctx context.Context, who Caller, id string, number int, word api.RowSettlement) (api.BatchAnswer, error) {
	var row batch.Row
	err := c.withBatch(ctx, who, Read, id, func(s *batches.Subject) (err error) {
		row, err = s.State.Settleable(number)
		return err
	})
	if word.Happened == nil {
		err = first(err, invalid("happened is required: true if the site has the row, false if it has not"))
	}
	if err == nil {
		err = c.maySettle(ctx, who, row.Run)
	}
	if err == nil {
		err = c.endRun(ctx, who, row.Run)
	}
	if err == nil {
		err = c.withBatch(ctx, who, Read, id, func(s *batches.Subject) error {
			return s.Decide(context.WithoutCancel(ctx), who.Actor(), func(b *batch.Batch) ([]fact.Fact, error) { return b.Settle(number, row.Run, *word.Happened) })
		})
	}
	if err != nil {
		return api.BatchAnswer{}, err
	}
	return c.Batch(ctx, who, id, 0)
}

// endRun cancels a run that has stopped, and returns once it will never act again. One that has been continued is a conflict.
func (c *Core) endRun(ctx context.Context, who Caller, id string) error {
	s, err := c.loadRun(ctx, who.Account, id)
	if fault.Is(err, fault.RunErased) || fault.Is(err, fault.HistoryBroken) {
		return nil
	} else if err == nil {
		err = s.Decide(context.WithoutCancel(ctx), who.Actor(), func(r *run.Run) ([]fact.Fact, error) { return r.Cancel(), nil })
	}
	if err != nil {
		return err
	}
	waiting, cancel := context.WithTimeout(ctx, settleLimit)
	defer cancel()
	switch err := s.Wait(waiting, (*run.Run).Ended); {
	case errors.Is(err, context.DeadlineExceeded):
		return fault.New(fault.RunActive, "the run %s is still stopping", id).Advise("Try again in a moment.")
	case err == nil && s.State.ContinuedBy != "":
		return fault.New(fault.Conflict, "the row has gone on meanwhile, as the run %s", s.State.ContinuedBy)
	default:
		return err
	}
}

// AnswerRow gives a row's waiting run a person's answer to the request with this fingerprint. After a
// yes the run goes on. After a no it is cancelled, so that the row is not half entered.
func (c *Core) AnswerRow(ctx context.Context, who Caller, runID, fingerprint string, approved bool) error {
	if err := c.Decide(ctx, who, runID, fingerprint, approved); err != nil {
		return err
	}
	if approved {
		_, err := c.Continue(ctx, who, runID, api.ContinueRequest{IdempotencyKey: "approved"})
		return err
	}
	return c.endRun(ctx, who, runID)
}

// EraseBatch removes the cells and the runs of an ended batch of any account.
func (c *Core) EraseBatch(ctx context.Context, who Caller, id string) error {
	if err := who.May(Administer); err != nil {
		return err
	} else if !streams.Token(id) {
		return noSuch("batch", id)
	}
	subjects, err := c.node.Log.Subjects(ctx, streams.Batch("*", id))
	if err != nil || len(subjects) == 0 {
		return first(err, noSuch("batch", id))
	}
	return erase.On(c.node, who.Actor()).Batch(context.WithoutCancel(ctx), subjects[0])
}
