package rowfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/batch"
)

var (
	totals = regexp.MustCompile(`(?i)^((grand |sub-?)?totals?|totale|totaal|sum|summe|suma|somme|gesamt(summe)?|合计|合計)\s*:?$`)
	unit   = regexp.MustCompile(`^(\p{Sc}|%|[(\[][^\d]{1,12}[)\]]|EUR|USD|GBP|CHF|kg|pcs)$`)
	// shortened is how Excel writes a long number, such as an account's, to CSV. Its last digits are gone.
	shortened = regexp.MustCompile(`^\d[.,]\d{1,5}E\+[1-9]\d$`)
	// failedFormula is what a spreadsheet shows in place of a value.
	failedFormula = regexp.MustCompile(`^#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|CALC!)$`)
)

// checkValue refuses a cell of a sheet that stands in place of its value.
func checkValue(cell string) error {
	switch {
	case failedFormula.MatchString(cell):
		return fmt.Errorf("shows the error %s; mend its formula", cell)
	case shortened.MatchString(cell):
		return fmt.Errorf("shows %s, which has lost digits; format the column as text, or as a number with no exponent", cell)
	}
	return nil
}

// checkRows refuses a line of units or of totals, which would be entered as a row. Either is
// known by its words, and by leaving a cell empty that the row beside it fills.
func checkRows(t batch.Table) error {
	for i, row := range t.Rows {
		first := slices.IndexFunc(row, func(cell string) bool { return cell != "" })
		if len(t.Rows) == 1 || first < 0 || !slices.Contains(row, "") {
			continue
		}
		kind, beside := "totals", t.Rows[max(i-1, 0)]
		if i == 0 && !slices.ContainsFunc(row, func(cell string) bool { return cell != "" && !unit.MatchString(cell) }) {
			kind, beside = "units", t.Rows[1]
		} else if !totals.MatchString(row[first]) {
			continue
		}
		for column, cell := range row {
			if cell == "" && beside[column] != "" {
				return fmt.Errorf("row %d looks like a line of %s (%.60s); delete it, or if it is a row to run, fill its column %.60q",
					t.Lines[i], kind, strings.Join(strings.Fields(strings.Join(row, " ")), " "), t.Columns[column])
			}
		}
	}
	return nil
}
