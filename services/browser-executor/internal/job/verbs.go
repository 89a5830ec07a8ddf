package job

import (
	"context"
	"encoding/json"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/policy"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/capacity"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver"
)

// tracePatience bounds the search of a page for a run's data.
const tracePatience = 10 * time.Second

// perform carries the action out, and fills in its result.
func (j *job) perform(ctx context.Context) {
	if ctx.Err() != nil {
		j.reject(fault.New(fault.OperationTimeout, "the deadline passed before the action could begin"))
		return
	}
	defer j.noteApprovals()
	if j.meetWaiting(ctx) {
		return
	}
	switch j.action.Verb {
	case browser.Close:
		j.close(ctx)
	case browser.Takeover:
		j.takeOver(ctx)
	case browser.SaveProfile:
		j.saveProfile(ctx)
	case browser.GoogleRequest:
		j.googleRequest(ctx)
	case browser.NewTab:
		if err := j.host.MakeRoom(capacity.Tab); err != nil {
			j.reject(err)
			return
		}
		fallthrough
	default:
		j.operate(ctx, j.action)
	}
}

// operate has the driver act on the page.
func (j *job) operate(ctx context.Context, a browser.Action) {
	a, err := j.withLastDownload(a)
	if err != nil {
		j.reject(err)
		return
	}
	hooks := driver.Hooks{
		Before: func(intent policy.Control) error { return j.permit(ctx, intent) },
		File: func(id string) (driver.File, error) {
			file, data, err := j.host.Blobs.Get(ctx, j.owner.Account, id)
			if fault.Is(err, fault.NotFound) {
				err = fault.New(fault.NotFound, "file_id names no file of this account").Advise("Upload it with POST /api/files first.")
			}
			return driver.File{Name: file.Name, Data: data}, err
		},
	}
	if !j.owner.Direct {
		hooks.Chooses = hooks.Before
		hooks.Confirms = func(effect browser.Effect) {
			j.session.Enforcer.Policy(func(p *policy.Session) { p.Confirmed(effect) })
		}
		hooks.Secret = func(origin string) (string, error) { return j.secret(ctx, origin) }
	}
	step := policy.Step{Kind: kind(a.Verb), Page: j.session.Location(), Sends: a.Sends}
	j.session.Enforcer.Policy(func(p *policy.Session) { p.Act(step) })
	if step.Kind != policy.Looks && j.session.Enforcer.Expects() == 0 {
		j.session.Question.Picture = nil
	}
	j.drive(ctx, a, hooks)
}

// drive runs the driver until the action is over, or one of the page's writes waits for a yes.
func (j *job) drive(ctx context.Context, a browser.Action, hooks driver.Hooks) {
	s, inputs := j.session, kind(a.Verb) == policy.Inputs || hooks.Instead != nil
	waiting, stop := j.untilWaiting(ctx)
	defer stop()
	// Input is never cut short, since it is not given again.
	driving := waiting
	if inputs {
		driving, hooks.Waiting = ctx, waiting
	}
	before := s.Location()
	result := s.Page.Do(driving, a, hooks)
	j.finished.Answer, j.finished.Targets = result.Answer, result.Targets
	switch after := s.Location(); {
	case ctx.Err() != nil || j.finished.Need != nil:
	case j.request.First && waiting.Err() != nil:
		// The run's next action asks about it.
		j.finished.Answer, j.finished.Waiting = browser.Answer{OK: true, ActionOK: true}, true
		return
	case a.Verb != browser.Create && !j.request.First && j.ask():
		if result.Dispatched && kind(a.Verb) == policy.Inputs {
			s.Question.Action = &result
		}
	case driving.Err() != nil && !result.Answer.ActionOK:
		j.finished.Answer.Uncertain = false
		j.fail(fault.New(fault.ActionFailed, "it was interrupted by a write that the page then gave up"))
	case result.Dispatched && !result.Answer.Uncertain:
		j.explain(after == before || after == "about:blank")
	}
	j.keepFiles(ctx, result.Downloads)
}

func (j *job) close(ctx context.Context) {
	if j.request.Picture {
		j.picture(ctx)
	}
	if j.action.Value != nil && !j.owner.Direct {
		// A run's data is looked for while its page is still there. What is not found in time is a gap of its recipe.
		tracing, cancel := context.WithTimeout(ctx, tracePatience)
		j.finished.Answer.Result, _ = json.Marshal(j.session.Page.Trace(tracing, j.action.Value)) // They are steps.
		cancel()
	}
	j.session.SaveLogins()
	j.session.End(nil)
	j.succeed()
}

// takeOver hands the browser to a person. With no person yet, it only keeps the session for one.
func (j *job) takeOver(ctx context.Context) {
	j.session.Enforcer.Policy((*policy.Session).HandOver)
	if j.action.URL != "" {
		// The person can go elsewhere if the page does not open.
		j.operate(ctx, browser.Action{Verb: browser.Create, URL: j.action.URL})
	}
	if j.request.Record {
		j.session.Record(j.ledger)
	}
	if j.session.HandOver(ctx, j.request.Person) {
		j.finished.Answer = browser.Answer{OK: true, ActionOK: true}
	} else {
		j.fail(fault.New(fault.OperationTimeout, "the browser could not be handed over in time"))
	}
}

func (j *job) saveProfile(ctx context.Context) {
	state, err := j.session.Page.State(ctx)
	if err == nil {
		err = j.session.SaveProfile(ctx, j.action.Profile, state)
	}
	switch {
	case err == nil:
		j.succeed()
	case ctx.Err() != nil:
		j.fail(fault.New(fault.OperationTimeout, "the page did not give its storage before the deadline"))
	default:
		j.fail(err)
	}
}
