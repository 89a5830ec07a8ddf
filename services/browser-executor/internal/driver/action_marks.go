package driver

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"slices"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

// mark is a control's place on the screen.
type mark struct {
	id   string
	area image.Rectangle
}

// markScreenshot draws the ids of the newest observation on the picture. The page itself is left as it is.
func (j *job) markScreenshot(ctx context.Context) error {
	if !j.a.Agent() {
		// Only an observation in agent mode has ids.
		j.a.Mode = browser.ModeAgent
		if err := j.conclude(ctx); err != nil {
			return err
		}
	}
	shot, err := png.Decode(bytes.NewReader(j.result.Answer.Screenshot))
	if err != nil {
		return err
	}
	canvas := image.NewRGBA(shot.Bounds())
	draw.Draw(canvas, canvas.Bounds(), shot, image.Point{}, draw.Src)
	var labels []image.Rectangle
	for i, m := range j.marks(ctx) {
		labels = append(labels, drawMark(canvas, m, markInks[i%len(markInks)], labels))
	}
	var out bytes.Buffer
	err = png.Encode(&out, canvas)
	j.result.Answer.Screenshot = out.Bytes()
	return err
}

var markInks = []color.RGBA{{0xc0, 0x10, 0x30, 0xff}, {0x10, 0x50, 0xc0, 0xff}, {0x00, 0x70, 0x40, 0xff}, {0x80, 0x20, 0xa0, 0xff}}

// marks lists the observed controls that show. A document that does not answer has none.
func (j *job) marks(ctx context.Context) (marks []mark) {
	controls := read(j.s, func() map[string]handle { return maps.Clone(j.tab.observed.controls) })
	ids := slices.Sorted(maps.Keys(controls))
	for len(ids) > 0 {
		p, refs := controls[ids[0]].place, map[string]int{}
		ids = slices.DeleteFunc(ids, func(id string) bool {
			if controls[id].world() == p.world() {
				refs[id] = controls[id].ref
			}
			return controls[id].world() == p.world()
		})
		var boxes map[string]box
		budget, cancel := context.WithTimeout(ctx, framePatience)
		err := p.world().call(budget, "boxesShown", refs, &boxes)
		for i := len(p.path) - 1; i > 0 && err == nil; i-- {
			inner := boxes
			boxes = nil
			err = p.path[i-1].call(budget, "boxesThrough", params{"frame": p.path[i].frame, "boxes": inner}, &boxes)
		}
		cancel()
		for _, id := range slices.Sorted(maps.Keys(boxes)) {
			b := boxes[id]
			marks = append(marks, mark{id, image.Rect(int(b[0]), int(b[1]), int(b[2]), int(b[3]))})
		}
	}
	return marks
}

// drawMark outlines a control, and writes its id at a corner that no other id has taken. It gives the label's place.
func drawMark(canvas *image.RGBA, m mark, ink color.RGBA, taken []image.Rectangle) image.Rectangle {
	face, paint, a := basicfont.Face7x13, image.NewUniform(ink), m.area
	for _, edge := range []image.Rectangle{
		image.Rect(a.Min.X, a.Min.Y, a.Max.X, a.Min.Y+1), image.Rect(a.Min.X, a.Max.Y-1, a.Max.X, a.Max.Y),
		image.Rect(a.Min.X, a.Min.Y, a.Min.X+1, a.Max.Y), image.Rect(a.Max.X-1, a.Min.Y, a.Max.X, a.Max.Y),
	} {
		draw.Draw(canvas, edge, paint, image.Point{}, draw.Src)
	}
	size := image.Rect(0, 0, face.Advance*len(m.id)+2, face.Height)
	label := size.Add(a.Min)
	for _, corner := range []image.Point{{a.Min.X, a.Min.Y - size.Dy()}, {a.Min.X, a.Max.Y}, {a.Max.X, a.Min.Y}, {a.Max.X - size.Dx(), a.Min.Y - size.Dy()}} {
		if free := size.Add(corner); free.In(canvas.Bounds()) && !slices.ContainsFunc(taken, free.Overlaps) {
			label = free
			break
		}
	}
	draw.Draw(canvas, label, paint, image.Point{}, draw.Src)
	(&font.Drawer{Dst: canvas, Src: image.White, Face: face, Dot: fixed.P(label.Min.X+1, label.Min.Y+face.Ascent)}).DrawString(m.id)
	return label
}
