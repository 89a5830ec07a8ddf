package console

import (
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

// The visitor's own page.
var _ = register(section{
	Path: "/account",
	Done: map[string]string{
		"password": "The password was changed. Your other sessions were signed out, and your unused links are void.",
		"ended":    "That session was signed out.",
		"mail":     "Your choice of mail was saved.",
	},
	Routes: []route{
		get("/account", core.Read, accountPage),
		post("/account/password", core.Read, setPassword, accountPage),
		post("/account/mail", core.Read, chooseMail, accountPage),
		post("/account/sessions/{id}/end", core.Read, endSession, accountPage),
	},
})

type session struct {
	ID, Address string
	Began       time.Time
}

func sessionsOf(a *account.Account, person string) (sessions []session) {
	for _, s := range a.Sessions {
		if s.Person == person && time.Now().Before(s.Expires) {
			sessions = append(sessions, session{s.ID, s.Address, s.Expires.Add(-core.SessionLife)})
		}
	}
	return sessions
}

func accountPage(v *visit) error {
	a, err := v.core.Account(v.ctx, v.who.Account)
	if err != nil {
		return err
	}
	me, _ := a.Person(v.who.Person)
	return v.show("account", struct {
		account.Profile
		Sessions              []session
		AsksPassword, HasMail bool
	}{me.Profile, sessionsOf(a, me.ID), core.AsksPassword(a, v.who), v.hasMail})
}

func setPassword(v *visit) error {
	err := v.accountTries.Take(v.who.Person)
	if err == nil {
		err = v.core.SetPassword(v.ctx, v.who, v.r.PostFormValue("current"), v.r.PostFormValue("password"))
	}
	return v.then("/account?done=password", err)
}

func chooseMail(v *visit) error {
	_, err := v.core.ChangePerson(v.ctx, v.who, v.who.Account, v.who.Person, api.PersonChange{Muted: new(!v.ticked("mail"))})
	return v.then("/account?done=mail", err)
}

func endSession(v *visit) error {
	return v.then("/account?done=ended", v.core.SignOut(v.ctx, v.who, v.id()))
}
