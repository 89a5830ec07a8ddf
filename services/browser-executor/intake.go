package executor

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/platform/quickjson"
	"github.com/ramtrail/ramtrail/internal/platform/sleep"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/job"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/ledger"
	"github.com/ramtrail/ramtrail/streams"
)

const (
	// lookBack reaches every request whose deadline may not have passed.
	lookBack    = time.Minute
	followAgain = 250 * time.Millisecond
	// An executor waits stepBack for each session that it has before it claims a
	// new one, so that the least busy of a pool gets it.
	stepBack     = 5 * time.Millisecond
	longestDelay = 300 * time.Millisecond
)

// follow takes in what others commit to the pool's ledgers, until ctx ends.
func (e *executor) follow(ctx context.Context) {
	span := eventlog.Span{Stream: streams.Actions, Subject: streams.Action(e.Settings.Browser.Pool, "*", "*"), Since: time.Now().Add(-lookBack)}
	for ctx.Err() == nil {
		err := e.Log.Follow(ctx, span, func(records []eventlog.Record) error {
			for _, r := range records {
				span.After, span.Since = r.Seq, time.Time{}
				if !byExecutor(r) {
					l := e.Ledgers.Use(r.Subject)
					e.jobs.Go(func() { e.receive(ctx, l, r) })
				}
			}
			return nil
		})
		if sleep.For(ctx, followAgain) {
			e.Logger.Warn("actions cannot be followed; trying again", "error", err)
		}
	}
}

func byExecutor(r eventlog.Record) bool {
	var commit struct{ Actor fact.Actor }
	return quickjson.Unmarshal(r.Body, &commit) == nil && strings.HasPrefix(commit.Actor.ID, presence.Executor+"/")
}

// receive folds a commit into its ledger, and carries out the action that it asks of this executor.
func (e *executor) receive(ctx context.Context, l *ledger.Ledger, r eventlog.Record) {
	defer l.Release()
	defer func() {
		// The requester gives the action up at its deadline.
		if value := recover(); value != nil {
			_ = e.Panicked(value, "subject", r.Subject)
		}
	}()
	request, err := e.read(l, r)
	if err != nil {
		e.Logger.Error("a ledger cannot be read, and is set aside", "subject", r.Subject, "error", err)
	}
	if err != nil || request == nil || !e.volunteers(ctx, *request) {
		return
	}
	began, claimed := time.Now(), false
	err = l.Decide(func(state *action.Ledger) []fact.Fact {
		claim := state.Start(request.N, e.Boot, time.Now())
		claimed = claim != nil
		return claim
	})
	if err != nil {
		e.Logger.Error("an action could not be claimed", "subject", r.Subject, "error", err)
	} else if claimed {
		job.Run(e.Host, e.google, l, *request, began)
	}
}

// read returns the commit's request, if this executor may claim it. It leaves others' ledgers unread.
func (e *executor) read(l *ledger.Ledger, r eventlog.Record) (request *action.Requested, err error) {
	commit, err := e.Log.Decode(e.Life, r)
	if err != nil {
		return nil, err
	}
	for _, entry := range commit.Entries {
		if f, ok := entry.Fact.(action.Requested); ok && (f.Executor == "" || f.Executor == e.Boot) && time.Now().Before(f.Deadline) {
			request = &f
		}
	}
	return request, l.Offer(r, request != nil)
}

// volunteers gives the rest of the pool its chance at an action that any executor may claim.
func (e *executor) volunteers(ctx context.Context, r action.Requested) bool {
	others := r.Executor == "" && slices.ContainsFunc(e.Presence.Members(presence.Executor), func(m presence.Member) bool {
		return m.Pool == e.Settings.Browser.Pool && m.Ready && m.Boot != e.Boot
	})
	switch {
	case !others:
		return ctx.Err() == nil
	case e.Full():
		return sleep.For(ctx, 2*longestDelay)
	}
	return sleep.For(ctx, min(time.Duration(e.Count())*stepBack, longestDelay))
}
