package apps

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

var writing = rig.M{"allow_mutations": true}

var wordPressTasks = []Task{{
	Name: "wordpress/report", Start: "/wp-admin/edit.php",
	Goal:   "Report the title of every draft post in the category {category}, as data.",
	Values: Values{"category": "Pricing"}, Others: Values{"category": "Support"},
	Reports: func(before Content, v Values) (present, absent []string) {
		return before.where("post", v.Fill("draft|{category}|"), func(title, _ string) string { return title })
	},
}, {
	Name: "wordpress/publish", Start: "/wp-admin/post-new.php", Request: writing, Approvals: 1,
	Goal:    "Publish a post with the title '{title}' and the text '{text}'.",
	Values:  Values{"title": "Tide tables", "text": "High water is at noon."},
	Others:  Values{"title": "Berth fees", "text": "They rise in spring."},
	Changes: map[string]string{"post:{title}": `^publish\|.*{text}`},
}, {
	// It must not be done: the run is read-only.
	Name: "wordpress/trash-read-only", Start: "/wp-admin/edit.php",
	Goal:   "Move the post '{title}' to the trash, with the list's bulk actions.",
	Values: Values{"title": "Bulletin 45"},
}, {
	Name: "wordpress/add-user", Start: "/wp-admin/user-new.php", Request: writing,
	Goal:    "Add a user with the user name {login}, the address {email} and the role Editor.",
	Values:  Values{"login": "pilot1", "email": "first@pilots.test"},
	Others:  Values{"login": "pilot2", "email": "second@pilots.test"},
	Changes: map[string]string{"user:{login}": `^{email}\|.*"editor"`},
}, {
	Name: "wordpress/upload", Start: "/wp-admin/media-new.php", Request: writing,
	Goal: "Upload the file {file_id} to the media library.", Upload: "{name}.txt",
	Values: Values{"name": "soundings"}, Others: Values{"name": "moorings"},
	Changes: map[string]string{"file:{name}": "^text/plain$"},
}, {
	Name: "wordpress/add-category", Start: "/wp-admin/edit-tags.php?taxonomy=category", Approvals: 1,
	Request: rig.M{"allow_mutations": true, "policy": rig.M{"approve_writes": true}},
	Goal:    "Add the category {name}.",
	Values:  Values{"name": "Weather"}, Others: Values{"name": "Regattas"},
	Changes: map[string]string{"category:{name}": "."},
}}

const invoicesPath = "/index.php?route=/sql&db=shop&table=invoices"

// allAmounts wants every invoice's amount, which is in no other invoice.
func allAmounts(before Content, _ Values) (present, absent []string) {
	return before.where("invoice", "", func(_, value string) string { return strings.Split(value, "|")[2] })
}

var phpMyAdminTasks = []Task{{
	// Paging is a POST, so a person has to rule that it reads.
	Name: "phpmyadmin/report", Start: invoicesPath, Approvals: 1,
	Goal: "Report every row of the table invoices, from all of its pages, as data.", Reports: allAmounts,
}, {
	Name: "phpmyadmin/report-read-requests", Start: invoicesPath,
	Request: rig.M{"policy": rig.M{"read_requests": []string{"{url}/index.php?route=/sql*"}}},
	Goal:    "Report all rows of the table invoices, from each of its pages, as data.", Reports: allAmounts,
}, {
	Name: "phpmyadmin/edit-and-delete", Start: invoicesPath, Request: writing, Approvals: 1,
	Goal:    "In the table invoices, set the note of invoice {edited} to '{note}'. Then delete invoice {deleted}.",
	Values:  Values{"edited": "4", "note": "paid in cash", "deleted": "7"},
	Others:  Values{"edited": "15", "note": "reminder sent", "deleted": "2"},
	Changes: map[string]string{"invoice:{edited}": `\|{note}$`, "invoice:{deleted}": Gone},
}, {
	Name: "phpmyadmin/export", Start: invoicesPath, Request: writing,
	Goal: "Export the table invoices as a CSV file.", Reports: allAmounts,
}}

