// Package document reads a file as a model can take it in: as text, or as a
// picture. A file is known by its bytes, never by the name that a site gave it.
package document

import (
	"bytes"
	"context"
	"net/http"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

// The limits of a file.
const (
	MaxSize = 50 << 20
	// MaxText bounds the text that comes of it, in bytes.
	MaxText = 50 << 20
	// MaxUnpacked bounds what a workbook unpacks to.
	MaxUnpacked = 200 << 20
	MaxPages    = 1000
	MaxPixels   = 64 << 20
)

// Content is what a file holds.
type Content struct {
	// Format is "text", "xlsx", "pdf" or "image".
	Format string
	Text   string
	// Picture is a PNG: an image, or a page of a PDF that has no text.
	Picture []byte
	// NextPicture is the offset of such a PDF's next page, if it has one.
	NextPicture int
}

// Read reads a file. Of a PDF with no text it pictures the page at offset,
// counted from 0. Its error is a *fault.Error whose message lacks its subject.
func Read(ctx context.Context, data []byte, offset int) (Content, error) {
	const pdfPreamble = 1024 // Readers take a PDF whose header comes this late.
	switch kind := http.DetectContentType(data); {
	case len(data) > MaxSize:
		return Content{}, tooLarge("is larger than %d MB", MaxSize>>20)
	case kind == "application/zip":
		return readWorkbook(ctx, data)
	case bytes.HasPrefix(bytes.TrimLeft(data[:min(len(data), pdfPreamble)], " \t\r\n\ufeff"), []byte("%PDF-")):
		return readPDF(ctx, data, offset)
	case isImage(data):
		return readImage(data)
	}
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), string(data))
	if err != nil || strings.ContainsRune(text, 0) {
		return Content{}, unreadable("is not text, CSV, JSON, an XLSX workbook with no password, a PDF or an image")
	}
	return Content{Format: "text", Text: strings.ReplaceAll(text, "\r\n", "\n")}, nil
}

func tooLarge(format string, args ...any) error { return fault.New(fault.TooLarge, format, args...) }

func unreadable(format string, args ...any) error {
	return fault.New(fault.ActionFailed, format, args...)
}
