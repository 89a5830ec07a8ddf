package driver

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

const (
	// mostViews is how many observations back a page id still works: more than one reply has calls.
	mostViews = 64
	// Past mostLasting ids, a tab forgets those that it has not shown lately.
	mostLasting = 50000
)

// idCounts numbers a session's ids by kind, so that none ever stands for two elements.
type idCounts map[string]int

func (c idCounts) next(prefix string) string {
	series := prefix
	if prefix == "field" || prefix == "link" {
		series = "button"
	}
	c[series]++
	return prefix + "-" + strconv.Itoa(c[series])
}

// prefixOf gives the beginning of the id of a kind of element.
func prefixOf(kind string) string {
	if slices.Contains([]string{"button", "link", "table", "pane"}, kind) {
		return kind
	}
	return "field"
}

// lastingIDs are the ids of a tab's views. The session's lock guards them.
type lastingIDs struct {
	byElement map[elementKey]*lastingID
	byID      map[string]*lastingID
	// views counts the views, and pages has the number of each recent one by its page id.
	views int
	pages map[string]int
	// whole is the number of the last view from the top of the page, and document what it showed.
	whole    int
	document *world
}

type elementKey struct {
	world *world
	ref   int
}

// lastingID is an element, and the views in which it was last shown and last read differently.
type lastingID struct {
	handle
	label          string
	row            int
	options        map[string]string
	shown, changed int
}

// begin starts a view, and forgets the elements of documents that are gone.
func (l *lastingIDs) begin(pageID string, worlds map[string]*world) {
	if l.byID == nil {
		l.byElement, l.byID, l.pages = map[elementKey]*lastingID{}, map[string]*lastingID{}, map[string]int{}
	}
	l.views++
	l.pages[pageID] = l.views
	maps.DeleteFunc(l.pages, func(_ string, view int) bool { return view <= l.views-mostViews })
	crowded := len(l.byID) > mostLasting
	for key, known := range l.byElement {
		if worlds[key.world.frame] != key.world || (crowded && known.shown < l.views-1) {
			delete(l.byElement, key)
			delete(l.byID, known.id)
		}
	}
}

// identify gives an element its id, and its options theirs. It reports whether the last whole view lacked it.
func (l *lastingIDs) identify(it *item, label string, counts idCounts) (h handle, isNew bool) {
	key := elementKey{it.place.world(), it.Ref}
	known := l.byElement[key]
	if known == nil {
		known = &lastingID{handle: handle{id: counts.next(prefixOf(it.Kind))}, options: map[string]string{}}
		l.byElement[key], l.byID[known.id] = known, known
	} else if known.label != it.Label || known.href != it.Href || (known.row != 0 && it.Row != 0 && known.row != it.Row) {
		known.changed = l.views
	}
	// An option is known by its words, since a select may be filled anew.
	twins := map[string]int{}
	for i, c := range it.Choices {
		twins[c.Label]++
		name := fmt.Sprint(twins[c.Label], " ", c.Label)
		if known.options[name] == "" {
			known.options[name] = counts.next("option")
		}
		it.Choices[i].id = known.options[name]
	}
	if known.shown == l.views {
		return known.handle, false
	}
	isNew = known.shown < l.whole && it.place.path[0] == l.document
	known.handle = handle{place: it.place, ref: it.Ref, id: known.id, name: fmt.Sprintf("%s %q", known.id, label), href: it.Href, choices: it.Choices}
	known.label, known.row, known.shown = it.Label, cmp.Or(it.Row, known.row), l.views
	return known.handle, isNew
}

// observedControl returns the control that an id stands for in the page that the action names.
// That must be the tab's newest page, or a recent view since which the control has not changed.
func (j *job) observedControl(id string) (h handle, err error) {
	j.s.mu.Lock()
	defer j.s.mu.Unlock()
	newest := j.tab.observed
	page := cmp.Or(j.a.PageID, newest.pageID)
	view, viewed := j.tab.lasting.pages[page]
	h, listed := newest.controls[id]
	switch known := j.tab.lasting.byID[id]; {
	case viewed && known != nil && known.changed > view:
		return handle{}, fault.New(fault.StaleReference, "%s has changed since you saw it", known.name)
	case viewed && known != nil:
		return known.handle, nil
	case !viewed && (page == "" || page != newest.pageID):
		return handle{}, fault.New(fault.StaleReference, "%s belongs to an older observation of the page", id)
	case viewed || !listed:
		return handle{}, fault.New(fault.StaleReference, "the page has no control %q", id)
	}
	return h, nil
}
