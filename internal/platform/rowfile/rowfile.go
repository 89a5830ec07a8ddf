// Package rowfile reads the rows of a batch from a file as people save it: CSV
// with any usual separator, XLSX, JSON lines or a JSON list. Every cell stays
// the text that its author saw. What could be read in two ways is refused, with
// the row, the column and the remedy.
package rowfile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ramtrail/ramtrail/internal/domain/batch"
	"github.com/ramtrail/ramtrail/pkg/api"
)

const (
	// maxCell is the size of the longest cell, in bytes.
	maxCell = 128 << 10
	// maxCells bounds a table, which a small file of empty cells could make huge.
	maxCells = 5_000_000
)

// ErrTooLarge is the error of a file over the limit.
var ErrTooLarge = fmt.Errorf("the rows are larger than %d MB; split them into several batches", api.MaxBatchBytes>>20)

// Options help to read a file.
type Options struct {
	// Wanted are names that the header is expected to hold. They tell it from a title, and a separator from a comma in a cell.
	Wanted []string
	// Sheet and DateFormat are for a workbook, as in api.BatchSpec.
	Sheet, DateFormat string
}

// Read reads a file. Its content tells its kind.
func Read(data []byte, o Options) (batch.Table, error) {
	switch {
	case len(data) > api.MaxBatchBytes:
		return batch.Table{}, ErrTooLarge
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return readWorkbook(data, o)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return batch.Table{}, errors.New("this is an old or password-protected Excel file; save it as XLSX with no password, or as CSV UTF-8")
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return batch.Table{}, err
	}
	if jsonStart.Match(text) {
		return ReadJSON(text)
	}
	return readCSV(text, o)
}

// For is the options with which to read the rows of a batch whose run has these variables.
func For(spec api.BatchSpec, variables []string) Options {
	if spec.Key != "" {
		variables = append(slices.Clip(variables), spec.Key)
	}
	return Options{Wanted: variables, Sheet: spec.Sheet, DateFormat: spec.DateFormat}
}
