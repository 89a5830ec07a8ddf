// Package pageview writes a page as its model reads it: one text in reading
// order, with the controls where they stand, within a size.
package pageview

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

const (
	// A select with more than mostOptions lists fewOptions, and those that are selected.
	mostOptions, fewOptions = 40, 12
	longestHref             = 100
)

// Line is a line of a page, as page/view/writer.js describes it.
type Line struct {
	Pieces []Piece
	Prefix string
	// Weight is what the line adds to an offset.
	Weight int
	// Late says that it is given only because it is on the screen.
	InView, Late bool
	// Menu says that it belongs to the site's navigation; Links, that it holds only links.
	Menu, Links bool
	// GoesOn says that it continues the line before; AfterGap, that a search has left lines out before it.
	GoesOn, AfterGap bool
	// Frame is the id of the frame whose lines belong here.
	Frame string
}

// Piece is text, a control, or the edge of a cell.
type Piece struct {
	Text    string
	Control *Control
	Cell    bool
}

// Control is anything that has an id.
type Control struct {
	browser.Control
	Kind string
	// Shown is its text, where its label says something else. Note is ours.
	Shown, Note string
	// Box is the left, top, width and height of what has no words.
	Box    *[4]float64
	Colour string
	// ValueFollows says that the next lines are its value.
	ValueFollows bool
	Focused, New bool
}

// lineWriter writes the lines of one view.
type lineWriter struct {
	// origin is left out of the addresses that begin with it.
	origin string
	// hrefs says that links have their addresses; searched, long ones too.
	hrefs, searched bool
	// firstWith has, for each list of options, the first select that listed it.
	firstWith map[string]string
}

// write gives each line's text, with its line end, or "" for a blank one.
func (w lineWriter) write(lines []Line) []string {
	w.firstWith = map[string]string{}
	texts := make([]string, len(lines))
	for i, line := range lines {
		if text := w.line(line); text != "" {
			texts[i] = mark(line.AfterGap, "…\n") + text + "\n"
		}
	}
	return texts
}

func (w lineWriter) line(line Line) string {
	row := slices.ContainsFunc(line.Pieces, func(p Piece) bool { return p.Cell })
	// Controls that have a line to themselves get one each.
	joint := "\n"
	if row || line.Prefix != "" || slices.ContainsFunc(line.Pieces, func(p Piece) bool { return strings.TrimSpace(p.Text) != "" }) {
		joint = " "
	}
	var parts []string
	for i, p := range line.Pieces {
		text := plain(p.Text)
		switch {
		case p.Control != nil:
			parts = append(parts, w.control(p.Control, joint))
		case p.Cell:
			parts = append(parts, mark(i > 0 && isEmptyCell(parts), " ")+"|")
		case strings.TrimSpace(text) == "":
		case row:
			parts = append(parts, strings.ReplaceAll(strings.TrimSpace(text), "|", `\|`))
		case i == 0:
			parts = append(parts, strings.TrimRight(text, " \t")) // Code keeps its indentation.
		default:
			parts = append(parts, strings.TrimSpace(text))
		}
	}
	if len(parts) == 0 && strings.HasPrefix(line.Prefix, "#") {
		return ""
	}
	return line.Prefix + strings.Join(parts, joint)
}

func isEmptyCell(parts []string) bool {
	return len(parts) > 0 && strings.TrimSpace(parts[len(parts)-1]) == "|"
}

func (w lineWriter) control(c *Control, joint string) string {
	var out strings.Builder
	out.WriteString("[" + c.ID + "] " + quote(c.Label))
	if kind := cmp.Or(c.Role, c.Type, c.Tag); strings.HasPrefix(c.ID, "field") || (c.Role != "" && c.Role != c.Kind) {
		out.WriteString(" " + word.FindString(kind))
	}
	if c.ValueFollows {
		out.WriteString(" value follows")
	} else if c.Value != "" {
		out.WriteString(" value=" + quote(c.Value))
	}
	if c.Shown != "" {
		out.WriteString(" text=" + quote(c.Shown))
	}
	if href := w.shortened(c.Href); w.hrefs && href != "" && (w.searched || len(href) <= longestHref) {
		out.WriteString(" href=" + quote(href))
	}
	if b := c.Box; b != nil {
		fmt.Fprintf(&out, " at=%.0f,%.0f size=%.0fx%.0f", b[0]+b[2]/2, b[1]+b[3]/2, b[2], b[3])
	}
	out.WriteString(mark(c.Colour != "", " color="+word.FindString(c.Colour)) + states(c) + mark(c.New, browser.NewMark))
	w.options(&out, c, joint)
	return out.String()
}

func (w lineWriter) shortened(href string) string {
	if path, ok := strings.CutPrefix(href, w.origin+"/"); ok {
		return "/" + path
	}
	return href
}

func states(c *Control) (out string) {
	if c.Checked != nil {
		out += mark(*c.Checked, " checked") + mark(!*c.Checked, " unchecked")
	}
	if c.Expanded != nil {
		out += mark(*c.Expanded, " expanded") + mark(!*c.Expanded, " collapsed")
	}
	return out + mark(c.Required, " required") + mark(c.ReadOnly, " readonly") + mark(c.Disabled, " disabled") +
		mark(c.Focused, " focused") + mark(c.Note != "", " "+c.Note)
}

// options lists a select's choices, unless an earlier select has listed the same.
func (w lineWriter) options(out *strings.Builder, c *Control, joint string) {
	if len(c.Options) == 0 {
		return
	}
	var labels strings.Builder
	for _, o := range c.Options {
		labels.WriteString(o.Label + "\n")
	}
	if first, repeated := w.firstWith[labels.String()]; repeated && len(c.Options) > 2 {
		out.WriteString(" (the options of " + first + ": fill in a label)")
		return
	}
	w.firstWith[labels.String()] = c.ID
	left := 0
	for i, o := range c.Options {
		if len(c.Options) > mostOptions && i >= fewOptions && !o.Selected {
			left++
			continue
		}
		out.WriteString(joint + "[" + o.ID + "] " + quote(o.Label) + mark(o.Selected, " selected") + mark(o.Disabled, " disabled"))
	}
	if left > 0 {
		fmt.Fprintf(out, "%s(%d more options: fill in the label of one, or find it with focus)", joint, left)
	}
}

var (
	word = regexp.MustCompile(`^[#\w-]{0,30}`)
	// idLookalike is what a page might write to pass for a control.
	idLookalike = regexp.MustCompile(`\[([a-z]+-\d+)\]`)
)

// plain keeps a page's text on its line, and from passing for a control.
func plain(text string) string {
	return defused(strings.Map(func(r rune) rune {
		if r != '\t' && (unicode.IsSpace(r) || unicode.IsControl(r)) {
			return ' '
		}
		return r
	}, text))
}

func defused(text string) string {
	if !strings.Contains(text, "[") {
		return text
	}
	return idLookalike.ReplaceAllString(text, "($1)")
}

func quote(text string) string { return strconv.QuoteToGraphic(defused(text)) }

func mark(set bool, text string) string {
	if set {
		return text
	}
	return ""
}
