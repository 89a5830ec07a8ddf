package core

import (
	"context"
	"net/url"

	"github.com/ramtrail/ramtrail/internal/usecase/google"
)

// GoogleCallback is the path to which Google sends a person back.
const GoogleCallback = "/console/connections/google/callback"

// BeginConnection starts a consent, and returns the URL to send the person to. No key can start one.
func (c *Core) BeginConnection(ctx context.Context, who Caller, scopes []string) (google.Attempt, string, error) {
	if err := first(who.inPerson(), who.May(Operate)); err != nil {
		return google.Attempt{}, "", err
	}
	return c.google.Begin(ctx, c.PublicURL+GoogleCallback, scopes)
}

// FinishConnection stores what a consent granted, and returns the scopes that the person withheld.
func (c *Core) FinishConnection(ctx context.Context, who Caller, attempt google.Attempt, query url.Values) ([]string, error) {
	if err := first(who.inPerson(), who.May(Operate)); err != nil {
		return nil, err
	}
	return c.google.Finish(ctx, who.Actor(), who.Account, attempt, query)
}

// Disconnect ends a connection here whatever Google says, and reports whether Google confirmed it.
func (c *Core) Disconnect(ctx context.Context, who Caller, id string) (confirmed bool, err error) {
	if err := first(who.inPerson(), who.May(Operate)); err != nil {
		return false, err
	}
	return c.google.Revoke(ctx, who.Actor(), who.Account, id)
}
