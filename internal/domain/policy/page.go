package policy

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/request"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

var figure = regexp.MustCompile(`\d+([.,]\d+)*`)

// Repriced reports whether a page has come to offer something else than a person was shown, while a
// purchase or a transfer waited. asked is the page as the question was put, after it had reacted to the click.
func (s *Session) Repriced(asked, now api.PageSummary) bool {
	at := slices.IndexFunc(s.waiting, func(w waiting) bool {
		return w.verdict.effect == browser.Purchase || w.verdict.effect == browser.Transfer
	})
	if at < 0 || len(now.Amounts) == 0 {
		return false
	}
	shown := s.waiting[at].page
	figures := figure.FindAllString(strings.Join(shown.Amounts, " "), -1)
	for _, line := range now.Amounts {
		unknown := func(f string) bool { return !slices.Contains(figures, f) }
		if !slices.Contains(shown.Amounts, line) && (!slices.Contains(asked.Amounts, line) || slices.ContainsFunc(figure.FindAllString(line, -1), unknown)) {
			return true
		}
	}
	return now.Heading != shown.Heading && now.Heading != asked.Heading
}

// Differences says how a question differs from one that a person has said yes to.
func Differences(approved, now api.Details) (changes []api.Difference) {
	note := func(name, was, is string) {
		if was != is {
			changes = append(changes, api.Difference{Name: name, Was: was, Now: is})
		}
	}
	if was, is := approved.Page, now.Page; was != nil && is != nil {
		note("the page's address", was.URL, is.URL)
		note("the page's heading", was.Heading, is.Heading)
		note("the page's amounts", strings.Join(without(was.Amounts, is.Amounts), "; "), strings.Join(without(is.Amounts, was.Amounts), "; "))
	}
	for i := range min(len(approved.Requests), len(now.Requests)) {
		changes = append(changes, request.Compare(&approved.Requests[i], &now.Requests[i])...)
	}
	if len(now.Requests) == 0 {
		for i := range min(len(approved.Form), len(now.Form)) {
			note(now.Form[i].Label, approved.Form[i].Value, now.Form[i].Value)
		}
	}
	return changes
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}

// Grant is the yes that a person gave to a question. id tells it from every other yes.
func Grant(id, person string, d api.Details) *action.Grant {
	g := &action.Grant{ID: id, Fingerprint: d.Fingerprint, Person: person}
	for i := range d.Requests {
		g.Requests = append(g.Requests, key(&d.Requests[i], d.Page))
	}
	return g
}
