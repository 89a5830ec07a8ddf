package document

import (
	"archive/zip"
	"bytes"
	"fmt"
	"image"
	"image/gif"
	"image/png"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

// pdfOf makes a PDF with a page for each text. PDFium finds its objects without an index.
func pdfOf(texts ...string) []byte {
	var kids, pages strings.Builder
	for i, text := range texts {
		content := "BT /F 12 Tf 20 100 Td (" + text + ") Tj ET"
		fmt.Fprintf(&kids, "%d 0 R ", 3+2*i)
		fmt.Fprintf(&pages, "%d 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Contents %d 0 R"+
			"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj\n", 3+2*i, 4+2*i)
		fmt.Fprintf(&pages, "%d 0 obj <</Length %d>> stream\n%s\nendstream endobj\n", 4+2*i, len(content), content)
	}
	return fmt.Appendf(nil, "%%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[%s]/Count %d>> endobj\n%strailer <</Root 1 0 R>>\n%%%%EOF",
		&kids, len(texts), &pages)
}

func workbook(t testing.TB) []byte {
	book := excelize.NewFile()
	_ = book.SetSheetRow("Sheet1", "A1", &[]any{"Item", "Out", "In"})
	_ = book.SetSheetRow("Sheet1", "A3", &[]any{"Tea, green", nil, 4.5})
	_, _ = book.NewSheet("Notes")
	_ = book.SetCellValue("Notes", "B1", "paid")
	data, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

// archive is a ZIP with one entry that claims a size.
func archive(size uint64) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	_, _ = w.CreateRaw(&zip.FileHeader{Name: "xl/sharedStrings.xml", UncompressedSize64: size})
	_ = w.Close()
	return out.Bytes()
}

func TestEachFormatIsRead(t *testing.T) {
	for want, data := range map[string][]byte{
		"a;é\n1;2":  []byte("\ufeffa;é\r\n1;2"),
		"hé":        {0xff, 0xfe, 'h', 0, 0xe9, 0},
		`{"a":[1]}`: []byte(`{"a":[1]}`),
		"":          nil,
		"## Sheet \"Sheet1\"\nItem,Out,In\n\"Tea, green\",,4.5\n## Sheet \"Notes\"\n,paid\n": workbook(t),
		"## Page 1 of 2\nAmount due 41.20\n## Page 2 of 2\n(This page has no text.)\n":       pdfOf("Amount due 41.20", ""),
	} {
		if got, err := Read(t.Context(), data, 0); err != nil || got.Text != want || got.Picture != nil {
			t.Errorf("got %q, want %q: %v", got.Text, want, err)
		}
	}
}

func TestImagesAndScansComeAsPictures(t *testing.T) {
	var wide bytes.Buffer
	_ = png.Encode(&wide, image.NewGray(image.Rect(0, 0, 2*longestSide, 100)))
	for _, c := range []struct {
		data                 []byte
		offset, height, next int
	}{{wide.Bytes(), 0, 50, 0}, {pdfOf("", ""), 0, 1046, 1}, {pdfOf("", ""), 1, 1046, 0}} {
		got, err := Read(t.Context(), c.data, c.offset)
		size, _ := png.DecodeConfig(bytes.NewReader(got.Picture))
		if err != nil || size.Width != longestSide || size.Height != c.height || got.NextPicture != c.next {
			t.Errorf("got %d by %d, and next %d: %v", size.Width, size.Height, got.NextPicture, err)
		}
	}
}

func TestAFileBeyondALimitIsRefused(t *testing.T) {
	var vast bytes.Buffer
	_ = gif.Encode(&vast, image.NewGray(image.Rect(0, 0, 1, 1)), nil)
	copy(vast.Bytes()[6:], []byte{0xff, 0xff, 0xff, 0xff})
	for words, c := range map[string]struct {
		data []byte
		code fault.Code
	}{
		"larger than 50 MB": {make([]byte, MaxSize+1), fault.TooLarge},
		"unpacks to more":   {archive(MaxUnpacked + 1), fault.TooLarge},
		"has 1001 pages":    {pdfOf(make([]string, MaxPages+1)...), fault.TooLarge},
		"65535 by 65535":    {vast.Bytes(), fault.TooLarge},
		"no XLSX workbook":  {archive(0), fault.ActionFailed},
		"damaged PDF":       {[]byte("%PDF-1.7 and no more"), fault.ActionFailed},
		"is not text":       {[]byte("\x7fELF\x00\x00"), fault.ActionFailed},
	} {
		if _, err := Read(t.Context(), c.data, 0); !fault.Is(err, c.code) || !strings.Contains(err.Error(), words) {
			t.Errorf("want %q, got %v", words, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range [][]byte{workbook(f), archive(9), pdfOf("a"), []byte("GIF89a\x01\x00\x01\x00\x00\x00\x00"), {0xfe, 0xff, 0xd8}} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if got, err := Read(t.Context(), data, 1); (err == nil) == (got.Format == "") || (err != nil && fault.From(err).Code == fault.Internal) {
			t.Errorf("got the format %q: %v", got.Format, err)
		}
	})
}

func TestALongPDFIsReadToItsEnd(t *testing.T) {
	got, err := Read(t.Context(), pdfOf(append(make([]string, shortPages), "The end")...), 0)
	if err != nil || !strings.HasSuffix(got.Text, "## Page 9 of 9\nThe end\n") {
		t.Errorf("got %q: %v", got.Text, err)
	}
}
