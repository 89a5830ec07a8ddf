package console

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/usecase/google"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

var _ = register(section{
	Title: "Connections", Path: "/connections", Order: 140,
	Done: map[string]string{
		"connected":    "Google is connected.",
		"partly!":      "Google is connected, but some of the access that was asked for was not granted. Runs that need it will pause.",
		"disconnected": "The connection was revoked.",
		"unconfirmed!": "The connection was ended here, but Google did not confirm it. Remove its access in your Google account too.",
	},
	Routes: []route{
		get("/connections", core.Read, connectionsPage),
		post("/connections/google", core.Operate, connect, connectionsPage),
		get(strings.TrimPrefix(core.GoogleCallback, home), core.Operate, finishConnection).orShow(connectionsPage),
		post("/connections/{id}/revoke", core.Operate, disconnect, connectionsPage),
	},
})

// attemptLife is how long a person may take at Google, or at a single sign-on.
const attemptLife = 15 * time.Minute

// keepAttempt leaves what the end of a visit to another site will need in the browser that begins it, so that
// any gateway can finish it. Each attempt has a cookie of its own, so that two tabs do not spoil each other's.
func (v *visit) keepAttempt(state string, attempt any) {
	kept, _ := json.Marshal(attempt) // it has only strings
	v.setCookie(attemptCookie(state), base64.RawURLEncoding.EncodeToString(kept), attemptLife)
}

// takeAttempt reads and forgets the attempt that the address names. It leaves into as it is if there is none.
func (v *visit) takeAttempt(into any) {
	name := attemptCookie(v.r.URL.Query().Get("state"))
	kept, _ := base64.RawURLEncoding.DecodeString(v.cookie(name)) // an attempt that cannot be read matches no state
	_ = json.Unmarshal(kept, into)
	v.setCookie(name, "", -time.Second)
}

func attemptCookie(state string) string {
	return "ramtrail_attempt_" + account.Digest(state)[:markSize]
}

// leaveFor sends the visitor to another site.
func (v *visit) leaveFor(address string) error {
	v.w.Header().Set("Location", address)
	v.w.WriteHeader(http.StatusSeeOther)
	return nil
}

type consent struct {
	google.Attempt
	Person, Next string
}

func connectionsPage(v *visit) error {
	a, err := v.core.Account(v.ctx, v.who.Account)
	if err != nil {
		return err
	}
	return v.show("connections", struct {
		Connections []account.Connection
		Services    []google.Service
		HasGoogle   bool
	}{a.Connections, google.Services(), v.hasGoogle})
}

// accessOf says in plain words what Google's scopes allow.
func accessOf(scopes []string) string {
	var words []string
	for _, scope := range scopes {
		short := path.Base(scope)
		if short == "openid" || strings.HasSuffix(short, "email") {
			continue
		}
		for _, s := range google.Services() {
			if short == path.Base(s.Read) {
				short = "read " + s.Name
			} else if short == path.Base(s.Write) {
				short = "read and change " + s.Name
			}
		}
		if !slices.Contains(words, short) {
			words = append(words, short)
		}
	}
	return cmp.Or(strings.Join(words, ", "), "only its address")
}

func connect(v *visit) error {
	scopes := strings.Fields(strings.ReplaceAll(strings.Join(v.r.PostForm["scope"], " "), ",", " "))
	if len(scopes) == 0 {
		return fault.New(fault.InvalidRequest, "choose what runs may reach in the Google account")
	}
	attempt, address, err := v.core.BeginConnection(v.ctx, v.who, scopes)
	if err != nil {
		return err
	}
	v.keepAttempt(attempt.State, consent{attempt, v.who.Person, v.text("next")})
	return v.leaveFor(address)
}

func finishConnection(v *visit) error {
	var begun consent
	if v.takeAttempt(&begun); begun.Person != v.who.Person {
		begun = consent{}
	}
	if begun.State != "" && v.r.FormValue("error") == "access_denied" {
		return fault.New(fault.InvalidRequest, "access was declined at Google, so nothing was connected")
	}
	withheld, err := v.core.FinishConnection(v.ctx, v.who, begun.Attempt, v.r.URL.Query())
	done := "?done=connected"
	if len(withheld) > 0 {
		done = "?done=partly"
	}
	return v.then(cmp.Or(begun.Next, "/connections")+done, err)
}

func disconnect(v *visit) error {
	confirmed, err := v.core.Disconnect(v.ctx, v.who, v.id())
	if !confirmed {
		return v.then("/connections?done=unconfirmed", err)
	}
	return v.goTo("/connections?done=disconnected")
}
