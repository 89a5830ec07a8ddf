package driver

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/platform/chromium"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const (
	defaultTimeout = 12 * time.Second
	longestError   = 600
	// withheld is the page's code for input that its guard kept from it.
	withheld fault.Code = "withheld"
)

// job is one action on its way.
type job struct {
	s     *Session
	a     browser.Action
	hooks Hooks
	// number tells documents one action from the next.
	number int
	tab    *tab
	result Result
	// armed are the documents whose reactions count, outermost first.
	armed []*world
	// frames is how many paints to wait for before the page is read.
	frames int
	// subject names the control that input was last aimed at.
	subject string
	filled  []filledField
	// refused is the id of a field that did not keep its value.
	refused string
}

// Do carries out one action and observes the page once it has settled. When
// ctx ends it returns at once with OperationTimeout; the page may be hung, and
// only Close frees it.
func (s *Session) Do(ctx context.Context, a browser.Action, hooks Hooks) Result {
	j := &job{s: s, a: a, hooks: hooks}
	s.update(func() {
		s.actions++
		s.personal, s.confirms = false, hooks.Confirms
		if verb := a.Verb.Spec(); verb.Opens || verb.Operates {
			s.prompts.challenger = ""
		}
		j.number, j.result.Answer = s.actions, browser.Answer{Verb: a.Verb, SessionID: s.options.ID}
	})
	defer s.update(func() {
		if s.activity.open {
			s.activity.finish()
		}
	})
	err := j.perform(ctx)
	if ctx.Err() == nil && s.life.Err() == nil && j.observes() {
		if after := j.concludeUnlessWaiting(ctx); err == nil || ctx.Err() != nil || fault.Is(after, withheld) {
			err = after
		}
	}
	if err == nil && ctx.Err() == nil {
		err = j.collectOutput(ctx)
	}
	j.report(ctx, err)
	return j.result
}

func (j *job) perform(ctx context.Context) error {
	if err := j.chooseTab(ctx); err != nil {
		return err
	}
	if j.hooks.Instead != nil {
		return j.resume(ctx)
	}
	if j.a.IfVisible != nil {
		shown, err := j.isVisible(ctx, *j.a.IfVisible)
		if j.result.Answer.Skipped = err == nil && !shown; !shown {
			return err
		}
	}
	if err := j.keepToRow(ctx); err != nil {
		return err
	}
	verb, ok := j.verbs()[j.a.Verb]
	if !ok {
		return fault.New(fault.InvalidRequest, "a page cannot be asked to %q", j.a.Verb)
	}
	return verb(ctx)
}

// chooseTab finds the tab that the action names by its id or by a page of it.
func (j *job) chooseTab(ctx context.Context) (err error) {
	if j.tab, err = j.s.activeTab(ctx); err != nil {
		return err
	}
	named := j.tab
	if j.a.TabID != "" {
		if named, err = j.s.tabByID(j.a.TabID); err != nil {
			return err
		}
	} else if t, err := j.s.tabByID(tabOfPage(j.a.PageID)); err == nil && j.a.Verb != browser.Tabs {
		named = t
	}
	if j.tab = named; j.a.Verb == browser.CloseTab {
		return nil
	}
	return j.s.activate(ctx, named)
}

// bystander reports whether the verb leaves the page alone and does not ask to see it.
func (j *job) bystander() bool {
	return j.a.Verb.Spec().Unobserved
}

func (j *job) observes() bool {
	return j.tab != nil && (j.a.Agent() || !j.bystander())
}

// dispatch marks the moment from which the action may have had an effect, and
// from which what the browser does is put down to it.
func (j *job) dispatch(armed ...*world) {
	for _, w := range armed {
		if !slices.Contains(j.armed, w) {
			j.armed = append(j.armed, w)
		}
	}
	j.result.Dispatched = true
	j.s.update(func() {
		if !j.s.activity.open {
			j.s.activity.begin()
			j.s.lastDialog = nil
			j.tab.signIn.acted()
		}
	})
}

func (j *job) timeout() time.Duration {
	if j.a.Seconds > 0 && j.a.Verb == browser.Wait {
		return j.a.ExtraTime()
	}
	if j.a.TimeoutMS != nil {
		return time.Duration(*j.a.TimeoutMS) * time.Millisecond
	}
	return defaultTimeout
}

func (j *job) dialogPolicy(context.Context) error {
	mode := j.a.Dialogs()
	if mode != "accept" && mode != "dismiss" {
		return fault.New(fault.InvalidRequest, `a dialog policy is "accept" or "dismiss"`)
	}
	j.s.update(func() { j.s.dialogs = dialogPolicy{mode: mode, text: j.a.PromptText} })
	return nil
}

// report completes the answer.
func (j *job) report(ctx context.Context, err error) {
	r := &j.result
	answer := &r.Answer
	if j.a.Verb == browser.Tabs && answer.Page == nil {
		j.s.readTitles(ctx, nil)
	}
	if slices.Contains([]browser.Verb{browser.Tabs, browser.NewTab, browser.SwitchTab, browser.CloseTab}, j.a.Verb) ||
		(answer.View != nil && len(j.s.Tabs()) > 1) {
		answer.Tabs = j.s.Tabs()
	}
	r.Downloads, answer.Arriving = j.s.takeDownloads()
	answer.Result = j.s.secrets.MaskJSON(answer.Result)
	if err == nil {
		answer.OK, answer.ActionOK = true, true
		return
	}
	if fault.Is(err, fault.ValueRefused) {
		answer.Applied = slices.DeleteFunc(answer.Applied, func(id string) bool { return id == j.refused })
	}
	if fault.Is(err, withheld) && len(answer.Applied) == 0 {
		r.Dispatched, r.Targets = false, nil
	}
	failure, lost := j.explain(ctx, err)
	answer.Code, answer.Error, answer.RetryNote = failure.Code, j.s.show(failure.Message, longestError), failure.RetryNote
	answer.Rejected, answer.Uncertain = !r.Dispatched, r.Dispatched && lost
	// Input that broke off may have left a key or a button down.
	j.s.update(func() { j.s.traces.lasting = j.s.traces.lasting || r.Dispatched })
}

// explain turns any error into one for the caller, and says whether the driver
// lost sight of the page.
func (j *job) explain(ctx context.Context, err error) (failure *fault.Error, lost bool) {
	failure, told := errors.AsType[*fault.Error](err)
	switch {
	case told && failure.Code == withheld:
		return fault.New(fault.TargetBlocked, "%s", failure.Message), false
	case told:
		return failure, failure.Code == fault.ActionTimeout
	case j.s.life.Err() != nil:
		return fault.New(fault.BrowserDisconnected, "%v", context.Cause(j.s.life)), true
	case ctx.Err() != nil:
		return fault.New(fault.OperationTimeout, "the page did not answer before the deadline"), true
	case errors.Is(err, errLeft):
		return fault.New(fault.StaleReference, "%v", err), true
	case chromium.TooLarge(err):
		return fault.New(fault.TooLarge, "%v", err), false
	}
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return fault.New(fault.ActionFailed, "%s", cause), true
}

// unlessLeft drops the error of input that made its own page go away.
func unlessLeft(err error) error {
	if errors.Is(err, errLeft) || errors.Is(err, errTabClosed) {
		return nil
	}
	return err
}
