package driver

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

const (
	longestLabel   = 160
	longestContext = 120
	longestValue   = 500
	longestHref    = 300
	longestDialog  = 1000
	mostOptions    = 600
	// fewOptions is what a select still lists once the page has had its share.
	fewOptions = 30
	gap        = "\n…\n"
)

// observed is a tab's newest observation in agent mode.
type observed struct {
	pageID   string
	controls map[string]handle
}

// newPageID is random, so that an id from a lost session with the same name never fits.
func newPageID(session, tab string) string {
	const randomLength = 10
	return session + "." + strings.TrimPrefix(tab, "tab-") + "-" + strings.ToLower(rand.Text()[:randomLength])
}

func tabOfPage(pageID string) string {
	number, _, _ := strings.Cut(pageID[strings.LastIndexByte(pageID, '.')+1:], "-")
	return "tab-" + number
}

// present masks an observation, cuts it to size and puts it in the answer.
func (j *job) present(seen *observation) {
	s, t, answer := j.s, j.tab, &j.result.Answer
	text, next := excerpt(s.Mask(seen.Text), seen.More, j.a.Offset, j.maxChars())
	if next > 0 && j.a.Offset == 0 && (j.a.Verb != browser.Snapshot || j.a.MaxChars == 0) {
		text, next = withVisible(text, s.Mask(seen.Visible))
	}
	if j.a.Brief {
		text, next = "", 0
	}
	dialog := read(s, func() *browser.Dialog { return s.lastDialog })
	if dialog != nil {
		dialog = &browser.Dialog{Type: dialog.Type, Message: s.show(dialog.Message, longestDialog), Accepted: dialog.Accepted}
	}
	address, title := s.show(seen.URL, longestURL), s.show(seen.Title, longestTitle)
	if strings.HasPrefix(seen.URL, "chrome-error:") {
		address = s.show(read(s, func() string { return t.url }), longestURL)
	}
	controls, messages := chooseControls(seen.Items, j.wanted().Controls), j.passedMessages(seen)
	if !j.a.Agent() {
		s.update(func() { t.observed, t.lasting = observed{}, lastingIDs{} })
		answer.View = &browser.View{
			TabID: t.id, URL: address, Title: title, Status: seen.status(), HTTPStatus: seen.HTTPStatus, Text: text,
			Elements: s.elements(controls), Accessibility: s.outline(seen.Items), Frames: s.frames(seen.Items), LastDialog: dialog, Messages: messages,
		}
		return
	}
	listed, handles := s.controls(controls)
	page := &browser.Page{
		PageID: newPageID(answer.SessionID, t.id), SessionID: answer.SessionID, TabID: t.id, URL: address, Title: title,
		Status: seen.status(), HTTPStatus: seen.HTTPStatus, Text: text, NextOffset: next,
		Controls: listed, TotalControls: seen.Total, Truncated: len(listed) < seen.Total, Tabs: s.Tabs(), LastDialog: dialog, Messages: messages,
	}
	if j.a.View && !j.a.Brief {
		seen.View = cmp.Or(seen.View, &documentView{})
		handles = j.presentView(seen, controls, page)
	}
	s.update(func() {
		if !j.a.View {
			// Listing tabs or taking a picture does not cost the caller the ids that it holds.
			same := func(a, b handle) bool { return a.ref == b.ref && a.name == b.name && a.world() == b.world() }
			if j.bystander() && t.observed.pageID != "" && maps.EqualFunc(t.observed.controls, handles, same) {
				page.PageID = t.observed.pageID
			}
			clear(t.lasting.pages)
		}
		t.observed = observed{pageID: page.PageID, controls: handles}
	})
	answer.Page = page
}

// excerpt cuts a piece from the beginning of a page's text, and says where the next begins.
func excerpt(text string, more bool, offset, size int) (piece string, next int) {
	runes := []rune(text)
	from, to := min(offset, len(runes)), min(offset+size, len(runes))
	if to < len(runes) || (more && to > from) {
		next = to
	}
	return string(runes[from:to]), next
}

