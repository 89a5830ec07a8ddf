package rowfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/ramtrail/ramtrail/internal/domain/batch"
)

// maxUnzipped bounds a workbook's XML, which takes about ten times its cells' text.
const maxUnzipped = 512 << 20

func readWorkbook(data []byte, o Options) (t batch.Table, err error) {
	defer func() {
		// The library trusts the indexes that a file gives it.
		if cause := recover(); cause != nil {
			t, err = batch.Table{}, fmt.Errorf("the workbook is damaged: %v", cause)
		}
	}()
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnzipped, ShortDatePattern: cmp.Or(o.DateFormat, "yyyy-mm-dd")})
	if err != nil {
		return t, fmt.Errorf("the workbook cannot be read (%w); save it as XLSX, or as CSV UTF-8", err)
	}
	defer func() { _ = book.Close() }()
	name, err := pickSheet(book, o)
	if err != nil {
		return t, err
	}
	s := sheet{wanted: o.Wanted, full: true}
	if g := findGaps(data); g.merged || len(g.uncalculated) > 0 {
		s.complete = func(r *record, places []int) error { return g.fill(book, name, r, places) }
	}
	err = sheetRecords(book, name, func(r record, hidden bool) error {
		if hidden {
			return fmt.Errorf("row %d of the sheet %.60q is hidden or filtered out, so it may or may not be meant; show it, or delete it", r.line, name)
		}
		return s.add(r)
	})
	if err != nil {
		return t, err
	}
	return s.finish()
}

// pickSheet takes the sheet that is asked for, or else the one visible sheet that holds most of the wanted names.
func pickSheet(book *excelize.File, o Options) (string, error) {
	names := book.GetSheetList()
	if len(names) == 0 {
		return "", errors.New("the file is not an XLSX workbook; save it as one, or as CSV UTF-8")
	}
	if o.Sheet != "" {
		if i := slices.IndexFunc(names, func(name string) bool { return batch.Fold(name) == batch.Fold(o.Sheet) }); i >= 0 {
			return names[i], nil
		}
		return "", fmt.Errorf("there is no sheet %.60q; the workbook has %.300s", o.Sheet, strings.Join(names, ", "))
	}
	var best []string
	most := 0
	for _, name := range names {
		var top []record
		// A sheet that cannot be read, such as a chart, has no rows.
		_ = sheetRecords(book, name, func(r record, _ bool) error {
			if top = append(top, r); len(top) == headerWindow {
				return errEnough
			}
			return nil
		})
		if visible, _ := book.GetSheetVisible(name); !visible || len(top) < 2 {
			continue
		}
		if _, matches := findHeader(top, o.Wanted); matches > most {
			best, most = []string{name}, matches
		} else if matches == most {
			best = append(best, name)
		}
	}
	if len(best) > 1 {
		return "", fmt.Errorf("the rows could be those of several sheets (%.300s); name one as the sheet", strings.Join(best, ", "))
	}
	return append(best, names[0])[0], nil
}

func sheetRecords(book *excelize.File, name string, visit func(r record, hidden bool) error) error {
	rows, err := book.Rows(name)
	if err != nil {
		return fmt.Errorf("the sheet %.60q cannot be read: %w", name, err)
	}
	defer func() { _ = rows.Close() }()
	for line := 1; rows.Next(); line++ {
		hidden := rows.GetRowOpts().Hidden
		cells, err := rows.Columns()
		if err != nil {
			return fmt.Errorf("row %d of the sheet %.60q cannot be read: %w", line, name, err)
		}
		if r, filled := newRecord(line, cells); filled {
			if err := visit(r, hidden); err != nil {
				return err
			}
		}
	}
	return rows.Error()
}
