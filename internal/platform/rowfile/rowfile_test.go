package rowfile_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"github.com/ramtrail/ramtrail/internal/platform/rowfile"
)

var wanted = rowfile.Options{Wanted: []string{"invoice_no", "amount"}}

func read(data string, o rowfile.Options) string {
	t, err := rowfile.Read([]byte(data), o)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("%q %q", t.Columns, t.Rows)
}

const want = `["Invoice No" "Amount"] [["007" "1,50"] ["008" "12\" pipe"]]`

var saved = map[string]string{
	"commas":             "Invoice No,Amount\n007,\"1,50\"\n008,\"12\"\" pipe\"\n",
	"semicolons":         "Invoice No;Amount\n007;1,50\n008;12\" pipe",
	"tabs":               "Invoice No\tAmount\n007\t1,50\n008\t12\" pipe\n",
	"a BOM and CRLF":     "\ufeffInvoice No;Amount\r\n007;1,50\r\n008;12\" pipe\r\n\x1a",
	"CR":                 "Invoice No;Amount\r007;1,50\r008;12\" pipe\r",
	"empty rows":         "\n;\nInvoice No;Amount\n\n007;1,50\n ; \n008;12\" pipe\n;\n",
	"a title":            "Invoices, March 2026\nExported by: Ada\n\nInvoice No;Amount\n007;1,50\n008;12\" pipe\n",
	"a sep line":         "sep=;\r\nInvoice No;Amount\r\n007;1,50\r\n008;12\" pipe\r\n",
	"padding":            "Invoice No , Amount\n007 , \"1,50\"\n 008,12\" pipe \n",
	"empty columns":      ";Invoice No;Amount;;\n;007;1,50;;\n;008;12\" pipe\n",
	"a repeated header":  "Invoice No;Amount\n007;1,50\nInvoice No;Amount\n008;12\" pipe\n",
	"JSON lines":         "{\"Invoice No\":\"007\",\"Amount\":\"1,50\"}\r\n\r\n{\"Amount\":\"12\\\" pipe\",\"Invoice No\":\"008\"}\r\n",
	"a JSON list":        `[{"Invoice No":"007","Amount":"1,50"}, {"Invoice No":"008","Amount":"12\" pipe"}]`,
	"JSON with a header": `[["Invoice No","Amount"],["007","1,50"],["008","12\" pipe"]]`,
}

func TestAFileReadsTheSameHoweverItIsSaved(t *testing.T) {
	saved["Excel's Unicode text"], _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(saved["tabs"])
	for name, file := range saved {
		// A goal with no placeholder names no column.
		for _, o := range []rowfile.Options{wanted, {}} {
			if got := read(file, o); got != want {
				t.Errorf("%s, with %v: got %s", name, o.Wanted, got)
			}
		}
	}
}

func TestCellsStayAsTheyAreWritten(t *testing.T) {
	for file, want := range map[string]string{
		"amount\n1,5\n2,25\n":                               `["amount"] [["1,5"] ["2,25"]]`,
		"amount,note\n1,\"two\r\nlines\"\n":                 `["amount" "note"] [["1" "two\nlines"]]`,
		",amount\n0,5\n1,6\n":                               `["amount"] [["5"] ["6"]]`,
		"firm,amount,note\nShell,1,\nTotal,2,\n":            `["firm" "amount" "note"] [["Shell" "1" ""] ["Total" "2" ""]]`,
		"[ref],amount\n1,2\n":                               `["[ref]" "amount"] [["1" "2"]]`,
		`{"amount":1.50,"n":12345678901234567890,"x":null}`: `["amount" "n" "x"] [["1.50" "12345678901234567890" ""]]`,
		`{"amount":true,"lines":[1, 2]}`:                    `["amount" "lines"] [["true" "[1, 2]"]]`,
	} {
		if got := read(file, wanted); got != want {
			t.Errorf("%q: got %s, want %s", file, got, want)
		}
	}
}

