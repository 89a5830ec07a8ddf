package projection

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/sqlc-dev/pqtype"

	"github.com/ramtrail/ramtrail/internal/domain/event"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/platform/panics"
	"github.com/ramtrail/ramtrail/internal/platform/quickjson"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/internal/store/readmodel/queries"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

const (
	// keptRuns is how many runs that have not ended stay in memory. Any other is read again from the log.
	keptRuns = 16384
	// artifactsPerEvent spaces the positions of artifacts, which sort by their event.
	artifactsPerEvent = 1 << 16
)

// story is a run as far as it is projected.
type story struct {
	*run.Run
	head eventlog.Head
	// seq is the sequence of its first commit, and the key of its other rows.
	seq    int64
	broken bool
}

type openRuns = simplelru.LRU[string, *story]

func newOpenRuns() *openRuns {
	runs, _ := simplelru.NewLRU[string, *story](keptRuns, nil) // only a size below 1 fails
	return runs
}

// runChanges is what a batch did to runs.
type runChanges struct {
	ids, stopped []string
	erased       bool
}

// applyRuns writes each commit's rows, and each run's own row once.
func (p *Projection) applyRuns(ctx context.Context, batch readmodel.Batch, commits []Decoded) (changes runChanges, err error) {
	touched := map[string]*story{}
	var order []*story
	for _, c := range commits {
		s := touched[c.Subject]
		_, erases := c.Tombstone()
		if s == nil {
			if s, err = p.recall(ctx, c, erases); err != nil {
				return changes, err
			}
			touched[c.Subject], order = s, append(order, s)
		}
		switch cause := c.follows(s.head); {
		case erases:
			changes.erased, err = true, s.erase(ctx, batch, c)
		case s.broken, s.Erased:
		case cause != nil:
			err = p.doubt(ctx, s, c.Subject, cause)
		default:
			err = p.contain(s, func() error { return s.add(ctx, batch, c) })
		}
		if err != nil {
			return changes, err
		}
		s.head.Seq = c.Seq
	}
	for _, s := range order {
		if err := p.contain(s, func() error { return s.store(ctx, batch) }); err != nil {
			return changes, err
		}
		if subject := streams.Run(s.Account, s.ID); s.Ended() || s.broken {
			p.runs.Remove(subject)
		} else {
			p.runs.Add(subject, s)
		}
		if changes.ids = append(changes.ids, s.ID); s.Stopped() || s.Erased || s.broken {
			changes.stopped = append(changes.stopped, s.ID)
		}
		if s.broken {
			if err := s.store(ctx, batch); err != nil {
				return changes, err
			}
		}
	}
	return changes, nil
}

// contain sets a run aside if projecting it panics, so that the others go on.
func (p *Projection) contain(s *story, project func() error) error {
	err := panics.Contain(project)
	if !fault.Is(err, fault.HistoryBroken) {
		return err
	}
	s.broken = true
	p.setAside(streams.Run(s.Account, s.ID), err)
	return nil
}

// recall finds a run as it stood before this commit.
func (p *Projection) recall(ctx context.Context, next Decoded, erases bool) (*story, error) {
	if s, ok := p.runs.Get(next.Subject); ok {
		return s, nil
	}
	name := streams.Parse(next.Subject)
	s := &story{Run: run.New(name.Account, text(name.ID)), seq: signed(next.Seq)}
	row, err := p.db.Run(ctx, s.ID)
	if err != nil || row.Account == "" {
		return s, err
	}
	s.seq, s.broken, s.Erased = row.Seq, row.Status == readmodel.Broken, row.Status == readmodel.Erased
	if erases || s.broken || s.Erased {
		return s, nil
	}
	// Only the commits that were projected are read, so that a break further on shows where it is.
	for signed(s.head.Seq) < row.Head {
		c, err := p.log.Next(ctx, next.Subject, s.head)
		if fault.Is(err, fault.HistoryBroken) {
			return s, p.doubt(ctx, s, next.Subject, err)
		} else if err != nil {
			return nil, err
		}
		if err := p.contain(s, func() error { s.take(c.Entries, c.Head()); return nil }); err != nil || s.broken {
			return s, err
		}
	}
	return s, nil
}

