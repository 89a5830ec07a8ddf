package console

import (
	"slices"
	"time"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

var _ = register(section{Title: "Inbox", Path: "/inbox", Order: 10, Routes: []route{get("/inbox", core.Read, inboxPage)}})

// inboxItem is one thing that waits for a person.
type inboxItem struct {
	// Link is where it is resolved. Needs is a word or two for a badge.
	Title, Words, Needs, Link string
	Since                     time.Time
	// Right is what resolving it takes.
	Right core.Right
	RunID string
}

// inbox is all that waits for a person, longest first.
func (v *visit) inbox() (items []inboxItem, err error) {
	runs, err := v.core.WaitingRuns(v.ctx, v.who)
	for _, r := range runs {
		item := inboxItem{
			Title: titleOf(r), Words: summaryOf(r), Needs: standingOf(r).Words, Link: home + "/runs/" + r.ID + "/intervention",
			Since: r.UpdatedAt, Right: core.Operate, RunID: r.ID,
		}
		if need := r.RequiredAction; need != nil && need.Type == api.NeedApproval && (need.Approved == nil || v.who.May(core.Approve) == nil) {
			item.Right = core.Approve
		}
		items = append(items, item)
	}
	for _, s := range sections {
		if s.Inbox != nil && err == nil {
			var more []inboxItem
			more, err = s.Inbox(v)
			items = append(items, more...)
		}
	}
	slices.SortStableFunc(items, func(a, b inboxItem) int { return a.Since.Compare(b.Since) })
	return items, err
}

func inboxPage(v *visit) error {
	items, err := v.inbox()
	if err != nil {
		return err
	}
	var page struct{ Yours, Others []inboxItem }
	for _, item := range items {
		if v.who.May(item.Right) == nil {
			page.Yours = append(page.Yours, item)
		} else {
			page.Others = append(page.Others, item)
		}
	}
	return v.show("inbox", page)
}
