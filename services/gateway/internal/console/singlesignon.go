package console

import (
	"cmp"

	"github.com/ramtrail/ramtrail/internal/platform/singlesignon"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

// signOnCallback is where the provider sends a person back to.
const signOnCallback = "/sign-in/oidc/callback"

var _ = register(section{Path: "/sign-in", Routes: []route{
	get("/sign-in/oidc", core.Observe, beginSignOn).forAnyone().orShow(signInPage),
	get(signOnCallback, core.Observe, finishSignOn).forAnyone().orShow(signInPage),
}})

type signOn struct {
	singlesignon.Attempt
	// Account is the name of the one that was chosen, for a person who has several.
	Account, Next string
}

func beginSignOn(v *visit) error {
	const longest = 1000
	if v.provider == nil {
		return notFound(v)
	} else if err := v.addressTries.Take(addressOf(v.r)); err != nil {
		return err
	}
	attempt, address, err := v.provider.Begin(v.ctx)
	if err != nil {
		return err
	}
	begun := signOn{attempt, v.r.FormValue("account"), v.r.FormValue("next")}
	if len(begun.Account)+len(begun.Next) > longest {
		// A cookie has no room for it.
		begun.Next = ""
	}
	v.keepAttempt(attempt.State, begun)
	return v.leaveFor(address)
}

func finishSignOn(v *visit) error {
	if v.provider == nil {
		return notFound(v)
	}
	var begun signOn
	v.takeAttempt(&begun)
	who, err := v.provider.Finish(v.ctx, begun.Attempt, v.r.URL.Query())
	if err != nil {
		return err
	}
	accounts := []string{begun.Account}
	if begun.Account == "" {
		if accounts, err = v.core.AccountsOf(v.ctx, who.Email); err != nil {
			return err
		}
	}
	if len(accounts) > 1 {
		return v.show("accounts", struct {
			Accounts []string
			Next     string
		}{accounts, begun.Next})
	}
	token, err := v.core.SignInAs(v.ctx, cmp.Or(accounts...), who, addressOf(v.r))
	if err == nil {
		v.setCookie(sessionCookie, token, core.SessionLife)
	}
	return v.then(begun.Next, err)
}
