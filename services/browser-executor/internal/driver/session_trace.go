package driver

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

// Trace finds where a run's data stands on the active tab, and gives steps that
// extract it from there. A value that the page does not clearly show has no step.
func (s *Session) Trace(ctx context.Context, data json.RawMessage) (steps []browser.Action) {
	t, err := s.activeTab(ctx)
	if err != nil {
		return nil
	}
	j := &job{s: s, tab: t}
	top, err := j.top(ctx)
	if err != nil {
		return nil
	}
	for _, p := range j.placesFrom(ctx, top) {
		var found []browser.Action
		if p.world().ask(ctx, "traceData", data, &found) != nil {
			continue
		}
		for _, step := range found {
			if step.Frame = p.frame; !slices.ContainsFunc(steps, func(other browser.Action) bool { return other.As == step.As }) {
				steps = append(steps, step.MapText(func(text string, _ browser.Syntax) string { return s.Mask(text) }))
			}
		}
	}
	return steps
}
