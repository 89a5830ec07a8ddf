package pageview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

// Sizes are in bytes.
const (
	// DefaultSize leaves room within 16 KB for what is said around a view, and lets three fit a model's default context.
	DefaultSize = 14000
	// A menu folds if it is longer than longMenu, and a run of links that is not marked as one, than longLinks.
	longMenu, longLinks = 2000, 4000
	// A folded menu keeps its first keptOfMenu, and names what fits in namedOfMenu.
	keptOfMenu, namedOfMenu = 600, 400
	betweenBreaks           = 400
	onScreenHeading         = "--- further on, and on the screen now\n"
)

// Page is the lines that were read of a page, with nothing secret in them.
type Page struct {
	Lines []Line
	// Skipped is the weight of the lines before these. More says that there are others after them.
	Skipped int
	More    bool
	Origin  string
}

// Request says which piece of a page to write.
type Request struct {
	Offset, Size int
	// Searched says that the lines were picked by a focus, and are wanted with every detail.
	Searched bool
}

// View is a piece of a page. Next is the offset of the next, or 0.
type View struct {
	Text   string
	Next   int
	Breaks []browser.ViewBreak
}

// draft is a view that may still be too long.
type draft struct {
	lines []Line
	texts []string
	// starts has each line's offset, and last the offset after them. Head counts the lines that are not late.
	starts []int
	head   int
}

// Write fits a page into a size. It gives up the addresses of links once the page
// fills half of that, then long menus, and only then cuts the text.
func Write(page Page, r Request) View {
	d := newDraft(page, r.Offset)
	writer := lineWriter{origin: page.Origin, hrefs: true, searched: r.Searched}
	over := func() bool { return page.More || sizeOf(d.texts) > r.Size }
	if d.texts = writer.write(d.lines); (page.More || sizeOf(d.texts) > r.Size/2) && !r.Searched {
		writer.hrefs = false
		d.texts = writer.write(d.lines)
		if r.Offset == 0 && over() {
			d.foldMenus(sizeOf(d.texts)-r.Size, page.More)
		}
	}
	end, onScreen := d.fitting(r.Size), ""
	if r.Offset == 0 && !r.Searched && d.onScreen(end, r.Size/2) != "" {
		onScreen = d.onScreen(d.fitting(r.Size/2), r.Size/2)
		end = d.fitting(r.Size - len(onScreen))
		onScreen = d.onScreen(end, len(onScreen))
	}
	v := View{Breaks: d.breaks(end)}
	v.Text = strings.TrimSuffix(strings.Join(d.texts[:end], "")+onScreen, "\n")
	if most := max(r.Size, DefaultSize); len(v.Text) > most {
		v.Text = strings.ToValidUTF8(v.Text[:most-len("…")], "") + "…"
	}
	if (page.More || end < len(d.lines)) && d.starts[end] > r.Offset {
		v.Next = d.starts[end]
	}
	return v
}

func newDraft(page Page, offset int) *draft {
	d, at := &draft{}, page.Skipped
	var late []Line
	for _, line := range page.Lines {
		// A frame's lines may end early, and nothing after that has an offset.
		if line.Late || len(late) > 0 {
			late = append(late, line)
			continue
		}
		if at+line.Weight > offset {
			d.lines, d.starts = append(d.lines, line), append(d.starts, at)
		}
		at += line.Weight
	}
	d.head, d.starts, d.lines = len(d.lines), append(d.starts, at), append(d.lines, late...)
	return d
}

func sizeOf(texts []string) (size int) {
	for _, text := range texts {
		size += len(text)
	}
	return size
}

// fitting counts the first lines that fit. One always does, so that paging gets on.
func (d *draft) fitting(size int) int {
	left := size
	for i, text := range d.texts[:d.head] {
		if len(text) > left && left < size {
			return i
		}
		left -= len(text)
	}
	return d.head
}

// onScreen gives the lines in view from an index on. If not all fit, it gives
// the last, since what comes last in a document lies on top.
func (d *draft) onScreen(from, size int) string {
	var texts []string
	size -= len(onScreenHeading)
	for i := len(d.lines) - 1; i >= from; i-- {
		if !d.lines[i].InView || d.texts[i] == "" {
			continue
		}
		if size -= len(d.texts[i]); size < 0 {
			break
		}
		texts = append(texts, d.texts[i])
	}
	slices.Reverse(texts)
	return mark(len(texts) > 0, onScreenHeading+strings.Join(texts, ""))
}

func (d *draft) breaks(end int) (breaks []browser.ViewBreak) {
	size, last := 0, 0
	for i := range max(end-1, 0) {
		if size += len(d.texts[i]); size-last >= betweenBreaks {
			breaks, last = append(breaks, browser.ViewBreak{Bytes: size - 1, Offset: d.starts[i+1]}), size
		}
	}
	return breaks
}

// menu is a run of lines of navigation.
type menu struct{ from, to, size int }

func (d *draft) longMenus() (menus []menu) {
	folds := func(line Line) bool {
		return line.Links || (line.Menu && !slices.ContainsFunc(line.Pieces, func(p Piece) bool {
			return p.Control != nil && strings.HasPrefix(p.Control.ID, "field")
		}))
	}
	for from := 0; from < d.head; from++ {
		to := from
		for to < d.head && (folds(d.lines[to]) || d.texts[to] == "") {
			to++
		}
		// Links that nothing follows are what the page is about.
		size, marked := sizeOf(d.texts[from:to]), slices.ContainsFunc(d.lines[from:to], func(line Line) bool { return line.Menu })
		if to < d.head && (size > longLinks || (marked && size > longMenu)) {
			menus = append(menus, menu{from, to, size})
		}
		from = to
	}
	return menus
}

// foldMenus frees so many bytes, or all that it can, from the longest menus first.
func (d *draft) foldMenus(excess int, all bool) {
	menus := d.longMenus()
	slices.SortStableFunc(menus, func(a, b menu) int { return cmp.Compare(b.size, a.size) })
	for _, m := range menus {
		keep := keptOfMenu
		if !all {
			keep = max(keep, m.size-excess-2*namedOfMenu)
		}
		if !all && excess <= 0 {
			return
		}
		from := m.from
		for ; from < m.to-1 && keep >= len(d.texts[from]); from++ {
			keep -= len(d.texts[from])
		}
		summary := d.summary(from, m.to)
		excess -= sizeOf(d.texts[from:m.to]) - len(summary)
		clear(d.texts[from:m.to])
		d.texts[from] = summary
	}
}

func (d *draft) summary(from, to int) string {
	var names []string
	count, room := 0, namedOfMenu
	for _, line := range d.lines[from:to] {
		for _, p := range line.Pieces {
			if p.Control == nil {
				continue
			}
			count++
			if room -= len(p.Control.Label) + len(", "); room > 0 {
				names = append(names, plain(p.Control.Label))
			}
		}
	}
	return fmt.Sprintf("(%d more links are folded: %s%s. Snapshot with offset %d lists them.)\n",
		count, strings.Join(names, ", "), mark(len(names) < count, ", …"), max(d.starts[from], 1))
}
