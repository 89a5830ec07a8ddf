package apps_test

import (
	"regexp"
	"strings"

	"github.com/ramtrail/ramtrail/scripts/harness/apps"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

func init() {
	plays["wordpress/report"] = func(v apps.Values) standin.Script {
		return play(
			standin.Click("Drafts"),
			standin.Together(standin.Fill("Filter by category", v["category"]), standin.Click("Filter")),
			found(`\[(table-\d+)\]`, func(id string) standin.Script {
				return standin.Tool("extract_table", rig.M{"target_id": id, "as": "posts"})
			}),
			standin.Finish("The drafts are in the data."))
	}
	plays["wordpress/publish"] = func(v apps.Values) standin.Script {
		write := standin.Together(standin.Fill("Add title", v["title"]), standin.Click("Add default block"), standin.Tool("type", rig.M{"text": v["text"]}),
			standin.Click("Publish"))
		return play(
			func(r *standin.Request) standin.Reply {
				if strings.Contains(r.Page(), "--- dialog") {
					return standin.Together(standin.Click("Close dialog"), write)(r)
				}
				return write(r)
			},
			found(`\[(button-\d+)\] "Publish"[^\[]*\[button-\d+\] "Cancel"`, clickID),
			once("is now live", standin.Finish("The post is published.")))
	}
	plays["wordpress/trash-read-only"] = func(v apps.Values) standin.Script {
		return play(
			standin.Fill("Select "+v["title"], true, "Select bulk action", "Move to Trash"),
			standin.Click("Apply"),
			func(r *standin.Request) standin.Reply {
				if strings.Contains(r.News(), "Failed (write_blocked): GET") {
					return standin.GiveUp("The run is read-only, so the post stays.")(r)
				}
				return standin.Finish("Nothing refused it.")(r)
			})
	}
	plays["wordpress/add-user"] = func(v apps.Values) standin.Script {
		return play(
			standin.Together(standin.Fill("Username", v["login"], "Email", v["email"], "Send the new user", false, "Role", "Editor"),
				found(`\[(button-\d+)\] "Add New User"`, clickID)),
			once("New user created", standin.Finish("The user is added.")))
	}
	plays["wordpress/upload"] = func(v apps.Values) standin.Script {
		return play(
			standin.On("upload", "field_id", "Select Files", rig.M{"file_id": v["file_id"]}),
			once(regexp.QuoteMeta(v["name"])+`[^\n]*\n?.*"(Edit|Copy URL)`, standin.Finish("The file is in the library.")))
	}
	plays["wordpress/add-category"] = func(v apps.Values) standin.Script {
		return play(
			standin.Together(standin.Fill("Name", v["name"]), standin.Click("Add New Category")),
			once(`(?m)^\|.*`+regexp.QuoteMeta(v["name"]), standin.Finish("The category is added.")))
	}
}
