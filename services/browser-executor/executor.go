// Package executor is the browser executor. It claims actions from ACTIONS,
// carries them out in Chromium, and lets a write out only once the log holds it.
package executor

import (
	"context"
	"sync"
	"time"

	"github.com/ramtrail/ramtrail/internal/platform/live"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/internal/usecase/google"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/session"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/window"
)

type executor struct {
	*session.Host
	google *google.Client
	// jobs counts the actions in flight.
	jobs sync.WaitGroup
}

// Run is the service. It serves even while Chromium does not start, and says so in presence.
func Run(ctx context.Context, n *node.Node, ready func()) error {
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	defer end()
	host, err := session.NewHost(life, n)
	if err != nil {
		return err
	}
	e := &executor{Host: host, google: google.New(n.Settings.Google, n.Accounts).Through(n.Settings.Browser)}
	listing, err := n.Conn.Subscribe(live.Sessions(n.Boot, "*"), e.List)
	if err != nil {
		return err
	}
	defer func() { _ = listing.Unsubscribe() }()
	n.Health.Add("browser", func(context.Context) error { return e.Windows.Health() })
	e.announce(ctx, false)
	defer n.Presence.Leave(presence.Executor, n.Boot)

	e.Background.Go(func() { e.Windows.Run(func(up bool) { e.announce(life, up && ctx.Err() == nil) }) })
	e.Background.Go(func() { e.Expire(ctx) })
	e.Background.Go(func() {
		select {
		case <-e.Windows.Tried():
		case <-time.After(window.LaunchPatience):
		case <-ctx.Done():
		}
		ready()
	})
	e.follow(ctx)

	e.announce(life, false)
	e.jobs.Wait()
	e.CloseAll()
	end()
	e.Background.Wait()
	return nil
}

func (e *executor) announce(ctx context.Context, ready bool) {
	e.Presence.Announce(ctx, presence.Member{Service: presence.Executor, Boot: e.Boot, Pool: e.Settings.Browser.Pool, Ready: ready})
}
