package rowfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ramtrail/ramtrail/internal/domain/batch"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// builder collects a table within the limits.
type builder struct {
	batch.Table
	index map[string]int
	size  int
}

var errNoRows = errors.New("there are no rows: a batch needs named columns, and at least one row of values")

func (b *builder) addColumn(name string, line int) error {
	if _, twice := b.index[name]; twice {
		return fmt.Errorf("row %d names the column %.60q twice; rename one", line, name)
	}
	if err := checkText(name); err != nil {
		return fmt.Errorf("row %d, column %d %w", line, len(b.Columns)+1, err)
	}
	if len(b.Columns) == api.MaxBatchColumns {
		return fmt.Errorf("row %d has more than %d columns, which is the limit", line, api.MaxBatchColumns)
	}
	if b.index == nil {
		b.index, b.Absent = map[string]int{}, map[int][]int{}
	}
	b.index[name], b.Columns = len(b.Columns), append(b.Columns, name)
	return nil
}

func (b *builder) addRow(cells []string, line int) error {
	for i, cell := range cells {
		if err := checkText(cell); err != nil {
			return fmt.Errorf("row %d, column %.60q %w", line, b.Columns[i], err)
		}
		b.size += len(cell)
	}
	switch {
	case len(b.Rows) == api.MaxBatchRows:
		return fmt.Errorf("there are more than %d rows, which is the limit; split them into several batches", api.MaxBatchRows)
	case (len(b.Rows)+1)*len(b.Columns) > maxCells:
		return fmt.Errorf("there are more than %d cells, which is the limit; leave out the columns that the run does not use", maxCells)
	case b.size > api.MaxBatchBytes:
		return ErrTooLarge
	}
	b.Rows, b.Lines = append(b.Rows, cells), append(b.Lines, line)
	return nil
}

// table gives every row a cell for each column, and notes those that it lacked.
func (b *builder) table() (batch.Table, error) {
	if len(b.Rows) == 0 || len(b.Columns) == 0 {
		return batch.Table{}, errNoRows
	}
	for i, row := range b.Rows {
		for column := len(row); column < len(b.Columns); column++ {
			b.Absent[column], row = append(b.Absent[column], i), append(row, "")
		}
		b.Rows[i] = row
	}
	return b.Table, nil
}

func checkText(cell string) error {
	switch {
	case len(cell) > maxCell:
		return fmt.Errorf("is longer than %d KB, which is the limit; is a closing quote missing?", maxCell>>10)
	case !utf8.ValidString(cell) || strings.ContainsRune(cell, 0):
		return errors.New(`is not UTF-8; save the file as "CSV UTF-8", or as XLSX`)
	}
	return nil
}

// record is a row of a sheet that is not empty.
type record struct {
	line  int
	cells []string
}

// newRecord trims each cell, and reports whether any is left.
func newRecord(line int, cells []string) (record, bool) {
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	r := record{line, cells}
	return r, r.filled() > 0
}

func (r record) filled() (n int) {
	for _, cell := range r.cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// matches counts the wanted names that the record holds.
func (r record) matches(wanted []string) (n int) {
	held := map[string]bool{}
	for _, cell := range r.cells[:min(len(r.cells), api.MaxBatchColumns)] {
		if len(cell) < 256 {
			held[batch.Fold(cell)] = true
		}
	}
	for _, name := range wanted {
		if held[batch.Fold(name)] {
			n++
		}
	}
	return n
}

// headerWindow is how many rows at the top are searched for the header.
const headerWindow = 30

// findHeader picks the header among the first records: the one that holds most
// of the wanted names, or else the first that is nearly as wide as the widest.
func findHeader(top []record, wanted []string) (index, matches int) {
	widest := 0
	for i, r := range top {
		if n := r.matches(wanted); n > matches {
			index, matches = i, n
		}
		widest = max(widest, r.filled())
	}
	if matches == 0 {
		index = slices.IndexFunc(top, func(r record) bool { return r.filled()*2 > widest })
	}
	return max(index, 0), matches
}

// sheet turns the records of a CSV file or a worksheet into a table.
type sheet struct {
	builder
	wanted []string
	top    []record
	// places gives the column of each position, or -1 where the header is empty. It is nil until the header is found.
	places []int
	header record
	// used marks the columns that have a wanted name.
	used []bool
	// full says that a row ends early only because the rest is empty.
	full bool
	// complete, if set, fills in the cells of a record that the file leaves out.
	complete func(r *record, places []int) error
}

func (s *sheet) add(r record) error {
	if s.places != nil {
		return s.addRecord(r)
	}
	if s.top = append(s.top, r); len(s.top) < headerWindow {
		return nil
	}
	return s.begin()
}

func (s *sheet) begin() error {
	at, _ := findHeader(s.top, s.wanted)
	s.header = s.top[at]
	for _, name := range s.header.cells {
		place := -1
		if name != "" {
			place, s.used = len(s.Columns), append(s.used, record{cells: []string{name}}.matches(s.wanted) > 0)
			if err := s.addColumn(name, s.header.line); err != nil {
				return err
			}
		}
		s.places = append(s.places, place)
	}
	for _, r := range s.top[at+1:] {
		if err := s.addRecord(r); err != nil {
			return err
		}
	}
	return nil
}

func (s *sheet) addRecord(r record) error {
	if len(s.Columns) > 1 && slices.Equal(r.cells, s.header.cells) {
		// Files that were joined, and reports with pages, repeat their header.
		return nil
	}
	if s.complete != nil {
		if err := s.complete(&r, s.places); err != nil {
			return err
		}
	}
	cells := make([]string, 0, len(s.Columns))
	for i, cell := range r.cells {
		switch named := i < len(s.places) && s.places[i] >= 0; {
		case named && s.used[len(cells)] && checkValue(cell) != nil:
			return fmt.Errorf("row %d, column %.60q %w", r.line, s.Columns[len(cells)], checkValue(cell))
		case named:
			cells = append(cells, cell)
		case cell != "" && (i >= len(s.places) || len(s.wanted) == 0 || i > 0):
			return fmt.Errorf("row %d has a value in column %d, and the header in row %d gives that no name; "+
				"name the column, or put quotes around a cell that holds the separator", r.line, i+1, s.header.line)
		}
	}
	if s.full {
		cells = cells[:len(s.Columns)]
	}
	return s.addRow(cells, r.line)
}

func (s *sheet) finish() (batch.Table, error) {
	if s.places == nil && len(s.top) > 0 {
		if err := s.begin(); err != nil {
			return batch.Table{}, err
		}
	}
	t, err := s.table()
	if err == nil {
		err = checkRows(t)
	}
	return t, err
}
