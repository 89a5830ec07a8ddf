package console

import (
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

var _ = register(section{
	Title: "Settings", Path: "/settings", Order: 240,
	Done: map[string]string{"settings": "The settings were saved.", "rotated": "The webhook secret was replaced."},
	Routes: []route{
		get("/settings", core.Manage, settingsPage),
		post("/settings/approvals", core.Manage, setApprovalRule, settingsPage),
		post("/settings/chat", core.Manage, setChatWebhook, settingsPage),
		post("/account/webhook-secret", core.Manage, rotateWebhookSecret, settingsPage),
	},
})

func settingsPage(v *visit) error {
	settings, err := v.core.Settings(v.ctx, v.who, v.who.Account)
	if err != nil {
		return err
	}
	secret, err := v.core.WebhookSecret(v.ctx, v.who)
	if err != nil {
		return err
	}
	return v.show("settings", struct {
		api.AccountSettings
		WebhookSecret string
		HasMail       bool
	}{settings, secret.Secret, v.hasMail})
}

func (v *visit) changeSettings(change api.AccountSettingsChange) error {
	_, err := v.core.ChangeSettings(v.ctx, v.who, v.who.Account, change)
	return v.then("/settings?done=settings", err)
}

func setApprovalRule(v *visit) error {
	return v.changeSettings(api.AccountSettingsChange{SeparateApprover: new(v.ticked("separate_approver"))})
}

func setChatWebhook(v *visit) error {
	if v.ticked("stop") {
		return v.changeSettings(api.AccountSettingsChange{ChatWebhookURL: new("")})
	}
	return v.changeSettings(api.AccountSettingsChange{ChatWebhookURL: v.given("chat_webhook_url")})
}

func rotateWebhookSecret(v *visit) error {
	_, err := v.core.RotateWebhookSecret(v.ctx, v.who)
	return v.then("/settings?done=rotated", err)
}
