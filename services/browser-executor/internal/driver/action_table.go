package driver

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/ramtrail/ramtrail/internal/platform/safecsv"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const (
	// turnPatience is how long a page that has settled has to show other rows, before its Next is taken to have none.
	turnPatience = 3 * time.Second
	// lastTurn is the time that paging leaves of the action's, to answer in.
	lastTurn = 15 * time.Second
)

// tablePage is what one page shows of a table.
type tablePage struct {
	Headers []string
	Rows    [][]string
	// Stated is the count of rows that a grid claims, with its headers.
	Stated int
	// Place tells it from other tables with the same headers.
	Place  int
	Target browser.Target
}

// pager is the control that turns a table's page.
type pager struct {
	Ref          int
	Caption, Tag string
	Usable       bool
	Target       browser.Target

	place place
}

// paging is a table that is being read.
type paging struct {
	tablePage
	// frame is where the table is, and pages what each of its pages showed.
	frame string
	pages [][][]string
	size  int
}

func (j *job) extractTable(ctx context.Context) error {
	var table paging
	h, err := j.aim(ctx, func(h handle) error { return h.call(ctx, "tableAt", j.at(h), &table.tablePage) })
	if err != nil {
		return err
	}
	j.operated(h, table.Target)
	table.frame, table.pages = h.frame, [][][]string{table.Rows}
	if j.a.NextID != "" || j.a.Next != nil {
		if err := j.turnPages(ctx, &table); err != nil {
			return err
		}
	} else if table.Stated > len(table.Rows)+2 {
		j.note(fmt.Sprintf("The grid says that it has about %d rows, and shows %d.", table.Stated-1, len(table.Rows)))
	}
	return j.deliverTable(table.Headers, table.Rows)
}

func (j *job) turnPages(ctx context.Context, table *paging) error {
	next, err := j.firstPager(ctx)
	if err == nil && next == nil {
		j.note("The page has no such control for a next page, so it was taken for the only one.")
	}
	for err == nil && next != nil && next.Usable {
		deadline, bounded := ctx.Deadline()
		switch pages := len(table.pages); {
		case pages == j.a.MaxPages:
			j.note(fmt.Sprintf("The table goes on after the %d pages that were asked for.", pages))
			return nil
		case pages == browser.MaxPages || table.size > largestResult || (bounded && time.Until(deadline) < lastTurn):
			return fault.New(fault.TooLarge, "the table still goes on after %d pages and %d rows", pages, len(table.Rows)).
				Advise("Narrow it with the page's own filters, or set max_pages.")
		}
		var rows [][]string
		if rows, err = j.turnPage(ctx, table, next); err != nil || !table.add(rows) {
			break
		}
		next, err = j.pagerLike(ctx, next)
	}
	return err
}

// add takes in a page's rows, unless it has been seen before. "Show more" keeps the rows before it.
func (t *paging) add(rows [][]string) bool {
	if rows == nil || slices.ContainsFunc(t.pages, func(seen [][]string) bool { return sameRows(seen, rows) }) {
		return false
	}
	last := t.pages[len(t.pages)-1]
	t.pages = append(t.pages, rows)
	if len(rows) > len(last) && sameRows(last, rows[:len(last)]) {
		t.pages[len(t.pages)-2], rows = nil, rows[len(last):]
	}
	for _, row := range rows {
		for _, cell := range row {
			t.size += len(cell)
		}
	}
	t.Rows = append(slices.Clip(t.Rows), rows...)
	return true
}

func sameRows(a, b [][]string) bool { return slices.EqualFunc(a, b, slices.Equal) }

func (j *job) firstPager(ctx context.Context) (next *pager, err error) {
	var h handle
	if j.a.Next == nil {
		if h, err = j.observedControl(j.a.NextID); err == nil {
			err = h.call(ctx, "pagerAt", j.at(h), &next)
		}
	} else if h.place, err = j.enterFrame(ctx, j.a.Next.Frame); err == nil {
		err = about(describe(*j.a.Next), j.query(ctx, h.place, "pagerBy", *j.a.Next, &next))
	}
	if err == nil && next != nil {
		next.place = h.place
		j.operated(h, next.Target)
	}
	return next, err
}

