package apps_test

import (
	"github.com/ramtrail/ramtrail/scripts/harness/apps"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

// The table pages by POST, so the first Next is blocked. One ruling then covers every page.
func init() {
	plays["phpmyadmin/report"] = func(apps.Values) standin.Script {
		return play(
			once(firstPage, found(`\[(button-\d+)\] "(?:Next|>)"`, clickID)),
			standin.Tool("request_read", rig.M{"reason": "It fetches the table's next page."}),
			browse,
			once(firstPage, found(`\[(table-\d+)\][^\n]*\n[^\n]*"customer"`, func(id string) standin.Script {
				return standin.On("extract_table", "next_id", ">", rig.M{"target_id": id, "as": "invoices"})
			})),
			standin.Finish("The rows are in the data."))
	}
}
