// Package safecsv writes CSV in which no cell becomes a formula when a spreadsheet opens it.
package safecsv

import (
	"bytes"
	"encoding/csv"
	"regexp"
)

var (
	formula = regexp.MustCompile(`^[\t\r\n]|^[\s\p{Z}]*[=+\-@＝＋－＠]`)
	// number is a signed amount, or a lone dash, which is no formula and must stay a number.
	number = regexp.MustCompile(`^[+-]?\p{Sc}?[\d.,]*( ?[\p{Sc}%])?$`)
)

// Cell puts an apostrophe before a text that would be taken for a formula.
func Cell(text string) string {
	if formula.MatchString(text) && !number.MatchString(text) {
		return "'" + text
	}
	return text
}

// Encode writes rows as CSV.
func Encode(rows [][]string) []byte {
	var out bytes.Buffer
	w := csv.NewWriter(&out)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, text := range row {
			cells[i] = Cell(text)
		}
		_ = w.Write(cells) // A buffer takes any write.
	}
	w.Flush()
	return out.Bytes()
}
