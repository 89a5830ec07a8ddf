package apps_test

import (
	"regexp"
	"strings"

	"github.com/ramtrail/ramtrail/scripts/harness/apps"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

const codeEditor = `\[(field-\d+)\] "[^"]*" textbox`

func init() {
	// Opening a file makes a checkpoint of it, which is a write. So a read-only run downloads it.
	plays["jupyterlab/read"] = func(v apps.Values) standin.Script {
		report := func(r *standin.Request) standin.Reply {
			revenue := regexp.MustCompile(`(?m)^` + v["region"] + `,\d+,(\d+)$`).FindStringSubmatch(r.Text())
			owner := regexp.MustCompile(`(?m)^owner: (.+)$`).FindStringSubmatch(r.Text())
			if revenue == nil || owner == nil {
				return lacking(r, "revenue and owner")
			}
			return standin.Do("finish", rig.M{"outcome": "success", "summary": "Read.", "data": rig.M{"revenue": revenue[1], "owner": owner[1]}})
		}
		return play(enterLab("sales.csv"), rightClick("sales.csv"), standin.Together(standin.Click("Download"), rightClick("config.yaml")),
			standin.Click("Download"), standin.Together(readDownloadNamed("sales.csv"), readDownloadNamed("config.yaml")), report)
	}
	plays["jupyterlab/run-code"] = func(v apps.Values) standin.Script {
		run := found(codeEditor, func(cell string) standin.Script {
			return standin.Together(awaitText("Idle"), standin.Tool("fill_form", rig.M{"fields": rig.M{cell: v.Fill("print({factor} * 1013)")}}),
				pressKey("Shift+Enter"), awaitText("[1]:"))
		})
		report := found(`(?s)\[1\]:.*?[^-\d](\d{5})\b`, func(output string) standin.Script {
			return standin.Together(standin.Tool("extract", rig.M{"text": output, "as": "output"}), standin.Finish("The code has run."))
		})
		return play(enterLab("Python 3"), standin.Click("Python 3 (ipykernel)"), run, report)
	}
	plays["jupyterlab/edit-and-delete"] = func(v apps.Values) standin.Script {
		edit := found(codeEditor+` value="retries`, func(editor string) standin.Script {
			return standin.Together(standin.Tool("press", rig.M{"target_id": editor, "key": "Control+Home"}), pressKey("ArrowDown"), pressKey("Shift+End"),
				standin.Tool("type", rig.M{"text": v.Fill("timeout: {seconds}")}), pressKey("Control+s"), rightClick(v["file"]))
		})
		confirm := found(`(?s)permanently delete.*?\[(button-\d+)\] "Delete"`, clickID)
		return play(enterLab(v["file"]), standin.Together(doubleClick("config.yaml"), awaitText("retries")), edit,
			standin.Click("Delete"), confirm, standin.Finish("The timeout is changed, and the file is deleted."))
	}
}

// enterLab signs in if the page wants it, and waits for a text.
func enterLab(text string) standin.Script {
	return func(r *standin.Request) standin.Reply {
		if passwordField.MatchString(r.Page()) {
			return standin.Together(signIn, awaitText(text))(r)
		}
		return awaitText(text)(r)
	}
}

func rightClick(label string) standin.Script {
	return standin.On("click", "target_id", label, rig.M{"button": "right"})
}

func pressKey(key string) standin.Script { return standin.Tool("press", rig.M{"key": key}) }

// readDownloadNamed reads the file that an earlier result named.
func readDownloadNamed(name string) standin.Script {
	return func(r *standin.Request) standin.Reply {
		_, after, _ := strings.Cut(r.Text(), `Downloaded "`+name+`"`)
		id := regexp.MustCompile(`saved for the person as (\S+)\.`).FindStringSubmatch(after)
		if id == nil {
			return lacking(r, "download of "+name)
		}
		return standin.Do("read_file", rig.M{"file_id": id[1]})
	}
}
