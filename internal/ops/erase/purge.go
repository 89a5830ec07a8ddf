package erase

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/installation"
	"github.com/ramtrail/ramtrail/internal/store/blob"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/natsclient"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// slack widens the search for a run's blobs, for clocks that differ and executors that finish late.
const slack = 5 * time.Minute

// remains is what is left of one subject.
type remains struct {
	installation.Removal
	first, last time.Time
}

// inspect lists the commits of a subject, which may hold a wildcard for the pool, and the blobs that they name.
func (e Eraser) inspect(ctx context.Context, subject string, artifacts bool) (remains, error) {
	records, err := e.Store.Log.Records(ctx, subject)
	if err != nil || len(records) == 0 {
		return remains{}, err
	}
	left := remains{Removal: installation.Removal{Subject: records[0].Subject}}
	for _, r := range records {
		c, err := e.Store.Log.Public().Decode(ctx, r)
		if fault.Is(err, fault.HistoryBroken) {
			// An earlier attempt may have removed the blob with the facts.
			_ = json.Unmarshal(r.Body, &c.Envelope)
		} else if err != nil {
			return remains{}, err
		}
		if _, isTombstone := c.Tombstone(); isTombstone || r.Subject != left.Subject {
			continue
		}
		if artifacts {
			left.Blobs = append(left.Blobs, c.Artifacts()...)
		}
		if c.Blob != "" {
			left.Blobs = append(left.Blobs, c.Blob)
		}
		if left.first.IsZero() {
			left.first = c.At
		}
		left.Sequences, left.Prints, left.last = append(left.Sequences, r.Seq), append(left.Prints, installation.Print(r.Hash())), c.At
	}
	slices.Sort(left.Blobs)
	left.Blobs = slices.Compact(left.Blobs)
	return left, nil
}

// purgeRuns removes all but the tombstones of runs that have one. It looks
// again until nothing is left, since an executor or a webhook may commit late.
func (e Eraser) purgeRuns(ctx context.Context, reason string, names []installation.RunName) error {
	for {
		var all []remains
		for _, name := range names {
			// The run goes last: while its commits exist, the erasure is plainly unfinished.
			for _, subject := range []string{streams.Action("*", name.Account, name.Run), streams.Notice(name.Account, name.Run), streams.Run(name.Account, name.Run)} {
				left, err := e.inspect(ctx, subject, true)
				if err != nil {
					return err
				}
				if len(left.Sequences) > 0 {
					all = append(all, left)
				}
			}
		}
		if len(all) == 0 {
			return e.purgeFeeds(ctx, names)
		}
		if err := e.addStrays(ctx, all); err != nil {
			return err
		}
		if err := e.remove(ctx, reason, all, false); err != nil {
			return err
		}
	}
}

// addStrays adds the runs' blobs that no commit names, as when a process died between storing one and committing.
func (e Eraser) addStrays(ctx context.Context, all []remains) error {
	owners := map[blob.Name]*remains{}
	since, until := time.Now(), time.Time{}
	for i, left := range all {
		name := streams.Parse(left.Subject)
		owners[blob.Name{Account: name.Account, ID: name.ID}] = &all[i]
		if !left.first.IsZero() && left.first.Before(since) {
			since = left.first
		}
		if left.last.After(until) {
			until = left.last
		}
	}
	return e.Store.Blobs.Stored(ctx, since.Add(-slack), until.Add(slack), func(b blob.Name) {
		if left := owners[blob.Name{Account: b.Account, ID: blob.Owner(b.ID)}]; left != nil && !slices.Contains(left.Blobs, b.ID) {
			left.Blobs = append(left.Blobs, b.ID)
		}
	})
}

// Ledgers purges subjects of ACTIONS, each given by its newest record. One that
// has moved on since is left alone. The artifacts of a run stay with the run.
func (e Eraser) Ledgers(ctx context.Context, newest []eventlog.Record) error {
	var all []remains
	for _, r := range newest {
		left, err := e.inspect(ctx, r.Subject, !streams.OfRun(r.Subject))
		if err != nil {
			return err
		}
		if n := len(left.Sequences); n > 0 && left.Sequences[n-1] == r.Seq {
			all = append(all, left)
		}
	}
	if len(all) == 0 {
		return nil
	}
	return e.remove(ctx, installation.ActionRetention, all, true)
}

// remove journals what goes, then removes it. With spare, a subject that has moved on meanwhile stays whole.
func (e Eraser) remove(ctx context.Context, reason string, all []remains, spare bool) error {
	var removals []installation.Removal
	for _, left := range all {
		removals = append(removals, left.Removal)
	}
	if err := e.note(ctx, func(j *installation.Journal) []fact.Fact { return j.Purge(removals, reason) }); err != nil {
		return err
	}
	for _, r := range removals {
		last := r.Sequences[len(r.Sequences)-1]
		if spare {
			newest, _, err := e.Store.Log.Last(ctx, r.Subject)
			if err != nil {
				return err
			}
			if newest.Seq != last {
				continue
			}
		}
		for _, id := range r.Blobs {
			if err := e.Store.Blobs.Delete(ctx, streams.Parse(r.Subject).Account, id); err != nil {
				return err
			}
		}
		if err := e.purge(ctx, r.Subject, jetstream.WithPurgeSequence(last+1)); err != nil {
			return err
		}
	}
	return nil
}

func (e Eraser) purgeFeeds(ctx context.Context, names []installation.RunName) error {
	for _, name := range names {
		for _, subject := range []string{streams.Event(name.Account, name.Run), streams.Intervention(name.Account, name.Run)} {
			if err := e.purge(ctx, subject); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e Eraser) purge(ctx context.Context, subject string, options ...jetstream.StreamPurgeOpt) error {
	return natsclient.Persist(ctx, func(ctx context.Context) error {
		stream, err := e.Store.JS.Stream(ctx, streams.Parse(subject).Stream())
		if err != nil {
			return err
		}
		return stream.Purge(ctx, append(options, jetstream.WithPurgeSubject(subject))...)
	})
}

func sequences(records []eventlog.Record) (seqs []uint64) {
	for _, r := range records {
		seqs = append(seqs, r.Seq)
	}
	return seqs
}
