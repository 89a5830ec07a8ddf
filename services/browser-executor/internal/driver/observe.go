package driver

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

const (
	agentControls    = 40
	lowLevelControls = 150
	agentChars       = 8000
	lowLevelChars    = 16000
	// secretMargin is read beyond what is shown, so that no cut falls inside a secret.
	secretMargin = 1024
	mostFrames   = 12
	deepestFrame = 4
	// frameMark stands in a document's text for the text of its next frame.
	frameMark = "\x00"
	// outsideDialog is added to the rank of a control that is in no open dialog.
	// Below it, 0 is in view, 1 further down and 2 further up.
	outsideDialog = 3
)

// wanted says how much of a document to read.
type wanted struct {
	Controls int    `json:"controls"`
	Chars    int    `json:"chars"`
	Focus    string `json:"focus,omitempty"`
	LowLevel bool   `json:"lowLevel,omitempty"`
	View     *span  `json:"view,omitempty"`
}

// observation is a document as page/observe/observe.js saw it, with nothing masked yet.
type observation struct {
	URL, Title string
	HTTPStatus int
	// Text is the beginning of a text of Length, or of more if More is set.
	Text   string
	More   bool
	Length int
	// Visible is the text in the viewport.
	Visible string
	Total   int
	Items   []item
	Signs   signs
	View    *documentView

	Missed     string
	Downloads  int
	Complaints []string

	unanswered bool
	document   *world
}

// item is a control, a frame or a line of the outline.
type item struct {
	browser.Control
	point
	Kind      string
	Rank, Ref int
	// Row stands for the words of its row, if only those tell it from a twin.
	Row    int
	Secret bool
	// Implicit says that the role follows from the tag.
	Implicit bool
	Selector string
	Choices  []choice
	Frame    *frameItem

	place place
}

type choice struct {
	id                 string
	Index              int
	Label              string
	Selected, Disabled bool
}

type frameItem struct {
	point
	ID, URL, Name, Selector string
	Scale                   float64
}

func (j *job) maxChars() int {
	if j.a.Agent() {
		return cmp.Or(j.a.MaxChars, agentChars)
	}
	return cmp.Or(j.a.MaxChars, lowLevelChars)
}

func (j *job) wanted() wanted {
	if j.a.Brief {
		return wanted{Chars: signInLength + 1} // The page's status is judged from its beginning.
	}
	// The page counts in UTF-16, where a character may be two.
	w := wanted{Controls: agentControls, Chars: 2*j.a.Offset + j.maxChars() + secretMargin, Focus: j.a.Focus}
	if !j.a.Agent() {
		w.Controls, w.LowLevel = lowLevelControls, true
	} else if j.a.View {
		w.View = &span{From: max(0, j.a.Offset-secretMargin), To: j.a.Offset + j.viewSize() + secretMargin}
	}
	return w
}

// observe reads a document, and puts what its frames hold where they stand.
func (j *job) observe(ctx context.Context, p place, want *wanted) (*observation, error) {
	seen := &observation{document: p.world()}
	if err := p.world().ask(ctx, "look", j.lookParams(want), seen); err != nil {
		return nil, err
	}
	inner := make([]*observation, len(seen.Items))
	var frames sync.WaitGroup
	entered := 0
	for i := range seen.Items {
		it := &seen.Items[i]
		if it.place = p; it.Frame == nil || len(p.path) > deepestFrame || entered >= mostFrames {
			continue
		}
		entered++
		frames.Go(func() { inner[i] = j.observeFrame(ctx, p, it.Frame, want) })
	}
	frames.Wait()
	seen.spliceViews(p, inner)
	seen.splice(inner)
	return seen, ctx.Err()
}

// observeFrame gives nil for a frame that is hung or has no document: the rest of the page still counts.
func (j *job) observeFrame(ctx context.Context, outer place, frame *frameItem, want *wanted) *observation {
	ctx, cancel := context.WithTimeout(ctx, scriptPatience+framePatience)
	defer cancel()
	w, err := j.tab.world(ctx, frame.ID)
	if err != nil || w.hung.Load() {
		return nil
	}
	if want != nil && want.View != nil {
		// Where the frame begins in the view is not known yet.
		want = new(*want)
		want.View = &span{To: want.View.To}
	}
	seen, _ := j.observe(ctx, outer.enter(w, frame.Selector), want)
	if seen == nil && ctx.Err() != nil && !w.hung.Swap(true) {
		go func() {
			defer w.hung.Store(false)
			_, _ = w.run(context.WithoutCancel(ctx), params{"functionDeclaration": "() => {}"})
		}()
	}
	return seen
}

// splice joins a document with its frames, given by the index of their items.
func (s *observation) splice(frames []*observation) {
	var text strings.Builder
	var items []item
	rest := s.Text
	for i, it := range s.Items {
		items = append(items, it)
		if it.Frame == nil {
			continue
		}
		before, after, marked := strings.Cut(rest, frameMark)
		text.WriteString(before)
		rest = after
		frame := frames[i]
		if frame == nil {
			rest = strings.TrimPrefix(rest, "\n")
			continue
		}
		if marked {
			text.WriteString(frame.Text)
		}
		if it.Rank%outsideDialog == 0 {
			s.Visible += "\n" + frame.Visible
		}
		it.Frame.URL = frame.URL
		s.More, s.Length, s.Total = s.More || frame.More, s.Length+frame.Length, s.Total+frame.Total
		s.Signs.include(frame.Signs, it.Rank < outsideDialog)
		for _, inner := range frame.Items {
			inner.Rank = rankWithin(it.Rank, inner.Rank)
			inner.point = point{it.Frame.X + inner.X*it.Frame.Scale, it.Frame.Y + inner.Y*it.Frame.Scale}
			items = append(items, inner)
		}
	}
	s.Items, s.Text = items, strings.TrimSpace(text.String()+rest)
}

// rankWithin ranks a frame's control on the page: it is in a dialog if its
// frame is, and in view only if both are.
func rankWithin(frame, control int) int {
	const besideFocus = 2 * outsideDialog
	where := cmp.Or(frame%outsideDialog, control%outsideDialog)
	return control/besideFocus*besideFocus + frame/outsideDialog*outsideDialog + where
}
