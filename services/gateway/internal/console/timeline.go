package console

import (
	"cmp"
	"encoding/json"
	"mime"
	"strconv"

	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/internal/domain/notice"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

var _ = register(section{Routes: []route{
	get("/runs/{id}", core.Read, runPage),
	get("/runs/{id}/recipe", core.Operate, recipeFile),
	get("/artifacts/{id}", core.Read, artifact),
	post("/runs/{id}/cancel", core.Operate, cancelRun, runPage),
}})

// pollSeconds is how long a page that follows a run waits for its next event.
const pollSeconds = 25

// step is a line of a run's timeline.
type step struct {
	api.Event
	narrate.Line
	Artifacts []api.Artifact
}

func steps(events []api.Event) (told []step) {
	for _, e := range events {
		var data struct{ Artifacts []api.Artifact }
		_ = json.Unmarshal(e.Data, &data) // most events have none
		if s := (step{e, narrate.Event(e), data.Artifacts}); s.Notable || len(s.Artifacts) > 0 {
			told = append(told, s)
		}
	}
	return told
}

// news waits for an event after the cursor of a page that is following a run, and returns the run with those events.
func (v *visit) news(limit int) (api.Run, api.EventPage, error) {
	q := api.EventQuery{Limit: limit}
	if after, err := strconv.Atoi(v.r.FormValue("after")); err == nil {
		q.After, q.Wait = after, pollSeconds
	}
	// A page that has lost its connection wants to know at once that it has one again.
	if v.r.Header.Get("Prefer") == "wait=0" {
		q.Wait = 0
	}
	events, err := v.core.Events(v.ctx, v.who, v.id(), q)
	if err != nil {
		return api.Run{}, events, err
	}
	answer, err := v.core.Run(v.ctx, v.who, v.id(), 0)
	return answer.Run, events, err
}

func runPage(v *visit) (err error) {
	var page struct {
		Run api.Run
		api.EventPage
		Steps []step
		api.EffectList
		api.ArtifactList
		Notices []notice.Attempt
	}
	if page.Run, page.EventPage, err = v.news(api.MaxEventsLimit); err != nil {
		return err
	}
	page.Steps = steps(page.Events)
	if page.EffectList, err = v.core.Effects(v.ctx, v.who, v.id()); err != nil {
		return err
	}
	if page.ArtifactList, err = v.core.Artifacts(v.ctx, v.who, v.id()); err != nil {
		return err
	}
	if page.Notices, err = v.core.Notices(v.ctx, v.who, v.id()); err != nil {
		return err
	}
	return v.show("run", page)
}

func artifact(v *visit) error {
	b, data, err := v.core.Artifact(v.ctx, v.who, v.id())
	if err != nil {
		return err
	}
	disposition := "attachment"
	if b.MediaType == "image/png" || b.MediaType == "image/jpeg" {
		disposition = "inline"
	}
	named := mime.FormatMediaType(disposition, map[string]string{"filename": b.Name})
	return v.attach(cmp.Or(named, disposition), cmp.Or(b.MediaType, "application/octet-stream"), data)
}

func recipeFile(v *visit) error {
	recipe, err := v.core.Recipe(v.ctx, v.who, v.id())
	if err != nil {
		return err
	}
	text, err := json.MarshalIndent(recipe, "", "  ")
	if err != nil {
		return err
	}
	return v.attach("attachment; filename=recipe.json", "application/json", text)
}

func cancelRun(v *visit) error {
	_, err := v.core.Cancel(v.ctx, v.who, v.id())
	return v.then("/runs/"+v.id(), err)
}
