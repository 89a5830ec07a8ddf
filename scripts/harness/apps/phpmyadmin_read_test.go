package apps_test

import (
	"regexp"
	"strings"

	"github.com/ramtrail/ramtrail/scripts/harness/apps"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

// The table pages by POST, so the first Next is blocked. One ruling then covers every page.
func init() {
	plays["phpmyadmin/report"] = func(apps.Values) standin.Script {
		var rows []string
		keeping := func(shown string, turn standin.Script) standin.Script {
			return once(shown, func(r *standin.Request) standin.Reply {
				rows = append(rows, regexp.MustCompile(`(?m)^\|.*\|$`).FindAllString(r.Page(), -1)...)
				return turn(r)
			})
		}
		nextPage := found(`\[(button-\d+)\] "(?:Next|>)"`, clickID)
		return play(
			keeping(`Showing rows 0 `, nextPage),
			standin.Tool("request_read", rig.M{"reason": "It fetches the table's next page."}),
			nextPage,
			keeping(`Showing rows 25 `, nextPage),
			keeping(`Showing rows 50 `, func(r *standin.Request) standin.Reply {
				return standin.Do("finish", rig.M{"outcome": "success", "summary": "Read three pages.", "data": strings.Join(rows, "\n")})
			}))
	}
}
