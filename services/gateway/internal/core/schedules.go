package core

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/schedule"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/internal/usecase/admission"
	"github.com/ramtrail/ramtrail/internal/usecase/schedules"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/streams"
)

const (
	maxSchedules = 1000
	// maxTriggerKey leaves room for the schedule's name in the key of its run.
	maxTriggerKey = 80
)

var scheduleName = regexp.MustCompile(`^[\p{L}\p{N}][\p{L}\p{N} ._-]{0,63}$`)

// lendSchedule lends the subject of a schedule's name, whether or not it exists.
func (c *Core) lendSchedule(ctx context.Context, accountID, id string, use func(*schedules.Driver) error) error {
	return withFold(ctx, c.folds.schedules, streams.Schedule(accountID, id), c.schedules.At(accountID, id), use)
}

// amendSchedule commits a decision, which may be none, about one of the caller's schedules.
func (c *Core) amendSchedule(ctx context.Context, who Caller, right Right, name string, decide func(*schedules.Driver) ([]fact.Fact, error)) (answer api.ScheduleAnswer, err error) {
	if err := who.May(right); err != nil {
		return answer, err
	}
	err = c.lendSchedule(ctx, who.Account, schedule.ID(who.Account, name), func(d *schedules.Driver) error {
		err := d.Decide(context.WithoutCancel(ctx), who.Actor(), func(s *schedule.Schedule) ([]fact.Fact, error) {
			if !s.Exists() {
				return nil, noSuch("schedule", name)
			}
			return decide(d)
		})
		answer = scheduleAnswer(d.State)
		return err
	})
	return answer, err
}

func scheduleAnswer(s *schedule.Schedule) (answer api.ScheduleAnswer) {
	if s.Exists() {
		answer.Schedule = s.View(time.Now())
	}
	answer.NextRuns = answer.Schedule.NextRuns
	return answer
}

// PutSchedule makes or replaces a schedule. Its firings have the caller's rights.
func (c *Core) PutSchedule(ctx context.Context, who Caller, name string, r api.ScheduleRequest) (answer api.ScheduleAnswer, err error) {
	r.Cron, r.TimeZone, r.Run = strings.TrimSpace(r.Cron), strings.TrimSpace(r.TimeZone), admission.Inferred(r.Run)
	if err := first(who.May(Operate), mayRelax(who, r.Run.Policy), checkSchedule(name, r)); err != nil {
		return answer, err
	}
	a, err := c.Account(ctx, who.Account)
	if err == nil {
		err = c.schedules.Check(ctx, who.Account, a, r)
	}
	if err == nil && admission.Relaxes(r.Run.Policy) {
		// What is allowed in advance is allowed for these steps, and not for a version that someone else saves.
		var pinned api.RunRequest
		pinned, err = c.admission.Resolve(ctx, who.Account, r.Run)
		r.Run.Recipe = pinned.Recipe
	}
	id := schedule.ID(who.Account, name)
	if err := first(err, c.roomForSchedule(ctx, who, id)); err != nil {
		return answer, err
	}
	err = c.lendSchedule(ctx, who.Account, id, func(d *schedules.Driver) error {
		err := d.Decide(context.WithoutCancel(ctx), who.Actor(), func(*schedule.Schedule) ([]fact.Fact, error) { return fact.List(schedule.Save(name, r)), nil })
		answer = scheduleAnswer(d.State)
		return err
	})
	return answer, err
}

func checkSchedule(name string, r api.ScheduleRequest) error {
	_, err := schedule.ParseCalendar(r.Cron, r.TimeZone)
	switch {
	case !scheduleName.MatchString(name):
		return invalid("name must be 1 to 64 letters, digits, spaces, dots, hyphens or underscores, and begin with a letter or a digit")
	case r.Run.IdempotencyKey != "":
		return invalid("run takes no idempotency_key: each firing is given its own")
	case r.Run.StartBy != nil:
		return invalid("run takes no start_by: that is one moment, and a schedule has many")
	}
	return first(err, oneOf("overlap", cmp.Or(r.Overlap, api.OverlapSkip), api.OverlapSkip, api.OverlapQueue))
}

func (c *Core) roomForSchedule(ctx context.Context, who Caller, id string) error {
	subjects, err := c.node.Log.Subjects(ctx, streams.Schedule(who.Account, "*"))
	if err != nil || len(subjects) < maxSchedules {
		return err
	}
	list, err := c.Schedules(ctx, who)
	if len(list.Schedules) >= maxSchedules && !slices.ContainsFunc(list.Schedules, func(s api.Schedule) bool { return schedule.ID(who.Account, s.Name) == id }) {
		return full("schedules", maxSchedules)
	}
	return err
}

// Schedule is one of the account's schedules, with its next times.
func (c *Core) Schedule(ctx context.Context, who Caller, name string) (api.ScheduleAnswer, error) {
	return c.amendSchedule(ctx, who, Read, name, func(*schedules.Driver) ([]fact.Fact, error) { return nil, nil })
}

