package core

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// row is one of the caller's runs, with all that was committed before the call.
func (c *Core) row(ctx context.Context, who Caller, right Right, id string) (readmodel.Run, error) {
	if err := first(who.May(right), checkRunID(id)); err != nil {
		return readmodel.Run{}, err
	}
	r, err := current(ctx, c, streams.Runs, streams.Run(who.Account, id), func(ctx context.Context) (readmodel.Run, error) {
		return c.db.Run(ctx, id)
	})
	return r, first(err, visible(r, who, id))
}

// newer is a run as it is projected now, unless a rebuild has yet to come as far as what was read before.
func (c *Core) newer(ctx context.Context, who Caller, before readmodel.Run) (readmodel.Run, error) {
	r, err := c.db.Run(ctx, before.ID)
	if err != nil || r.Head < before.Head {
		return c.row(ctx, who, Observe, before.ID)
	}
	return r, visible(r, who, before.ID)
}

func visible(r readmodel.Run, who Caller, id string) error {
	switch {
	case r.Account != who.Account:
		return noSuch("run", id)
	case r.Status == readmodel.Erased:
		return erased(id)
	case r.Status == readmodel.Broken:
		return fault.New(fault.HistoryBroken, "the history of run %s is broken, so it has been set aside", id)
	}
	return nil
}

func erased(id string) error { return fault.New(fault.RunErased, "run %s has been erased", id) }

func checkRunID(id string) error {
	if !streams.Token(id) {
		return noSuch("run", id)
	}
	return nil
}

// Run is a run. With a wait in seconds, it returns once the run pauses or ends, or that time is over.
func (c *Core) Run(ctx context.Context, who Caller, id string, wait float64) (api.RunAnswer, error) {
	r, err := c.awaitRow(ctx, who, id, stopOf(id), wait, func(r readmodel.Run) bool { return r.Stopped() && !r.Cancelling })
	if err != nil {
		return api.RunAnswer{}, err
	}
	return c.answer(ctx, who, r.Run)
}

// awaitRow returns a run once done holds for it, or the wait is over. It looks again at each word of a topic.
func (c *Core) awaitRow(ctx context.Context, who Caller, id, topic string, wait float64, done func(readmodel.Run) bool) (readmodel.Run, error) {
	if err := first(who.May(Observe), between("wait", wait, 0, api.MaxWaitSeconds)); err != nil {
		return readmodel.Run{}, err
	}
	changed, stop, err := c.waiters.watch(topic)
	if err != nil {
		return readmodel.Run{}, err
	}
	defer stop()
	deadline := time.Now().Add(time.Duration(wait * float64(time.Second)))
	r, err := c.row(ctx, who, Observe, id)
	if err != nil || wait == 0 || done(r) {
		return r, err
	}
	for err == nil && !done(r) && c.waiters.await(ctx, changed, deadline) {
		r, err = c.newer(ctx, who, r)
	}
	if err != nil {
		return r, err
	}
	return r, c.stillValid(ctx, who)
}

func (c *Core) answer(ctx context.Context, who Caller, r api.Run) (api.RunAnswer, error) {
	err := first(c.checkReady(ctx, who, r), c.explainQueue(ctx, who, &r))
	return api.RunAnswer{Run: r}, err
}

// explainQueue says why a queued run cannot start, when no executor could take it.
func (c *Core) explainQueue(ctx context.Context, who Caller, r *api.Run) error {
	if r.Status != api.Queued {
		return nil
	}
	a, err := c.Account(ctx, who.Account)
	if err != nil {
		return err
	}
	computer, known := a.Computer(r.ComputerID)
	switch live, ready := c.node.Presence.Pool(computer.Pool); {
	case known && !live:
		r.WaitingFor = fmt.Sprintf("an executor in the pool %q, where none is running", computer.Pool)
	case known && !ready:
		r.WaitingFor = fmt.Sprintf("a working browser in the pool %q, whose executors have none", computer.Pool)
	}
	return nil
}