func TestWhatCannotBeReadNamesItsRowAndItsCause(t *testing.T) {
	for file, cause := range map[string]string{
		"invoice no,amount\n1,2\n\n2,caf\xe9\n":            `row 4, column "amount" is not UTF-8`,
		"invoice no,amount\n1,1,50\n":                      "row 2 has a value in column 3",
		"invoice no,amount\n1,\"open\n2,3\n":               "row 2, column 2 has a quote that is not closed",
		"amount,amount\n1,2\n":                             `names the column "amount" twice`,
		"invoice no,amount\n1,#REF!\n":                     `row 2, column "amount" shows the error #REF!`,
		"invoice no,name,amount\n1,a,2\nTotal,,2\n":        "row 3 looks like a line of totals",
		"invoice no,amount\n,€\n1,2\n":                     "row 2 looks like a line of units",
		"invoice no,amount\n1.23457E+11,2\n":               "has lost digits",
		"a;b,c\n1;2,3\n":                                   "could be separated by",
		"invoice no,amount\n":                              "there are no rows",
		"":                                                 "there are no rows",
		"{\"amount\":1}\n\n{\"amount\":\"\xff\"}\n":        `row 3, column "amount" is not valid JSON`,
		"{\"amount\":1}\n7\n":                              "row 2 is not of the same kind",
		`[{"amount":1}`:                                    "is not valid JSON",
		"\xd0\xcf\x11\xe0old":                              "old or password-protected",
		"PK\x03\x04junk":                                   "the workbook cannot be read",
		"amount\n" + strings.Repeat("1\n", 100_001):        "more than 100000 rows",
		"amount\n" + strings.Repeat("1", 200_000):          "longer than 128 KB",
		strings.Repeat("x", 51<<20):                        "larger than 50 MB",
		`{"amount":` + strings.Repeat("[", 20_000) + "}\n": "is not valid JSON",
	} {
		if got := read(file, wanted); !strings.Contains(got, cause) {
			t.Errorf("%.40q: got %.200s, want %s", file, got, cause)
		}
	}
}

// workbook has a cover sheet, and a sheet with a title above its table.
func workbook(t testing.TB, change func(*excelize.File)) string {
	f := excelize.NewFile()
	_ = f.SetSheetCol("Sheet1", "A1", &[]any{"Notes", "Fill in the next sheet."})
	_, _ = f.NewSheet("March")
	_ = f.SetCellValue("March", "B1", "Invoices of March")
	_ = f.SetSheetRow("March", "B3", &[]any{"Invoice No", "Amount", "Due", "Sent", "Rate", "Remark"})
	day := time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC)
	_ = f.SetSheetRow("March", "B5", &[]any{7, 1234.5, day, day, 0.1 + 0.2})
	for cell, style := range map[string]excelize.Style{"B5": {CustomNumFmt: new("000")}, "C5": {NumFmt: 4}, "D5": {CustomNumFmt: new("dd.mm.yyyy")}, "E5": {NumFmt: 14}} {
		id, _ := f.NewStyle(&style)
		_ = f.SetCellStyle("March", cell, cell, id)
	}
	change(f)
	data, err := f.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestAWorkbookIsReadAsItsSheetShowsIt(t *testing.T) {
	same := func(*excelize.File) {}
	// Programs that only write workbooks store a formula with no value.
	uncalculated := func(f *excelize.File) {
		sheet, _ := f.NewStreamWriter("March")
		_ = sheet.SetRow("B3", []any{"Invoice No", "Amount"})
		_ = sheet.SetRow("B5", []any{7, excelize.Cell{Formula: "B5*2"}})
		_ = sheet.Flush()
	}
	twin := func(f *excelize.File) { to, _ := f.NewSheet("April"); _ = f.CopySheet(1, to) }
	for _, c := range []struct {
		change        func(*excelize.File)
		sheet, format string
		want          string
	}{
		{same, "", "", `[["007" "1,234.50" "04.03.2026" "2026-03-04" "0.3" ""]]`},
		{same, "", "m/d/yyyy", `"04.03.2026" "3/4/2026"`},
		{twin, "", "", "several sheets (March, April)"},
		{twin, "april", "", `[["007"`},
		{same, "May", "", `there is no sheet "May"`},
		{func(f *excelize.File) { _ = f.SetCellValue("March", "B6", "x"); _ = f.MergeCell("March", "C5", "C6") }, "", "", `["x" "1,234.50" ""`},
		{uncalculated, "", "", "row 5, column 3 has a formula whose value is not stored"},
		{func(f *excelize.File) { _ = f.SetRowVisible("March", 5, false) }, "", "", `row 5 of the sheet "March" is hidden`},
	} {
		if got := read(workbook(t, c.change), rowfile.Options{Wanted: wanted.Wanted, Sheet: c.sheet, DateFormat: c.format}); !strings.Contains(got, c.want) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range saved {
		f.Add([]byte(file))
	}
	f.Add([]byte(workbook(f, func(*excelize.File) {})))
	f.Fuzz(func(t *testing.T, data []byte) {
		table, err := rowfile.Read(data, wanted)
		if err == nil && (len(table.Rows) == 0 || len(table.Lines) != len(table.Rows)) {
			t.Fatalf("%d rows have %d lines", len(table.Rows), len(table.Lines))
		}
		for _, row := range table.Rows {
			if len(row) != len(table.Columns) || !utf8.ValidString(strings.Join(row, "")) {
				t.Fatalf("the row %q is under the header %q", row, table.Columns)
			}
		}
	})
}
