package console

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

var _ = register(section{Title: "Runs", Order: 20, Routes: []route{get("", core.Read, runsPage), get("/{$}", core.Read, runsPage)}})

// shownWaiting is how many of the inbox's items stand above the list.
const shownWaiting = 5

type runsList struct {
	Runs      []api.Run
	Computers []api.Computer
	Waiting   []inboxItem
	// MoreWaiting counts the inbox's items that are not shown.
	MoreWaiting int
	Filtered    bool
	Pager       pager
	NameOf      func(id string) string
}

func runsPage(v *visit) error {
	computers, err := v.core.Computers(v.ctx, v.who)
	if err != nil {
		return err
	}
	page := runsList{Computers: computers.Computers, NameOf: v.nameOf}
	if err := v.findRuns(&page); fault.Is(err, fault.InvalidRequest) || fault.Is(err, fault.NotFound) {
		page.Filtered = true
		v.report(err)
	} else if err != nil {
		return err
	}
	if !page.Filtered {
		if page.Waiting, err = v.inbox(); err != nil {
			return err
		}
		page.MoreWaiting, page.Waiting = max(0, len(page.Waiting)-shownWaiting), page.Waiting[:min(len(page.Waiting), shownWaiting)]
		page.Runs = slices.DeleteFunc(page.Runs, func(r api.Run) bool {
			return slices.ContainsFunc(page.Waiting, func(w inboxItem) bool { return w.RunID == r.ID })
		})
	}
	return v.show("runs", page)
}

// findRuns lists the runs that the address asks for. It takes the filters of GET /api/runs.
func (v *visit) findRuns(page *runsList) error {
	field := func(name string) string { return strings.TrimSpace(v.r.FormValue(name)) }
	q := api.RunQuery{Before: field("before"), Status: api.Status(strings.ToLower(field("status"))), ComputerID: field("computer_id"), Search: field("q")}
	since, badSince := readTime("From", field("since"), field("zone"), false)
	until, badUntil := readTime("To", field("until"), field("zone"), true)
	limit, badLimit := strconv.Atoi(cmp.Or(field("limit"), "0"))
	if badLimit != nil {
		badLimit = fault.New(fault.InvalidRequest, "limit must be a whole number")
	}
	if err := cmp.Or(badSince, badUntil, badLimit); err != nil {
		return err
	}
	q.Since, q.Until = since, until
	page.Filtered, q.Limit = q != api.RunQuery{}, limit

	// A run that was continued is told in the story of the one that goes on from it.
	keep := func(r api.Run) bool { return r.Status != api.Continued }
	switch q.Status {
	case api.Failed:
		q.Status, keep = "", func(r api.Run) bool {
			return r.Status == api.Failed || (r.Status == api.Completed && r.Result.Outcome == api.OutcomeFailure)
		}
	case api.Continued:
		keep = nil
	default:
	}
	list, err := v.core.FindRuns(v.ctx, v.who, q, keep)
	page.Runs, page.Pager = list.Runs, v.pager(list.NextBefore)
	return err
}

// readTime takes a time as the API does, or a day of the reader's zone as a date field sends it. A last day counts whole.
func readTime(label, text, zone string, last bool) (time.Time, error) {
	place, err := time.LoadLocation(zone)
	if err != nil {
		place = time.UTC
	}
	if day, err := time.ParseInLocation(time.DateOnly, text, place); text == "" || (err == nil && !last) {
		return day, nil
	} else if err == nil {
		return day.AddDate(0, 0, 1).Add(-time.Microsecond), nil
	}
	// The plus sign of an offset arrives as a space unless it was escaped.
	at, err := time.Parse(time.RFC3339, strings.ToUpper(strings.ReplaceAll(text, " ", "+")))
	if err != nil {
		return at, fault.New(fault.InvalidRequest, "“%s” must be a day such as 2030-01-31, or a time such as 2030-01-31T09:00:00Z", label)
	}
	return at, nil
}
