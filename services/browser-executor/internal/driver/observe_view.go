package driver

import (
	"cmp"
	"net/url"
	"slices"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/pageview"
)

// longestViewValue is above the length from which a value follows its field as text.
const longestViewValue = 2000

// span is a part of a view, by offsets.
type span struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// documentView is what page/view/view.js saw of a document, with nothing masked yet.
type documentView struct {
	Lines   []viewLine
	Skipped int
	// Unmatched says that nothing holds the focus, so these are all the lines.
	More, Unmatched bool
}

type viewLine struct {
	pageview.Line
	Pieces []viewPiece
}

type viewPiece struct {
	Text    string
	Cell    bool
	Control *viewItem
}

// viewItem is an element as a view shows it. Its Label is what a later check compares.
type viewItem struct {
	item
	Name, Shown, Note, Colour string
	// LongestName cuts the name of a control whose content follows it.
	LongestName           int
	Box                   *[4]float64
	ValueFollows, Focused bool
	// Linked says that its address is worth showing.
	Linked bool
}

func (j *job) viewSize() int { return cmp.Or(j.a.MaxChars, pageview.DefaultSize) }

func (v *documentView) eachItem(visit func(*viewItem)) {
	for _, line := range v.Lines {
		for _, piece := range line.Pieces {
			if piece.Control != nil {
				visit(piece.Control)
			}
		}
	}
}

// spliceViews puts the lines of a document's frames where they stand. The frames are given by the index of their items.
func (s *observation) spliceViews(p place, frames []*observation) {
	v := s.View
	if v == nil {
		return
	}
	v.eachItem(func(it *viewItem) { it.place = p })
	matched := !v.Unmatched || slices.ContainsFunc(frames, func(f *observation) bool { return f != nil && f.View != nil && !f.View.Unmatched })
	var lines []viewLine
	for _, line := range v.Lines {
		if line.Frame == "" {
			if !matched || !v.Unmatched {
				lines = append(lines, line)
			}
			continue
		}
		at := slices.IndexFunc(s.Items, func(it item) bool { return it.Frame != nil && it.Frame.ID == line.Frame })
		if at < 0 || frames[at] == nil || frames[at].View == nil {
			line.Pieces = []viewPiece{{Text: "(a frame that cannot be read)"}}
			lines = append(lines, line)
			continue
		}
		frame, inner := s.Items[at].Frame, frames[at].View
		if matched && inner.Unmatched {
			continue
		}
		inner.eachItem(func(it *viewItem) {
			if b := it.Box; b != nil {
				*b = [4]float64{frame.X + b[0]*frame.Scale, frame.Y + b[1]*frame.Scale, b[2] * frame.Scale, b[3] * frame.Scale}
			}
		})
		lines = append(lines, line)
		for _, each := range inner.Lines {
			each.InView, each.Late = each.InView && line.InView, each.Late || line.Late
			lines = append(lines, each)
		}
		if inner.More {
			v.More, lines = true, append(lines, viewLine{Line: pageview.Line{Late: true}})
		}
	}
	v.Lines, v.Unmatched = lines, !matched
}

// maskView masks the lines as one text, since markup may split a secret.
func (s *Session) maskView(v *documentView) {
	var texts []*string
	for _, line := range v.Lines {
		if !line.GoesOn {
			texts = append(texts, new("\n"))
		}
		for i, piece := range line.Pieces {
			switch {
			case piece.Cell:
				texts = append(texts, new(" "))
			case piece.Control != nil:
				texts = append(texts, &piece.Control.Name)
			default:
				texts = append(texts, &line.Pieces[i].Text)
			}
		}
	}
	s.secrets.MaskAcross(texts)
}

// presentView gives the page its view, and its listed controls the same ids.
func (j *job) presentView(seen *observation, listed []item, page *browser.Page) map[string]handle {
	s, v := j.s, seen.View
	s.maskView(v)
	handles := map[string]handle{}
	whole := pageview.Page{Skipped: v.Skipped, More: v.More, Lines: make([]pageview.Line, len(v.Lines))}
	if address, err := url.Parse(seen.URL); err == nil {
		whole.Origin = address.Scheme + "://" + address.Host
	}
	// What a look or a scroll brings into view was there before.
	marksNew := !j.a.Verb.Spec().Looks && j.a.Verb != browser.Scroll || j.a.Verb == browser.Wait
	s.update(func() {
		ids := &j.tab.lasting
		ids.begin(page.PageID, j.tab.worlds)
		identify := func(it *item, c *browser.Control) bool {
			h, isNew := ids.identify(it, c.Label, s.idCounts)
			handles[h.id], c.ID, c.Options = h, h.id, s.shownOptions(it.Choices)
			return isNew
		}
		for i, line := range v.Lines {
			whole.Lines[i] = line.Line
			for _, piece := range line.Pieces {
				shown := pageview.Piece{Text: piece.Text, Cell: piece.Cell}
				if it := piece.Control; it != nil {
					shown.Control = s.viewControl(it)
					shown.Control.New = identify(&it.item, &shown.Control.Control) && marksNew && !line.Late
				}
				whole.Lines[i].Pieces = append(whole.Lines[i].Pieces, shown)
			}
		}
		for i := range listed {
			identify(&listed[i], &page.Controls[i])
		}
		if j.a.Offset == 0 && j.a.Focus == "" && seen.document != nil {
			ids.whole, ids.document = ids.views, seen.document
		}
	})
	unmarkIfMostlyNew(whole.Lines)
	view := pageview.Write(whole, pageview.Request{Offset: j.a.Offset, Size: j.viewSize(), Searched: j.a.Focus != "" && !v.Unmatched})
	page.View, page.NextOffset, page.ViewBreaks = cmp.Or(view.Text, "(nothing to read)"), view.Next, view.Breaks
	if v.Unmatched {
		const notice = "--- nothing on the page matches the focus\n"
		page.View = notice + page.View
		for i := range page.ViewBreaks {
			page.ViewBreaks[i].Bytes += len(notice)
		}
	}
	return handles
}

// unmarkIfMostlyNew drops the marks of a page that has been drawn anew, where they would single out nothing.
func unmarkIfMostlyNew(lines []pageview.Line) {
	const many = 40
	var marked []*pageview.Control
	for _, line := range lines {
		for _, piece := range line.Pieces {
			if piece.Control != nil && piece.Control.New {
				marked = append(marked, piece.Control)
			}
		}
	}
	for _, c := range marked {
		c.New = len(marked) <= many
	}
}

func (s *Session) viewControl(it *viewItem) *pageview.Control {
	c := &pageview.Control{
		Control: s.shownControl(it.item), Kind: it.Kind, Shown: s.show(it.Shown, longestLabel), Note: it.Note,
		Box: it.Box, Colour: s.Mask(it.Colour), ValueFollows: it.ValueFollows, Focused: it.Focused,
	}
	c.Label = s.show(it.Name, cmp.Or(it.LongestName, longestLabel))
	if !it.Secret {
		c.Value = s.show(it.Value, longestViewValue)
	}
	if it.Implicit && (it.Kind != "text" || it.Tag == "input" || it.Tag == "textarea") {
		c.Role = ""
	}
	if !it.Linked {
		c.Href = ""
	}
	return c
}
