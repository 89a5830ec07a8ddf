package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/client"
)

type scheduleCommand struct {
	Save    scheduleSave    `cmd:"" help:"Make or replace a schedule of a run or a batch."`
	List    scheduleList    `cmd:"" help:"List schedules."`
	Show    scheduleShow    `cmd:"" help:"Show a schedule and its next times."`
	History scheduleHistory `cmd:"" help:"List a schedule's firings, newest first."`
	Trigger scheduleTrigger `cmd:"" help:"Fire a schedule now."`
	Pause   schedulePause   `cmd:"" help:"Keep a schedule from firing."`
	Resume  scheduleResume  `cmd:"" help:"Let a paused schedule fire from now on."`
	Delete  scheduleDelete  `cmd:"" help:"Delete a schedule. What it has started goes on."`
}

func (scheduleCommand) Help() string {
	return `    ramtrail schedule save statements --cron "0 7 * * MON" --time-zone Europe/Berlin --recipe fetch-statements
    ramtrail schedule save prices --cron @daily --recipe check-price --rows products.csv --concurrency 4
    ramtrail schedule history statements`
}

// oneSchedule is the argument of a command about one schedule.
type oneSchedule struct {
	Name string `arg:"" help:"The schedule's name."`
}

type scheduleSave struct {
	oneSchedule
	work
	Cron           string `group:"Schedule" required:"" placeholder:"TIMES" help:"Minute, hour, day, month and weekday, or a word such as @daily."`
	TimeZone       string `group:"Schedule" placeholder:"ZONE" help:"An IANA name such as Europe/Berlin. Default: UTC."`
	Overlap        string `group:"Schedule" enum:"skip,queue" default:"skip" help:"What becomes of a firing while the one before has not ended: skip or queue."`
	CatchUp        bool   `group:"Schedule" help:"Fire what came due while the service was down."`
	PauseOnFailure bool   `group:"Schedule" help:"Pause the schedule when a firing fails."`
	Paused         bool   `group:"Schedule" help:"Save it paused."`
	Rows           string `group:"Batch" placeholder:"FILE" predictor:"file" help:"Make each firing a batch over these rows."`
	rowFlags
	query
}

func (c scheduleSave) Run(ctx context.Context, env Env) (err error) {
	r := api.ScheduleRequest{
		Cron: c.Cron, TimeZone: c.TimeZone, Overlap: api.Overlap(c.Overlap), CatchUp: c.CatchUp, PauseOnFailure: c.PauseOnFailure, Paused: c.Paused,
	}
	if r.Run, err = c.request(env, false); err != nil {
		return err
	}
	if r.Run.IdempotencyKey = ""; c.Rows != "" {
		whole, err := withRecipe(ctx, c.remote, r.Run)
		if err != nil {
			return err
		}
		read, err := c.read(c.Rows, env, whole)
		if err != nil {
			return err
		}
		read.remark(env)
		r.Batch = new(c.spec(c.Rows, read))
	}
	return showSchedule(c.query, env, func(gateway *client.Client) (_ api.Schedule, err error) {
		if r.Run.ComputerID, err = c.computer(ctx, gateway, cmp.Or(c.Computer, r.Run.ComputerID)); err != nil {
			return api.Schedule{}, err
		}
		return gateway.PutSchedule(ctx, c.Name, r)
	})
}

// zoned is a time as a clock in a schedule's zone shows it.
func zoned(at time.Time) string { return at.Format("Mon 2006-01-02 15:04:05 -07:00") }

