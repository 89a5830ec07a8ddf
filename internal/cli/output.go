package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"golang.org/x/term"

	"github.com/ramtrail/ramtrail/internal/domain/narrate"
)

// format is the flag of every command that prints records.
type format struct {
	JSON bool `env:"RAM_JSON" help:"Print JSON."`
}

// steers reports whether a terminal would obey a character instead of showing it.
func steers(r rune) bool {
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// plain makes text from a page, a model or a caller safe for one line of a terminal.
func plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case !steers(r):
			return r
		case unicode.IsSpace(r):
			return ' '
		}
		return unicode.ReplacementChar
	}, text)
}

// plainLines is plain for text whose line breaks are to stay.
func plainLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = plain(line)
	}
	return strings.Join(lines, "\n")
}

// sayf prints a line for people. Whatever its arguments hold, it cannot steer a terminal.
func sayf(w io.Writer, format string, args ...any) {
	// There is nobody to tell of a terminal that is gone.
	_, _ = io.WriteString(w, plainLines(fmt.Sprintf(format, args...))+"\n")
}

// printJSON prints a value, indented.
func printJSON(w io.Writer, value any) error { return encodeJSON(w, value, "  ") }

// printJSONLine prints a value as one line of a stream.
func printJSONLine(w io.Writer, value any) error { return encodeJSON(w, value, "") }

func encodeJSON(w io.Writer, value any, indent string) error {
	var encoded, safe bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	// JSON lets the controls past ASCII stand as they are.
	for _, r := range narrate.Readable(encoded.Bytes()) {
		if r != '\n' && steers(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	_, err := safe.WriteTo(w)
	return err
}

// printTable prints rows in aligned columns.
func printTable(w io.Writer, rows [][]string) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = plain(cell)
		}
		if _, err := fmt.Fprintln(table, strings.TrimRight(strings.Join(cells, "\t"), "\t")); err != nil {
			return err
		}
	}
	return table.Flush()
}

// shorten cuts text to so many characters.
func shorten(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}

// columns is the width of the terminal behind a stream, or 0 if there is none.
func columns(stream any) int {
	file, ok := stream.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) { //nolint:gosec // a descriptor fits
		return 0
	}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 { //nolint:gosec // a descriptor fits
		return width
	}
	return 80
}

// field is a table's row of a name and its value, or no row if there is no value.
func field(name, value string) [][]string {
	if value == "" {
		return nil
	}
	return [][]string{{name, value}}
}

func moment(at time.Time) string { return at.Local().Format(time.DateTime) }

func yesNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}
