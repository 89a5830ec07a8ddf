package mcp

import (
	"cmp"
	"context"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

// rowsAtOnce is the default page of rows, which a model has to read.
const rowsAtOnce = 50

type (
	oneBatch struct {
		BatchID string `json:"batch_id"`
	}
	batchArguments struct {
		oneBatch
		Wait float64 `json:"wait"`
	}
	rowsArguments struct {
		oneBatch
		api.RowQuery
	}
	resumeArguments struct {
		oneBatch
		api.ResumeRequest
	}
	oneSchedule struct {
		Name string `json:"name"`
	}
	saveScheduleArguments struct {
		oneSchedule
		api.ScheduleRequest
	}
	triggerArguments struct {
		oneSchedule
		api.TriggerRequest
	}
	firingsArguments struct {
		oneSchedule
		api.PageQuery
	}
)

var _ = register("batches", (*Server).batchTools)

func (s *Server) batchTools() map[string]tool {
	ofBatch := func(method func(context.Context, core.Caller, string) (api.BatchAnswer, error)) tool {
		return define(core.Operate, func(ctx context.Context, c *call, a oneBatch) (api.BatchAnswer, error) {
			return method(ctx, c.who, a.BatchID)
		})
	}
	return map[string]tool{
		"batch_start": define(core.Operate, func(ctx context.Context, c *call, r api.BatchRequest) (api.BatchAnswer, error) {
			return s.core.CreateBatch(ctx, c.who, r)
		}),
		"batch_get": define(core.Read, func(ctx context.Context, c *call, a batchArguments) (api.BatchAnswer, error) {
			return s.core.Batch(ctx, c.who, a.BatchID, a.Wait)
		}),
		"batch_rows": define(core.Read, func(ctx context.Context, c *call, a rowsArguments) (api.RowList, error) {
			a.Limit = cmp.Or(a.Limit, rowsAtOnce)
			return s.core.Rows(ctx, c.who, a.BatchID, a.RowQuery)
		}),
		"batches_list": define(core.Read, func(ctx context.Context, c *call, q api.PageQuery) (api.BatchList, error) {
			return s.core.Batches(ctx, c.who, q)
		}),
		"batch_resume": define(core.Operate, func(ctx context.Context, c *call, a resumeArguments) (api.BatchAnswer, error) {
			return s.core.ResumeBatch(ctx, c.who, a.BatchID, a.ResumeRequest)
		}),
		"batch_retry":  ofBatch(s.core.RetryBatch),
		"batch_cancel": ofBatch(s.core.CancelBatch),
		"schedule_save": define(core.Operate, func(ctx context.Context, c *call, a saveScheduleArguments) (api.ScheduleAnswer, error) {
			return s.core.PutSchedule(ctx, c.who, a.Name, a.ScheduleRequest)
		}),
		"schedules_list": define(core.Read, func(ctx context.Context, c *call, _ struct{}) (api.ScheduleList, error) {
			return s.core.Schedules(ctx, c.who)
		}),
		"schedule_firings": define(core.Read, func(ctx context.Context, c *call, a firingsArguments) (api.FiringList, error) {
			return s.core.Firings(ctx, c.who, a.Name, a.PageQuery)
		}),
		"schedule_trigger": define(core.Operate, func(ctx context.Context, c *call, a triggerArguments) (api.TriggerAnswer, error) {
			return s.core.Trigger(ctx, c.who, a.Name, a.TriggerRequest)
		}),
		"schedule_delete": define(core.Operate, func(ctx context.Context, c *call, a oneSchedule) (api.Done, error) {
			return api.Done{OK: true}, s.core.DeleteSchedule(ctx, c.who, a.Name)
		}),
	}
}
