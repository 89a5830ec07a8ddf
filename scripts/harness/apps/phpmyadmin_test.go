package apps_test

import (
	"regexp"

	"github.com/ramtrail/ramtrail/scripts/harness/apps"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

// invoiceRow is the pattern of an invoice's row. Its cells may be controls or plain text.
func invoiceRow(id string) string { return `"Delete"[^|]*\| (?:\[[\w-]+\] ")?` + id + `"?[^|\d]*\|` }

// browse opens the table's first page, since the application remembers the page last seen.
var browse = standin.Click("Browse")

const firstPage = `Showing rows 0 -`

func init() {
	plays["phpmyadmin/report-read-requests"] = func(apps.Values) standin.Script {
		return play(
			browse,
			once(firstPage, found(`\[(table-\d+)\][^\n]*\n[^\n]*"customer"`, func(id string) standin.Script {
				return standin.On("extract_table", "next_id", ">", rig.M{"target_id": id, "as": "invoices"})
			})),
			standin.Finish("The rows are in the data."))
	}
	plays["phpmyadmin/edit-and-delete"] = func(v apps.Values) standin.Script {
		return play(
			browse,
			once(firstPage, clickInRow(invoiceRow(v["edited"]), "Edit")),
			standin.Together(standin.Fill("note Value", v["note"]), clickInRow(`"Preview SQL"`, "Go")),
			once(`(?s)1 row affected.*`+regexp.QuoteMeta(v["note"]), clickInRow(invoiceRow(v["deleted"]), "Delete")),
			once(`Do you really want[^\n]* = `+v["deleted"]+`\b`, standin.Click("OK")),
			standin.Finish("The note is set, and the invoice is deleted."))
	}
	plays["phpmyadmin/export"] = func(apps.Values) standin.Script {
		return play(
			standin.Click("Export"),
			standin.Together(found(`\[(field-\d+)\] "[^"]*" select value="SQL"`, func(id string) standin.Script {
				return standin.Tool("fill_form", rig.M{"fields": rig.M{id: "CSV"}})
			}), found(`\[(button-\d+)\] "Export"`, clickID)),
			standin.Finish("The table is exported."))
	}
}
