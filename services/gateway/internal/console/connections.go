package console

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/usecase/google"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const (
	consentCookie = "ramtrail_consent"
	consentLife   = 15 * time.Minute
)

// consent waits in the browser that began it, so any gateway can finish it.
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

func connect(v *visit) error {
	scopes := strings.Fields(strings.ReplaceAll(strings.Join(v.r.PostForm["scope"], " "), ",", " "))
	if len(scopes) == 0 {
		return fault.New(fault.InvalidRequest, "choose what runs may reach in the Google account")
	}
	attempt, address, err := v.core.BeginConnection(v.ctx, v.who, scopes)
	if err != nil {
		return err
	}
	kept, _ := json.Marshal(consent{attempt, v.who.Person, v.text("next")}) // it has only strings
	v.setCookie(consentCookie, base64.RawURLEncoding.EncodeToString(kept), consentLife)
	v.w.Header().Set("Location", address)
	v.w.WriteHeader(http.StatusSeeOther)
	return nil
}

func finishConnection(v *visit) error {
	var begun consent
	kept, _ := base64.RawURLEncoding.DecodeString(v.cookie(consentCookie)) // an attempt that cannot be read matches no state
	if json.Unmarshal(kept, &begun) != nil || begun.Person != v.who.Person {
		begun = consent{}
	}
	v.setCookie(consentCookie, "", -time.Second)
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
