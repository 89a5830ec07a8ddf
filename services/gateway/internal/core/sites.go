package core

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/site"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// mayKeepSites says who may change a site. Its reads pass a read-only run and need no approval.
func mayKeepSites(who Caller) error {
	switch {
	case who.Restricted:
		return fault.New(fault.Forbidden, "a restricted key may not change a site").Advise("Ask a person to, in the console.")
	case who.NeedsApprover && who.May(Manage) != nil:
		return fault.New(fault.Forbidden, "this account requires another person's approval, so only an owner may change a site")
	}
	return who.May(Operate)
}

// PutSite stores a site under a name, in place of any that had it.
func (c *Core) PutSite(ctx context.Context, who Caller, name string, given api.Site) (api.SiteAnswer, error) {
	return c.ChangeSite(ctx, who, name, func(s *api.Site) error { *s = given; return nil })
}

// ChangeSite stores what change makes of a site, which is empty if it is new. No ruling that is made meanwhile is lost.
func (c *Core) ChangeSite(ctx context.Context, who Caller, name string, change func(*api.Site) error) (api.SiteAnswer, error) {
	err := mayKeepSites(who)
	if err == nil {
		err = c.amend(ctx, who.Actor(), who.Account, func(a *account.Account) ([]fact.Fact, error) {
			was, _ := a.Site(strings.TrimSpace(name))
			was.Reads, was.Quiet = slices.Clone(was.Reads), slices.Clone(was.Quiet)
			if err := change(&was.Site); err != nil {
				return nil, err
			}
			stored, err := site.Put(a, name, was.Site)
			return fact.List(stored), err
		})
	}
	if err != nil {
		return api.SiteAnswer{}, err
	}
	return c.Site(ctx, who, name)
}

// Site is one of the account's sites, without its secrets.
func (c *Core) Site(ctx context.Context, who Caller, name string) (api.SiteAnswer, error) {
	a, err := c.readable(ctx, who)
	if err != nil {
		return api.SiteAnswer{}, err
	}
	stored, ok := a.Site(strings.TrimSpace(name))
	if !ok {
		return api.SiteAnswer{}, noSuch("site", name)
	}
	return api.SiteAnswer{Site: stored.Site}, nil
}

// Sites is a page of the account's sites, newest first.
func (c *Core) Sites(ctx context.Context, who Caller, q api.SiteQuery) (api.SiteList, error) {
	list, limit := api.SiteList{Sites: []api.Site{}}, cmp.Or(q.Limit, api.DefaultRunsLimit)
	a, err := c.readable(ctx, who)
	if err := first(err, between("limit", limit, 1, api.MaxRunsLimit)); err != nil {
		return list, err
	}
	end := len(a.Sites)
	if q.Before != "" {
		if end = slices.IndexFunc(a.Sites, func(s account.SiteStored) bool { return strings.EqualFold(s.Name, q.Before) }); end < 0 {
			return list, invalid("before names no site; list from the beginning again")
		}
	}
	start := max(0, end-limit)
	for _, stored := range slices.Backward(a.Sites[start:end]) {
		list.Sites = append(list.Sites, stored.Site)
	}
	if start > 0 {
		list.NextBefore = new(a.Sites[start].Name)
	}
	return list, nil
}

// DeleteSite removes a site.
func (c *Core) DeleteSite(ctx context.Context, who Caller, name string) error {
	if err := mayKeepSites(who); err != nil {
		return err
	}
	return c.amend(ctx, who.Actor(), who.Account, func(a *account.Account) ([]fact.Fact, error) {
		stored, ok := a.Site(strings.TrimSpace(name))
		if !ok {
			return nil, noSuch("site", name)
		}
		return fact.List(account.SiteDeleted{Name: stored.Name}), nil
	})
}
