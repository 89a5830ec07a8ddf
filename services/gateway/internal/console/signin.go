package console

import (
	"crypto/rand"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

const (
	sessionCookie = "ramtrail_session"
	// browserCookie tells a second click on a link's button from someone else who has the link.
	browserCookie = "ramtrail_browser"
	browserLife   = time.Hour
)

// addressOf believes X-Forwarded-For only as far as proxies on private addresses have written it.
var addressOf = echo.ExtractIPFromXFFHeader()

func signInPage(v *visit) error { return v.show("sign-in", nil) }

func signIn(v *visit) error {
	name, email, address := v.text("account"), v.text("email"), addressOf(v.r)
	if err := v.addressTries.Take(address); err != nil {
		return err
	}
	if err := v.accountTries.Take(account.ID(name) + strings.ToLower(email)); err != nil {
		return err
	}
	return v.admit(v.core.SignIn(v.ctx, name, email, v.r.PostFormValue("password"), address))
}

// linkPage spends nothing, since mail scanners and chat previews open links too.
func linkPage(v *visit) error {
	invited, err := v.core.ReadLink(v.ctx, v.r.FormValue("token"), "")
	if err != nil {
		v.report(err)
		return signInPage(v)
	}
	v.setCookie(browserCookie, rand.Text(), browserLife)
	return v.show("link", invited.Account)
}

func signInWithLink(v *visit) error {
	address := addressOf(v.r)
	if err := v.addressTries.Take(address); err != nil {
		return err
	}
	return v.admit(v.core.SignInWithLink(v.ctx, v.text("token"), v.cookie(browserCookie), address))
}

func (v *visit) admit(token string, err error) error {
	if err == nil {
		v.setCookie(sessionCookie, token, core.SessionLife)
	}
	return v.then(v.text("next"), err)
}

func signOut(v *visit) error {
	err := v.core.SignOut(v.ctx, v.who, v.who.Session)
	if err == nil {
		v.setCookie(sessionCookie, "", -time.Second)
	}
	return v.then("/sign-in", err)
}
