package driver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/platform/sleep"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/devtools"
)

const (
	// scopeJoint stands between the steps of a selector that crosses a shadow root or a frame.
	scopeJoint = " >> "
	// foreignSelector is the page's code for a selector that only Playwright can read.
	foreignSelector fault.Code = "foreign_selector"
	firstRetry                 = 20 * time.Millisecond
	slowestRetry               = 250 * time.Millisecond
)

// place is a document, with the way to it.
type place struct {
	// path leads from the top document to this one.
	path []*world
	// frame is the selector of its iframe, empty for the top.
	frame string
}

func (p place) world() *world { return p.path[len(p.path)-1] }

func (p place) enter(w *world, selector string) place {
	if p.frame != "" {
		selector = p.frame + scopeJoint + selector
	}
	return place{path: append(slices.Clip(p.path), w), frame: selector}
}

// handle is an element that was observed or located.
type handle struct {
	place
	ref int
	// id is the control's id in agent mode; name is what errors call it.
	id, name string
	href     string
	choices  []choice
}

// call makes a call about the element, and gives a refusal its subject.
func (h handle) call(ctx context.Context, name string, arg, out any) error {
	return about(h.name, h.world().call(ctx, name, arg, out))
}

func about(subject string, err error) error {
	if errors.Is(err, errLeft) {
		return fault.New(fault.StaleReference, "%s was on a page that the tab has left", subject)
	}
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return fault.New(refusal.Code, "%s %s", subject, refusal.Message)
	}
	return err
}

// at gives the parameters that every call about an element has.
func (j *job) at(h handle) params { return params{"action": j.number, "ref": h.ref} }

func (j *job) top(ctx context.Context) (place, error) {
	w, err := j.tab.world(ctx, j.tab.mainFrame)
	return place{path: []*world{w}}, err
}

// aim finds the action's target and has it checked. A control id gets one try,
// since it stands for the page as it was seen; a locator is tried until it
// fits or its time is up.
func (j *job) aim(ctx context.Context, check func(handle) error) (h handle, err error) {
	defer func() { j.subject = h.name }()
	check = j.revealing(ctx, check)
	if id := j.a.ControlID(); id != "" {
		if h, err = j.observedControl(id); err != nil {
			return h, err
		}
		return h, check(h)
	}
	if !j.a.Located() {
		return h, fault.New(fault.InvalidRequest, "%s needs a control id or a locator", j.a.Verb)
	}
	err = j.patiently(ctx, func() (err error) {
		if h, err = j.locate(ctx, j.a.Locator); err != nil {
			return err
		}
		return check(h)
	})
	return h, err
}

// patiently repeats an attempt that dispatches nothing, while the page may yet come to allow it.
func (j *job) patiently(ctx context.Context, attempt func() error) error {
	deadline := time.Now().Add(j.timeout())
	for pause := firstRetry; ; pause = min(2*pause, slowestRetry) {
		err := attempt()
		if errors.Is(err, errLeft) || fault.Is(err, fault.StaleReference) {
			err = fault.New(fault.TargetNotFound, "%s was not found: the page keeps changing or is still loading", describe(j.a.Locator))
		}
		left := time.Until(deadline)
		if mayPass := fault.Is(err, fault.TargetNotFound) || fault.Is(err, fault.RowNotFound) || fault.Is(err, fault.TargetBlocked); left <= 0 || !mayPass {
			return err
		}
		if !sleep.For(ctx, min(pause, left)) {
			return ctx.Err()
		}
	}
}

func describe(l browser.Locator) string {
	switch row := l.Row; {
	case row != nil:
		var cells []string
		for _, column := range slices.Sorted(maps.Keys(*row)) {
			cells = append(cells, fmt.Sprintf("%s %q", column, (*row)[column]))
		}
		if l.Row = nil; l.Located() {
			return describe(l) + " in the row with " + strings.Join(cells, " and ")
		}
		return "the row with " + strings.Join(cells, " and ")
	case l.Selector != "" && l.Caption != "":
		return fmt.Sprintf("%q at the selector %q", l.Caption, l.Selector)
	case l.Selector != "":
		return fmt.Sprintf("the selector %q", l.Selector)
	case l.Label != "":
		return fmt.Sprintf("the label %q", l.Label)
	case l.Role != "" && l.Name != "":
		return fmt.Sprintf("the %s %q", l.Role, l.Name)
	case l.Role != "":
		return "the role " + l.Role
	}
	return fmt.Sprintf("the text %q", l.Text)
}

