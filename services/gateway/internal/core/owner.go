package core

import (
	"context"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/presence"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// Welcome gives whoever runs this process the owner's account, with a computer
// and two keys, and makes what is missing in one commit. The keys that they had
// stay if they are live. If they had none that is, they get a sign-in link too.
func (c *Core) Welcome(ctx context.Context, had api.ClientKeys) (config api.ClientConfig, link api.Link, err error) {
	id := account.ID(Owner)
	s, err := c.loadAccount(ctx, id)
	if err != nil {
		return config, link, err
	}
	err = s.Decide(ctx, c.node.Actor(presence.Gateway), func(a *account.Account) (facts []fact.Fact, _ error) {
		if !a.Exists() {
			facts = fact.List(account.Created{Name: Owner}, newWebhookSecret(),
				account.ComputerAdded{ID: node.RandomID(computerPrefix), Label: "Main computer", Pool: api.DefaultPool})
		}
		keep := func(secret string, purpose api.Purpose) string {
			if _, live := a.Key(account.Digest(secret)); !live {
				var issued account.KeyIssued
				issued, secret = newKey(id, api.KeyRequest{Purpose: purpose, Label: api.ClientFile})
				facts = append(facts, issued)
			}
			return secret
		}
		config.Keys, link = api.ClientKeys{Admin: keep(had.Admin, api.Admin), Runner: keep(had.Runner, api.Runner)}, api.Link{}
		if config.Keys.Admin != had.Admin && config.Keys.Runner != had.Runner {
			var issued account.LinkIssued
			issued, link = c.newLink(id, "")
			if a.Exists() {
				issued.Person = a.Owners()[0].ID
			}
			facts = append(facts, issued)
		}
		return facts, nil
	})
	if err == nil && len(s.State.Computers) > 0 {
		config.AccountID, config.ComputerID = id, s.State.Computers[0].ID
	}
	return config, link, err
}
