// Package services starts and stops the four services. It is their only importer.
package services

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/ops/upkeep"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	executor "github.com/ramtrail/ramtrail/services/browser-executor"
	"github.com/ramtrail/ramtrail/services/gateway"
	"github.com/ramtrail/ramtrail/services/projector"
	"github.com/ramtrail/ramtrail/services/scheduler"
)

// service is the one lifecycle. It calls ready once it serves. When ctx ends it
// takes no new work, finishes what is in flight, and returns nil.
type service struct {
	name string
	run  func(ctx context.Context, n *node.Node, ready func()) error
}

// all lists the services in the order that they start. They stop in reverse,
// so that each outlives those that wait for it.
func all() []service {
	return []service{
		{presence.Projector, projector.Run},
		{presence.Executor, executor.Run},
		{presence.Scheduler, scheduler.Run},
		{presence.Gateway, gateway.Run},
	}
}

// Serve runs the services that the settings name, until ctx ends or one fails.
// It calls ready, which may be nil, once all of them serve.
func Serve(ctx context.Context, s settings.Settings, logger *slog.Logger, ready func(*node.Node)) error {
	chosen, err := choose(s.Services)
	if err != nil {
		return err
	}
	s.Services = nil
	for _, c := range chosen {
		s.Services = append(s.Services, c.name)
	}
	if slices.Contains(s.Services, presence.Projector) {
		chosen = slices.Insert(chosen, 1, service{presence.Upkeep, upkeep.Run})
	}
	for {
		mended, err := live(ctx, s, chosen, logger, ready)
		if !mended || ctx.Err() != nil {
			return err
		}
		ready = nil
		logger.Warn("the disk takes writes again, so the services start anew", "error", err)
	}
}

// live runs the services on one node. It ends early, and says so, once a disk that had failed is mended.
func live(ctx context.Context, s settings.Settings, chosen []service, logger *slog.Logger, ready func(*node.Node)) (mended bool, err error) {
	n, err := node.Open(ctx, s, logger)
	if err != nil {
		return false, err
	}
	defer n.Close()
	stopMonitor, err := upkeep.Monitor(n)
	if err != nil {
		return false, err
	}
	defer stopMonitor()
	n.Health.Starting()
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	for _, c := range chosen {
		stop := c.start(ctx, n, abandon)
		defer func() { err = errors.Join(err, stop()) }()
		if ctx.Err() != nil {
			return false, nil
		}
	}
	if ready != nil {
		ready(n)
	}
	n.Health.Serving(ctx)
	if n.AwaitMending(ctx) {
		// Work in flight cannot finish on stalled streams, and would go on trying until its deadlines.
		n.Conn.Close()
		return true, nil
	}
	logger.Info("stopping: work in flight may finish")
	return false, nil
}

// start returns once the service serves or ctx ends. If the service ends by itself, it calls failed.
func (s service) start(ctx context.Context, n *node.Node, failed func()) (stop func() error) {
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	serving, result := make(chan struct{}), make(chan error, 1)
	go func() {
		result <- s.run(life, n, func() { close(serving) })
		failed()
	}()
	select {
	case <-serving:
	case <-ctx.Done():
	}
	return func() error {
		end()
		if err := <-result; err != nil && !errors.Is(err, context.Canceled) {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		return nil
	}
}

func choose(asked []string) ([]service, error) {
	var known, names []string
	for _, s := range all() {
		known = append(known, s.name)
	}
	for _, name := range asked {
		name = strings.ToLower(strings.TrimSpace(name))
		if name != "" && !slices.Contains(known, name) {
			return nil, fmt.Errorf("there is no service %q; RAM_SERVICES takes %s", name, strings.Join(known, ", "))
		}
		names = append(names, name)
	}
	chosen := slices.DeleteFunc(all(), func(s service) bool { return !slices.Contains(names, s.name) })
	if len(chosen) == 0 {
		return nil, fmt.Errorf("RAM_SERVICES is empty; it takes %s", strings.Join(known, ", "))
	}
	return chosen, nil
}
