package apps_test

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/ramtrail/ramtrail/scripts/harness/apps"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

// mostWaits is how often a play waits for a page that is not ready for its next turn.
const mostWaits = 8

// play answers with one turn after another, and with the last from then on. Like a model, it signs in when
// the page asks, and waits while a turn finds no control. Each turn chooses from the page that it is shown.
func play(turns ...standin.Script) standin.Script {
	next, waits := 0, 0
	return func(r *standin.Request) standin.Reply {
		if next > 0 && strings.Contains(r.News(), "do it again") {
			next--
		}
		if next == 0 && passwordField.MatchString(r.Page()) && strings.Contains(r.News(), "The page asks for a sign-in") && r.N == 1 {
			return signIn(r)
		}
		reply := turns[min(next, len(turns)-1)](r)
		for _, call := range reply.Calls {
			if !strings.Contains(call.Arguments, "The stand-in found no") {
				continue
			}
			if waits++; waits <= mostWaits {
				return standin.Do("wait", rig.M{"seconds": 1})
			}
			return standin.Reply{Calls: []standin.Call{call}}
		}
		next, waits = next+1, 0
		return reply
	}
}

var (
	userField     = regexp.MustCompile(`\[(field-\d+)\] "[^"]*" (text|email)`)
	passwordField = regexp.MustCompile(`\[(field-\d+)\] "[^"]*" password`)
)

func signIn(r *standin.Request) standin.Reply {
	var turn []standin.Script
	password := passwordField.FindStringSubmatch(r.Page())[1]
	if user := userField.FindStringSubmatch(r.Page()); user != nil {
		turn = append(turn, standin.Tool("fill_credential", rig.M{"field_id": user[1], "name": apps.Credential, "part": "username"}))
	}
	return standin.Together(append(turn,
		standin.Tool("fill_credential", rig.M{"field_id": password, "name": apps.Credential, "part": "password"}),
		standin.Tool("press", rig.M{"target_id": password, "key": "Enter"}))...)(r)
}

// lacking is what a turn gives when the page does not have what it needs.
func lacking(r *standin.Request, what string) standin.Reply {
	return standin.GiveUp(fmt.Sprintf("The stand-in found no %s in: %.1500s", what, r.Page()))(r)
}

// found makes a turn from the first group of a pattern's first match on the page, such as an id.
func found(pattern string, turn func(match string) standin.Script) standin.Script {
	return func(r *standin.Request) standin.Reply {
		match := regexp.MustCompile(pattern).FindStringSubmatch(r.Page())
		if match == nil {
			return lacking(r, pattern)
		}
		return turn(match[min(1, len(match)-1)])(r)
	}
}

// once makes a turn wait for a pattern to be on the page.
func once(pattern string, turn standin.Script) standin.Script {
	return found(pattern, func(string) standin.Script { return turn })
}

// clickID clicks the control with an id.
func clickID(id string) standin.Script { return standin.Tool("click", rig.M{"target_id": id}) }

// clickInRow clicks the control with a label in the first line that matches a pattern.
func clickInRow(pattern, label string) standin.Script {
	return found(`(?m)^(.*`+pattern+`.*)$`, func(row string) standin.Script {
		if id := standin.IDIn(row, label); id != "" {
			return clickID(id)
		}
		return func(r *standin.Request) standin.Reply { return lacking(r, label) }
	})
}
