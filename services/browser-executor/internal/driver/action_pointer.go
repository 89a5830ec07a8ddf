package driver

import (
	"cmp"
	"context"

	"github.com/ramtrail/ramtrail/internal/platform/chromium"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/devtools"
)

const defaultScroll = 600

// stroke is how a click is made. The zero value is one plain click of the left button.
type stroke struct {
	button    string
	count     int
	modifiers []string
}

func (j *job) stroke() stroke { return stroke{j.a.Button, j.a.Count, j.a.Modifiers} }

// event is the nth press or release.
func (s stroke) event(kind string, nth int) params {
	const plainMouse = 0.5 // What a mouse without a pressure sensor reports.
	held := 0
	for _, key := range s.modifiers {
		held |= map[string]int{"Alt": 1, "Control": 2, "Meta": 4, "Shift": 8}[key]
	}
	event := params{"type": kind, "button": cmp.Or(s.button, "left"), "clickCount": nth, "modifiers": held}
	if kind == "mousePressed" {
		event["force"] = plainMouse
	}
	return event
}

func (s stroke) firstPress() []params {
	return []params{{"type": "mouseMoved"}, s.event("mousePressed", 1)}
}

// rest is all that follows the first press.
func (s stroke) rest() []params {
	events := []params{s.event("mouseReleased", 1)}
	for nth := 2; nth <= s.count; nth++ {
		events = append(events, s.event("mousePressed", nth), s.event("mouseReleased", nth))
	}
	return events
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

// pointAt remembers where the caller has put the pointer, since a scroll moves the pane there.
func (j *job) pointAt(at point) { j.s.update(func() { j.tab.pointer = &at }) }

func (j *job) viewportPoint(x, y *float64) (point, error) {
	o := read(j.s, func() SessionOptions { return j.s.options })
	if x == nil || y == nil || *x < 0 || *y < 0 || *x >= float64(o.Width) || *y >= float64(o.Height) {
		return point{}, fault.New(fault.InvalidRequest, "%s needs a point inside the viewport of %d by %d", j.a.Verb, o.Width, o.Height)
	}
	return point{*x, *y}, nil
}

// aimPoint looks at what the viewport shows at a point.
func (j *job) aimPoint(ctx context.Context, x, y *float64) (handle, aimed, error) {
	at, err := j.viewportPoint(x, y)
	if err != nil {
		return handle{}, aimed{}, err
	}
	h, seen, err := j.aimLoose(ctx, &at, "")
	seen.point = at
	return h, seen, err
}

// aimPointer checks the action's control, or looks at its point.
func (j *job) aimPointer(ctx context.Context, hover bool) (handle, aimed, error) {
	if j.targeted() {
		return j.aimAt(ctx, "aimPointer", params{"hover": hover})
	}
	return j.aimPoint(ctx, j.a.X, j.a.Y)
}

func (j *job) click(ctx context.Context) error {
	h, at, err := j.aimPointer(ctx, false)
	if err != nil {
		return err
	}
	return j.clickAimed(ctx, h, at, j.stroke())
}

func (j *job) clickAimed(ctx context.Context, h handle, at aimed, how stroke) error {
	if hasUserinfo(h.href) {
		return fault.New(fault.DestinationBlocked, "%s leads to a URL with a user name or password in it", h.name)
	}
	if err := j.permit(ctx, h.place, at.Facts); err != nil {
		return err
	}
	j.operatedIfAny(h, at.Target)
	j.pointAt(at.point)
	if at.Scrolled {
		j.frames = paintsToReact
	}
	return j.holding(ctx, how.modifiers, func() error {
		if h.ref == 0 {
			return j.mouse(ctx, at.point, append(how.firstPress(), how.rest()...)...)
		}
		return j.clickControl(ctx, h, at.point, how)
	})
}

// operatedIfAny records a control, unless the input met none.
func (j *job) operatedIfAny(h handle, t browser.Target) {
	if t.Kind != "" {
		j.operated(h, t)
	}
}

// holding keeps keys down meanwhile: some pages follow the keys themselves, and not a click's flags.
func (j *job) holding(ctx context.Context, keys []string, meanwhile func() error) (err error) {
	keyboard := j.tab.page.Keyboard()
	for _, key := range keys {
		defer func() { err = cmp.Or(err, j.input(ctx, func() error { return keyboard.Up(key) })) }()
		if err := j.input(ctx, func() error { return keyboard.Down(key) }); err != nil {
			return err
		}
	}
	return meanwhile()
}

// clickControl lets go of the button wherever the control is by then. A press
// takes the focus from a field, whose error message often pushes the control away.
func (j *job) clickControl(ctx context.Context, h handle, at point, how stroke) error {
	if err := j.mouse(ctx, at, how.firstPress()...); err != nil {
		return err
	}
	var moved *point
	verdict := h.world().call(ctx, "pressed", nil, &moved)
	if moved != nil {
		if now, err := j.surface(ctx, h, *moved); err == nil {
			at = now
		}
	}
	return cmp.Or(j.mouse(ctx, at, how.rest()...), about(h.name, unlessLeft(verdict)))
}

func (j *job) hover(ctx context.Context) error {
	h, at, err := j.aimPointer(ctx, true)
	if err != nil {
		return err
	}
	j.dispatch(h.path...)
	j.operatedIfAny(h, at.Target)
	j.frames = paintsToReact
	j.pointAt(at.point)
	return j.mouse(ctx, at.point, params{"type": "mouseMoved"})
}

func (j *job) scroll(ctx context.Context) error {
	by := point{Y: defaultScroll}
	if j.a.X != nil && (*j.a.X != 0 || j.a.Y != nil) {
		by = point{X: *j.a.X}
	}
	if j.a.Y != nil {
		by.Y = *j.a.Y
	}
	h, at, err := j.aimWheel(ctx, by)
	if err != nil {
		return err
	}
	j.dispatch(h.path...)
	if j.operatedIfAny(h, at.Target); j.targeted() {
		j.pointAt(at.point)
	}
	j.frames = paintsToReact + 1
	return j.mouse(ctx, at.point, params{"type": "mouseMoved"}, params{"type": "mouseWheel", "deltaX": by.X, "deltaY": by.Y})
}

func (j *job) aimWheel(ctx context.Context, by point) (h handle, at aimed, err error) {
	if j.targeted() {
		return j.aimAt(ctx, "aimPane", params{"by": by})
	}
	if h.place, err = j.top(ctx); err == nil {
		err = h.world().call(ctx, "aimWheel", params{"action": j.number, "by": by, "pointer": read(j.s, func() *point { return j.tab.pointer })}, &at)
	}
	return h, at, err
}
