package console

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/notice"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

var _ = register(section{Routes: []route{
	get("/runs/{id}", core.Read, runPage),
	post("/runs/{id}/cancel", core.Operate, cancelRun, runPage),
}})

const (
	// pollSeconds is how long a page that follows a run waits for its next event. A write in flight is no event yet, so it is short.
	pollSeconds = 5
	// shownSteps is how many of a long story's last steps are shown until all are asked for.
	shownSteps = 300
)

// runStory is the page of a run and its continuations. Run is the newest of them.
type runStory struct {
	Run, First api.Run
	Request    api.RunRequest
	Usage      api.Usage
	Steps      []api.StoryStep
	// Skipped counts the steps before Steps.
	Skipped int
	api.EffectList
	Downloads []api.Artifact
	Notices   []notice.Attempt
	// Holder is the run that has a queued one's computer.
	Holder    string
	StartedBy string
	NameOf    func(id string) string
}

// Variable is a variable's value as the page may show it.
func (s runStory) Variable(name string) string {
	if core.SecretVariable(s.Request, name) {
		return browser.Mask
	}
	return s.Request.Variables[name]
}

// PersonName is a person's name. An id that is nobody's was a session of the account's shared sign-in.
func (s runStory) PersonName(id string) string {
	if name := s.NameOf(id); name != id {
		return name
	}
	return "someone with the shared sign-in (" + id + ")"
}

// Receiver is who an alert went to. It is empty for a notice to the run's own webhook.
func (s runStory) Receiver(channel string) string {
	if person, mailed := strings.CutPrefix(channel, notice.Mail); mailed {
		return "Mail to " + s.NameOf(person)
	}
	return map[string]string{notice.Chat: "The chat"}[channel]
}

// awaitNews holds back a page that is following a run until the run has an event after the page's cursor.
func (v *visit) awaitNews(id string) error {
	after, err := strconv.Atoi(v.r.FormValue("after"))
	// A page that has lost its connection wants to know at once that it has one again.
	if err != nil || v.r.Header.Get("Prefer") == "wait=0" {
		return nil //nolint:nilerr // with no cursor there is nothing to wait for
	}
	_, err = v.core.Events(v.ctx, v.who, id, api.EventQuery{After: after, Limit: 1, Wait: pollSeconds})
	return err
}

func runPage(v *visit) error {
	if err := v.awaitNews(v.id()); err != nil {
		return err
	}
	chain, err := v.core.Chain(v.ctx, v.who, v.id())
	if err != nil {
		return err
	}
	page := runStory{Run: chain[len(chain)-1], First: chain[0], NameOf: v.nameOf}
	for _, r := range chain {
		notices, err := v.core.Notices(v.ctx, v.who, r.ID)
		if err != nil {
			return err
		}
		page.Notices, page.Usage = append(page.Notices, notices...), sum(page.Usage, r.Usage)
	}
	if err := cmp.Or(v.readStory(&page), v.readFacts(&page)); err != nil {
		return err
	}
	return v.show("run", page)
}

func sum(a, b api.Usage) api.Usage {
	a.ModelCalls, a.Credits = a.ModelCalls+b.ModelCalls, a.Credits+b.Credits
	a.InputTokens, a.CachedTokens, a.OutputTokens = a.InputTokens+b.InputTokens, a.CachedTokens+b.CachedTokens, a.OutputTokens+b.OutputTokens
	return a
}

func (v *visit) readStory(page *runStory) error {
	story, err := v.core.Story(v.ctx, v.who, page.Run.ID)
	if page.Steps = story.Steps; !v.r.URL.Query().Has("all") {
		page.Skipped = max(0, len(story.Steps)-shownSteps)
		page.Steps = story.Steps[page.Skipped:]
	}
	return err
}

func (v *visit) readFacts(page *runStory) (err error) {
	id := page.Run.ID
	if page.Request, err = v.core.Request(v.ctx, v.who, id); err != nil {
		return err
	}
	if page.EffectList, err = v.core.Effects(v.ctx, v.who, id); err != nil {
		return err
	}
	files, err := v.core.Artifacts(v.ctx, v.who, id)
	if err != nil {
		return err
	}
	page.Downloads = slices.DeleteFunc(files.Artifacts, func(a api.Artifact) bool { return a.Kind == "screenshot" })
	if page.Run.Status == api.Queued {
		if status, err := v.core.Status(v.ctx, v.who, page.Run.ComputerID); err == nil && status.Computer.RunID != id {
			page.Holder = status.Computer.RunID
		}
	}
	first, err := v.core.Events(v.ctx, v.who, page.First.ID, api.EventQuery{Limit: 1})
	for _, e := range first.Events {
		kind, actor, _ := strings.Cut(e.Actor, ":")
		page.StartedBy = cmp.Or(e.ActorName, map[string]string{"key": "the API key " + strings.TrimPrefix(v.nameOf(actor), "key_"), "person": page.PersonName(actor)}[kind])
	}
	return err
}

func cancelRun(v *visit) error {
	_, err := v.core.Cancel(v.ctx, v.who, v.id())
	return v.then("/runs/"+v.id(), err)
}
