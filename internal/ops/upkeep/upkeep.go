// Package upkeep is what a serving process does besides its services: it
// applies retention, finishes erasures, and serves metrics and health.
package upkeep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/ramtrail/ramtrail/internal/ops/erase"
	"github.com/ramtrail/ramtrail/internal/platform/sleep"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/presence"
)

const (
	longestPause  = time.Minute
	secretsPause  = 15 * time.Minute
	shortestPause = 250 * time.Millisecond
)

// Run applies retention until ctx ends. It runs beside each projector. Of
// several copies one sweeps, to save work; all of them at once would be safe.
func Run(ctx context.Context, n *node.Node, ready func()) error {
	pause := longestPause
	for name, keep := range map[string]time.Duration{
		"RAM_RUN_RETENTION": n.Settings.Upkeep.RunRetention, "RAM_ACTION_RETENTION": n.Settings.Upkeep.ActionRetention,
	} {
		if keep < 0 {
			return fmt.Errorf("%s is %s; it takes a time such as 720h, or 0 for ever", name, keep)
		} else if keep > 0 {
			pause = max(min(pause, keep/4), shortestPause)
		}
	}
	failures := prometheus.NewCounter(prometheus.CounterOpts{Name: "ramtrail_upkeep_failures_total", Help: "Sweeps of retention that failed."})
	n.Metrics.MustRegister(failures)
	n.Presence.Announce(ctx, presence.Member{Service: presence.Upkeep, Boot: n.Boot})
	defer n.Presence.Leave(presence.Upkeep, n.Boot)
	ready()
	for s := newSweeper(n); ; {
		first := !slices.ContainsFunc(n.Presence.Members(presence.Upkeep), func(m presence.Member) bool { return m.Boot < n.Boot })
		if first {
			if err := s.sweep(ctx, time.Now()); err != nil && ctx.Err() == nil {
				failures.Inc()
				n.Logger.Error("retention failed, and is tried again", "error", err)
			}
		}
		if !sleep.For(ctx, pause) {
			return nil
		}
	}
}

func newSweeper(n *node.Node) *sweeper {
	return &sweeper{node: n, eraser: erase.On(n, n.Actor(presence.Upkeep)), runs: newExpiry(), ledgers: newExpiry(), batches: newExpiry()}
}

func (s *sweeper) sweep(ctx context.Context, now time.Time) error {
	return errors.Join(s.eraser.Resume(ctx), s.sweepRuns(ctx, now), s.sweepBatches(ctx, now), s.sweepLedgers(ctx, now), s.sweepSecrets(ctx, now))
}

// sweepSecrets destroys the secrets of deleted credentials that a crash or a backup left.
func (s *sweeper) sweepSecrets(ctx context.Context, now time.Time) error {
	if now.Sub(s.secretsSwept) < secretsPause || s.eraser.Held() {
		return nil
	}
	s.secretsSwept = now
	return s.eraser.LeftSecrets(ctx, now)
}
