package prompt

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

// view is what a site showed: a page, or the JSON of an API.
type view struct {
	page *browser.Page
	data json.RawMessage
	// asked says that the model asked to read or to open the page, and partial that it asked for a part.
	asked, partial bool
	// changes is what is said in place of the page, if that is only how it has changed.
	changes string
}

func (v view) empty() bool   { return v.page == nil && v.data == nil }
func (v view) fromTop() bool { return v.page != nil && !v.partial }

func (v view) repeats(before view) bool {
	return v.page != nil && before.page != nil && v.page.URL == before.page.URL && len(before.page.Messages) == 0 &&
		unmarked(bodyOf(v.page)) == unmarked(bodyOf(before.page))
}

// size is about the bytes of the whole page.
func (v view) size() int {
	if v.page == nil {
		return 0
	}
	return len(untrusted("")) + len(heading(v.page)) + len(bodyOf(v.page))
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
	body, next := bodyOf(p), p.NextOffset
	switch fits := slices.IndexFunc(p.ViewBreaks, func(b browser.ViewBreak) bool { return b.Bytes > room }); {
	case len(body) <= room:
	case len(p.ViewBreaks) == 0:
		body = clip(body, room)
	default:
		if fits < 0 {
			fits = len(p.ViewBreaks)
		}
		at := p.ViewBreaks[max(fits-1, 0)]
		body, next = prefix(body, at.Bytes), at.Offset
	}
	return untrusted(heading(p)+"\n"+defused(body)) + goesOn(next) + statusAdvice[p.Status]
}

// changesSince tells a page by how it differs from an earlier one. It gives "" if the page must be shown whole.
func (v view) changesSince(base *browser.Page) string {
	p := v.page
	if !v.fromTop() || v.asked || p.View == "" || base.View == "" || p.URL != base.URL || p.TabID != base.TabID {
		return ""
	}
	lines, ok := changes(base.View, p.View)
	if !ok {
		return ""
	}
	about := happenings(p)
	if facts := title(p) + tabs(p); facts != title(base)+tabs(base) {
		about = facts + about
	}
	out := "The page " + quote(clip(p.Title, longestName)) + " has not changed."
	if about+lines != "" {
		out = "What changed on the page:\n" + untrusted(defused((about + lines)[1:]))
	}
	if p.NextOffset != base.NextOffset {
		out += goesOn(p.NextOffset)
	}
	if p.Status != base.Status || p.Status == browser.Loading {
		out += statusAdvice[p.Status]
	}
	return out
}

func goesOn(offset int) string {
	if offset == 0 {
		return ""
	}
	return fmt.Sprintf("\nThe text goes on: snapshot with offset %d reads the next piece.", offset)
}

var statusAdvice = map[browser.PageStatus]string{
	browser.Loading:              "\nThe page is still loading: wait for it before you conclude anything.",
	browser.LoginRequired:        "\nThe page asks for a sign-in.",
	browser.VerificationRequired: "\nThe page asks for proof that a person is present. Do not try to give it.",
}

func heading(p *browser.Page) string {
	const longestURL = 500
	return "URL: " + clip(oneLine(p.URL), longestURL) + title(p) + tabs(p) + happenings(p)
}

func title(p *browser.Page) string {
	out := "\nTitle: " + quote(p.Title)
	if p.HTTPStatus >= 400 {
		out += fmt.Sprintf("\nHTTP status: %d", p.HTTPStatus)
	}
	return out
}

func tabs(p *browser.Page) (out string) {
	if len(p.Tabs) > 1 {
		for _, tab := range p.Tabs {
			out += fmt.Sprintf("\nTab %s: %s %s%s", tab.ID, quote(clip(tab.Title, longestName)), clip(oneLine(tab.URL), longestStep), mark(tab.Active, "(shown)"))
		}
	}
	return out
}

// happenings are what a page said that is no longer on it.
func happenings(p *browser.Page) (out string) {
	if d := p.LastDialog; d != nil {
		out += fmt.Sprintf("\nLast dialog: %s %s%s%s", oneLine(d.Type), quote(d.Message), mark(d.Accepted, "(accepted)"), mark(!d.Accepted, "(dismissed)"))
	}
	for _, message := range p.Messages {
		out += "\nShown for a moment: " + quote(message)
	}
	return out
}

// bodyOf is a page's view. A page that an earlier release read has none, only its text and its controls.
func bodyOf(p *browser.Page) string {
	if p.View != "" {
		return p.View
	}
	lines := []string{controlID.ReplaceAllString(p.Text, "($1)")}
	for _, c := range p.Controls {
		lines = append(lines, "["+c.ID+"] "+quote(c.Label)+mark(c.Value != "", "value="+quote(c.Value))+mark(c.Checked != nil && *c.Checked, "checked"))
		for _, o := range c.Options {
			lines = append(lines, "["+o.ID+"] "+quote(o.Label)+mark(o.Selected, "selected"))
		}
	}
	return strings.Join(lines, "\n")
}

// labelOf gives the quoted label of a page's control, cut short, or "".
func labelOf(p *browser.Page, id string) string {
	_, after, _ := strings.Cut(bodyOf(p), "["+id+"] ")
	quoted, _ := strconv.QuotedPrefix(after)
	label, err := strconv.Unquote(quoted)
	if err != nil {
		return ""
	}
	return quote(clip(label, longestName))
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
	// lookalike is the beginning of a line of text that could pass for a fence.
	lookalike = regexp.MustCompile(`^\s*</?untrusted`)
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
