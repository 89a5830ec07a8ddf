package browserapi

import (
	"cmp"
	"context"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/platform/live"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// Sessions lists the open sessions of all of an account's keys.
func (b *API) Sessions(ctx context.Context, account string) (sessions []live.Session, err error) {
	hosts, err := b.survey(ctx, account)
	for _, h := range hosts {
		sessions = append(sessions, h.Sessions...)
	}
	return sessions, err
}

// Session finds one of them, or gives fault.SessionUnavailable.
func (b *API) Session(ctx context.Context, account, id string) (live.Session, error) {
	sessions, err := b.Sessions(ctx, account)
	for _, s := range sessions {
		if s.ID == id {
			return s, nil
		}
	}
	return live.Session{}, cmp.Or(err, unknownSession(id))
}

// control is the ledger of who took and released a session, and of the writes that they made.
func (b *API) control(account, session string) *ledger {
	return b.ledger(account, fact.DeriveID("ctl", session))
}

// TakeControl gives a session's browser to a person. Until they release it, the key's actions are refused.
func (b *API) TakeControl(ctx context.Context, account, id string, by fact.Actor) error {
	person := by.ID
	session, err := b.Session(ctx, account, id)
	switch {
	case err != nil || session.Person == person:
		return err
	case session.Person != "":
		return heldByAnother()
	}
	r := b.requested(session.Key)
	r.Session, r.Person, r.Action = id, person, browser.Action{Verb: browser.Takeover, SessionID: id}
	if r.Executor, err = b.executorOf(id); err != nil {
		return err
	}
	l := b.control(account, id)
	stop, err := l.Watch()
	if err != nil {
		return err
	}
	defer stop()
	err = l.Decide(ctx, by, func(s *action.Ledger) ([]fact.Fact, error) {
		if s.Requested != nil && !s.Over(s.N) {
			return nil, heldByAnother()
		}
		r.N = s.N + 1
		return s.Request(r), nil
	})
	if err != nil {
		return err
	}
	answer, err := b.await(ctx, l, by)
	if err == nil && !answer.ActionOK {
		return fault.New(answer.Code, "%s", answer.Error)
	}
	return err
}

// ReleaseControl hands a session back to its key. It does nothing if nobody is in control.
func (b *API) ReleaseControl(ctx context.Context, account, id string, by fact.Actor) error {
	l := b.control(account, id)
	if err := l.Refresh(ctx); err != nil {
		return err
	}
	return l.Decide(ctx, by, func(s *action.Ledger) ([]fact.Fact, error) {
		switch {
		case s.Requested == nil || s.Fence != nil || s.Lost:
			return nil, nil
		case s.Requested.Person != by.ID:
			return nil, heldByAnother()
		}
		return s.Interrupt(s.N, "control was released", false), nil
	})
}

func heldByAnother() error {
	return fault.New(fault.ControlHeld, "another person is in control of this session")
}
