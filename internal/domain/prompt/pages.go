package prompt

import (
	"slices"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

func (h *history) newestPage() *browser.Page {
	for _, e := range slices.Backward(h.entries) {
		if e.view.page != nil {
			return e.view.page
		}
	}
	return nil
}

func (h *history) wholePages() (count int) {
	for _, e := range h.entries {
		if e.bulk() > 0 && e.view.changes == "" {
			count++
		}
	}
	return count
}

// current is the index of the newest entry that shows a page from its top, or -1.
func (h *history) current() int {
	for i, e := range slices.Backward(h.entries) {
		if e.view.fromTop() {
			return i
		}
	}
	return -1
}

// base finds the page as the model knew it before an entry, and how many bytes
// of changes it has read since it saw that page whole.
func (h *history) base(at int) (page *browser.Page, changed int) {
	for _, e := range slices.Backward(h.entries[:at]) {
		if !e.view.fromTop() {
			continue
		}
		if page == nil {
			page = e.view.page
		}
		if e.view.changes == "" {
			return page, changed
		}
		changed += len(e.view.changes)
	}
	return nil, 0
}

// show writes the views from one entry up to another, which share the room for pages.
func (h *history) show(from, to int) {
	room, last := h.pageRoom(), -1
	var whole []int
	for i := from; i < to; i++ {
		e := &h.entries[i]
		if e.view.empty() {
			continue
		}
		e.view.changes = ""
		if base, changed := h.base(i); base != nil {
			// A page is shown whole again once its changes add up to as much.
			if text := e.view.changesSince(base); len(text) < min(e.view.size()*3/4, room/2) && changed+len(text) < max(e.view.size(), room/8) {
				e.view.changes = text
			}
		}
		switch {
		case e.view.changes != "":
			e.Text, room = e.Text[:e.head]+"\n"+e.view.changes, room-len(e.view.changes)
		case last >= 0 && h.entries[last].Image == "" && e.view.repeats(h.entries[last].view):
			h.entries[last].shrink()
			whole = append(slices.DeleteFunc(whole, func(each int) bool { return each == last }), i)
		default:
			whole = append(whole, i)
		}
		last = i
	}
	for _, i := range whole {
		e := &h.entries[i]
		e.Text = e.Text[:e.head] + "\n" + e.view.render(room/len(whole))
	}
}

// rebase mends the entries that tell changes to a page which a compaction has taken away.
// Those before the newest page and the unseen entries go too, and the first of the rest is shown whole.
func (h *history) rebase(unseen int) {
	kept := min(unseen, h.current())
	for i := range h.entries {
		e := &h.entries[i]
		if base, _ := h.base(i); e.view.changes == "" || base != nil {
			continue
		}
		if h.rewritten(i); i >= kept {
			h.show(i, len(h.entries))
			return
		}
		e.shrink()
	}
}
