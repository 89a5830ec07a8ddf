// Package scheduler moves runs on. It folds a run, asks the run package what
// comes next, commits that intent, and only then acts. It makes the runs of
// batches and schedules in the same way.
package scheduler

import (
	"context"
	"log/slog"
	"sync"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/internal/usecase/admission"
	"github.com/ramtrail/ramtrail/internal/usecase/batches"
)

// scheduler is what the dispatcher and its workers share.
type scheduler struct {
	*node.Node
	actor   fact.Actor
	logger  *slog.Logger
	models  map[string]*model
	browser func(*run.Run) Browser
	metrics metrics
	turns   *batches.Turns
	room    *room
}

// Run is the service.
func Run(ctx context.Context, n *node.Node, ready func()) error {
	return RunWith(ctx, n, ready, func(r *run.Run) Browser { return newLedger(n, r) })
}

// RunWith is the service with something else in the place of each run's
// browser. The engine benchmark gives it an empty effect.
func RunWith(ctx context.Context, n *node.Node, ready func(), browser func(*run.Run) Browser) error {
	s := &scheduler{
		Node: n, actor: n.Actor(presence.Scheduler), logger: n.Logger.With("service", presence.Scheduler),
		models: newModels(n.Settings.Brain), browser: browser, metrics: newMetrics(n.Metrics),
		turns: batches.NewTurns(max(n.Settings.Runs.BatchSlots, 1)), room: newRoom(),
	}
	admits, err := admission.New(n)
	if err != nil {
		return err
	}
	n.Presence.Announce(ctx, presence.Member{
		Service: presence.Scheduler, Boot: n.Boot, Ready: n.Settings.Brain.Configured(), Models: n.Settings.Brain.ModelNames(),
	})
	defer n.Presence.Leave(presence.Scheduler, n.Boot)
	ctx, stop := context.WithCancel(ctx)
	var leading sync.WaitGroup
	defer leading.Wait()
	defer stop()
	leading.Go(func() { s.lead(ctx, admits) })
	return newDispatcher(s).run(ctx, ready)
}

func (s *scheduler) alive(scheduler string) bool {
	return s.Presence.Alive(presence.Scheduler, scheduler)
}
