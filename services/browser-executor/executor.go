// Package executor is the browser executor. It claims actions from ACTIONS,
// carries them out in Chromium, and lets a write out only once the log holds it.
package executor

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/platform/live"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/internal/usecase/google"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/capacity"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/gate"
)

// launchPatience is how long the start, and a new session, wait for Chromium.
const launchPatience = 10 * time.Second

type executor struct {
	*node.Node
	settings settings.Browser
	actor    fact.Actor
	logger   *slog.Logger
	google   *google.Client
	metrics  metrics

	browsers *browsers
	sessions *sessions
	ledgers  ledgers
	gauge    gauge

	// life outlasts the service's context, so that work in flight can finish.
	life context.Context
	// jobs counts the actions in flight, and chores all else that must end before the service does.
	jobs, chores sync.WaitGroup
}

// Run is the service. It serves even while Chromium does not start, and says so in presence.
func Run(ctx context.Context, n *node.Node, ready func()) error {
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	defer end()
	e, err := newExecutor(life, n)
	if err != nil {
		return err
	}
	listing, err := n.Conn.Subscribe(live.Sessions(n.Boot, "*"), e.list)
	if err != nil {
		return err
	}
	defer func() { _ = listing.Unsubscribe() }()
	n.Health.Add("browser", func(context.Context) error { return e.browsers.health() })
	e.announce(ctx, false)
	defer n.Presence.Leave(presence.Executor, n.Boot)

	e.chores.Go(func() { e.browsers.keep(life, func(up bool) { e.announce(life, up && ctx.Err() == nil) }) })
	e.chores.Go(func() { e.tend(ctx) })
	e.chores.Go(func() {
		select {
		case <-e.browsers.tried:
		case <-time.After(launchPatience):
		case <-ctx.Done():
		}
		ready()
	})
	e.follow(ctx)

	e.announce(life, false)
	e.jobs.Wait()
	e.closeAll()
	end()
	e.chores.Wait()
	return nil
}

func newExecutor(life context.Context, n *node.Node) (*executor, error) {
	s := n.Settings.Browser
	gates, err := gate.New(gate.Options{Allow: s.EgressAllow, Passthrough: s.Passthrough, Own: n.Ports.Has})
	if err != nil {
		return nil, err
	}
	e := &executor{
		Node: n, settings: s, actor: n.Actor(presence.Executor), logger: n.Logger.With("service", presence.Executor),
		google: google.New(n.Settings.Google, n.Log), sessions: newSessions(), life: life,
	}
	e.browsers = newBrowsers(gates, s.Chromium, e.logger)
	e.metrics = newMetrics(e)
	e.gauge.ceiling, err = capacity.Ceiling(capacity.Use{MemoryMB: s.BrowserMemoryMB, Threads: s.BrowserThreads})
	return e, err
}

func (e *executor) announce(ctx context.Context, ready bool) {
	e.Presence.Announce(ctx, presence.Member{Service: presence.Executor, Boot: e.Boot, Pool: e.settings.Pool, Ready: ready})
}

// closeAll saves what the sessions have signed in to, and ends them.
func (e *executor) closeAll() {
	var closing sync.WaitGroup
	for _, s := range e.sessions.all() {
		closing.Go(func() {
			s.saveLogins()
			s.close(fault.New(fault.SessionUnavailable, "the browser's executor was stopped"))
		})
	}
	closing.Wait()
	e.sessions.ending.Wait()
}
