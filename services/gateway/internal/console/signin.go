package console

import (
	"cmp"
	"crypto/rand"
	"errors"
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

var _ = register(section{
	Done: map[string]string{
		"signed-out!": "You had been signed out, so the form was not sent. Sign in, and you will be taken back to it.",
		"unsent!":     "You are signed in again. The form was not sent: check it, and send it now.",
		"left":        "You have signed out.",
	},
	Path: "/sign-in",
	Routes: []route{
		get("/sign-in", core.Observe, signInPage).forAnyone(),
		post("/sign-in", core.Observe, signIn, signInPage).forAnyone(),
		get("/sign-in/link", core.Observe, linkPage).forAnyone(),
		post("/sign-in/link", core.Observe, signInWithLink, signInPage).forAnyone(),
		post("/sign-out", core.Observe, signOut, nil),
	},
})

// addressOf believes X-Forwarded-For only as far as proxies on private addresses have written it.
var addressOf = echo.ExtractIPFromXFFHeader()

func signInPage(v *visit) error {
	return v.show("sign-in", struct{ SingleSignOn bool }{v.provider != nil})
}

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
	v.setCookie(browserCookie, cmp.Or(v.cookie(browserCookie), rand.Text()), browserLife)
	return v.show("link", invited)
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

// signOut frees whatever the person controls, so that nobody has to wait for that to lapse.
func signOut(v *visit) error {
	if err := v.core.SignOut(v.ctx, v.who, v.who.Session); err != nil {
		return err
	}
	v.setCookie(sessionCookie, "", -time.Second)
	if err := errors.Join(v.core.ReleaseRuns(v.ctx, v.who), v.releaseSessions(v.who.Person)); err != nil {
		v.logger.Warn("control was not freed at a sign-out, and will lapse", "error", err)
	}
	return v.goTo("/sign-in?done=left")
}
