package job

import (
	"bytes"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"testing"
)

func TestABusyPictureShrinksToItsLimitAndAPlainOneIsKept(t *testing.T) {
	encode := func(page image.Image) []byte {
		var out bytes.Buffer
		_ = jpeg.Encode(&out, page, nil)
		return out.Bytes()
	}
	page := image.NewGray(image.Rect(0, 0, 1280, 720))
	if plain := encode(page); !bytes.Equal(shrink(plain), plain) {
		t.Error("a small picture was changed")
	}
	_, _ = rand.NewChaCha8([32]byte{}).Read(page.Pix)
	small := shrink(encode(page))
	if size, err := jpeg.DecodeConfig(bytes.NewReader(small)); err != nil || len(small) > stepPictureBytes || size.Width < 400 {
		t.Errorf("%d bytes, %d wide, %v", len(small), size.Width, err)
	}
}
