package driver

import (
	"cmp"
	"context"
	"unicode/utf8"

	"github.com/mxschmitt/playwright-go"

	"github.com/ramtrail/ramtrail/internal/platform/chromium"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/devtools"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/keys"
)

const (
	defaultScroll = 600
	dragSteps     = 8
	// A scroll's events and a hover's effects come with the next paints.
	paintsToReact = 2
)

// aimed is a control that has passed its checks.
type aimed struct {
	point
	Scrolled bool
	Target   browser.Target
	Facts    facts
}

// aimAt checks the action's target, and gives its point in the top viewport.
func (j *job) aimAt(ctx context.Context, call string, more params) (handle, aimed, error) {
	var at aimed
	h, err := j.aim(ctx, func(h handle) (err error) {
		at, err = j.check(ctx, h, call, more)
		return err
	})
	return h, at, err
}

func (j *job) check(ctx context.Context, h handle, call string, more params) (at aimed, err error) {
	more["action"], more["ref"] = j.number, h.ref
	if err := h.call(ctx, call, more, &at); err != nil {
		return at, err
	}
	at.point, err = j.surface(ctx, h, at.point)
	return at, err
}

// surface carries a point out through each frame around it, none of which may be covered there.
func (j *job) surface(ctx context.Context, h handle, p point) (point, error) {
	for i := len(h.path) - 1; i > 0; i-- {
		arg := params{"action": j.number, "frame": h.path[i].frame, "frames": paintsToReact, "x": p.X, "y": p.Y}
		if err := h.path[i-1].call(ctx, "through", arg, &p); err != nil {
			return p, about(h.name, err)
		}
	}
	return p, nil
}

// aimLoose looks at whatever is at a point, or has the focus, in whichever frame that is.
func (j *job) aimLoose(ctx context.Context, at *point, key string) (place, facts, error) {
	p, err := j.top(ctx)
	for err == nil {
		var seen struct {
			point
			Frame *string
			Facts facts
		}
		arg := params{"action": j.number, "point": at}
		if key != "" {
			arg["key"] = key
		}
		if err = p.world().ask(ctx, "aimLoose", arg, &seen); err != nil || seen.Frame == nil {
			return p, seen.Facts, err
		}
		var inner *world
		if inner, err = j.tab.world(ctx, *seen.Frame); at != nil {
			at = &seen.point
		}
		p = p.enter(inner, "")
	}
	return p, facts{}, err
}

// permit gives the caller its say, and then counts the action as dispatched.
func (j *job) permit(ctx context.Context, p place, f facts) error {
	if j.hooks.Before != nil {
		effect := f.effect()
		if effect == browser.Purchase || effect == browser.Transfer {
			if err := p.path[0].call(ctx, "totals", nil, &f.Totals); err != nil {
				return err
			}
		}
		if err := j.hooks.Before(f.intent(effect, j.s.Mask)); err != nil {
			return err
		}
	}
	j.dispatch(p.path...)
	return nil
}

// input sends trusted input through Playwright, which knows keyboards and drags. A tab that it closes has taken it.
func (j *job) input(ctx context.Context, send func() error) error {
	err := devtools.Await(ctx, j.tab.life, send)
	if err != nil && j.tab.cdp.Life().Err() != nil && j.s.life.Err() == nil {
		return nil
	}
	return unlessLeft(err)
}

func leftButton(event string) params {
	const plainMouse = 0.5 // What a mouse without a pressure sensor reports.
	if event == "mousePressed" {
		return params{"type": event, "button": "left", "clickCount": 1, "force": plainMouse}
	}
	return params{"type": event, "button": "left", "clickCount": 1}
}

// clickControl lets go of the button wherever the control is by then. A press
// takes the focus from a field, whose error message often pushes the control away.
func (j *job) clickControl(ctx context.Context, h handle, at point) error {
	if err := j.mouse(ctx, at, params{"type": "mouseMoved"}, leftButton("mousePressed")); err != nil {
		return err
	}
	var moved *point
	verdict := h.world().call(ctx, "pressed", nil, &moved)
	if moved != nil {
		if now, err := j.surface(ctx, h, *moved); err == nil {
			at = now
		}
	}
	return cmp.Or(j.mouse(ctx, at, leftButton("mouseReleased")), about(h.name, unlessLeft(verdict)))
}

// mouse sends events without waiting in between: Chromium would hold a lone move back until the next paint.
func (j *job) mouse(ctx context.Context, at point, events ...params) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	var last *chromium.Call
	for _, event := range events {
		event["x"], event["y"] = at.X, at.Y
		last = j.tab.cdp.Start("Input.dispatchMouseEvent", event)
	}
	return unlessLeft(devtools.Outcome(ctx, j.tab.life, last, nil))
}