// withVisible gives up to half of a long page's excerpt to what is on the
// screen beyond it: the place scrolled to, a dialog, a toast.
func withVisible(head, visible string) (text string, next int) {
	runes := []rune(head)
	lacking := func(shown string) []rune {
		lines := slices.DeleteFunc(strings.Split(visible, "\n"), func(line string) bool { return strings.Contains(shown, line) })
		return []rune(strings.Join(lines, "\n"))
	}
	half := len(runes) / 2
	room := half - len([]rune(gap))
	if room <= 0 || len(lacking(head)) == 0 {
		return head, len(runes)
	}
	extra := lacking(string(runes[:half]))
	// What comes last in a document is what lies on top.
	extra = extra[max(0, len(extra)-room):]
	next = len(runes) - len(extra) - len([]rune(gap))
	return string(runes[:next]) + gap + string(extra), next
}

// chooseControls keeps the page's order where everything fits, but for an open dialog.
func chooseControls(items []item, most int) []item {
	controls := slices.DeleteFunc(slices.Clone(items), func(it item) bool { return it.Ref == 0 })
	step := outsideDialog
	if len(controls) >= most {
		step = 1
	}
	slices.SortStableFunc(controls, func(a, b item) int { return cmp.Compare(a.Rank/step, b.Rank/step) })
	return controls[:min(most, len(controls))]
}

func (s *Session) shownControl(it item) browser.Control {
	c := it.Control
	c.Tag, c.Role = s.show(c.Tag, longestLabel), s.show(c.Role, longestLabel)
	c.Label, c.Context = s.show(c.Label, longestLabel), s.show(c.Context, longestContext)
	c.Value, c.Href = s.show(c.Value, longestValue), s.show(userinfo.ReplaceAllString(c.Href, "${1}//"+browser.Mask+"@"), longestHref)
	if it.Secret && c.Value != "" {
		c.Value = browser.Mask
	}
	return c
}

func (s *Session) controls(items []item) ([]browser.Control, map[string]handle) {
	controls, handles := make([]browser.Control, len(items)), make(map[string]handle, len(items))
	options := 0
	for i, it := range items {
		c := s.shownControl(it)
		c.ID = prefixOf(it.Kind) + "-" + strconv.Itoa(i+1)
		if it.Implicit {
			c.Role = "" // The tag and the type say as much.
		}
		choices := it.Choices[:min(len(it.Choices), max(fewOptions, mostOptions-options))]
		for k := range choices {
			options++
			choices[k].id = "option-" + strconv.Itoa(options)
		}
		items[i].Choices, c.Options = choices, s.shownOptions(choices)
		controls[i] = c
		handles[c.ID] = handle{place: it.place, ref: it.Ref, id: c.ID, name: fmt.Sprintf("%s %q", c.ID, c.Label), href: it.Href, choices: choices}
	}
	return controls, handles
}

func (s *Session) shownOptions(choices []choice) (options []browser.Option) {
	for _, c := range choices {
		options = append(options, browser.Option{ID: c.id, Label: s.show(c.Label, longestLabel), Selected: c.Selected, Disabled: c.Disabled})
	}
	return options
}

func (s *Session) elements(items []item) []browser.Element {
	elements := make([]browser.Element, len(items))
	for i, it := range items {
		c := s.shownControl(it)
		elements[i] = browser.Element{
			Tag: c.Tag, Role: c.Role, Label: c.Label, Type: c.Type, Value: c.Value, Href: c.Href, Checked: c.Checked, Disabled: c.Disabled,
			Selector: s.Mask(it.Selector), Frame: s.Mask(it.place.frame), X: math.Round(it.X), Y: math.Round(it.Y),
		}
	}
	return elements
}

// outline lists headings, landmarks and controls in the page's order, one on a line.
func (s *Session) outline(items []item) string {
	var lines []string
	for _, it := range items[:min(len(items), 2*lowLevelControls)] {
		c := s.shownControl(it)
		line := "- " + cmp.Or(c.Role, c.Tag, "iframe")
		if c.Label != "" {
			line += " " + strconv.Quote(c.Label)
		}
		if c.Checked != nil && *c.Checked {
			line += " [checked]"
		}
		if c.Disabled {
			line += " [disabled]"
		}
		if c.Value != "" {
			line += ": " + strconv.Quote(c.Value)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func (s *Session) frames(items []item) []browser.Frame {
	frames := []browser.Frame{}
	for _, it := range items {
		if f := it.Frame; f != nil && len(frames) < lowLevelControls {
			selector := it.place.enter(nil, f.Selector).frame
			frames = append(frames, browser.Frame{URL: s.show(f.URL, longestURL), Name: s.show(f.Name, longestLabel), Selector: s.Mask(selector)})
		}
	}
	return frames
}
