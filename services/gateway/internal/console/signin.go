package console

import (
	"time"

	"github.com/labstack/echo/v4"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

const sessionCookie = "ramtrail_session"

// addressOf believes X-Forwarded-For only as far as proxies on private addresses have written it.
var addressOf = echo.ExtractIPFromXFFHeader()

func signInPage(v *visit) error { return v.show("sign-in", nil) }

func signIn(v *visit) error {
	name, address := v.text("account"), addressOf(v.r)
	if err := v.addressTries.Take(address); err != nil {
		return err
	}
	if err := v.accountTries.Take(account.ID(name)); err != nil {
		return err
	}
	return v.admit(v.core.SignIn(v.ctx, name, v.r.PostFormValue("password"), address))
}

// linkPage spends nothing, since mail scanners and chat previews open links too.
func linkPage(v *visit) error {
	name, err := v.core.LinkAccount(v.ctx, v.r.FormValue("token"))
	if err != nil {
		v.report(err)
		return signInPage(v)
	}
	return v.show("link", name)
}

func signInWithLink(v *visit) error {
	address := addressOf(v.r)
	if err := v.addressTries.Take(address); err != nil {
		return err
	}
	return v.admit(v.core.SignInWithLink(v.ctx, v.text("token"), address))
}

func (v *visit) admit(token string, err error) error {
	if err == nil {
		v.setCookie(sessionCookie, token, core.SessionLife)
	}
	return v.then(v.text("next"), err)
}

func signOut(v *visit) error {
	err := v.core.SignOut(v.ctx, v.who, v.who.Person)
	if err == nil {
		v.setCookie(sessionCookie, "", -time.Second)
	}
	return v.then("/sign-in", err)
}
