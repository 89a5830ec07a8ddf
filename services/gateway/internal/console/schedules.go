package console

import (
	"net/url"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

var _ = register(section{
	Title: "Schedules", Path: "/schedules", Order: 50, Inbox: pausedSchedules,
	Done: map[string]string{
		"scheduled": "The schedule was saved.", "unscheduled": "The schedule was deleted.", "triggered": "The schedule has fired.",
		"skipped!": "The firing was skipped, since the one before has not ended.",
	},
	Routes: []route{
		get("/schedules", core.Read, schedulesPage), post("/schedules", core.Operate, addSchedule, schedulesPage),
		get("/schedules/{id}", core.Read, schedulePage),
		post("/schedules/{id}/pause", core.Operate, func(v *visit) error { return v.backToSchedule(v.core.PauseSchedule(v.ctx, v.who, v.id())) }, schedulePage),
		post("/schedules/{id}/resume", core.Operate, func(v *visit) error { return v.backToSchedule(v.core.ResumeSchedule(v.ctx, v.who, v.id())) }, schedulePage),
		post("/schedules/{id}/trigger", core.Operate, triggerSchedule, schedulePage),
		post("/schedules/{id}/delete", core.Operate, func(v *visit) error {
			return v.then("/schedules?done=unscheduled", v.core.DeleteSchedule(v.ctx, v.who, v.id()))
		}, schedulePage),
	},
})

func schedulePath(name string) string { return "/schedules/" + url.PathEscape(name) }

func (v *visit) backToSchedule(_ api.ScheduleAnswer, err error) error {
	return v.then(schedulePath(v.id()), err)
}

func schedulesPage(v *visit) (err error) {
	var page struct {
		tones
		workForm
		api.ScheduleList
	}
	if page.ScheduleList, err = v.core.Schedules(v.ctx, v.who); err == nil {
		page.workForm, err = v.workForm()
	}
	if err != nil {
		return err
	}
	return v.show("schedules", page)
}

func pausedSchedules(v *visit) (items []inboxItem, err error) {
	list, err := v.core.Schedules(v.ctx, v.who)
	for _, s := range list.Schedules {
		if s.Pause != nil && s.Pause.Reason != api.ReasonRequested {
			items = append(items, inboxItem{
				Title: "Schedule " + s.Name, Words: s.Pause.Message, Needs: "Paused", Link: home + schedulePath(s.Name), Since: s.UpdatedAt, Right: core.Operate,
			})
		}
	}
	return items, err
}

func addSchedule(v *visit) (err error) {
	name := v.text("name")
	r := api.ScheduleRequest{
		Cron: v.text("cron"), TimeZone: v.text("time_zone"), Overlap: api.Overlap(v.text("overlap")),
		CatchUp: v.ticked("catch_up"), PauseOnFailure: v.ticked("pause_on_failure"),
	}
	if r.Run, err = v.work(); err != nil {
		return err
	}
	for line := range strings.Lines(v.text("variables")) {
		variable, value, found := strings.Cut(line, "=")
		if r.Run.Variables == nil {
			r.Run.Variables = api.Variables{}
		}
		if found {
			r.Run.Variables[strings.TrimSpace(variable)] = strings.TrimSpace(value)
		} else if strings.TrimSpace(line) != "" {
			return fault.New(fault.InvalidRequest, "variables takes one name=value on each line")
		}
	}
	if _, err := v.core.Schedule(v.ctx, v.who, name); err == nil && !v.answered("replace") {
		return ask("There is a schedule named "+name+" already.", choice{"replace", "Replace it"})
	}
	_, err = v.core.PutSchedule(v.ctx, v.who, name, r)
	return v.then(schedulePath(name)+"?done=scheduled", err)
}

func schedulePage(v *visit) error {
	answer, err := v.core.Schedule(v.ctx, v.who, v.id())
	if err != nil {
		return err
	}
	history, err := v.core.Firings(v.ctx, v.who, v.id(), api.PageQuery{Before: v.r.URL.Query().Get("before")})
	if err != nil {
		return err
	}
	_, author, _ := strings.Cut(answer.Schedule.SavedBy, ":")
	return v.show("schedule", struct {
		tones
		api.Schedule
		Firings []api.Firing
		Pager   pager
		Author  string
	}{Schedule: answer.Schedule, Firings: history.Firings, Pager: v.pager(history.NextBefore), Author: v.nameOf(author)})
}

func triggerSchedule(v *visit) error {
	answer, err := v.core.Trigger(v.ctx, v.who, v.id(), api.TriggerRequest{})
	if answer.Firing.State == api.FiringSkipped {
		return v.then(schedulePath(v.id())+"?done=skipped", err)
	}
	return v.then(schedulePath(v.id())+"?done=triggered", err)
}
