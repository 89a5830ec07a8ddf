// Package projector keeps the read model and the two feeds in step with the
// streams. Any number may share a database: one writes, and the rest stand by.
package projector

import (
	"context"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/ramtrail/ramtrail/internal/platform/sleep"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
)

const (
	// startPoll is how often a starting projector looks whether it has caught up.
	startPoll = 5 * time.Millisecond
	// notable is the backlog at start from which the operator is told why it takes a while.
	notable = 10_000
)

// Run serves until ctx ends. It is ready once the database holds all that the streams did at its start.
func Run(ctx context.Context, n *node.Node, ready func()) error {
	db, err := readmodel.Open(ctx, n.Settings.Storage)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	n.Presence.Announce(ctx, presence.Member{Service: presence.Projector, Boot: n.Boot})
	defer n.Presence.Leave(presence.Projector, n.Boot)

	setAside := prometheus.NewCounter(prometheus.CounterOpts{
		Name: "ramtrail_projector_set_aside_total", Help: "Subjects that were set aside because their history is broken.",
	})
	n.Metrics.MustRegister(setAside)
	var lanes []*lane
	for _, stream := range readmodel.Streams() {
		l := &lane{Node: n, db: db, stream: stream, hurry: make(chan struct{}, 1), setAside: setAside}
		if err := l.dropForeign(ctx); err != nil && !readmodel.Damaged(err) {
			return err
		}
		l.register()
		lanes = append(lanes, l)
	}
	hurry, err := n.Conn.Subscribe(readmodel.HurrySubject, func(*nats.Msg) {
		for _, l := range lanes {
			signal(l.hurry)
		}
	})
	if err != nil {
		return err
	}
	defer func() { _ = hurry.Unsubscribe() }()

	ctx, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	for _, l := range lanes {
		running.Go(func() { l.run(ctx) })
	}
	running.Go(func() { repairDamage(ctx, n, db, lanes) })
	for _, l := range lanes {
		if err := l.awaitCurrent(ctx); err != nil {
			return err
		}
	}
	ready()
	running.Go(func() { upgrade(ctx, n, db) })
	<-ctx.Done()
	return nil
}

func (l *lane) awaitCurrent(ctx context.Context) error {
	end, err := readmodel.End(ctx, l.JS, l.stream)
	for told := false; err == nil; err = ctx.Err() {
		at, err := l.db.Queries.Checkpoint(ctx, l.stream)
		if err == nil && at.Seq >= end {
			return nil
		}
		if err == nil && end-at.Seq > notable && !told {
			told = true
			l.Logger.Info("deriving the database from the streams", "stream", l.stream, "commits", end-at.Seq)
		}
		sleep.For(ctx, startPoll)
	}
	return err
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
