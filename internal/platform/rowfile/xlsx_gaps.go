package rowfile

import (
	"archive/zip"
	"bufio"
	"bytes"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/ramtrail/ramtrail/pkg/api"
)

var (
	mergedRows = regexp.MustCompile(`mergeCell ref="[A-Z]+(\d+):[A-Z]+(\d+)"`)
	cellName   = regexp.MustCompile(` r="([A-Z]+\d+)"`)
)

// gaps are the cells of a workbook's sheets that show a value and store none. The
// library tells of them only with a whole sheet in memory, so they are first looked for in the XML.
type gaps struct {
	// merged says that some cell is merged with one above it.
	merged bool
	// uncalculated names cells with a formula and no value, as programs write them that cannot calculate.
	uncalculated map[string]bool
}

func findGaps(data []byte) gaps {
	g := gaps{uncalculated: map[string]bool{}}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	for i := 0; err == nil && i < len(archive.File); i++ {
		if file := archive.File[i]; strings.Contains(strings.ToLower(file.Name), "worksheets/") {
			if xml, err := file.Open(); err == nil {
				g.scan(io.LimitReader(xml, maxUnzipped))
			}
		}
	}
	return g
}

func (g *gaps) scan(xml io.Reader) {
	var opening []byte
	formula, value := false, false
	for tags := bufio.NewReaderSize(xml, 2*maxCell); len(g.uncalculated) < api.MaxBatchRows; {
		// A piece is a tag, with the text before it.
		piece, err := tags.ReadSlice('>')
		switch piece = bytes.TrimSpace(piece); {
		case err != nil:
			return
		case bytes.HasPrefix(piece, []byte("<c ")):
			opening, formula, value = append(opening[:0], piece...), false, false
		case bytes.HasSuffix(piece, []byte("</f>")):
			formula = true
		case bytes.HasPrefix(piece, []byte("<v")):
			// Only a formula that comes to text can have an empty value.
			value = bytes.Contains(opening, []byte(`t="str"`))
		case bytes.HasSuffix(piece, []byte("</v>")):
			value = value || len(piece) > len("</v>")
		case formula && !value && string(piece) == "</c>":
			if name := cellName.FindSubmatch(opening); name != nil {
				g.uncalculated[string(name[1])] = true
			}
		case bytes.HasPrefix(piece, []byte("<mergeCell ")):
			m := mergedRows.FindSubmatch(piece)
			g.merged = g.merged || (m != nil && !bytes.Equal(m[1], m[2]))
		}
	}
}

// fill gives a record's empty cells what the sheet shows there, under each column of the header.
func (g gaps) fill(book *excelize.File, sheet string, r *record, places []int) error {
	for len(r.cells) < len(places) {
		r.cells = append(r.cells, "")
	}
	for i, place := range places {
		if place < 0 || r.cells[i] != "" {
			continue
		}
		cell, _ := excelize.CoordinatesToCellName(i+1, r.line) // both are in range, since they were read
		if g.uncalculated[cell] {
			if formula, _ := book.GetCellFormula(sheet, cell); formula != "" {
				return fmt.Errorf("row %d, column %d has a formula whose value is not stored; open the workbook in a spreadsheet program and save it", r.line, i+1)
			}
		}
		if g.merged {
			value, err := book.GetCellValue(sheet, cell)
			if r.cells[i] = strings.TrimSpace(value); err != nil {
				return err
			}
		}
	}
	return nil
}
