package driver

import (
	"cmp"
	"context"
	"math"

	"github.com/mxschmitt/playwright-go"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

const (
	dragSteps = 8
	// dragOnset is how far the pointer moves before most pages take a press for a drag.
	dragOnset = 8
)

// dragEnd is where a drag begins or ends.
type dragEnd struct {
	handle
	aimed
}

// drag goes through Playwright's mouse, which carries on as HTML drag and drop if the page begins one.
func (j *job) drag(ctx context.Context) error {
	fromSpot, toSpot := j.a.Ends()
	way := make([]point, len(j.a.Via))
	for i, via := range j.a.Via {
		var err error
		if way[i], err = j.viewportPoint(&via.X, &via.Y); err != nil {
			return err
		}
	}
	// Finding one end may scroll the other away, so the end that is pressed comes last.
	to, err := j.aimSpot(ctx, toSpot, "aimDrop")
	if err != nil {
		return err
	}
	from, err := j.aimSpot(ctx, fromSpot, "aimPointer")
	if err != nil {
		return err
	}
	// A drop is a click on what lies there, as a bin does.
	judged := from
	if from.Facts.effect() == "" && to.Facts.effect() != "" {
		judged = to
	}
	if err := j.permit(ctx, judged.place, judged.Facts); err != nil {
		return err
	}
	j.dispatch(append(from.path, to.path...)...)
	j.operatedIfAny(from.handle, from.Target)
	j.operatedIfAny(to.handle, to.Target)
	j.frames = paintsToReact
	return j.holding(ctx, j.a.Modifiers, func() error { return j.carry(ctx, from, way, to, judged.Facts.effect()) })
}

// aimSpot aims at one end of a drag as if it were the action's only target.
func (j *job) aimSpot(ctx context.Context, spot browser.Spot, call string) (end dragEnd, err error) {
	whole := j.a
	defer func() { j.a = whole }()
	if j.a.TargetID, j.a.Locator = spot.TargetID, spot.Locator; j.targeted() {
		end.handle, end.aimed, err = j.aimAt(ctx, call, params{})
	} else {
		end.handle, end.aimed, err = j.aimPoint(ctx, spot.X, spot.Y)
	}
	return end, err
}

func (j *job) carry(ctx context.Context, from dragEnd, way []point, to dragEnd, judged browser.Effect) error {
	mouse := j.tab.page.Mouse()
	first := append(way, to.point)[0]
	err := cmp.Or(j.moveTo(ctx, from.point, 1), j.input(ctx, func() error { return mouse.Down() }), j.moveTo(ctx, from.toward(first, dragOnset), 2))
	for _, via := range way {
		err = cmp.Or(err, j.moveTo(ctx, via, max(dragSteps/len(way), 2)))
	}
	if err == nil {
		err = j.bringTo(ctx, to, judged)
	}
	if err != nil {
		// The button cannot stay down. Escape calls a drag off, and where it does not, nothing has moved.
		_ = cmp.Or(j.moveTo(ctx, from.point, dragSteps), j.pressKey(ctx, "Escape"))
	}
	return cmp.Or(err, j.input(ctx, func() error { return mouse.Up() }))
}

// bringTo moves to the end of a drag, which is looked at again: a drag makes pages scroll, and show places to drop on.
func (j *job) bringTo(ctx context.Context, to dragEnd, judged browser.Effect) (err error) {
	if to.ref != 0 {
		if to.aimed, err = j.check(ctx, to.handle, "aimDrop", params{}); err != nil {
			return err
		}
	}
	under, seen, err := j.aimLoose(ctx, &to.point, "")
	if effect := seen.Facts.effect(); err == nil && effect != "" && effect != judged {
		err = j.permit(ctx, under.place, seen.Facts)
	}
	if err != nil {
		return err
	}
	j.pointAt(to.point)
	// A page allows a drop only in answer to a move over the place, which some look at on their next paint.
	return cmp.Or(j.moveTo(ctx, to.point, dragSteps), unlessLeft(under.world().call(ctx, "awaitPaint", nil, nil)), j.moveTo(ctx, to.point, 1))
}

func (j *job) moveTo(ctx context.Context, to point, steps int) error {
	return j.input(ctx, func() error { return j.tab.page.Mouse().Move(to.X, to.Y, playwright.MouseMoveOptions{Steps: &steps}) })
}

// toward is the point so many pixels on the way to another, or that one if it is nearer.
func (p point) toward(other point, pixels float64) point {
	share := pixels / max(math.Hypot(other.X-p.X, other.Y-p.Y), pixels)
	return p.between(other, share)
}

func (p point) between(other point, share float64) point {
	return point{p.X + (other.X-p.X)*share, p.Y + (other.Y-p.Y)*share}
}