func (j *job) pagerLike(ctx context.Context, last *pager) (next *pager, err error) {
	p, err := j.enterFrame(ctx, last.place.frame)
	if err != nil {
		return nil, err
	}
	err = p.world().call(ctx, "pagerLike", params{"caption": last.Caption, "tag": last.Tag, "ref": last.Ref, "same": p.world() == last.place.world()}, &next)
	if next != nil {
		next.place = p
	}
	return next, err
}

// turnPage clicks the pager, which is judged like any click, and gives the rows that come. It gives none at the table's end.
func (j *job) turnPage(ctx context.Context, table *paging, next *pager) ([][]string, error) {
	j.startOver()
	h := handle{place: next.place, ref: next.Ref, name: fmt.Sprintf("the control %q", next.Caption)}
	at, err := j.check(ctx, h, "aimPointer", params{})
	if at.Target, j.subject = (browser.Target{}), h.name; err == nil {
		err = j.clickAimed(ctx, h, at, stroke{})
	}
	if err != nil {
		return nil, err
	}
	clicked := time.Now()
	for pause := firstRetry; ; pause = min(2*pause, slowestRetry) {
		page, busy, err := j.tableAgain(ctx, table)
		switch waited := time.Since(clicked); {
		case err != nil:
			return nil, err
		case page != nil && len(page.Rows) > 0 && !sameRows(page.Rows, table.pages[len(table.pages)-1]):
			return page.Rows, nil
		case waited > j.timeout() && (busy || page == nil):
			return nil, fault.New(fault.ActionFailed, "page %d of the table did not come within %v of the click on %q", len(table.pages)+1, j.timeout(), next.Caption)
		case waited > turnPatience && !busy && page != nil:
			j.note(fmt.Sprintf("%q gave no other rows after page %d, which was taken for the last.", next.Caption, len(table.pages)))
			return nil, nil
		}
		if err := j.s.waitFor(ctx, pause, func() bool { return false }); err != nil {
			return nil, err
		}
	}
}

// tableAgain reads the table once the page has settled, and says whether more is to come.
func (j *job) tableAgain(ctx context.Context, table *paging) (page *tablePage, busy bool, err error) {
	settling, cancel := context.WithCancel(ctx)
	defer cancel()
	if j.hooks.Waiting != nil {
		defer context.AfterFunc(j.hooks.Waiting, cancel)()
	}
	seen, err := j.settle(settling, nil)
	if settling.Err() != nil && ctx.Err() == nil {
		return nil, false, errPagingWaits()
	} else if err != nil {
		return nil, false, err
	}
	if failure := read(j.s, func() *fault.Error { return j.s.activity.failure }); failure != nil {
		return nil, false, failure
	}
	p, err := j.enterFrame(ctx, table.frame)
	if err == nil {
		err = p.world().call(ctx, "tableLike", params{"headers": table.Headers, "place": table.Place}, &page)
	}
	return page, seen.unanswered || seen.Signs.Parsing, unlessLeft(err)
}

func errPagingWaits() error {
	return fault.New(fault.ActionFailed, "the table was not saved, since turning its page sends a request that needs approval").
		Advise("If that request only reads, have it ruled so, and extract the table again from its first page.")
}

// startOver makes what follows count as an action of its own, so that its requests are not taken for the page's polling.
func (j *job) startOver() {
	j.s.update(func() {
		j.s.actions++
		j.number, j.armed = j.s.actions, nil
		j.s.activity.finish()
	})
}

// deliverTable gives the rows as the result, each an object in the table's order, and as a CSV file.
func (j *job) deliverTable(headers []string, rows [][]string) error {
	lines := append([][]string{headers}, rows...)
	for _, line := range lines {
		for i, cell := range line {
			line[i] = j.s.Mask(cell)
		}
	}
	records := make([]browser.Fields, len(rows))
	for i, row := range rows {
		for column, cell := range row {
			text, _ := json.Marshal(cell) // Any text has a JSON form.
			records[i] = append(records[i], browser.Field{ID: headers[column], Value: text})
		}
	}
	result, err := json.Marshal(records)
	if err == nil {
		err = j.setResult(result)
	}
	if err == nil {
		j.s.deliver(File{Name: fileName(cmp.Or(j.a.As, "table"), ".csv"), Data: safecsv.Encode(lines)})
	}
	return err
}
