package main

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/services/scheduler"
	"github.com/ramtrail/ramtrail/streams"
)

func emptyResult(r action.Requested) action.Finished {
	return action.Finished{N: r.N, Answer: browser.Answer{OK: true, ActionOK: true, Verb: r.Action.Verb, Result: []byte(strconv.Quote(payload))}}
}

// emptyEffect stands where a run's browser would. It calls performed, and does nothing else.
type emptyEffect struct{ performed func() }

func (e emptyEffect) schedule(ctx context.Context, n *node.Node, ready func()) error {
	return scheduler.RunWith(ctx, n, ready, func(*run.Run) scheduler.Browser { return e })
}

func (e emptyEffect) Perform(_ context.Context, _ <-chan struct{}, request func(time.Time) action.Requested) (action.Evidence, error) {
	e.performed()
	r := request(time.Now())
	return action.Evidence{N: r.N, Started: &action.Started{N: r.N, Executor: "none", Session: r.Session}, Finished: new(emptyResult(r))}, nil
}

func (emptyEffect) Fence(context.Context) (action.Evidence, error) {
	return action.Evidence{}, errors.ErrUnsupported
}

func (emptyEffect) Attend(context.Context) (action.Evidence, error) {
	return action.Evidence{}, errors.ErrUnsupported
}

func (emptyEffect) Ready() bool { return true }
func (emptyEffect) Close()      {}

// emptyExecutor claims and finishes every action in ACTIONS as the real one does, with no browser between.
func emptyExecutor(ctx context.Context, n *node.Node, ready func()) error {
	var ledgers sync.Map
	execute := func(r eventlog.Record) {
		known, _ := ledgers.LoadOrStore(r.Subject, &guardedLedger{Subject: eventlog.At(n.Log, r.Subject, &action.Ledger{})})
		l, _ := known.(*guardedLedger)
		l.Lock()
		defer l.Unlock()
		if check(l.Offer(ctx, r)); !l.State.Claimable(n.Boot, time.Now()) {
			return
		}
		request := *l.State.Requested
		for _, facts := range [][]fact.Fact{l.State.Start(request.N, n.Boot, time.Now()), fact.List(emptyResult(request))} {
			check(l.Decide(ctx, n.Actor(presence.Executor), func(*action.Ledger) ([]fact.Fact, error) { return facts, nil }))
		}
	}
	if _, err := n.Log.Watch(streams.Action("*", "*", "*"), func(r eventlog.Record) { go execute(r) }); err != nil {
		return err
	}
	n.Presence.Announce(ctx, presence.Member{Service: presence.Executor, Boot: n.Boot, Pool: n.Settings.Browser.Pool, Ready: true})
	ready()
	select {}
}

type guardedLedger struct {
	sync.Mutex
	*eventlog.Subject[*action.Ledger]
}
