package browserapi

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/sync/errgroup"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/platform/live"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

const (
	// listTimeout is how long an executor has to list its sessions.
	listTimeout = 5 * time.Second
	// startUp is how many seconds to suggest waiting for an executor that has no browser yet.
	startUp = 2
)

// sessionPrefix is how the ids of an executor's sessions begin, so that an
// action finds its executor with no lookup.
func sessionPrefix(executor string) string {
	_, random, _ := strings.Cut(executor, "_")
	return "ses_" + random[:min(len(random), 8)]
}

func (b *API) executors() []presence.Member {
	return slices.DeleteFunc(b.node.Presence.Members(presence.Executor), func(m presence.Member) bool { return m.Pool != api.DefaultPool })
}

// executorOf is the boot id of the live executor that a session was opened on.
func (b *API) executorOf(session string) (string, error) {
	for _, m := range b.executors() {
		if strings.HasPrefix(session, sessionPrefix(m.Boot)) && streams.Token(session) {
			return m.Boot, nil
		}
	}
	return "", unknownSession(session)
}

func unknownSession(id string) error {
	return fault.New(fault.SessionUnavailable, "session %.64q is not open", id)
}

// host is an executor, and its sessions of one account.
type host struct {
	presence.Member
	live.SessionList
}

// survey asks every executor of the pool for an account's sessions.
func (b *API) survey(ctx context.Context, account string) ([]host, error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	members := b.executors()
	hosts := make([]host, len(members))
	var asking errgroup.Group
	for i, m := range members {
		asking.Go(func() error {
			reply, err := b.node.Conn.RequestWithContext(ctx, live.Sessions(m.Boot, account), nil)
			if errors.Is(err, nats.ErrNoResponders) {
				return nil // It has died with its sessions, and is yet to leave the roll.
			} else if err != nil {
				return fault.New(fault.Unavailable, "an executor did not list its sessions in time")
			}
			hosts[i].Member = m
			return json.Unmarshal(reply.Data, &hosts[i].SessionList)
		})
	}
	return hosts, asking.Wait()
}

// owned is a key's sessions, most recently used first.
func owned(hosts []host, key string) []browser.Session {
	sessions := []browser.Session{}
	for _, h := range hosts {
		for _, s := range h.Sessions {
			if s.Key == key {
				sessions = append(sessions, s.Session)
			}
		}
	}
	slices.SortStableFunc(sessions, func(a, b browser.Session) int { return a.IdleSeconds - b.IdleSeconds })
	return sessions
}

func (b *API) list(ctx context.Context, caller Caller, _ browser.Action) (browser.Answer, error) {
	hosts, err := b.survey(ctx, caller.Account)
	return browser.Answer{ActionOK: true, Sessions: owned(hosts, caller.Key)}, err
}

// address makes the request for an action: it says which session, on which executor, is meant.
func (b *API) address(ctx context.Context, caller Caller, a browser.Action) (r action.Requested, err error) {
	r = b.requested(caller.Key)
	r.Deadline = r.Deadline.Add(a.ExtraTime())
	switch named := a.NamedSession(); {
	case a.Verb == browser.DeleteProfile:
		r.Executor = b.node.Actor(presence.Gateway).ID
	case named != "" && a.Verb != browser.Create:
		r.Session = named
		r.Executor, err = b.executorOf(named)
	default:
		err = b.choose(ctx, caller, a.Verb, &r)
	}
	a.SessionID = r.Session
	r.Typed = action.Seal(a)
	return r, err
}

func (b *API) requested(key string) action.Requested {
	return action.Requested{
		Deadline: time.Now().UTC().Add(b.node.Settings.BrowserAPI.OperationTimeout), Key: key, Policy: action.Policy{Direct: true},
	}
}

// choose finds or opens the session of an action that names none.
func (b *API) choose(ctx context.Context, caller Caller, verb browser.Verb, r *action.Requested) error {
	hosts, err := b.survey(ctx, caller.Account)
	if err != nil {
		return err
	}
	mine := owned(hosts, caller.Key)
	switch opens := verb == browser.Create || (verb == browser.Open && len(mine) == 0); {
	case opens && len(mine) >= b.node.Settings.Browser.MaxSessions:
		return fault.New(fault.SessionLimit, "this key has %d sessions open, which is its limit", len(mine))
	case opens:
		if r.Executor, err = place(hosts, caller.Key); err != nil {
			return err
		}
		r.Session, r.Opening = sessionPrefix(r.Executor)+strings.ToLower(rand.Text()[:16]), &action.Opening{}
		return b.node.Room()
	case len(mine) == 0:
		return fault.New(fault.SessionUnavailable, "this key has no open session")
	case len(mine) > 1 && verb != browser.Open:
		return fault.New(fault.InvalidRequest, "session_id is required: this key has %d sessions open", len(mine))
	}
	r.Session = mine[0].ID
	r.Executor, err = b.executorOf(r.Session)
	return err
}

// place picks the executor of a new session. Every gateway ranks them alike for
// one key, so that requests which race meet at the executor that counts them.
func place(hosts []host, key string) (string, error) {
	hosts = slices.DeleteFunc(slices.Clone(hosts), func(h host) bool { return h.Boot == "" })
	if len(hosts) == 0 {
		return "", noBrowser()
	}
	unfit := func(h host) int {
		switch {
		case !h.Ready:
			return 2
		case h.Full:
			return 1
		}
		return 0
	}
	return slices.MinFunc(hosts, func(a, b host) int {
		return cmp.Or(unfit(a)-unfit(b), strings.Compare(fact.DeriveID("", key, a.Boot), fact.DeriveID("", key, b.Boot)))
	}).Boot, nil
}

func noBrowser() error {
	err := fault.New(fault.Unavailable, "no executor of the pool %q has a working browser", api.DefaultPool)
	err.RetryAfter = startUp
	return err
}
