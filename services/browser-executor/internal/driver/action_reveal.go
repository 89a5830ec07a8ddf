package driver

import (
	"context"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

// deepestMenu is how many hovers may lead to one control.
const deepestMenu = 3

// revealing makes a check put the pointer where a person would, if the control shows only on a hover.
func (j *job) revealing(ctx context.Context, check func(handle) error) func(handle) error {
	return func(h handle) error {
		err := check(h)
		for hovers := 0; hovers < deepestMenu && fault.Is(err, fault.TargetBlocked); hovers++ {
			var at *point
			if h.call(ctx, "aimReveal", j.at(h), &at) != nil {
				break
			}
			if at == nil {
				// Chromium notices a resting pointer some frames late, so the control may have come out since the check.
				return check(h)
			}
			onTop, blocked := j.surface(ctx, h, *at)
			if blocked != nil || j.tab.send(ctx, "Input.dispatchMouseEvent", params{"type": "mouseMoved", "x": onTop.X, "y": onTop.Y}, nil) != nil {
				break
			}
			if h.call(ctx, "awaitReveal", j.at(h), nil) != nil {
				break
			}
			err = check(h)
		}
		return err
	}
}
