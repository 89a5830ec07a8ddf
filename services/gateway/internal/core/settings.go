package core

import (
	"context"
	"net/url"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const maxChatWebhook = 2048

// Settings are an account's rules for approvals, and where it is told of pauses.
func (c *Core) Settings(ctx context.Context, who Caller, accountID string) (api.AccountSettings, error) {
	if err := who.mayManage(accountID); err != nil {
		return api.AccountSettings{}, err
	}
	a, err := c.existing(ctx, accountID)
	if err != nil {
		return api.AccountSettings{}, err
	}
	hook, _ := url.Parse(a.ChatWebhook) // it was checked, or is empty
	return api.AccountSettings{SeparateApprover: a.SeparateApprover, ChatWebhookHost: hook.Host}, nil
}

// ChangeSettings changes those that are given.
func (c *Core) ChangeSettings(ctx context.Context, who Caller, accountID string, change api.AccountSettingsChange) (api.AccountSettings, error) {
	if err := who.mayManage(accountID); err != nil {
		return api.AccountSettings{}, err
	}
	var facts []fact.Fact
	if change.SeparateApprover != nil {
		facts = append(facts, account.ApprovalRuleSet{SeparateApprover: *change.SeparateApprover})
	}
	if change.ChatWebhookURL != nil {
		set, err := c.checkChatWebhook(ctx, strings.TrimSpace(*change.ChatWebhookURL))
		if err != nil {
			return api.AccountSettings{}, err
		}
		facts = append(facts, set)
	}
	if err := c.amend(ctx, who.Actor(), accountID, always(facts...)); err != nil {
		return api.AccountSettings{}, err
	}
	return c.Settings(ctx, who, accountID)
}

// checkChatWebhook never quotes the URL, which is a secret.
func (c *Core) checkChatWebhook(ctx context.Context, address string) (account.ChatWebhookSet, error) {
	u, err := url.Parse(address)
	switch {
	case address == "":
		return account.ChatWebhookSet{}, nil
	case err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" || len(address) > maxChatWebhook:
		return account.ChatWebhookSet{}, invalid("chat_webhook_url must be an http or https URL of %d characters at most", maxChatWebhook)
	}
	if err := c.admission.CheckWebhook(ctx, address); err != nil {
		return account.ChatWebhookSet{}, fault.New(fault.DestinationBlocked, "chat_%v", err)
	}
	return account.ChatWebhookSet{Host: u.Host, Sealed: address}, nil
}
