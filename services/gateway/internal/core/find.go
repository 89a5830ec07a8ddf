package core

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/ramtrail/ramtrail/internal/domain/narrate"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/streams"
)

const (
	// maxScanned bounds the runs that one page of a search looks through. Its cursor goes on from there.
	maxScanned = 20_000
	scanChunk  = 1000
	maxSearch  = 500
	// maxCounted bounds the count of waiting runs that stands on every page.
	maxCounted = 100
)

// FindRuns is Runs, of those runs that keep accepts. A nil keep accepts all.
func (c *Core) FindRuns(ctx context.Context, who Caller, q api.RunQuery, keep func(api.Run) bool) (api.RunList, error) {
	list := api.RunList{Runs: []api.Run{}}
	before, err := c.checkQuery(ctx, who, q)
	if err := first(err, checkText("q", q.Search, maxSearch)); err != nil {
		return list, err
	}
	words := strings.Fields(folded(q.Search))
	var next *readmodel.Place
	rows, err := current(ctx, c, streams.Runs, "", func(ctx context.Context) (rows []api.Run, err error) {
		rows, next, err = c.scan(ctx, who.Account, q, before, func(r api.Run) bool { return (keep == nil || keep(r)) && mentions(r, words) })
		return rows, err
	})
	if next != nil {
		list.NextBefore = new(fmt.Sprintf(cursorForm, next.Time, next.Seq))
	}
	for i := 0; i < len(rows) && err == nil; i++ {
		var answer api.RunAnswer
		answer, err = c.answer(ctx, who, rows[i])
		list.Runs = append(list.Runs, answer.Run)
	}
	return list, err
}

// scan reads a page of the runs that match, and where the next page begins if there may be one.
func (c *Core) scan(ctx context.Context, accountID string, q api.RunQuery, at readmodel.Place, matches func(api.Run) bool) (page []api.Run, next *readmodel.Place, _ error) {
	limit := cmp.Or(q.Limit, api.DefaultRunsLimit)
	q.Limit = limit + 1
	for scanned := 0; scanned < maxScanned; q.Limit = min(4*q.Limit, scanChunk) {
		rows, err := c.db.Runs(ctx, accountID, q, at)
		if err != nil {
			return nil, nil, err
		}
		for _, row := range rows {
			if found := matches(row.Run); found && len(page) == limit {
				return page, &at, nil
			} else if found {
				page = append(page, row.Run)
			}
			at = row.Place()
		}
		if scanned += len(rows); len(rows) < q.Limit {
			return page, nil, nil
		}
	}
	return page, &at, nil
}

// mentions reports whether each word is in what a run was asked, or in what it has to say.
func mentions(r api.Run, words []string) bool {
	if len(words) == 0 {
		return true
	}
	texts := []string{r.ID, r.RootRunID, r.IdempotencyKey, r.Prompt, r.StartURL, r.Recipe, r.BatchID, narrate.Readable(r.Metadata)}
	if r.Result != nil {
		texts = append(texts, r.Result.Code, r.Result.Summary, narrate.Readable(r.Result.Data))
	}
	text := folded(strings.Join(texts, "\n"))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

func folded(text string) string { return cases.Fold().String(norm.NFKC.String(text)) }

// WaitingRuns are the account's runs that wait for a person.
func (c *Core) WaitingRuns(ctx context.Context, who Caller) (waiting []api.Run, _ error) {
	if err := who.May(Observe); err != nil {
		return nil, err
	}
	rows, err := c.openRuns(ctx, who.Account, "", api.Waiting, api.Preparing)
	for i := 0; i < len(rows) && err == nil; i++ {
		if r := rows[i].Run; r.Stopped() {
			waiting, err = append(waiting, r), c.checkReady(ctx, who, r)
		}
	}
	return waiting, err
}

// CountWaiting counts the paused runs, up to a hundred. It is for a glance: it waits for nothing, and is 0 if it fails.
func (c *Core) CountWaiting(ctx context.Context, who Caller) int {
	rows, _ := c.db.Runs(ctx, who.Account, api.RunQuery{Status: api.Waiting, Limit: maxCounted}, readmodel.Place{})
	return len(rows)
}
