package core

import (
	"context"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/site"
)

// rememberRuling gives the account the rule that a yes to request_read stands for. It comes
// before the run's own record of the yes, so that no continuation can start without the rule.
func (c *Core) rememberRuling(ctx context.Context, who Caller, id, fingerprint string) error {
	s, err := c.loadRun(ctx, who.Account, id)
	if err != nil || !s.State.AsksToRead() {
		return err
	}
	if facts, err := s.State.Decide(who.Person, fingerprint, true); err != nil || len(facts) == 0 {
		return err
	}
	asked := s.State.Need.Details
	rule := *asked.Rule
	rule.RuledBy = who.Name
	return c.amend(ctx, who.Actor(), who.Account, func(a *account.Account) ([]fact.Fact, error) { return site.Rule(a, asked.Origin, rule, id) })
}
