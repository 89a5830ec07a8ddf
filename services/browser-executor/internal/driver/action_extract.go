package driver

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// extractValue is extract. With control ids, a text is the value itself, and its place on the page is what is learnt.
func (j *job) extractValue(ctx context.Context) error {
	if !j.a.Agent() || j.a.ControlID() != "" {
		return cmp.Or(j.extract(ctx), j.extractUndrawn(ctx))
	}
	top, err := j.top(ctx)
	if err != nil {
		return err
	}
	for _, p := range j.placesFrom(ctx, top) {
		var found *struct {
			Ref    int
			Text   string
			Target browser.Target
		}
		if err := p.world().call(ctx, "findValue", j.a.Text, &found); err != nil && len(p.path) == 1 {
			return err
		}
		if found == nil {
			continue
		}
		found.Target.After, found.Target.Before = j.s.Mask(found.Target.After), j.s.Mask(found.Target.Before)
		j.operated(handle{place: p, ref: found.Ref}, found.Target)
		text, err := json.Marshal(found.Text)
		if err != nil {
			return err
		}
		return j.setResult(text)
	}
	return fault.New(fault.TargetNotFound, "the page does not show %.200q as a value of its own", j.a.Text).
		Advise("Give the value exactly as the page shows it, from one place.")
}

// extractUndrawn replaces what a code editor has drawn, where that is only a part, by all of its text.
func (j *job) extractUndrawn(ctx context.Context) error {
	var drawn string
	if json.Unmarshal(j.result.Answer.Result, &drawn) != nil || !strings.Contains("\n"+drawn+"\n", "\n…\n") {
		return nil //nolint:nilerr // A result that is no text is no editor's.
	}
	var focused bool
	h, err := j.aim(ctx, func(h handle) error { return h.call(ctx, "focusLongEditor", j.at(h), &focused) })
	if err != nil || !focused {
		return err
	}
	whole, err := j.copyAll(ctx, h.world())
	if err != nil || whole == nil {
		return cmp.Or(err, error(fault.New(fault.ActionFailed, "%s shows only a part of its text, and copies none", h.name)))
	}
	text, err := json.Marshal(whole)
	return cmp.Or(err, j.setResult(text))
}

// placesFrom lists a document and the frames in it, outermost first.
func (j *job) placesFrom(ctx context.Context, p place) []place {
	places := []place{p}
	var frames []frameItem
	budget, cancel := context.WithTimeout(ctx, framePatience)
	defer cancel()
	if len(p.path) > deepestFrame || p.world().ask(budget, "framesShown", nil, &frames) != nil {
		return places
	}
	for _, frame := range frames[:min(len(frames), mostFrames)] {
		if w, err := j.tab.world(ctx, frame.ID); err == nil && !w.hung.Load() {
			places = append(places, j.placesFrom(ctx, p.enter(w, frame.Selector))...)
		}
	}
	return places
}