// doubt sets a run aside, unless its commits are missing because it is being erased.
func (p *Projection) doubt(ctx context.Context, s *story, subject string, cause error) error {
	newest, err := eventlog.LoadLast(ctx, p.log, subject, run.New(s.Account, s.ID))
	if err != nil && !fault.Is(err, fault.HistoryBroken) {
		return err
	}
	if s.Erased, s.broken = newest.State.Erased, !newest.State.Erased; s.broken {
		p.setAside(subject, cause)
	}
	return nil
}

func (s *story) take(entries []fact.Entry, head eventlog.Head) {
	for _, e := range entries {
		s.Apply(e)
	}
	s.head = head
}

func (s *story) add(ctx context.Context, batch readmodel.Batch, c Decoded) (err error) {
	s.take(c.Entries, c.head)
	item := func(kind string, position int, value any) {
		document, bad := documentOf(value)
		err = errors.Join(err, bad, batch.PutItem(ctx, queries.PutItemParams{Run: s.seq, Kind: kind, Position: int64(position), Document: document.RawMessage}))
	}
	for _, e := range c.Entries {
		if w, ok := e.Fact.(run.WriteRecorded); ok {
			item(readmodel.Effects, w.ID, Effect(w.Write, s.ID, e.ID))
		} else if settled, ok := e.Fact.(run.WriteSettled); ok {
			item(readmodel.Settlements, e.ID, settled)
		}
		for i, a := range artifacts(e.Fact) {
			item(readmodel.Artifacts, e.ID*artifactsPerEvent+i, a)
		}
	}
	return errors.Join(err, batch.PutCommit(ctx, queries.PutCommitParams{
		Seq: signed(c.Seq), Run: s.seq, LastEvent: int64(c.head.Facts), Account: text(s.Account), RunID: s.ID, Events: c.events,
		Intervention: slices.ContainsFunc(c.Facts, func(f eventlog.StoredFact) bool { return event.MappingOf(f.Type).Intervention }),
	}))
}

// erase leaves what a rebuild would find: the run's row, and a commit with no events, at which the feeds drop theirs.
func (s *story) erase(ctx context.Context, batch readmodel.Batch, c Decoded) error {
	err := errors.Join(batch.DeleteCommits(ctx, s.seq), batch.DeleteItems(ctx, s.seq), batch.DeleteRun(ctx, s.ID))
	*s = story{Run: run.New(s.Account, s.ID), head: c.head, seq: signed(c.Seq)}
	s.Erased = true
	return errors.Join(err, batch.PutCommit(ctx, queries.PutCommitParams{
		Seq: s.seq, Run: s.seq, Account: text(s.Account), RunID: s.ID, Intervention: true, Events: []byte{},
	}))
}

func (s *story) store(ctx context.Context, batch readmodel.Batch) (err error) {
	row := queries.PutRunParams{ID: s.ID, Account: text(s.Account), Seq: s.seq, Head: signed(s.head.Seq)}
	switch {
	case s.Erased:
		row.Status = string(readmodel.Erased)
	case s.broken:
		row.Status = string(readmodel.Broken)
	default:
		view := View(s.Run)
		row.Computer, row.CreatedAt, row.Status, row.Active = text(view.ComputerID), view.CreatedAt.UnixMicro(), string(view.Status), s.Active()
		if view.RequiredAction != nil {
			row.RequiredAction, err = documentOf(view.RequiredAction)
			view.RequiredAction = nil
		}
		if err == nil {
			row.Document, err = documentOf(view)
		}
	}
	return errors.Join(err, batch.PutRun(ctx, row))
}

func documentOf(value any) (pqtype.NullRawMessage, error) {
	data, err := json.Marshal(value)
	return pqtype.NullRawMessage{RawMessage: bytes.ToValidUTF8(data, nil), Valid: true}, err
}

// eventLines is a commit's public events, one a line, as they are stored.
func eventLines(c eventlog.Commit) ([]byte, error) {
	lines := make([]byte, 0, len(c.Body))
	for i, f := range c.Facts {
		e, unmapped := event.Of(c.Entries[i], f.Data)
		line, err := quickjson.Marshal(e)
		if err = errors.Join(unmapped, err); err != nil {
			return nil, fault.New(fault.HistoryBroken, "commit %d of %s gives no event: %v", c.Seq, c.Subject, err)
		}
		lines = append(append(lines, line...), '\n')
	}
	if len(lines) == 0 {
		return nil, fault.New(fault.HistoryBroken, "commit %d of %s holds no fact", c.Seq, c.Subject)
	}
	return readmodel.Compress(lines), nil
}
