package document

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"strings"

	"github.com/xuri/excelize/v2"
)

// readWorkbook writes each sheet as CSV under its name, with its cells as they are shown.
func readWorkbook(ctx context.Context, data []byte) (Content, error) {
	if err := checkUnpacked(data); err != nil {
		return Content{}, err
	}
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: MaxUnpacked})
	if err != nil {
		return Content{}, unreadable("is a ZIP archive, but no XLSX workbook")
	}
	defer func() { _ = book.Close() }() // It only removes temporary files.
	if book.SheetCount == 0 {
		return Content{}, unreadable("is a ZIP archive, but no XLSX workbook")
	}
	var text strings.Builder
	for _, sheet := range book.GetSheetList() {
		fmt.Fprintf(&text, "## Sheet %q\n", sheet)
		if err := writeSheet(ctx, &text, book, sheet); err != nil {
			return Content{}, err
		}
	}
	return Content{Format: "xlsx", Text: text.String()}, nil
}

// checkUnpacked goes by the archive's own list, which archive/zip holds its entries to.
func checkUnpacked(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return unreadable("is a damaged ZIP archive")
	}
	left := uint64(MaxUnpacked)
	for _, entry := range archive.File {
		if entry.UncompressedSize64 > left {
			return tooLarge("unpacks to more than %d MB", MaxUnpacked>>20)
		}
		left -= entry.UncompressedSize64
	}
	return nil
}

func writeSheet(ctx context.Context, text *strings.Builder, book *excelize.File, sheet string) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return unreadable("has the sheet %q, which cannot be read: %v", sheet, err)
	}
	defer func() { _ = rows.Close() }() // As above.
	out := csv.NewWriter(text)
	defer out.Flush()
	for rows.Next() && ctx.Err() == nil {
		cells, err := rows.Columns()
		switch {
		case err != nil:
			return unreadable("has the sheet %q, which cannot be read: %v", sheet, err)
		case text.Len() > MaxText:
			return tooLarge("holds more than %d MB of text", MaxText>>20)
		case len(cells) > 0:
			_ = out.Write(cells) // A strings.Builder takes any write.
		}
	}
	return ctx.Err()
}
