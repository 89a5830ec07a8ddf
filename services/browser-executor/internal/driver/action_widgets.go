package driver

import (
	"cmp"
	"context"
	"math"
)

const (
	selectAll = "ControlOrMeta+a"
	// sliderProbes halve the doubt each, which finds any pixel of a track.
	sliderProbes = 12
	sliderKeys   = 300
)

// replaceInEditor selects all with the editor's own command, pastes, and has the page learn what the editor then holds.
func (j *job) replaceInEditor(ctx context.Context, f field, text string) error {
	if err := j.pressKey(ctx, selectAll); err != nil {
		return err
	}
	if text == "" {
		return cmp.Or(j.pressKey(ctx, "Backspace"), unlessLeft(f.world().call(ctx, "awaitPaint", nil, nil)))
	}
	if err := j.paste(ctx, f.world(), text); err != nil {
		return err
	}
	_, err := j.copyAll(ctx, f.world())
	return err
}

// copyAll gives the focused editor's whole text, if it has a Copy of its own, and leaves the cursor at the end.
func (j *job) copyAll(ctx context.Context, w *world) (whole *string, err error) {
	err = cmp.Or(j.pressKey(ctx, selectAll), unlessLeft(w.call(ctx, "copySelection", nil, &whole)), j.pressKey(ctx, "ArrowRight"))
	return whole, err
}

// slider is a slider that a page draws itself, and the value that it is to have.
type slider struct {
	Wanted, Least, Most float64
	// Track is the knob's places at Least and at Most, if they can be told.
	Track []point
	Facts facts
}

// setSlider drags the knob, and corrects what is left with the arrow keys. One that confirms a payment is judged as a click on it is.
func (j *job) setSlider(ctx context.Context, f field, p plan) error {
	if err := j.permit(ctx, f.place, p.Slider.Facts); err != nil {
		return err
	}
	if len(p.Slider.Track) == 2 {
		if err := j.dragKnob(ctx, f, p); err != nil {
			return unlessLeft(err)
		}
	}
	return unlessLeft(j.stepKnob(ctx, f, p.Slider.Wanted))
}

func (j *job) dragKnob(ctx context.Context, f field, p plan) (err error) {
	s := p.Slider
	// The track was measured in the field's own frame.
	knob, err := j.surface(ctx, f.handle, p.point)
	if err != nil {
		return err
	}
	shift := point{knob.X - p.X, knob.Y - p.Y}
	place := func(share float64) point {
		at := s.Track[0].between(s.Track[1], share)
		return point{at.X + shift.X, at.Y + shift.Y}
	}
	if err := j.mouse(ctx, knob, stroke{}.firstPress()...); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, j.mouse(ctx, knob, stroke{}.rest()...)) }()
	var last, now *float64
	if err := f.world().call(ctx, "sliderValue", false, &last); err != nil {
		return err
	}
	low, high, share := 0.0, 1.0, (s.Wanted-s.Least)/cmp.Or(s.Most-s.Least, 1)
	for probe := range sliderProbes {
		knob = place(share)
		if err := j.mouse(ctx, knob, params{"type": "mouseMoved", "button": "left", "buttons": 1}); err != nil {
			return err
		}
		// A slider that does not answer the first move tells its value only once it is let go.
		if err := f.world().call(ctx, "sliderValue", false, &now); err != nil || now == nil || *now == s.Wanted || (probe == 0 && last != nil && *now == *last) {
			return err
		}
		if *now < s.Wanted {
			low = share
		} else {
			high = share
		}
		share = (low + high) / 2
	}
	return nil
}

func (j *job) stepKnob(ctx context.Context, f field, wanted float64) error {
	gap := math.Inf(1)
	for range sliderKeys {
		var now *float64
		if err := f.world().call(ctx, "sliderValue", true, &now); err != nil || now == nil || *now == wanted || math.Abs(*now-wanted) >= gap {
			return err
		}
		gap = math.Abs(*now - wanted)
		if err := j.pressKey(ctx, map[bool]string{true: "ArrowUp", false: "ArrowDown"}[*now < wanted]); err != nil {
			return err
		}
	}
	return nil
}
