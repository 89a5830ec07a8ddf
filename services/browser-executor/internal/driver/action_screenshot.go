package driver

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"
	"slices"

	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/secret"
)

const jpegQuality = 60

func (j *job) screenshot(ctx context.Context) (err error) {
	budget, cancel := context.WithTimeout(ctx, j.timeout())
	defer cancel()
	j.result.Answer.Screenshot, err = j.tab.screenshot(budget, PNG)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return fault.New(fault.ActionTimeout, "the page was not painted within %v", j.timeout())
	}
	return err
}

// Screenshot pictures the active tab's viewport, with every secret painted over.
func (s *Session) Screenshot(ctx context.Context, format Format) ([]byte, error) {
	t, err := s.activeTab(ctx)
	if err != nil {
		return nil, err
	}
	return t.screenshot(ctx, format)
}

func (t *tab) screenshot(ctx context.Context, format Format) ([]byte, error) {
	// The page is measured before and after, since it may move meanwhile.
	before, err := t.secretBoxes(ctx)
	if err != nil {
		return nil, err
	}
	p := params{"format": string(format), "optimizeForSpeed": true}
	if format == JPEG {
		p["quality"] = jpegQuality
	}
	var shot struct{ Data []byte }
	if err := t.send(ctx, "Page.captureScreenshot", p, &shot); err != nil {
		return nil, err
	}
	after, err := t.secretBoxes(ctx)
	if err != nil {
		return nil, err
	}
	return paintOver(shot.Data, format, slices.Concat(before, after))
}

// box is a left, top, right and bottom edge.
type box = [4]float64

func (t *tab) secretBoxes(ctx context.Context) ([]box, error) {
	if !t.mayShowSecrets() {
		return nil, nil
	}
	return t.secretBoxesIn(ctx, t.mainFrame, 0, false)
}

func (t *tab) mayShowSecrets() bool {
	return !t.s.secrets.Empty() || read(t.s, func() bool { return t.s.vaulted })
}

func (t *tab) secretBoxesIn(ctx context.Context, frame string, depth int, whole bool) ([]box, error) {
	w, err := t.world(ctx, frame)
	if err != nil {
		return nil, err
	}
	var screen struct {
		Runs   []secret.TextRun
		Frames []struct {
			frameItem
			Box box
		}
	}
	if err := w.ask(ctx, "textOnScreen", whole, &screen); err != nil {
		return nil, err
	}
	boxes := t.s.secrets.Boxes(screen.Runs)
	for _, f := range screen.Frames {
		inner, err := []box(nil), errLeft
		if depth < deepestFrame {
			budget, cancel := context.WithTimeout(ctx, framePatience)
			inner, err = t.secretBoxesIn(budget, f.ID, depth+1, false)
			cancel()
		}
		if err != nil {
			boxes = append(boxes, f.Box) // What cannot be read may show anything.
		}
		for _, b := range inner {
			boxes = append(boxes, box{f.X + b[0]*f.Scale, f.Y + b[1]*f.Scale, f.X + b[2]*f.Scale, f.Y + b[3]*f.Scale})
		}
	}
	return boxes, nil
}

func paintOver(encoded []byte, format Format, boxes []box) ([]byte, error) {
	if len(boxes) == 0 {
		return encoded, nil
	}
	shot, _, err := image.Decode(bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(shot.Bounds())
	draw.Draw(canvas, canvas.Bounds(), shot, image.Point{}, draw.Src)
	const bleed = 2
	for _, b := range boxes {
		area := image.Rect(int(b[0]), int(b[1]), int(math.Ceil(b[2])), int(math.Ceil(b[3]))).Inset(-bleed)
		draw.Draw(canvas, area, image.NewUniform(color.Gray{Y: 0x40}), image.Point{}, draw.Src)
	}
	var out bytes.Buffer
	if format == JPEG {
		err = jpeg.Encode(&out, canvas, &jpeg.Options{Quality: jpegQuality})
	} else {
		err = png.Encode(&out, canvas)
	}
	return out.Bytes(), err
}
