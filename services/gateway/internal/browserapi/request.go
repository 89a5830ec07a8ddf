package browserapi

import (
	"context"
	"errors"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

const (
	// grace is how long past a deadline an executor has to say for itself what came of the action.
	grace = 2 * time.Second
	// repeatWait is how long a repeat waits for the first request, before it says that that one is still running.
	repeatWait = 3 * time.Second
)

// errInDoubt marks an error that came once the request may have been committed.
var errInDoubt = errors.New("the request may have been dispatched")

type ledger = eventlog.Subject[*action.Ledger]

// ledger returns a ledger that is taken to be empty, so that a new request costs no read.
func (b *API) ledger(account, id string) *ledger {
	return eventlog.At(b.log, streams.Action(api.DefaultPool, account, id), &action.Ledger{})
}

// request commits an action, unless its request id is spent, and waits for what comes of it.
func (b *API) request(ctx context.Context, caller Caller, a browser.Action) (browser.Answer, error) {
	id := node.RandomID("req")
	if a.RequestID != "" {
		id = fact.DeriveID("req", caller.Key, a.RequestID)
	}
	l, actor := b.ledger(caller.Account, id), fact.Key(caller.Key)
	stop, err := l.Watch()
	if err != nil {
		return browser.Answer{}, err
	}
	defer stop()

	r, err := b.address(ctx, caller, a)
	if err != nil {
		// A repeat has its answer whatever has become of the session since.
		if unread := l.Refresh(ctx); unread != nil {
			return browser.Answer{}, errors.Join(errInDoubt, unread)
		}
		if !spent(l.State, time.Now()) {
			return browser.Answer{}, err
		}
		return b.repeat(ctx, l, actor)
	}

	fresh := false
	err = l.Decide(ctx, actor, func(s *action.Ledger) ([]fact.Fact, error) {
		if fresh = !spent(s, time.Now()); !fresh {
			return nil, nil
		}
		r.N = s.N + 1
		if a.Verb == browser.DeleteProfile {
			return fact.List(r, action.Started{N: r.N, Executor: r.Executor}), nil
		}
		return s.Request(r), nil
	})
	switch {
	case err != nil:
		return browser.Answer{}, errors.Join(errInDoubt, err)
	case !fresh:
		return b.repeat(ctx, l, actor)
	case a.Verb == browser.DeleteProfile:
		return b.deleteProfile(ctx, l, caller)
	}
	return b.await(ctx, l, actor)
}

// repeat answers from the request that spent the ledger's id.
func (b *API) repeat(ctx context.Context, l *ledger, actor fact.Actor) (browser.Answer, error) {
	brief, cancel := context.WithTimeout(ctx, repeatWait)
	defer cancel()
	first := *l.State.Requested
	answer, err := b.await(brief, l, actor)
	if err != nil && brief.Err() != nil {
		answer, err = inProgress(first), nil
	}
	answer.Duplicate = true
	return answer, err
}

// await waits until the ledger's newest request is over. If its deadline passes
// or its executor dies first, it commits the fence before it reads the evidence.
func (b *API) await(ctx context.Context, l *ledger, actor fact.Actor) (browser.Answer, error) {
	r := *l.State.Requested
	dead := func() bool { return r.Session != "" && !b.node.Presence.Alive(presence.Executor, r.Executor) }
	waiting, cancel := context.WithDeadline(ctx, r.Deadline.Add(grace))
	defer cancel()
	err := l.Wait(waiting, func(s *action.Ledger) bool { return s.Over(r.N) || dead() })
	if ctx.Err() != nil || (err != nil && waiting.Err() == nil) {
		return browser.Answer{}, errors.Join(errInDoubt, err, ctx.Err())
	}
	err = l.Decide(ctx, actor, func(s *action.Ledger) ([]fact.Fact, error) {
		switch {
		case s.Over(r.N):
			return nil, nil
		case dead():
			return s.Interrupt(r.N, executorGone, true), nil
		}
		return s.Interrupt(r.N, deadlinePassed, true), nil
	})
	if err != nil {
		return browser.Answer{}, errors.Join(errInDoubt, err)
	}
	return outcome(l.State, r), nil
}

// deleteProfile is the one action that needs no browser, so the gateway claims it itself.
func (b *API) deleteProfile(ctx context.Context, l *ledger, caller Caller) (browser.Answer, error) {
	ctx, r := context.WithoutCancel(ctx), *l.State.Requested
	answer := browser.Answer{OK: true, ActionOK: true}
	if err := b.node.Blobs.DeleteProfile(ctx, caller.Account, r.Action.Profile); fault.Is(err, fault.NotFound) {
		answer = refusal(fault.New(fault.NotFound, "this account has no profile %q", r.Action.Profile))
	} else if err != nil {
		return browser.Answer{}, errors.Join(errInDoubt, err)
	}
	err := l.Decide(ctx, fact.Key(caller.Key), func(s *action.Ledger) ([]fact.Fact, error) {
		return s.Finish(action.Finished{N: r.N, Answer: answer}), nil
	})
	if err != nil {
		return browser.Answer{}, errors.Join(errInDoubt, err)
	}
	return outcome(l.State, r), nil
}