func (j *job) viewportPoint(x, y *float64) (point, error) {
	o := read(j.s, func() SessionOptions { return j.s.options })
	if x == nil || y == nil || *x < 0 || *y < 0 || *x >= float64(o.Width) || *y >= float64(o.Height) {
		return point{}, fault.New(fault.InvalidRequest, "%s needs a point inside the viewport of %d by %d", j.a.Verb, o.Width, o.Height)
	}
	return point{*x, *y}, nil
}

func (j *job) targeted() bool { return j.a.ControlID() != "" || j.a.Located() }

func (j *job) click(ctx context.Context) error {
	if !j.targeted() {
		return j.clickCoordinates(ctx)
	}
	h, at, err := j.aimAt(ctx, "aimPointer", params{})
	if err != nil {
		return err
	}
	if hasUserinfo(h.href) {
		return fault.New(fault.DestinationBlocked, "%s leads to a URL with a user name or password in it", h.name)
	}
	if err := j.permit(ctx, h.place, at.Facts); err != nil {
		return err
	}
	j.operated(h, at.Target)
	if at.Scrolled {
		j.frames = paintsToReact
	}
	return j.clickControl(ctx, h, at.point)
}

// permitPoint is permit for whatever is at a point.
func (j *job) permitPoint(ctx context.Context, at point) error {
	p, f, err := j.aimLoose(ctx, &at, "")
	if err != nil {
		return err
	}
	return j.permit(ctx, p, f)
}

func (j *job) clickCoordinates(ctx context.Context) error {
	at, err := j.viewportPoint(j.a.X, j.a.Y)
	if err != nil {
		return err
	}
	if err := j.permitPoint(ctx, at); err != nil {
		return err
	}
	return j.mouse(ctx, at, params{"type": "mouseMoved"}, leftButton("mousePressed"), leftButton("mouseReleased"))
}

func (j *job) hover(ctx context.Context) error {
	h, at, err := j.aimAt(ctx, "aimPointer", params{"hover": true})
	if err != nil {
		return err
	}
	j.dispatch(h.path...)
	j.operated(h, at.Target)
	j.frames = paintsToReact
	j.s.update(func() { j.tab.pointer = &at.point })
	return j.mouse(ctx, at.point, params{"type": "mouseMoved"})
}

func (j *job) drag(ctx context.Context) error {
	from, err := j.viewportPoint(j.a.FromX, j.a.FromY)
	if err != nil {
		return err
	}
	to, err := j.viewportPoint(j.a.ToX, j.a.ToY)
	if err != nil {
		return err
	}
	if err := j.permitPoint(ctx, from); err != nil {
		return err
	}
	j.frames = paintsToReact
	mouse := j.tab.page.Mouse()
	return j.inputs(ctx,
		func() error { return mouse.Move(from.X, from.Y) },
		func() error { return mouse.Down() },
		func() error { return mouse.Move(to.X, to.Y, playwright.MouseMoveOptions{Steps: new(dragSteps)}) },
		func() error { return mouse.Up() })
}

func (j *job) inputs(ctx context.Context, steps ...func() error) error {
	for _, step := range steps {
		if err := j.input(ctx, step); err != nil {
			return err
		}
	}
	return nil
}

func (j *job) scroll(ctx context.Context) error {
	by := point{Y: defaultScroll}
	if j.a.X != nil {
		by = point{X: *j.a.X}
	}
	if j.a.Y != nil {
		by.Y = *j.a.Y
	}
	p, err := j.top(ctx)
	if err != nil {
		return err
	}
	var at point
	arg := params{"action": j.number, "by": by, "pointer": read(j.s, func() *point { return j.tab.pointer })}
	if err := p.world().call(ctx, "aimWheel", arg, &at); err != nil {
		return err
	}
	j.dispatch(p.path...)
	j.frames = paintsToReact + 1
	return j.mouse(ctx, at, params{"type": "mouseMoved"}, params{"type": "mouseWheel", "deltaX": by.X, "deltaY": by.Y})
}

func (j *job) press(ctx context.Context) error {
	key, err := keys.Parse(j.a.Key)
	if err != nil {
		return err
	}
	if j.targeted() {
		err = j.permitKeyOnTarget(ctx, key)
	} else {
		err = j.permitKeyOnFocus(ctx, key)
	}
	if err != nil {
		return err
	}
	j.frames = 1
	keyboard := j.tab.page.Keyboard()
	if utf8.RuneCountInString(key) == 1 {
		return j.input(ctx, func() error { return keyboard.Type(key) })
	}
	return j.input(ctx, func() error { return keyboard.Press(key) })
}

func (j *job) permitKeyOnTarget(ctx context.Context, key string) error {
	h, at, err := j.aimAt(ctx, "aimKey", params{"key": key})
	if err != nil {
		return err
	}
	if err := j.permit(ctx, h.place, at.Facts); err != nil {
		return err
	}
	j.operated(h, at.Target)
	return nil
}

func (j *job) permitKeyOnFocus(ctx context.Context, key string) error {
	p, f, err := j.aimLoose(ctx, nil, key)
	if err != nil {
		return err
	}
	return j.permit(ctx, p, f)
}
