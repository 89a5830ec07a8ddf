package v1

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

// view is what a site showed: a page, whose text begins at offset, or the JSON of an API.
type view struct {
	page   *browser.Page
	offset int
	data   json.RawMessage
}

func (v view) empty() bool { return v.page == nil && v.data == nil }

func (v view) repeats(before view) bool {
	return v.page != nil && before.page != nil && v.page.URL == before.page.URL && v.page.Text == before.page.Text
}

func (h *history) newestPage() *browser.Page {
	for _, e := range slices.Backward(h.entries) {
		if e.view.page != nil {
			return e.view.page
		}
	}
	return nil
}

// line is what stays of a view once it is old.
func (v view) line() string {
	if v.page == nil {
		return "(Its data is no longer shown.)"
	}
	return fmt.Sprintf("(The page %s at %s is no longer shown.)", quote(clip(v.page.Title, longestName)), clip(oneLine(v.page.URL), longestStep))
}

// render writes a view in about so many bytes, and says how to get what it leaves out.
func (v view) render(room int) string {
	p := v.page
	if p == nil {
		if len(v.data) > room {
			return untrusted(clip(string(v.data), room)) + "\nThe data is cut. Ask for fewer items or fields."
		}
		return untrusted(string(v.data))
	}
	controls, listed := listControls(p.Controls, max(room/2, room-len(p.Text)))
	text, next := p.Text, p.NextOffset
	if kept := prefix(text, max(room-len(controls), room/2)); len(kept) < len(text) {
		text, next = kept, v.offset+utf8.RuneCountInString(kept)
		next = min(next, cmp.Or(p.NextOffset, next))
	}
	out := untrusted(heading(p) + "\nText:\n" + defused(text) + "\nControls:" + cmp.Or(controls, " none"))
	if next > 0 {
		out += fmt.Sprintf("\nThe text goes on: snapshot with offset %d reads the next piece.", next)
	}
	if listed < p.TotalControls {
		out += fmt.Sprintf("\n%d of %d controls are listed: scroll, or snapshot with focus, for others.", listed, p.TotalControls)
	}
	return out + statusAdvice[p.Status]
}

var statusAdvice = map[browser.PageStatus]string{
	browser.Loading:              "\nThe page is still loading: snapshot again before you conclude anything.",
	browser.LoginRequired:        "\nThe page asks for a sign-in.",
	browser.VerificationRequired: "\nThe page asks for proof that a person is present. Do not try to give it.",
}

func heading(p *browser.Page) string {
	const longestURL = 500
	out := "URL: " + clip(oneLine(p.URL), longestURL) + "\nTitle: " + quote(p.Title)
	if p.HTTPStatus >= 400 {
		out += fmt.Sprintf("\nHTTP status: %d", p.HTTPStatus)
	}
	if len(p.Tabs) > 1 {
		for _, tab := range p.Tabs {
			out += fmt.Sprintf("\nTab %s: %s %s%s", tab.ID, quote(clip(tab.Title, longestName)), clip(oneLine(tab.URL), longestStep), mark(tab.Active, "(shown)"))
		}
	}
	if d := p.LastDialog; d != nil {
		out += fmt.Sprintf("\nLast dialog: %s %s%s%s", oneLine(d.Type), quote(d.Message), mark(d.Accepted, "(accepted)"), mark(!d.Accepted, "(dismissed)"))
	}
	return out
}

// listControls gives the controls their room first, and the options what is left.
func listControls(controls []browser.Control, room int) (string, int) {
	var lines []string
	for _, c := range controls {
		line := controlLine(c)
		if room -= len(line); room < 0 && len(lines) > 0 {
			break
		}
		lines = append(lines, line)
	}
	var out strings.Builder
	for i, line := range lines {
		out.WriteString(line)
		for k, o := range controls[i].Options {
			option := "\n[" + o.ID + "] " + quote(o.Label) + mark(o.Selected, "selected") + mark(o.Disabled, "disabled")
			if room -= len(option); room < 0 {
				fmt.Fprintf(&out, "\n(%d more options: fill in the label of one)", len(controls[i].Options)-k)
				break
			}
			out.WriteString(option)
		}
	}
	return out.String(), len(lines)
}

func controlLine(c browser.Control) string {
	line := "\n[" + c.ID + "] " + quote(c.Label)
	if kind := cmp.Or(c.Role, c.Type, c.Tag); strings.HasPrefix(c.ID, "field") || c.Role != "" {
		line += " " + oneLine(kind)
	}
	for _, detail := range [][2]string{{" value=", c.Value}, {" in=", c.Context}, {" href=", clip(c.Href, longestStep)}} {
		if detail[1] != "" {
			line += detail[0] + quote(detail[1])
		}
	}
	if c.Checked != nil {
		line += mark(*c.Checked, "checked") + mark(!*c.Checked, "unchecked")
	}
	if c.Expanded != nil {
		line += mark(*c.Expanded, "expanded") + mark(!*c.Expanded, "collapsed")
	}
	return line + mark(c.Required, "required") + mark(c.ReadOnly, "readonly") + mark(c.Disabled, "disabled")
}

func mark(set bool, word string) string {
	if set {
		return " " + word
	}
	return ""
}

// untrusted fences a site's words. The code is a hash of them, so they cannot hold the line that closes the fence.
func untrusted(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("<untrusted-%[1]x>\n%[2]s\n</untrusted-%[1]x>", sum[:8], text)
}

var (
	lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\v", "\n", "\f", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")
	// lookalike is the beginning of a line of text that could pass for a control or a fence.
	lookalike = regexp.MustCompile(`^\s*(\[[a-z]+-\d+\]|</?untrusted|Controls:)`)
)

func defused(text string) string {
	lines := strings.Split(lineEnds.Replace(text), "\n")
	for i, line := range lines {
		if lookalike.MatchString(line) {
			lines[i] = `\` + line
		}
	}
	return strings.Join(lines, "\n")
}
