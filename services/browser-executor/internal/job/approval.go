package job

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/policy"
	"github.com/ramtrail/ramtrail/internal/platform/sleep"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver"
)

// siblings is how long after one write begins to wait the others of the same click are waited for.
const siblings = 250 * time.Millisecond

// kind is what a verb does to a page, as the policy sees it.
func kind(v browser.Verb) policy.Kind {
	switch spec := v.Spec(); {
	case spec.Opens, v == browser.Back, v == browser.Forward, v == browser.Reload:
		return policy.Opens
	case v == browser.Evaluate:
		return policy.Evaluates
	case spec.Looks, slices.Contains([]browser.Verb{browser.Wait, browser.Extract, browser.Expect, browser.DialogPolicy, browser.SwitchTab}, v):
		return policy.Looks
	}
	return policy.Inputs
}

// permit has the last word before a control is operated. If a person may be asked about
// what comes of it, the page is read and pictured now: once it navigates, it cannot be.
func (j *job) permit(ctx context.Context, intent policy.Control) error {
	s := j.session
	if tickets, _ := s.Enforcer.Waiting(); len(tickets) > 0 {
		return fault.New(fault.ApprovalRequired, "an earlier write waits for a person's approval")
	}
	if !s.Enforcer.Operate(intent) {
		return nil
	}
	page, err := s.Page.Summary(ctx)
	if err != nil {
		return err
	}
	s.Enforcer.Policy(func(p *policy.Session) { p.Saw(page) })
	s.Question.Picture = j.wholePicture(ctx, intent.InDialog)
	if intent.Effect != "" {
		s.SaveLogins()
	}
	if j.finished.Need = s.Enforcer.AsksFirst(intent.Intent); j.finished.Need != nil {
		return fault.New(fault.ApprovalRequired, "%q looks like a sensitive effect (%s), which needs a person's approval", intent.Control, intent.Effect)
	}
	return nil
}

// wholePicture is the page for a person to judge by. A question does not fail for the lack of one.
func (j *job) wholePicture(ctx context.Context, inDialog bool) (image []byte) {
	ctx, cancel := context.WithTimeout(ctx, pictureTimeout)
	defer cancel()
	// A dialog stands over the viewport, and may close if that is resized.
	if !inDialog && !j.session.Enforcer.HoldsNavigation() {
		image, _ = j.session.Page.WholePage(ctx)
	}
	if image == nil {
		image, _ = j.session.Page.Screenshot(ctx, driver.JPEG)
	}
	return image
}

// untilWaiting is a context that ends shortly after a write begins to wait.
func (j *job) untilWaiting(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	waits := j.session.Enforcer.Waits()
	go func() {
		select {
		case <-waits:
			sleep.For(ctx, siblings)
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}

// ask pauses the run for the writes that need a yes, and reports whether there are any.
func (j *job) ask() bool {
	s := j.session
	var need *api.Need
	s.Enforcer.Policy(func(p *policy.Session) { need = p.Question() })
	if need == nil {
		return false
	}
	d, a := &need.Details, &j.finished.Answer
	if sent := s.Enforcer.Traffic().Sent; sent > 0 {
		d.Message = fmt.Sprintf("This action had already sent %d other writes. If it has to be done again, so are they.", sent)
	}
	j.finished.Need, s.Question.Page, a.Uncertain = need, s.Page.LastSummary(), false
	if d.Waiting {
		j.fail(fault.New(fault.ApprovalRequired, "%s %.200s waits for a person's approval", d.Method, d.URL).Advise("It leaves once a person says yes."))
	} else {
		j.fail(fault.New(fault.ApprovalRequired, "%s %.200s did not leave the browser: it needs a person's approval", d.Method, d.URL))
	}
	return true
}

// noteApprovals tells the run whether its yes is spent, and whether a write may yet ask for one.
func (j *job) noteApprovals() {
	e := j.session.Enforcer
	e.Policy(func(p *policy.Session) { j.finished.GrantUsed = p.YesUsed() })
	tickets, asked := e.Waiting()
	j.finished.Expects = j.finished.Need == nil && (e.Expects() > 0 || (len(tickets) > 0 && !asked))
}

// meetWaiting deals with the writes that wait in the gate as an action begins, and reports whether that is all of the action.
func (j *job) meetWaiting(ctx context.Context) bool {
	s := j.session
	if j.request.Lingers {
		lingering, stop := j.untilWaiting(ctx)
		sleep.For(lingering, s.Enforcer.Expects())
		stop()
	}
	tickets, asked := s.Enforcer.Waiting()
	switch {
	case len(tickets) == 0:
		s.Question.Action = nil
		return false
	case j.action.Verb == browser.Close:
		s.Enforcer.Withdraw("the browser was closed")
		return false
	case j.action.Verb == browser.Takeover:
		s.Enforcer.Withdraw("a person took control")
		return false
	case j.request.First:
		// The page is left alone, since it may be unable to answer.
		j.finished.Waiting = true
		j.succeed()
		return true
	case !asked || j.repriced():
		j.finished.Answer.Rejected = true
		j.ask()
		j.keepFiles(ctx, nil)
		return true
	}
	return j.answerWaiting(ctx, tickets)
}

// repriced reports whether a yes has been overtaken by the page, and if so has the writes asked about anew.
func (j *job) repriced() (is bool) {
	s := j.session
	now := s.Page.LastSummary()
	s.Enforcer.Policy(func(p *policy.Session) {
		if is = p.Granted() && p.Repriced(s.Question.Page, now); is {
			p.Changed(now)
			s.Question.Picture = nil
		}
	})
	return is
}

// answerWaiting forwards the writes that got a yes and refuses the rest. If this action
// is the one that they stopped, it ends here; otherwise it goes on once the page has settled.
func (j *job) answerWaiting(ctx context.Context, tickets []int) bool {
	s := j.session
	stopped, granted := s.Question.Action, false
	s.Question.Action = nil
	s.Enforcer.Policy(func(p *policy.Session) {
		granted = p.Granted()
		p.Resume()
	})
	answer := func(ctx context.Context) { s.Enforcer.Answer(ctx, tickets) }
	if !j.request.Resumes || (granted && stopped == nil && j.action.Verb != browser.Snapshot) {
		settling, stop := j.untilWaiting(ctx)
		defer stop()
		s.Page.Settle(settling, answer)
		// What was refused just now is no failure of this action.
		s.Enforcer.ForgetTraffic()
		if j.finished.Answer.Rejected = j.ask(); j.finished.Answer.Rejected {
			j.keepFiles(ctx, nil)
		}
		return j.finished.Answer.Rejected
	}
	j.drive(ctx, j.action, driver.Hooks{Instead: answer})
	if stopped != nil {
		j.finished.Targets, j.finished.Answer.Applied = stopped.Targets, stopped.Answer.Applied
		if j.finished.Need != nil {
			s.Question.Action = stopped
		}
	}
	switch {
	case j.finished.Need != nil:
	case !granted:
		j.finished.Denied = true
		j.fail(fault.New(fault.WriteBlocked, "a person said no to this").Advise("Go on without it."))
	case stopped != nil && !stopped.Answer.ActionOK:
		j.fail(fault.New(fault.ActionFailed, "the approved write has left, but the rest of the action was not done: %s", stopped.Answer.Error))
	}
	return true
}
