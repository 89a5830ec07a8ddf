package console

import (
	"time"

	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

type session struct {
	ID, Address string
	Began       time.Time
}

func accountPage(v *visit) error {
	a, err := v.core.Account(v.ctx, v.who.Account)
	if err != nil {
		return err
	}
	secret, err := v.core.WebhookSecret(v.ctx, v.who)
	if err != nil {
		return err
	}
	var sessions []session
	for _, s := range a.Sessions {
		if time.Now().Before(s.Expires) {
			sessions = append(sessions, session{s.ID, s.Address, s.Expires.Add(-core.SessionLife)})
		}
	}
	return v.show("account", struct {
		Sessions      []session
		AsksPassword  bool
		WebhookSecret string
	}{sessions, core.AsksPassword(a, v.who), secret.Secret})
}

func setPassword(v *visit) error {
	err := v.accountTries.Take(v.who.Account)
	if err == nil {
		err = v.core.SetPassword(v.ctx, v.who, v.r.PostFormValue("current"), v.r.PostFormValue("password"))
	}
	return v.then("/account?done=password", err)
}

func endSession(v *visit) error {
	return v.then("/account?done=ended", v.core.SignOut(v.ctx, v.who, v.id()))
}

func rotateWebhookSecret(v *visit) error {
	_, err := v.core.RotateWebhookSecret(v.ctx, v.who)
	return v.then("/account?done=rotated", err)
}
