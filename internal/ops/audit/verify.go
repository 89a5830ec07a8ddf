package audit

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/installation"
	"github.com/ramtrail/ramtrail/internal/store/blob"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/natsclient"
	"github.com/ramtrail/ramtrail/streams"
)

// maxProblems is how many problems a report lists.
const maxProblems = 100

// Report is what a verification found.
type Report struct {
	OK        bool      `json:"ok"`
	PublicKey PublicKey `json:"public_key"`
	// Pinned is false when the key was taken from the streams, whose owner could have replaced them whole.
	Pinned   bool `json:"key_pinned"`
	Commits  int  `json:"commits"`
	Subjects int  `json:"subjects"`
	// Purged counts the commits that erasure and retention removed.
	Purged  int     `json:"purged"`
	Blobs   int     `json:"blobs"`
	Seconds float64 `json:"seconds"`
	// Problems are the first of ProblemCount.
	Problems     []Problem `json:"problems"`
	ProblemCount int       `json:"problem_count"`
	// Checkpoint is set when all is well and the auditor has the master key.
	Checkpoint *Checkpoint `json:"checkpoint,omitempty"`
}

func (r *Report) add(p Problem) {
	if r.ProblemCount++; len(r.Problems) < maxProblems {
		r.Problems = append(r.Problems, p)
	}
}

// verification is one pass over an installation.
type verification struct {
	*Auditor
	report Report
	purged *purges
	// against is an earlier checkpoint, or empty.
	against Checkpoint
	// named maps each blob to the first commit that names it.
	named    map[blob.Name]Problem
	progress func(seq uint64)
}

// Verify checks every commit's signature and chain, every gap, and every blob that a commit names,
// while the installation goes on working. against may be nil. It tells progress of sequences passed.
func (a *Auditor) Verify(ctx context.Context, against *Checkpoint, progress func(done, total uint64)) (Report, error) {
	began := time.Now()
	v := &verification{
		Auditor: a, purged: a.purges(), named: map[blob.Name]Problem{},
		report: Report{PublicKey: a.root, Pinned: a.pinned, Problems: []Problem{}},
	}
	if against != nil {
		if err := a.checkSeal(against.Seal, checkpointKind, against.unsealed()); err != nil {
			return Report{}, fmt.Errorf("the checkpoint cannot be trusted: %w", err)
		}
		v.against = *against
	}
	total, err := a.length(ctx)
	if err != nil {
		return Report{}, err
	}
	next := Checkpoint{Version: format, At: began.UTC().Truncate(time.Second), PublicKey: a.root, Streams: map[string]Mark{}}
	var passed uint64
	v.progress = func(seq uint64) { progress(min(passed+seq, total), total) }
	for _, stream := range streams.Truth() {
		if next.Streams[stream], err = v.stream(ctx, stream); err != nil {
			return Report{}, err
		}
		passed += next.Streams[stream].Sequence
	}
	if err := errors.Join(v.blobs(ctx), v.nameLostRuns(ctx)); err != nil {
		return Report{}, err
	}
	v.report.OK, v.report.Seconds = v.report.ProblemCount == 0, time.Since(began).Seconds()
	if next.Seal, err = a.seal(checkpointKind, next); err == nil && v.report.OK {
		v.report.Checkpoint = &next
	}
	return v.report, nil
}

func (a *Auditor) length(ctx context.Context) (total uint64, err error) {
	for _, name := range streams.Truth() {
		err := natsclient.Persist(ctx, func(ctx context.Context) error {
			stream, err := a.store.JS.Stream(ctx, name)
			if err == nil {
				total += stream.CachedInfo().State.LastSeq
			}
			return err
		})
		if err != nil {
			return 0, fmt.Errorf("read stream %s: %w", name, err)
		}
	}
	return total, nil
}

// walk is a verification's way through one stream.
type walk struct {
	*verification
	name   string
	digest *digest
	// damaged says that a problem was found, which accounts for a digest that differs.
	damaged bool
}

func (v *verification) stream(ctx context.Context, name string) (Mark, error) {
	w, ch := &walk{verification: v, name: name, digest: newDigest()}, chains{}
	through, err := v.scan(ctx, eventlog.Span{Stream: name}, func(c commit) error {
		if err := w.gap(ctx, c.Seq-1); err != nil {
			return err
		}
		problem, err := v.purged.judge(ctx, ch, c)
		if problem != nil {
			w.fail(*problem)
		}
		for _, id := range c.Artifacts() {
			if name := (blob.Name{Account: c.account(), ID: id}); v.named[name].Sequence == 0 {
				v.named[name] = c.problem("")
			}
		}
		v.report.Commits++
		w.pass(c.Seq, remnant{c.Subject, installation.Print(c.hash)})
		return err
	})
	if err == nil {
		err = w.gap(ctx, through)
	}
	if want := v.against.Streams[name].Sequence; err == nil && through < want {
		w.fail(Problem{Sequence: through + 1, What: fmt.Sprintf("the tail is cut: the stream ends at %d, and had reached %d at the checkpoint of %s",
			through, want, v.against.At.Format(time.RFC3339))})
	}
	v.report.Subjects += len(ch)
	return w.digest.mark(), err
}

func (w *walk) fail(p Problem) {
	p.Stream, w.damaged = w.name, true
	w.report.add(p)
}

// pass counts a sequence in, and compares with the checkpoint on reaching it.
func (w *walk) pass(seq uint64, r remnant) {
	w.digest.add(seq, r)
	w.progress(seq)
	if want := w.against.Streams[w.name]; seq == want.Sequence && !w.damaged && w.digest.mark() != want {
		w.fail(Problem{Sequence: seq, What: fmt.Sprintf("the commits up to here are not those of the checkpoint of %s: the stream was cut and has grown again, or was rewritten",
			w.against.At.Format(time.RFC3339))})
	}
}

// gap accounts for the sequences that were not delivered, up to and including last.
func (w *walk) gap(ctx context.Context, last uint64) error {
	for seq := w.digest.seq + 1; seq <= last; seq++ {
		left, explained, err := w.purged.commit(ctx, place{w.name, seq})
		if err != nil {
			return err
		}
		if !explained {
			what := "the commit is missing or unreadable"
			if seq < last {
				what = fmt.Sprintf("the commits from here to %d are missing or unreadable", last)
			}
			w.fail(Problem{Sequence: seq, What: what + ", and no erasure or retention explains it"})
			w.digest.seq = last
			return nil
		}
		w.report.Purged++
		w.pass(seq, left)
	}
	return nil
}
