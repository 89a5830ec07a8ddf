package core

import (
	"context"
	"errors"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/projection"
	"github.com/ramtrail/ramtrail/internal/usecase/admission"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// CreateRun queues a run. The same key and parameters give the same run for
// ever, even once the server would refuse them as new.
func (c *Core) CreateRun(ctx context.Context, who Caller, request api.RunRequest) (api.RunAnswer, error) {
	if err := first(who.May(Operate), mayRelax(who, request.Policy)); err != nil {
		return api.RunAnswer{}, err
	}
	id, asked := run.ID(who.Account, request.IdempotencyKey), request
	for {
		created, found, unread := c.created(ctx, who, id)
		request, err := c.admission.ResolveAs(ctx, who.Account, asked, created.Request.Recipe)
		if err == nil {
			request, err = admission.Check(request)
		}
		if err = first(err, unread, admission.Misspelt(asked, request)); err != nil {
			return api.RunAnswer{}, err
		} else if found {
			return c.duplicate(ctx, who, id, admission.Differences(created.Whole(), request))
		}
		answer, err := c.queue(ctx, who, id, request)
		if !errors.Is(err, eventlog.ErrConflict) {
			return answer, err
		}
	}
}

func (c *Core) queue(ctx context.Context, who Caller, id string, request api.RunRequest) (api.RunAnswer, error) {
	a, err := c.Account(ctx, who.Account)
	if err != nil {
		return api.RunAnswer{}, err
	}
	created, err := c.admission.Admit(ctx, a, request)
	if err != nil {
		return api.RunAnswer{}, err
	}
	if err := c.roomInQueue(ctx, who.Account); err != nil {
		return api.RunAnswer{}, err
	}
	r, err := c.admission.Queue(ctx, who.Actor(), who.Account, id, created)
	if err != nil {
		return api.RunAnswer{}, err
	}
	return api.RunAnswer{Run: projection.View(r)}, nil
}

// created is a run's first fact, with its seal open.
func (c *Core) created(ctx context.Context, who Caller, id string) (created run.Created, found bool, err error) {
	subject := streams.Run(who.Account, id)
	// Asking for the last commit is quick for a subject that has none, however long the stream.
	if _, found, err = c.node.Log.Last(ctx, subject); err != nil || !found {
		return created, false, err
	}
	record, _, err := c.node.Log.First(ctx, subject)
	if err != nil {
		return created, false, err
	}
	commit, err := c.node.Log.Decode(ctx, record)
	if err == nil && len(commit.Entries) > 0 {
		if created, found = commit.Entries[0].Fact.(run.Created); found {
			return created, true, nil
		}
	}
	// The run is erased or broken, and reading it says which.
	_, failure := c.row(ctx, who, Read, id)
	return created, false, first(failure, err, fault.New(fault.HistoryBroken, "the first commit of run %s is gone", id))
}

// duplicate answers a request whose key has made a run before.
func (c *Core) duplicate(ctx context.Context, who Caller, id string, differing []string) (api.RunAnswer, error) {
	answer, err := c.Run(ctx, who, id, 0)
	if err == nil && len(differing) > 0 {
		return api.RunAnswer{}, fault.New(fault.IdempotencyConflict,
			"this idempotency_key made run %s, with another %s", id, strings.Join(differing, " and another "))
	}
	answer.Duplicate = true
	return answer, err
}

// mayRelax keeps a restricted key, and a person who needs an approver, from the parts of a policy that let more through.
func mayRelax(who Caller, p api.Policy) error {
	switch relaxes := admission.Relaxes(p); {
	case relaxes && who.NeedsApprover:
		return fault.New(fault.Forbidden, "this account requires another person's approval, so you may not allow an effect in advance")
	case relaxes && who.Restricted:
		return fault.New(fault.Forbidden, "a restricted key may not direct a run that has policy.authorize or policy.read_requests")
	}
	return nil
}
