package console

import "strings"

// keptCursors bounds an address. From further back, Newer ends at the first page.
const keptCursors = 40

// pager is the links to the neighbours of a page of a list, for the template "pager". Either may be empty.
type pager struct{ Newer, Older string }

// pager keeps the page's filters. A cursor leads only to older items, so the address carries those that led to it.
func (v *visit) pager(nextBefore *string) (p pager) {
	query := v.r.URL.Query()
	before, trail := query.Get("before"), strings.Fields(query.Get("from"))
	link := func(before string, trail []string) string {
		trail = trail[max(0, len(trail)-keptCursors):]
		return home + withQuery(withQuery(v.page(), "before", before), "from", strings.Join(trail, " "))
	}
	switch last := len(trail) - 1; {
	case last >= 0:
		p.Newer = link(trail[last], trail[:last])
	case before != "":
		p.Newer = link("", nil)
	}
	if nextBefore != nil {
		p.Older = link(*nextBefore, append(trail, strings.Fields(before)...))
	}
	return p
}