// checkReady narrows a required action's Ready by what lies outside the run.
func (c *Core) checkReady(ctx context.Context, who Caller, r api.Run) (err error) {
	if need := r.RequiredAction; need != nil && need.Ready {
		need.Ready, err = c.meets(ctx, who.Account, &need.Need)
		need.Ready = need.Ready && (r.Runtime != api.Agent || c.hasBrain())
	}
	return err
}

// meets reports whether an account has the credential, connection or credits that a pause asks for, if any.
func (c *Core) meets(ctx context.Context, accountID string, need *api.Need) (bool, error) {
	switch {
	case need == nil:
	case need.Type == api.NeedCredential, need.Type == api.NeedConnection:
		a, err := c.Account(ctx, accountID)
		return err == nil && a.Meets(*need), err
	case need.Type == api.NeedCredits:
		ledger, err := c.ledger(ctx, accountID)
		return ledger.State.Covers(need.Details.Amount), err
	}
	return true, nil
}

// cursorForm is a place in a list. It names no run, so that it outlasts an erasure.
const cursorForm = "%d_%d"

// Runs is a page of the account's runs, newest first.
func (c *Core) Runs(ctx context.Context, who Caller, q api.RunQuery) (api.RunList, error) {
	return c.FindRuns(ctx, who, q, nil)
}

func (c *Core) checkQuery(ctx context.Context, who Caller, q api.RunQuery) (before readmodel.Place, err error) {
	err = first(who.May(Observe), between("limit", cmp.Or(q.Limit, 1), 1, api.MaxRunsLimit),
		oneOf("status", cmp.Or(q.Status, api.Queued),
			api.Queued, api.Preparing, api.Running, api.Waiting, api.Continued, api.Completed, api.Failed, api.Cancelled))
	if q.Before != "" {
		_, _ = fmt.Sscanf(q.Before, cursorForm, &before.Time, &before.Seq) // the check below covers a failure
		if fmt.Sprintf(cursorForm, before.Time, before.Seq) != q.Before || before.Seq < 1 {
			err = first(err, invalid("before must be the next_before of an earlier page"))
		}
	}
	if err != nil || q.ComputerID == "" {
		return before, err
	}
	a, err := c.Account(ctx, who.Account)
	if err != nil {
		return before, err
	}
	// A retired computer's runs stay. The query trusts the id, so it must be one of this account's.
	if _, known := a.NameOf(q.ComputerID); !known {
		_, err = computerOf(a, q.ComputerID)
	}
	return before, err
}

// Viewer is the link to a live picture of the run's browser.
func (c *Core) Viewer(ctx context.Context, who Caller, id string) (api.Link, error) {
	_, err := c.row(ctx, who, Read, id)
	return api.Link{URL: c.PublicURL + "/console/runs/" + id + "/viewer"}, err
}

// Intervention says what a run needs of a person, and where they can give it.
func (c *Core) Intervention(ctx context.Context, who Caller, id string) (api.Intervention, error) {
	r, err := c.row(ctx, who, Read, id)
	if err != nil {
		return api.Intervention{}, err
	}
	i := api.Intervention{RequiredAction: r.RequiredAction, URL: c.PublicURL + "/console/runs/" + id + "/intervention"}
	switch {
	case r.RequiredAction != nil:
		i.Explanation = run.Explain(r.RequiredAction.Need)
	case r.Preparation.State == api.PreparationUnknown:
		i.Explanation = "The browser was lost while the first page was opening. Reconcile the run to settle what happened."
	case r.ContinuedBy != nil:
		i.Explanation = fmt.Sprintf("The run needs nobody: it goes on as %s.", *r.ContinuedBy)
	default:
		i.Explanation = fmt.Sprintf("The run needs nobody: it is %s.", r.Status)
	}
	return i, c.checkReady(ctx, who, r.Run)
}
