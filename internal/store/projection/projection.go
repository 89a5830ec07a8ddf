package projection

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
	"golang.org/x/sync/errgroup"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/platform/panics"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/natsclient"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/internal/store/readmodel/queries"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// A batch of a catch-up ends at either limit.
const (
	batchCommits = 2048
	batchBytes   = 4 << 20
)

// Projection turns one stream's commits into rows, for as long as it owns that
// stream's checkpoint. After any error it is spent: claim the checkpoint anew.
type Projection struct {
	// At is the checkpoint as this projection left it.
	At queries.Checkpoint
	// Commits counts what it has read, and SetAside the subjects that it found broken.
	Commits, SetAside int
	// Stored, if set, is told of each batch once that is in the database.
	Stored func(readmodel.Progress)

	db     *readmodel.DB
	log    *eventlog.Log
	logger *slog.Logger
	runs   *openRuns
}

// Claim takes a checkpoint over from whoever had it, or returns readmodel.ErrOusted if it has moved since it was read.
func Claim(ctx context.Context, store *node.Store, db *readmodel.DB, logger *slog.Logger, at queries.Checkpoint, owner string) (*Projection, error) {
	claimed, err := db.Queries.Claim(ctx, queries.ClaimParams{Owner: owner, Stream: at.Stream, Build: at.Build, Previous: at.Owner, Seq: at.Seq})
	if err != nil {
		return nil, err
	} else if claimed == 0 {
		return nil, readmodel.ErrOusted
	}
	at.Owner = owner
	return &Projection{At: at, db: db, log: store.Log.Public(), logger: logger, runs: newOpenRuns()}, nil
}

// Foreign reports whether a checkpoint stems from another history than the stream's, as it does after a restore.
func Foreign(ctx context.Context, js jetstream.JetStream, at queries.Checkpoint) (foreign bool, err error) {
	if at.Seq == 0 {
		return false, nil
	}
	err = natsclient.Persist(ctx, func(ctx context.Context) error {
		stream, err := js.Stream(ctx, at.Stream)
		if err != nil {
			return err
		}
		msg, err := stream.GetMsg(ctx, unsigned(at.Seq))
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			foreign = unsigned(at.Seq) > stream.CachedInfo().State.LastSeq
			return nil
		}
		foreign = err == nil && at.Hash != "" && eventlog.Record{Body: msg.Data}.Hash() != at.Hash
		return err
	})
	return foreign, err
}

// Decoded is a record made ready to project. Making one needs no state, so it can overlap with storing others.
type Decoded struct {
	eventlog.Commit
	// unreadable says why the record has no facts.
	unreadable error
	head       eventlog.Head
	events     []byte
}

// Decode prepares records. Unlike the rest of a Projection, it is safe for concurrent use.
func (p *Projection) Decode(ctx context.Context, records []eventlog.Record) ([]Decoded, error) {
	decoded := make([]Decoded, len(records))
	for i, r := range records {
		d := &decoded[i]
		if kind := streams.Parse(r.Subject).Kind; kind == "run" || kind == "account" || kind == "credit" {
			d.unreadable = panics.Contain(func() (err error) {
				if d.Commit, err = p.log.Decode(ctx, r); err == nil && kind == "run" {
					d.events, err = eventLines(d.Commit)
				}
				return err
			})
			if d.unreadable != nil && !fault.Is(d.unreadable, fault.HistoryBroken) {
				return nil, d.unreadable
			}
		}
		d.Record = r
		d.head = d.Head()
	}
	return decoded, nil
}

// Awaited reports whether the commit pauses or ends a run, which is what most readers wait for.
func (d Decoded) Awaited() bool {
	return slices.ContainsFunc(d.Entries, func(e fact.Entry) bool {
		switch e.Fact.(type) {
		case run.Paused, run.Completed, run.Failed, run.Cancelled:
			return true
		}
		return false
	})
}

