package projector

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/projection"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/streams"
)

const (
	// pace is the least time between two transactions unless a reader waits. It makes a busy stream cheap.
	pace = 10 * time.Millisecond
	// gathered is how many commits a transaction takes without waiting for more.
	gathered = 1024
	// idleCheck is how often an idle owner makes sure that it still is one, and has missed nothing.
	idleCheck = time.Second
)

// project follows the stream until it fails or is ousted.
func (l *lane) project(ctx context.Context, p *projection.Projection) error {
	group, ctx := errgroup.WithContext(ctx)
	projected, counted := make(chan struct{}, 1), 0
	p.Stored = func(progress readmodel.Progress) {
		l.setAside.Add(float64(p.SetAside - counted))
		counted = p.SetAside
		word, _ := json.Marshal(progress)                   // it has only strings and numbers
		_ = l.Conn.Publish(readmodel.ProgressSubject, word) // readers look for themselves too
		signal(projected)
	}
	claimed := p.At
	group.Go(func() error {
		if err := p.CatchUp(ctx); err != nil {
			return err
		}
		if l.stream == streams.Runs {
			group.Go(func() error { return l.feed(ctx, claimed, projected) })
		}
		span, decoded := eventlog.Span{Stream: l.stream, After: uint64(p.At.Seq)}, make(chan []projection.Decoded, 1) //nolint:gosec // sequences are positive
		group.Go(func() error {
			return l.Log.Follow(ctx, span, func(records []eventlog.Record) error {
				batch, err := p.Decode(ctx, records)
				if err != nil {
					return err
				}
				return projection.Send(ctx, decoded, batch)
			})
		})
		return l.store(ctx, p, decoded)
	})
	return group.Wait()
}

func (l *lane) store(ctx context.Context, p *projection.Projection, decoded <-chan []projection.Decoded) (err error) {
	idle := time.NewTicker(idleCheck)
	defer idle.Stop()
	for next := time.Now(); err == nil; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-idle.C:
			err = l.check(ctx, p)
		case batch := <-decoded:
			batch = l.gather(batch, decoded, next)
			next = time.Now().Add(pace)
			err = p.Apply(ctx, batch)
			idle.Reset(idleCheck)
		}
	}
	return err
}

// gather adds to a batch until its time has come, it is large, it stops a run, or a reader waits.
func (l *lane) gather(batch []projection.Decoded, decoded <-chan []projection.Decoded, until time.Time) []projection.Decoded {
	due := time.NewTimer(time.Until(until))
	defer due.Stop()
	for more := batch; len(batch) < gathered && !slices.ContainsFunc(more, projection.Decoded.Awaited); {
		select {
		case more = <-decoded:
			batch = append(batch, more...)
			continue
		case <-due.C:
		case <-l.hurry:
		}
		break
	}
	select {
	case more := <-decoded:
		return append(batch, more...)
	default:
		return batch
	}
}

func (l *lane) check(ctx context.Context, p *projection.Projection) error {
	at, lag, err := l.lag(ctx)
	switch {
	case err != nil:
		return err
	case at.Build != p.At.Build || at.Owner != p.At.Owner || at.Seq != p.At.Seq:
		return readmodel.ErrOusted
	case lag > 0:
		return p.CatchUp(ctx)
	}
	return nil
}