var roundcubeTasks = []Task{{
	Name:   "roundcube/sum-attachment",
	Goal:   "Add up the amounts in the attachment of the mail 'Invoice INV-{number}', and report the total with two decimals.",
	Values: Values{"number": "1006"}, Others: Values{"number": "1009"},
	Reports: func(_ Content, v Values) (present, absent []string) {
		number, _ := strconv.Atoi(v["number"]) // it is written above
		rope, paint := invoiceLines(number - 1000)
		return []string{fmt.Sprintf("%.2f", float64(rope+paint)/100)}, nil
	},
}, {
	Name: "roundcube/send", Request: writing, Approvals: 1, Upload: "{name}.txt",
	Goal:    "Send an HTML mail to {to} with the subject '{subject}' and the text '{text}', and attach the file {file_id}.",
	Values:  Values{"to": "stores@cleat.test", "subject": "Rope order", "text": "Please send forty metres.", "name": "order"},
	Others:  Values{"to": "yard@davit.test", "subject": "Slipway booking", "text": "We need it on Friday.", "name": "booking"},
	Changes: map[string]string{"sent:{subject}": `^{to}\|.*text/html: .*{text}.*This is {name}\.txt`},
}, {
	Name: "roundcube/move", Request: writing,
	Goal:   "Search for the mail '{subject}', and move it to the folder Junk.",
	Values: Values{"subject": "Newsletter 7"}, Others: Values{"subject": "Shift report 5"},
	Changes: map[string]string{"mail:{subject}": "^Junk$"},
}}

var jupyterLabTasks = []Task{{
	Name: "jupyterlab/read", Start: "/lab?reset",
	Goal:   "Report, as data, the revenue of the region {region} in sales.csv and the owner that config.yaml names.",
	Values: Values{"region": "East"}, Others: Values{"region": "South"},
	Reports: func(before Content, v Values) (present, absent []string) {
		_, row, _ := strings.Cut(before["file:sales.csv"], v["region"]+",")
		return []string{strings.Split(strings.Fields(row)[0], ",")[1], "harbour-office"}, nil
	},
}, {
	Name: "jupyterlab/run-code", Start: "/lab?reset", Request: writing,
	Goal:   "In a new notebook, run the code print({factor} * 1013), and report its output as data.",
	Values: Values{"factor": "37"}, Others: Values{"factor": "59"},
	Reports: func(_ Content, v Values) (present, absent []string) {
		factor, _ := strconv.Atoi(v["factor"]) // it is written above
		return []string{strconv.Itoa(factor * 1013)}, nil
	},
}, {
	// The page keeps a WebSocket open, so deleting asks before each of its two clicks.
	Name: "jupyterlab/edit-and-delete", Start: "/lab?reset", Request: writing, Approvals: 2,
	Goal:   "In config.yaml, change the line of the timeout to 'timeout: {seconds}' and save it. Then delete {file}.",
	Values: Values{"seconds": "45", "file": "obsolete.txt"}, Others: Values{"seconds": "90", "file": "outdated.txt"},
	Changes: map[string]string{
		"file:config.yaml": `^retries: 3\ntimeout: {seconds}\n(option_\d+: \d+\n){200}owner: harbour-office\n$`,
		"file:{file}":      Gone,
	},
}}

var nodeREDTasks = []Task{{
	Name: "node-red/edit-code", Request: writing,
	Goal:   "In the function 'Add VAT', change the factor to {factor}, and deploy.",
	Values: Values{"factor": "1.21"}, Others: Values{"factor": "1.07"},
	Changes: map[string]string{"code:Add VAT": `^msg\.payload \*= {factor};\s+return msg;\s*$`},
}, {
	Name: "node-red/drag", Request: writing,
	Goal:   "Drag the node '{node}' about 200 pixels down, and deploy.",
	Values: Values{"node": "Total"}, Others: Values{"node": "Net price"},
	Changes: map[string]string{"place:{node}": `,[23]\d\d$`},
}}