func showSchedule(q query, env Env, call func(*client.Client) (api.Schedule, error)) error {
	return ask(q, env, func(gateway *client.Client) (api.ScheduleAnswer, error) {
		s, err := call(gateway)
		return api.ScheduleAnswer{Schedule: s, NextRuns: s.NextRuns}, err
	}, func(answer api.ScheduleAnswer) [][]string {
		s := answer.Schedule
		rows := [][]string{
			{"Schedule", s.Name}, {"Cron", s.Cron + " in " + s.TimeZone}, {"Overlap", string(s.Overlap)},
			{"Catch up", yesNo(s.CatchUp)}, {"Pause on failure", yesNo(s.PauseOnFailure)},
		}
		rows = append(append(rows, field("Recipe", s.Run.Recipe)...), field("Goal", shorten(s.Run.Prompt, 100))...)
		if s.Pause != nil {
			rows = append(rows, []string{"Paused", s.Pause.Message})
		}
		for _, at := range s.NextRuns {
			rows = append(rows, []string{"Next", zoned(at)})
		}
		return rows
	})
}

type scheduleList struct{ query }

func (c scheduleList) Run(ctx context.Context, env Env) error {
	return ask(c.query, env, func(gateway *client.Client) (api.ScheduleList, error) { return gateway.Schedules(ctx) }, func(list api.ScheduleList) [][]string {
		rows := [][]string{{"SCHEDULE", "CRON", "ZONE", "NEXT", "LAST"}}
		for _, s := range list.Schedules {
			next, last := "paused", ""
			if len(s.NextRuns) > 0 {
				next = zoned(s.NextRuns[0])
			}
			if s.LastFiring != nil {
				last = string(s.LastFiring.State)
			}
			rows = append(rows, []string{s.Name, s.Cron, s.TimeZone, next, last})
		}
		return rows
	})
}

type scheduleShow struct {
	oneSchedule
	query
}

func (c scheduleShow) Run(ctx context.Context, env Env) error {
	return showSchedule(c.query, env, func(gateway *client.Client) (api.Schedule, error) { return gateway.Schedule(ctx, c.Name) })
}

type schedulePause scheduleShow

func (c schedulePause) Run(ctx context.Context, env Env) error {
	return showSchedule(c.query, env, func(gateway *client.Client) (api.Schedule, error) { return gateway.PauseSchedule(ctx, c.Name) })
}

type scheduleResume scheduleShow

func (c scheduleResume) Run(ctx context.Context, env Env) error {
	return showSchedule(c.query, env, func(gateway *client.Client) (api.Schedule, error) { return gateway.ResumeSchedule(ctx, c.Name) })
}

type scheduleDelete scheduleShow

func (c scheduleDelete) Run(ctx context.Context, env Env) error {
	return ask(c.query, env, func(gateway *client.Client) (api.Done, error) {
		return api.Done{OK: true}, gateway.DeleteSchedule(ctx, c.Name)
	},
		func(api.Done) [][]string { return [][]string{{"Deleted", c.Name}} })
}

type scheduleTrigger scheduleShow

func (c scheduleTrigger) Run(ctx context.Context, env Env) error {
	return ask(c.query, env, func(gateway *client.Client) (api.TriggerAnswer, error) {
		return gateway.Trigger(ctx, c.Name, api.TriggerRequest{IdempotencyKey: node.RandomID("cli")})
	}, func(answer api.TriggerAnswer) [][]string { return firingTable([]api.Firing{answer.Firing}) })
}

type scheduleHistory struct {
	oneSchedule
	paging
	query
}

func (c scheduleHistory) Run(ctx context.Context, env Env) error {
	return ask(c.query, env, func(gateway *client.Client) (api.FiringList, error) { return gateway.Firings(ctx, c.Name, c.page()) },
		func(list api.FiringList) [][]string { return more(firingTable(list.Firings), list.NextBefore) })
}

func firingTable(firings []api.Firing) [][]string {
	rows := [][]string{{"FIRING", "TIME", "STATE", "DETAIL"}}
	for _, f := range firings {
		detail := f.RunID + f.BatchID + f.Error
		if f.Missed > 1 {
			detail = fmt.Sprintf("%d times since %s", f.Missed, moment(f.Since))
		} else if f.Trigger != "" {
			detail = strings.TrimSpace(detail + " (triggered)")
		}
		rows = append(rows, []string{strconv.Itoa(f.Number), moment(f.Time), string(f.State), detail})
	}
	return rows
}
