package audit

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/natsclient"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

const (
	// maxBytes is the most history that one replay of a span or a session holds in memory.
	maxBytes = 512 << 20
	// skew allows for the clocks of NATS and of a commit's author to differ.
	skew = 5 * time.Minute
)

// Replay is a timeline, and for a run its state at the end of it.
type Replay struct {
	Events []Moment `json:"events"`
	State  *State   `json:"state,omitempty"`
	// Story tells the whole chain, for a run that continues another or was continued.
	Story []api.StoryStep `json:"story,omitempty"`
}

// Run replays a run up to an event, or with 0 to its end. With ledger, the
// executor's own record of each action and write is woven in.
func (a *Auditor) Run(ctx context.Context, id string, at int, ledger bool) (Replay, error) {
	commits, err := a.story(ctx, id)
	if err != nil {
		return Replay{}, err
	}
	entries, err := a.entries(ctx, commits)
	if err != nil {
		return Replay{}, err
	}
	if at < 0 || at > len(entries) {
		return Replay{}, fault.New(fault.InvalidRequest, "run %s has no event %d", id, at).Advise("Its events are 1 to %d.", len(entries))
	}
	whole := at == 0
	if whole {
		at = len(entries)
	}
	state := stateAfter(commits[0].Subject, entries[:at])
	timeline, _ := a.tellRun(ctx, id, commits)
	replay := Replay{Events: timeline[:at], State: &state}
	if whole && (state.Previous != "" || state.ContinuedBy != "") {
		if replay.Story, err = a.Story(ctx, id); err != nil {
			return Replay{}, err
		}
	}
	if !ledger {
		return replay, nil
	}
	actions, err := a.subject(ctx, streams.Action("*", state.Account, id))
	actions = slices.DeleteFunc(actions, func(c commit) bool { return !whole && c.At.After(state.At) })
	replay.Events = interleave(replay.Events, told(moments(actions...)))
	return replay, err
}

// gatherer keeps the checked commits that a replay picks out of a stream.
type gatherer struct {
	*Auditor
	purged *purges
	bytes  int
}

// gather looks at the records that pass a cheap test, and keeps those that pass a close one.
// A subject's chain is checked from the first commit that is looked at.
func (g *gatherer) gather(ctx context.Context, span eventlog.Span, look func(eventlog.Record, time.Time) (bool, error), keep func(commit) bool) ([]Moment, error) {
	var timeline []Moment
	ch := chains{}
	_, err := g.log.Scan(ctx, span, func(r eventlog.Record, stored time.Time) error {
		if wanted, err := look(r, stored); !wanted {
			delete(ch, r.Subject)
			return err
		}
		c, err := g.examine(ctx, r)
		if err != nil {
			return err
		}
		if _, met := ch[c.Subject]; !met {
			ch[c.Subject] = link{doubtful: true}
		}
		if err := g.purged.believe(ctx, ch, c); err != nil || !keep(c) {
			return err
		}
		for _, f := range c.Facts {
			g.bytes += len(f.Data)
		}
		if g.bytes > maxBytes {
			return fault.New(fault.TooLarge, "that is over %d MB of history", maxBytes>>20).Advise("Narrow it with --since and --until.")
		}
		timeline = append(timeline, moments(c)...)
		return nil
	})
	return told(timeline), err
}

// Span is a stretch of time. Both ends are included, and a zero end is open.
type Span struct{ Since, Until time.Time }

func (s Span) holds(t time.Time) bool {
	return !t.Before(s.Since) && (s.Until.IsZero() || !t.After(s.Until))
}

func (s Span) of(stream, subject string) eventlog.Span {
	span := eventlog.Span{Stream: stream, Subject: subject}
	if !s.Since.IsZero() {
		span.Since = s.Since.Add(-skew)
	}
	return span
}

func (s Span) reaches(stored time.Time) (bool, error) {
	if !s.Until.IsZero() && stored.After(s.Until.Add(skew)) {
		return false, natsclient.ErrStop
	}
	return true, nil
}

