package client

import (
	"context"
	"net/http"
	"strconv"

	"github.com/ramtrail/ramtrail/pkg/api"
)

// PutSite stores what the account knows of an origin under a name, in place of any site that had it.
func (c *Client) PutSite(ctx context.Context, name string, site api.Site) (api.SiteAnswer, error) {
	return call[api.SiteAnswer](ctx, c, request{method: http.MethodPut, path: []string{"sites", name}, body: site, repeatable: true})
}

// Site returns a site without its secrets. It can be changed and put back, and keeps them.
func (c *Client) Site(ctx context.Context, name string) (api.SiteAnswer, error) {
	return call[api.SiteAnswer](ctx, c, get(nil, "sites", name))
}

// Sites returns a page of the account's sites, newest first.
func (c *Client) Sites(ctx context.Context, q api.SiteQuery) (api.SiteList, error) {
	return call[api.SiteList](ctx, c, get(values("before", q.Before, "limit", strconv.Itoa(q.Limit)), "sites"))
}

// DeleteSite removes a site.
func (c *Client) DeleteSite(ctx context.Context, name string) error {
	_, err := call[api.Done](ctx, c, request{method: http.MethodDelete, path: []string{"sites", name}})
	return err
}