type found struct {
	Ref int
	// Frame is set when the element is an iframe.
	Frame *string
}

func (j *job) locate(ctx context.Context, l browser.Locator) (handle, error) {
	p, err := j.enterFrame(ctx, l.Frame)
	if err != nil {
		return handle{}, err
	}
	var el found
	err = j.query(ctx, p, "find", l, &el)
	return handle{place: p, ref: el.Ref, name: describe(l)}, about(describe(l), err)
}

// query makes a call about a locator. Playwright resolves a selector that is not CSS.
func (j *job) query(ctx context.Context, p place, call string, l browser.Locator, out any) error {
	return j.queryWith(ctx, p, call, l, l, out)
}

// queryWith is query for a call whose argument has more than the locator's fields.
func (j *job) queryWith(ctx context.Context, p place, call string, l browser.Locator, arg, out any) error {
	err := p.world().ask(ctx, call, arg, out)
	if !fault.Is(err, foreignSelector) {
		return err
	}
	foreign := j.tab.page.Locator(l.Selector)
	if p.frame != "" {
		foreign = j.tab.page.FrameLocator(p.frame).Locator(l.Selector)
	}
	_, err = devtools.Fetch(ctx, j.tab.life, func() (any, error) {
		return foreign.EvaluateAll(j.s.scripts.HandOver, j.s.scripts.Channel+"found")
	})
	switch {
	case err == nil:
		handed := params{"handed": true}
		fields, _ := json.Marshal(arg)      // It has just been sent.
		_ = json.Unmarshal(fields, &handed) // And is an object.
		return p.world().call(ctx, call, handed, out)
	case ctx.Err() != nil || j.tab.life.Err() != nil:
		return err
	case lostContext.MatchString(err.Error()):
		return errLeft
	}
	return fault.New(fault.InvalidRequest, "is not a valid selector")
}

// enterFrame follows a frame selector, whose steps may cross shadow roots and frames.
func (j *job) enterFrame(ctx context.Context, selector string) (place, error) {
	p, err := j.top(ctx)
	if err != nil || selector == "" {
		return p, err
	}
	subject := fmt.Sprintf("the frame %q", selector)
	var steps []string
	for step := range strings.SplitSeq(selector, scopeJoint) {
		steps = append(steps, step)
		within := strings.Join(steps, scopeJoint)
		var el found
		if err := j.query(ctx, p, "find", browser.Locator{Selector: within}, &el); err != nil {
			return p, about(subject, err)
		}
		if el.Frame != nil {
			w, err := j.tab.world(ctx, *el.Frame)
			if err != nil {
				return p, about(subject, err)
			}
			p, steps = p.enter(w, within), nil
		}
	}
	if len(steps) > 0 {
		return p, fault.New(fault.TargetNotFound, "%s is not an iframe", subject)
	}
	return p, nil
}

// operated records a control for recipes.
func (j *job) operated(h handle, t browser.Target) {
	t.ControlID, t.Locator.Frame = h.id, h.frame
	mask := func(text string, _ browser.Syntax) string { return j.s.Mask(text) }
	if t.Locator, t.Option = t.Locator.MapText(mask), j.s.Mask(t.Option); t.Record != nil {
		t.Record = &browser.Record{Locator: t.Record.Locator.MapText(mask), Cells: slices.Clone(t.Record.Cells)}
		for i, cell := range t.Record.Cells {
			t.Record.Cells[i].Text = j.s.Mask(cell.Text)
		}
	}
	t.Label = j.s.show(t.Label, longestLabel)
	j.result.Targets = append(j.result.Targets, t)
}

type matches struct{ Attached, Visible int }

// count counts a locator's matches. A frame that is not there has none.
func (j *job) count(ctx context.Context, l browser.Locator) (matches, error) {
	var n matches
	p, err := j.enterFrame(ctx, l.Frame)
	if fault.Is(err, fault.TargetNotFound) {
		return n, nil
	}
	if err != nil {
		return n, err
	}
	err = j.query(ctx, p, "count", l, &n)
	return n, about(describe(l), err)
}

func (j *job) isVisible(ctx context.Context, l browser.Locator) (bool, error) {
	var n matches
	err := j.patiently(ctx, func() (err error) {
		n, err = j.count(ctx, l)
		return err
	})
	return n.Visible > 0, err
}
