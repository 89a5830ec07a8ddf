package job

import (
	"bytes"
	"image"
	"image/jpeg"
	"math"

	"golang.org/x/image/draw"
)

const (
	// stepPictureBytes is the size of the picture of a step that went well. Most pages need less.
	stepPictureBytes = 100_000
	shrunkQuality    = 45
)

// shrink scales a JPEG down until it fits. A page full of text is then still recognised, and its words are in the step's record.
func shrink(picture []byte) []byte {
	if len(picture) <= stepPictureBytes {
		return picture
	}
	whole, err := jpeg.Decode(bytes.NewReader(picture))
	if err != nil {
		return picture
	}
	for scale := 1.0; len(picture) > stepPictureBytes; {
		scale *= min(math.Sqrt(float64(stepPictureBytes)/float64(len(picture)))*1.1, 0.9)
		size := whole.Bounds().Size()
		small := image.NewRGBA(image.Rect(0, 0, int(float64(size.X)*scale)+1, int(float64(size.Y)*scale)+1))
		draw.ApproxBiLinear.Scale(small, small.Bounds(), whole, whole.Bounds(), draw.Src, nil)
		var out bytes.Buffer
		if jpeg.Encode(&out, small, &jpeg.Options{Quality: shrunkQuality}) != nil {
			break
		}
		picture = out.Bytes()
	}
	return picture
}
