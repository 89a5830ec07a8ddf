package document

import (
	"bytes"
	"image"
	_ "image/gif" // These are the formats that are read.
	_ "image/jpeg"
	"image/png"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // And this one.
)

// longestSide is about what models look at without shrinking it themselves.
const longestSide = 1568

func isImage(data []byte) bool {
	_, _, err := image.DecodeConfig(bytes.NewReader(data))
	return err == nil
}

func readImage(data []byte) (Content, error) {
	if size, _, _ := image.DecodeConfig(bytes.NewReader(data)); int64(size.Width)*int64(size.Height) > MaxPixels {
		return Content{}, tooLarge("has %d by %d pixels, and the limit is %d million", size.Width, size.Height, MaxPixels>>20)
	}
	whole, _, err := image.Decode(bytes.NewReader(data))
	if err != nil || whole.Bounds().Empty() {
		return Content{}, unreadable("is a damaged image")
	}
	picture, err := asPicture(whole)
	return Content{Format: "image", Picture: picture}, err
}

// asPicture draws an image on white, no larger than a model takes it.
func asPicture(whole image.Image) ([]byte, error) {
	size := whole.Bounds().Size()
	if side := max(size.X, size.Y); side > longestSide {
		size = size.Mul(longestSide).Div(side)
	}
	canvas := image.NewRGBA(image.Rect(0, 0, max(size.X, 1), max(size.Y, 1)))
	draw.Draw(canvas, canvas.Bounds(), image.White, image.Point{}, draw.Src)
	draw.BiLinear.Scale(canvas, canvas.Bounds(), whole, whole.Bounds(), draw.Over, nil)
	var out bytes.Buffer
	err := png.Encode(&out, canvas)
	return out.Bytes(), err
}
