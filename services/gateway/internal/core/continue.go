package core

import (
	"cmp"
	"context"
	"errors"

	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/projection"
	"github.com/ramtrail/ramtrail/internal/usecase/admission"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// Continue makes the run that goes on from a paused or ended one. A run is continued once.
func (c *Core) Continue(ctx context.Context, who Caller, id string, request api.ContinueRequest) (api.RunAnswer, error) {
	// An approver may let a run go on with the answer that it waited for, and do no more.
	may := who.May(Operate)
	onlyAnswers := may != nil && who.May(Approve) == nil && request.Message == "" && request.MaxCalls == 0
	if onlyAnswers {
		may = nil
	}
	err := first(may, checkKey(request.IdempotencyKey),
		checkText("message", request.Message, admission.MaxPrompt), between("max_calls", cmp.Or(request.MaxCalls, 1), 1, admission.MaxCalls))
	if err != nil {
		return api.RunAnswer{}, err
	}
	parent, err := c.loadRun(ctx, who.Account, id)
	for err == nil {
		if err = first(settle(ctx, parent), present(parent.State)); err != nil {
			break
		}
		if parent.State.ContinuedBy == parent.State.ContinuationID(request.IdempotencyKey) {
			return c.continuedBefore(ctx, who, parent.State, request)
		}
		if r := parent.State; onlyAnswers && (r.Ended() || r.Need == nil || r.Need.Type != api.NeedApproval) {
			return api.RunAnswer{}, who.May(Operate)
		}
		var answer api.RunAnswer
		if answer, err = c.succeed(ctx, who, parent, request); !errors.Is(err, eventlog.ErrConflict) {
			return answer, err
		}
		err = parent.Refresh(ctx)
	}
	return api.RunAnswer{}, err
}

// succeed commits the parent's last fact and the child's first, both or neither.
func (c *Core) succeed(ctx context.Context, who Caller, parent *story, request api.ContinueRequest) (api.RunAnswer, error) {
	r := parent.State
	met, err := c.meets(ctx, who.Account, r.Need)
	if err != nil {
		return api.RunAnswer{}, err
	}
	continued, created, err := r.Continue(request, met)
	if request.Message != "" || r.Ended() {
		// New instructions would inherit what another key allowed for its own.
		err = first(err, mayRelax(who, r.Request.Policy))
	}
	if err := first(err, c.admission.Ready(r.Agentic())); err != nil {
		return api.RunAnswer{}, err
	}
	a, err := c.Account(ctx, who.Account)
	if err != nil {
		return api.RunAnswer{}, err
	}
	computer, err := admission.Computer(a, r.Request.ComputerID)
	if err != nil {
		return api.RunAnswer{}, fault.New(fault.Conflict, "the run's computer has been retired").Advise("Start a new run on another computer.")
	} else if r.Session == "" {
		// The computer may have been moved. A live browser stays where it is.
		created.Pool = computer.Pool
	}
	child := eventlog.At(c.node.Log, streams.Run(who.Account, continued.By), run.New(who.Account, continued.By))
	commits, err := c.node.Log.Append(context.WithoutCancel(ctx), who.Actor(), parent.Change(continued), child.Change(created))
	if err != nil {
		return api.RunAnswer{}, err
	}
	child.Take(commits[1])
	return api.RunAnswer{Run: projection.View(child.State)}, nil
}

func (c *Core) continuedBefore(ctx context.Context, who Caller, parent *run.Run, request api.ContinueRequest) (api.RunAnswer, error) {
	created, _, err := c.created(ctx, who, parent.ContinuedBy)
	if err != nil {
		return api.RunAnswer{}, err
	}
	var differing []string
	if created.Message != request.Message {
		differing = append(differing, "message")
	}
	if cmp.Or(created.Request.MaxCalls, api.DefaultMaxCalls) != cmp.Or(request.MaxCalls, parent.Request.MaxCalls, api.DefaultMaxCalls) {
		differing = append(differing, "max_calls")
	}
	return c.duplicate(ctx, who, parent.ContinuedBy, differing)
}
