package driver

import (
	"context"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/devtools"
)

// A scroll's events and a hover's effects come with the next paints.
const paintsToReact = 2

// aimed is a control that has passed its checks.
type aimed struct {
	point
	Scrolled bool
	Target   browser.Target
	Facts    facts
	// Cursor is set when keys are aimed at a text field. ToEnd says that its cursor has yet to go to the end.
	Cursor *cursor
	ToEnd  bool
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
func (j *job) aimLoose(ctx context.Context, at *point, key string) (handle, aimed, error) {
	p, err := j.top(ctx)
	for err == nil {
		var seen struct {
			aimed
			Frame *string
			// Selector is the frame's, and Href that of the link at the point.
			Selector, Href string
		}
		arg := params{"action": j.number, "point": at}
		if key != "" {
			arg["key"] = key
		}
		if err = p.world().ask(ctx, "aimLoose", arg, &seen); err != nil || seen.Frame == nil {
			return handle{place: p, name: "the control there", href: seen.Href}, seen.aimed, err
		}
		var inner *world
		if inner, err = j.tab.world(ctx, *seen.Frame); at != nil {
			at = &seen.point
		}
		p = p.enter(inner, seen.Selector)
	}
	return handle{place: p}, aimed{}, err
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
		// A button outside its form still sends that form's fields, and a yes must be bound to them.
		if effect != "" && effect != browser.Delete && len(f.Fields) == 0 {
			if err := p.world().call(ctx, "filledFields", nil, &f.Fields); err != nil {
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

func (j *job) targeted() bool { return j.a.ControlID() != "" || j.a.Located() }
