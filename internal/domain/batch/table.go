package batch

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Table is rows as they were read. Each has a cell for every column.
type Table struct {
	Columns []string
	Rows    [][]string
	// Lines holds each row's number as the program that made the file shows it.
	Lines []int
	// Absent lists, by column, the rows that did not give it at all. An empty cell is given.
	Absent map[int][]int
}

// Fold is a name without what people vary: "Invoice No." and "invoice_no" are one.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(name))
}

// column finds the column with a name, or gives -1. An exact match wins over one that only folds alike.
func (t Table) column(name string) (int, error) {
	found, folded := -1, Fold(name)
	var second error
	for i, header := range t.Columns {
		switch {
		case header == name:
			return i, nil
		case folded == "" || Fold(header) != folded:
		case found >= 0:
			second = fmt.Errorf("the columns %.60q and %.60q could both be %.60q; rename one", t.Columns[found], header, name)
		default:
			found = i
		}
	}
	return found, second
}

var secretName = regexp.MustCompile(`(?i)pass(word|wd|phrase|code|wort)|kennwort|contrase|senha|mot.?de.?passe|secret($|[^a-z])|(^|[^a-z])(pwd|pass|pin|token|api.?key|cvv|cvc)\d*$`)

// Secret reports whether a column's name says that it holds passwords, which no answer shows.
func Secret(column string) bool { return secretName.MatchString(column) }

// Canonical gives the header and then each row, in a form that depends on neither the columns' order nor their spelling.
func (t Table) Canonical() iter.Seq[[]string] {
	header, order := make([]string, len(t.Columns)), make([]int, len(t.Columns))
	for i, name := range t.Columns {
		header[i], order[i] = Fold(name), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return strings.Compare(header[a], header[b]) })
	return func(yield func([]string) bool) {
		sorted := make([]string, len(order))
		for _, row := range append([][]string{header}, t.Rows...) {
			for i, column := range order {
				sorted[i] = row[column]
			}
			if !yield(sorted) {
				return
			}
		}
	}
}
