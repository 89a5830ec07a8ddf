package upkeep

import (
	"context"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/installation"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/ops/erase"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/natsclient"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

const (
	// groupSize is how many subjects share one entry in the journal.
	groupSize = 100
	// requestMemory is how long a browser API request id guards against a second dispatch.
	requestMemory = 24 * time.Hour
)

type sweeper struct {
	node                   *node.Node
	eraser                 erase.Eraser
	runs, ledgers, batches *expiry
	secretsSwept           time.Time
}

// expiry walks one stream, a retention behind its end, so that each commit is looked at once.
type expiry struct {
	after uint64
	// waiting are subjects that were old enough and still open, with when to look again.
	waiting map[string]time.Time
}

func newExpiry() *expiry { return &expiry{waiting: map[string]time.Time{}} }

// verdict is what to do about a subject that has an old commit.
type verdict int

const (
	// pass: it is gone, or it has a younger commit that will bring it up again.
	pass verdict = iota
	wait
	remove
)

// rule is the retention of one stream.
type rule struct {
	// subjects, if set, narrows the stream.
	stream, subjects string
	keep             time.Duration
	// judge is given a subject's newest commit, which is older than keep.
	judge  func(context.Context, eventlog.Commit) (verdict, error)
	remove func(context.Context, []eventlog.Record) error
}

func (s *sweeper) apply(ctx context.Context, e *expiry, r rule, now time.Time) error {
	for r.keep > 0 && !s.eraser.Held() {
		subjects, through, err := s.due(ctx, e, r, now)
		if err != nil || len(subjects) == 0 {
			return err
		}
		var doomed []eventlog.Record
		for subject := range subjects {
			newest, v, err := s.judge(ctx, r, subject, now)
			if err != nil {
				return err
			}
			if subjects[subject] = v; v == remove {
				doomed = append(doomed, newest)
			}
		}
		if len(doomed) > 0 {
			if err := r.remove(ctx, doomed); err != nil {
				return err
			}
		}
		e.after = through
		for subject, v := range subjects {
			if delete(e.waiting, subject); v == wait {
				e.waiting[subject] = now.Add(min(r.keep, time.Hour))
			}
		}
	}
	return nil
}

// due returns the next group of subjects to judge, and how far in the stream they reach.
func (s *sweeper) due(ctx context.Context, e *expiry, r rule, now time.Time) (subjects map[string]verdict, through uint64, err error) {
	subjects, through = map[string]verdict{}, e.after
	for subject, at := range e.waiting {
		if !at.After(now) && len(subjects) < groupSize {
			subjects[subject] = pass
		}
	}
	span := natsclient.Span{Stream: r.stream, Subject: r.subjects, After: e.after, HeadersOnly: true}
	_, err = natsclient.Scan(ctx, s.node.JS, span, func(m *natsclient.Message) error {
		if len(subjects) >= groupSize || now.Sub(m.Time) < r.keep {
			return natsclient.ErrStop
		}
		subjects[m.Subject], through = pass, m.Sequence
		return nil
	})
	return subjects, through, err
}

func (s *sweeper) judge(ctx context.Context, r rule, subject string, now time.Time) (eventlog.Record, verdict, error) {
	newest, found, err := s.node.Log.Last(ctx, subject)
	if err != nil || !found {
		return newest, pass, err
	}
	v := wait
	c, err := s.node.Log.Public().Decode(ctx, newest)
	if err == nil && now.Sub(c.At) >= r.keep {
		v, err = r.judge(ctx, c)
	}
	if fault.Is(err, fault.HistoryBroken) {
		// What is broken is evidence, and stays.
		s.node.Logger.Warn("retention passes over a broken history", "subject", subject, "error", err)
		return newest, pass, nil
	}
	return newest, v, err
}

// sweepRuns erases the runs whose last event is older than RAM_RUN_RETENTION.
func (s *sweeper) sweepRuns(ctx context.Context, now time.Time) error {
	return s.apply(ctx, s.runs, rule{
		stream: streams.Runs, keep: s.node.Settings.Upkeep.RunRetention,
		judge: func(ctx context.Context, c eventlog.Commit) (verdict, error) {
			if _, erased := c.Tombstone(); erased {
				return pass, nil
			}
			err := s.eraser.Erasable(ctx, runOf(c.Subject))
			if fault.Is(err, fault.RunActive) {
				return wait, nil
			}
			return remove, err
		},
		remove: func(ctx context.Context, doomed []eventlog.Record) error {
			var names []installation.RunName
			for _, r := range doomed {
				names = append(names, runOf(r.Subject))
			}
			if err := s.eraser.Runs(ctx, installation.RunRetention, names...); err != nil {
				return err
			}
			for _, name := range names {
				s.node.Logger.Info("erased a run past its retention", "run_id", name.Run, "account_id", name.Account)
			}
			return nil
		},
	}, now)
}

// sweepLedgers purges the closed subjects of ACTIONS whose last commit is older than RAM_ACTION_RETENTION.
func (s *sweeper) sweepLedgers(ctx context.Context, now time.Time) error {
	return s.apply(ctx, s.ledgers, rule{
		stream: streams.Actions, keep: s.node.Settings.Upkeep.ActionRetention, remove: s.eraser.Ledgers,
		judge: func(ctx context.Context, c eventlog.Commit) (verdict, error) {
			closed := now.Sub(c.At) >= requestMemory
			if streams.OfRun(c.Subject) {
				name := runOf(c.Subject)
				r, err := eventlog.Load(ctx, s.node.Log.Public(), streams.Run(name.Account, name.Run), run.New(name.Account, name.Run))
				if err != nil {
					return pass, err
				}
				// A restore can leave the ledger of a run that the backup lacks.
				closed = r.State.Ended() || (closed && !r.State.Exists())
			}
			if closed {
				return remove, nil
			}
			return wait, nil
		},
	}, now)
}

func runOf(subject string) installation.RunName {
	name := streams.Parse(subject)
	return installation.RunName{Account: name.Account, Run: name.ID}
}
