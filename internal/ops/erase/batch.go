package erase

import (
	"context"
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/batch"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/installation"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

// runsAtOnce is how many of a batch's runs share an entry in the journal.
const runsAtOnce = 100

// Batch erases the cells of an ended batch, and every run of its rows. It can be repeated.
func (e Eraser) Batch(ctx context.Context, subject string) error {
	b, err := e.Cells(ctx, installation.ByRequest, subject)
	var names []installation.RunName
	for number := 1; err == nil && number <= b.Rows; number++ {
		for attempt := range b.Row(number).Attempt {
			for id := b.RunID(number, attempt+1); id != "" && err == nil; {
				r, failure := e.load(ctx, b.Account, id)
				if err = failure; r.State.Exists() && !r.State.Erased {
					names = append(names, installation.RunName{Account: b.Account, Run: id})
				}
				id = r.State.ContinuedBy
			}
		}
	}
	// Continuations go first, since an erased run no longer names them.
	slices.Reverse(names)
	for group := range slices.Chunk(names, runsAtOnce) {
		if err == nil {
			err = e.Runs(ctx, installation.ByRequest, group...)
		}
	}
	return err
}

// Cells erases the cells of an ended batch. Its own facts hold none.
func (e Eraser) Cells(ctx context.Context, reason, subject string) (*batch.Batch, error) {
	if e.held() {
		return nil, fault.New(fault.Unavailable, "nothing is purged while a backup is being made")
	}
	name := streams.Parse(subject)
	s := eventlog.At(e.Store.Log.Public(), subject, batch.New(name.Account, name.ID))
	if err := s.CatchUp(ctx); err != nil {
		return nil, err
	}
	if err := s.Decide(ctx, e.Actor, (*batch.Batch).Erase); err != nil {
		return nil, err
	}
	removal := installation.Removal{Subject: subject}
	for _, part := range s.State.Parts {
		if _, _, err := e.Store.Blobs.Get(ctx, name.Account, part.ID); !fault.Is(err, fault.NotFound) {
			removal.Blobs = append(removal.Blobs, part.ID)
		}
	}
	if len(removal.Blobs) == 0 {
		return s.State, nil
	}
	err := e.note(ctx, func(j *installation.Journal) []fact.Fact { return j.Purge([]installation.Removal{removal}, reason) })
	for i := 0; i < len(removal.Blobs) && err == nil; i++ {
		err = e.Store.Blobs.Delete(ctx, name.Account, removal.Blobs[i])
	}
	return s.State, err
}
