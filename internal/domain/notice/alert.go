package notice

import (
	"fmt"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/pkg/api"
)

// The channels on which people are told of a pause. A run's own webhook has the empty one.
const (
	Chat = "chat"
	// Mail is followed by the id of a person.
	Mail = "mail:"
)

// Alert tells people of a pause. It has the kind of pause and a link, and nothing that a page, a model or a caller wrote.
type Alert struct {
	Subject, Link string
}

// AlertOf is the alert of a pause. The zero need is a browser that was lost while it opened.
func AlertOf(accountName string, need api.Need, link string) Alert {
	what, known := map[api.NeedType]string{
		api.NeedApproval: "an approval", api.NeedCredential: "a login", api.NeedConnection: "a Google connection",
		api.NeedCredits: "credits", api.NeedContinue: "a word to go on",
	}[need.Type]
	if !known {
		what = "a person"
	}
	return Alert{Subject: fmt.Sprintf("A run of %s waits for %s", accountName, what), Link: link}
}

var chatEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// ChatText is the alert for a Slack-style webhook, where angle brackets would make links and mentions.
func (a Alert) ChatText() string { return chatEscapes.Replace(a.Subject) + ": " + a.Link }

// MailText is the body of the alert's mail.
func (a Alert) MailText() string {
	return a.Subject + ".\n\n" + a.Link + "\n\nYou can turn this mail off under your name in the console.\n"
}

// Recipients are the people who can resolve a pause and want mail about it.
func Recipients(a *account.Account, need api.Need) (people []account.Person) {
	for _, p := range a.People {
		able := p.Role.Operates()
		if need.Type == api.NeedApproval {
			able = p.Role.Approves()
		}
		if able && p.Email != "" && !p.Muted {
			people = append(people, p)
		}
	}
	return people
}