// Account replays all that an account, given by id or name, did within a span.
// The ledgers of its runs are left out unless ledger is set; those of the browser API never are.
func (a *Auditor) Account(ctx context.Context, who string, span Span, ledger bool) (Replay, error) {
	id, err := a.findAccount(ctx, who)
	if err != nil {
		return Replay{}, err
	}
	g := &gatherer{Auditor: a, purged: a.purges()}
	var timelines [][]Moment
	for _, subject := range []string{streams.Account(id), streams.Run(id, "*"), streams.Action("*", id, "*"), streams.Credit(id), streams.Notice(id, "*"), streams.Recipe(id, "*")} {
		stream := streams.Parse(subject).Stream()
		timeline, err := g.gather(ctx, span.of(stream, subject), func(r eventlog.Record, stored time.Time) (bool, error) {
			reached, err := span.reaches(stored)
			return reached && (ledger || stream != streams.Actions || !streams.OfRun(r.Subject)), err
		}, func(c commit) bool { return span.holds(c.At) })
		if err != nil {
			return Replay{}, err
		}
		timelines = append(timelines, timeline)
	}
	return Replay{Events: interleave(timelines...)}, nil
}

func (a *Auditor) findAccount(ctx context.Context, who string) (string, error) {
	if streams.Token(who) {
		if _, found, err := a.log.Last(ctx, streams.Account(who)); found || err != nil {
			return who, err
		}
	}
	var ids []string
	_, err := a.scan(ctx, eventlog.Span{Stream: streams.Accounts, Subject: streams.Account("*")}, func(c commit) error {
		var created account.Created
		i := slices.IndexFunc(c.Facts, func(f eventlog.StoredFact) bool { return f.Type == created.Type() })
		if i >= 0 && json.Unmarshal(c.Facts[i].Data, &created) == nil && strings.EqualFold(created.Name, strings.TrimSpace(who)) && !slices.Contains(ids, c.account()) {
			ids = append(ids, c.account())
		}
		return nil
	})
	switch {
	case err != nil:
		return "", err
	case len(ids) == 0:
		return "", fault.New(fault.NotFound, "there is no account %q", who).Advise("Give an account's id or name.")
	case len(ids) > 1:
		return "", fault.New(fault.InvalidRequest, "several accounts are named %q", who).Advise("Give one of %s.", strings.Join(ids, ", "))
	}
	return ids[0], nil
}

// Session replays a browser session, of a run or of the browser API. The
// account, which may be empty, and the span only narrow the search.
func (a *Auditor) Session(ctx context.Context, id, who string, span Span) (Replay, error) {
	owner, err := "*", error(nil)
	if who != "" {
		if owner, err = a.findAccount(ctx, who); err != nil {
			return Replay{}, err
		}
	}
	// A ledger speaks of the session from a request that names it until a request that names another.
	inside := map[string]bool{}
	g := &gatherer{Auditor: a, purged: a.purges()}
	timeline, err := g.gather(ctx, span.of(streams.Actions, streams.Action("*", owner, "*")), func(r eventlog.Record, stored time.Time) (bool, error) {
		reached, err := span.reaches(stored)
		mayName := bytes.Contains(r.Body, []byte(id)) || bytes.Contains(r.Body, []byte(`"blob":`))
		return reached && (mayName || inside[r.Subject] || streams.Parse(r.Subject).ID == id), err
	}, func(c commit) bool {
		for _, f := range c.Facts {
			var requested action.Requested
			if f.Type == requested.Type() && json.Unmarshal(f.Data, &requested) == nil {
				inside[c.Subject] = requested.Session == id
			}
		}
		return span.holds(c.At) && (inside[c.Subject] || streams.Parse(c.Subject).ID == id)
	})
	if err == nil && len(timeline) == 0 {
		err = fault.New(fault.NotFound, "there is no run or session %q", id).Advise("Check the id. A session's actions are kept for RAM_ACTION_RETENTION.")
	}
	return Replay{Events: timeline}, err
}
