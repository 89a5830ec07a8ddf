package mcp

import (
	"cmp"
	"context"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

// The arguments of the tools are the HTTP bodies and queries, with run_id for the path's id.
type (
	oneRun struct {
		RunID string `json:"run_id"`
	}
	runArguments struct {
		oneRun
		Wait float64 `json:"wait"`
	}
	eventsArguments struct {
		oneRun
		api.EventQuery
		Limit *int `json:"limit"`
	}
	listArguments struct {
		api.RunQuery
		Limit *int `json:"limit"`
	}
	continueArguments struct {
		oneRun
		api.ContinueRequest
	}
	statusArguments struct {
		ComputerID string `json:"computer_id"`
	}
)

func (r oneRun) check() error {
	if r.RunID == "" {
		return fault.New(fault.InvalidRequest, "run_id is required")
	}
	return nil
}

// pageSize tells a limit of 0 from none, which the core cannot.
func pageSize(limit *int) (int, error) {
	if limit != nil && *limit < 1 {
		return 0, fault.New(fault.InvalidRequest, "limit must be at least 1")
	}
	return *cmp.Or(limit, new(0)), nil
}

// ofRun makes a tool of a method of the core that takes only a run's id.
func ofRun[Out any](method func(context.Context, core.Caller, string) (Out, error)) tool {
	return define(core.Operate, func(ctx context.Context, c *call, a oneRun) (Out, error) { return method(ctx, c.who, a.RunID) })
}

var _ = register("runs", (*Server).runTools)

func (s *Server) runTools() map[string]tool {
	return map[string]tool{
		"computers_list": define(core.Operate, func(ctx context.Context, c *call, _ struct{}) (api.ComputerList, error) {
			return s.core.Computers(ctx, c.who)
		}),
		"computer_status": define(core.Operate, func(ctx context.Context, c *call, a statusArguments) (api.ComputerStatus, error) {
			return s.core.Status(ctx, c.who, a.ComputerID)
		}),
		"run_start": define(core.Operate, func(ctx context.Context, c *call, r api.RunRequest) (api.RunAnswer, error) {
			return s.core.CreateRun(ctx, c.who, r)
		}),
		"run_continue": define(core.Operate, func(ctx context.Context, c *call, a continueArguments) (api.RunAnswer, error) {
			return s.core.Continue(ctx, c.who, a.RunID, a.ContinueRequest)
		}),
		"run_get":          define(core.Observe, s.getRun),
		"runs_list":        define(core.Observe, s.listRuns),
		"run_events":       define(core.Observe, s.events),
		"run_intervention": define(core.Operate, s.intervention),
		"run_cancel":       ofRun(s.core.Cancel),
		"run_reconcile":    ofRun(s.core.Reconcile),
		"run_viewer":       ofRun(s.core.Viewer),
		"run_effects":      ofRun(s.core.Effects),
		"run_recipe":       ofRun(s.core.Recipe),
		"run_artifacts":    ofRun(s.core.Artifacts),
		"artifact_get":     define(core.Operate, s.artifact),
	}
}

func (s *Server) getRun(ctx context.Context, c *call, a runArguments) (answer runAnswer, err error) {
	// A host that comes back from a link gets the run as it is, at once.
	if c.returning() {
		a.Wait = 0
	}
	stop := s.reportProgress(ctx, c, a.RunID, a.Wait)
	answer.RunAnswer, err = s.core.Run(ctx, c.who, a.RunID, a.Wait)
	if stop(); err == nil && answer.Run.Status == api.Waiting {
		answer.Pause = s.pointToPause(ctx, c, answer.Run, a.Wait > 0)
	}
	return answer, err
}

func (s *Server) listRuns(ctx context.Context, c *call, a listArguments) (list api.RunList, err error) {
	if a.RunQuery.Limit, err = pageSize(a.Limit); err != nil {
		return list, err
	}
	return s.core.Runs(ctx, c.who, a.RunQuery)
}

func (s *Server) events(ctx context.Context, c *call, a eventsArguments) (page api.EventPage, err error) {
	if a.EventQuery.Limit, err = pageSize(a.Limit); err != nil {
		return page, err
	}
	defer s.reportProgress(ctx, c, a.RunID, a.Wait)()
	return s.core.Events(ctx, c.who, a.RunID, a.EventQuery)
}