// follows returns why a commit cannot be the next after a head, if it cannot.
func (d Decoded) follows(head eventlog.Head) error {
	if d.unreadable != nil {
		return d.unreadable
	}
	return d.Follows(head)
}

// Apply stores the rows of these commits and the new checkpoint, in one transaction. It skips commits that it has.
func (p *Projection) Apply(ctx context.Context, commits []Decoded) (err error) {
	for len(commits) > 0 && signed(commits[0].Seq) <= p.At.Seq {
		commits = commits[1:]
	}
	if len(commits) == 0 {
		return nil
	}
	batch, changes := p.db.NewBatch(), runChanges{}
	if p.At.Stream == streams.Runs {
		changes, err = p.applyRuns(ctx, batch, commits)
	} else {
		err = p.applyAccounts(ctx, batch, commits)
	}
	if err != nil {
		return err
	}
	p.Commits += len(commits)
	last := commits[len(commits)-1].head
	return p.commit(ctx, batch, signed(last.Seq), last.Hash, changes)
}

func (p *Projection) commit(ctx context.Context, batch readmodel.Batch, seq int64, hash string, changes runChanges) error {
	progress := readmodel.Progress{Stream: p.At.Stream, After: p.At.Seq, Through: seq, Runs: changes.ids, Stopped: changes.stopped}
	err := p.db.Commit(ctx, batch, queries.AdvanceParams{
		Seq: seq, Hash: hash, Stream: p.At.Stream, Build: p.At.Build, Owner: p.At.Owner, Previous: p.At.Seq,
	})
	if err != nil {
		return err
	}
	p.At.Seq, p.At.Hash = seq, hash
	if changes.erased {
		err = p.db.Scrub(ctx)
	}
	if p.Stored != nil {
		p.Stored(progress)
	}
	return err
}

// CatchUp projects what the stream holds now. One goroutine reads and decodes while another stores.
func (p *Projection) CatchUp(ctx context.Context) error {
	span, decoded := eventlog.Span{Stream: p.At.Stream, After: unsigned(p.At.Seq)}, make(chan []Decoded, 1)
	var through uint64
	group, running := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		defer close(decoded)
		var records []eventlog.Record
		size := 0
		flush := func() error {
			batch, err := p.Decode(running, records)
			records, size = records[:0], 0
			return errors.Join(err, Send(running, decoded, batch))
		}
		through, err = p.log.Scan(running, span, func(r eventlog.Record, _ time.Time) error {
			if records, size = append(records, r), size+len(r.Body); len(records) < batchCommits && size < batchBytes {
				return nil
			}
			return flush()
		})
		if err != nil {
			return err
		}
		return flush()
	})
	group.Go(func() error {
		for batch := range decoded {
			if err := p.Apply(running, batch); err != nil {
				return err
			}
		}
		return nil
	})
	if err := group.Wait(); err != nil || signed(through) <= p.At.Seq {
		return err
	}
	// The stream's last messages were purged. Readers wait for their sequences all the same.
	return p.commit(ctx, p.db.NewBatch(), signed(through), "", runChanges{})
}

// Send passes a batch on, unless ctx ends first.
func Send(ctx context.Context, to chan<- []Decoded, batch []Decoded) error {
	select {
	case to <- batch:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *Projection) setAside(subject string, cause error) {
	p.SetAside++
	p.logger.Error("a subject's history is broken, so it is set aside; run 'ramtrail audit verify'", "subject", subject, "error", cause)
}

// text makes a string fit for a column: PostgreSQL would refuse the whole batch over one NUL.
func text(s string) string { return strings.ToValidUTF8(strings.ReplaceAll(s, "\x00", ""), "") }

func signed(seq uint64) int64   { return int64(seq) }  //nolint:gosec // sequences are far below the limit
func unsigned(seq int64) uint64 { return uint64(seq) } //nolint:gosec // sequences are positive