// Schedules lists the account's schedules by name.
func (c *Core) Schedules(ctx context.Context, who Caller) (api.ScheduleList, error) {
	list := api.ScheduleList{Schedules: []api.Schedule{}}
	if err := who.May(Read); err != nil {
		return list, err
	}
	subjects, err := c.node.Log.Subjects(ctx, streams.Schedule(who.Account, "*"))
	for i := 0; i < len(subjects) && (err == nil || fault.Is(err, fault.HistoryBroken)); i++ {
		err = c.lendSchedule(ctx, who.Account, streams.Parse(subjects[i]).ID, func(d *schedules.Driver) error {
			if d.State.Exists() {
				list.Schedules = append(list.Schedules, d.State.View(time.Now()))
			}
			return nil
		})
	}
	slices.SortFunc(list.Schedules, func(a, b api.Schedule) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	if fault.Is(err, fault.HistoryBroken) {
		return list, nil
	}
	return list, err
}

// DeleteSchedule ends a schedule. A run or a batch that it has started goes on.
func (c *Core) DeleteSchedule(ctx context.Context, who Caller, name string) error {
	_, err := c.amendSchedule(ctx, who, Operate, name, func(*schedules.Driver) ([]fact.Fact, error) { return fact.List(schedule.Deleted{}), nil })
	return err
}

// PauseSchedule keeps a schedule from firing by the clock.
func (c *Core) PauseSchedule(ctx context.Context, who Caller, name string) (api.ScheduleAnswer, error) {
	return c.amendSchedule(ctx, who, Operate, name, func(d *schedules.Driver) ([]fact.Fact, error) { return d.State.Pause(), nil })
}

// ResumeSchedule lets a paused schedule fire from now on, with the caller's rights.
func (c *Core) ResumeSchedule(ctx context.Context, who Caller, name string) (api.ScheduleAnswer, error) {
	return c.amendSchedule(ctx, who, Operate, name, func(d *schedules.Driver) ([]fact.Fact, error) {
		return d.State.Resume(), mayRelax(who, d.State.Request.Run.Policy)
	})
}

// Trigger fires a schedule now, and starts its run or batch unless another is under way.
func (c *Core) Trigger(ctx context.Context, who Caller, name string, r api.TriggerRequest) (answer api.TriggerAnswer, err error) {
	key, service := cmp.Or(r.IdempotencyKey, who.newID("now")), c.node.Actor(presence.Gateway)
	if err := first(who.May(Operate), checkLine("idempotency_key", key, maxTriggerKey)); err != nil {
		return answer, err
	}
	_, err = c.amendSchedule(ctx, who, Operate, name, func(d *schedules.Driver) ([]fact.Fact, error) {
		// A firing that has just ended must not count as an overlap.
		_, err := d.Advance(ctx, service)
		allowed, unknown := d.Allowed(ctx)
		if err := first(mayRelax(who, d.State.Request.Run.Policy), err, unknown); err != nil {
			return nil, err
		}
		return d.State.Trigger(time.Now().UTC(), key, allowed)
	})
	if err != nil {
		return answer, err
	}
	err = c.lendSchedule(ctx, who.Account, schedule.ID(who.Account, name), func(d *schedules.Driver) error {
		_, err := d.Advance(ctx, service)
		answer.Firing, _ = d.State.Triggered(key)
		return err
	})
	if f := answer.Firing; err == nil && f.RunID != "" {
		started, err := c.Run(ctx, who, f.RunID, 0)
		answer.Run = &started.Run
		return answer, err
	} else if err == nil && f.BatchID != "" {
		started, err := c.Batch(ctx, who, f.BatchID, 0)
		answer.Batch = started.Batch
		return answer, err
	}
	return answer, err
}

// Firings is a page of a schedule's history, newest first.
func (c *Core) Firings(ctx context.Context, who Caller, name string, q api.PageQuery) (api.FiringList, error) {
	list, limit := api.FiringList{Firings: []api.Firing{}}, cmp.Or(q.Limit, api.DefaultRunsLimit)
	before, bad := strconv.Atoi(cmp.Or(q.Before, "0"))
	_, err := c.amendSchedule(ctx, who, Read, name, func(d *schedules.Driver) ([]fact.Fact, error) {
		if bad != nil {
			return nil, invalid("before must be the next_before of an earlier page")
		}
		if err := between("limit", limit, 1, api.MaxRunsLimit); err != nil {
			return nil, err
		}
		for _, f := range slices.Backward(d.State.History) {
			if len(list.Firings) == limit {
				list.NextBefore = new(strconv.Itoa(f.Number + 1))
				break
			} else if before == 0 || f.Number < before {
				list.Firings = append(list.Firings, f)
			}
		}
		return nil, nil
	})
	return list, err
}
