package rowfile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"github.com/ramtrail/ramtrail/internal/domain/batch"
)

// sampleSize is how much of a file shows its separator.
const sampleSize = 256 << 10

// declared is the first line with which a file may name its separator for Excel.
var declared = regexp.MustCompile(`(?i)^"?sep=([,;\t|])"?[,;\t ]*\n`)

func readCSV(text []byte, o Options) (batch.Table, error) {
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	// DOS programs end a file with a control character.
	text = bytes.TrimSuffix(text, []byte("\x1a"))
	var separator rune
	if m := declared.FindSubmatch(text); m != nil {
		separator, text = rune(m[1][0]), text[len(m[0])-1:]
	} else {
		var err error
		if separator, err = findSeparator(text[:min(len(text), sampleSize)], o.Wanted); err != nil {
			return batch.Table{}, err
		}
	}
	s := sheet{wanted: o.Wanted}
	if err := records(text, separator, s.add); err != nil {
		return batch.Table{}, err
	}
	return s.finish()
}

// records visits the rows that are not empty. Each has the number of the line on which it begins.
func records(text []byte, separator rune, visit func(record) error) error {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	for {
		from := reader.InputOffset()
		cells, err := reader.Read()
		parse, _ := errors.AsType[*csv.ParseError](err)
		var line int
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err == nil:
			line, _ = reader.FieldPos(0)
		case parse != nil && errors.Is(err, csv.ErrBareQuote) && parse.StartLine == parse.Line:
			// A quote within a cell, as in 12" pipe, is only itself.
			lenient := csv.NewReader(bytes.NewReader(text[from:reader.InputOffset()]))
			lenient.Comma, lenient.TrimLeadingSpace, lenient.LazyQuotes = separator, reader.TrimLeadingSpace, true
			if cells, err = lenient.Read(); err != nil {
				return err
			}
			line = parse.Line
		case parse != nil:
			return fmt.Errorf(`row %d, column %d has a quote that is not closed where the cell ends; write a quote within quotes as ""`, parse.StartLine, len(cells)+1)
		default:
			return err
		}
		if r, filled := newRecord(line, cells); filled {
			if err := visit(r); err != nil {
				return err
			}
		}
	}
}

var errEnough = errors.New("the sample is complete")

// findSeparator tries each on the top of a file. The best finds most of the
// wanted names, then gives rows as wide as their header, then the most columns.
func findSeparator(sample []byte, wanted []string) (rune, error) {
	var best, rival rune
	var bestScore []int
	for _, separator := range ",;\t|" {
		var top []record
		// The sample may end anywhere, and a wrong separator may trip over quotes.
		_ = records(sample, separator, func(r record) error {
			if top = append(top, r); len(top) == headerWindow {
				return errEnough
			}
			return nil
		})
		score := []int{0, 0, 0}
		if len(top) > 0 {
			at, matches := findHeader(top, wanted)
			header, even := top[at], 0
			for _, r := range top[at:] {
				if len(r.cells) == len(header.cells) && (len(r.cells) > 1 || matches > 0) {
					even++
				}
			}
			score = []int{matches, even, header.filled()}
			if len(header.cells) == 1 && matches > 0 && bytes.Contains(bytes.SplitN(sample, []byte("\n"), header.line+1)[header.line-1], []byte(",")) {
				// Commas after a lone header are separators, though the name is found either way.
				score[1] = 0
			}
		}
		switch order := slices.Compare(score, bestScore); {
		case order > 0:
			best, bestScore, rival = separator, score, 0
		case order == 0 && score[2] > 1:
			rival = separator
		}
	}
	if rival != 0 {
		return 0, fmt.Errorf("the cells could be separated by %q or by %q; say which with a first line such as sep=%c", best, rival, rival)
	}
	return best, nil
}
