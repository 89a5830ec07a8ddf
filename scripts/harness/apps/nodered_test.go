package apps_test

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/ramtrail/ramtrail/scripts/harness/apps"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

func init() {
	plays["node-red/edit-code"] = func(v apps.Values) standin.Script {
		edit := found(`(?m)^.*"Editor content".* value=(".*").*$`, func(quoted string) standin.Script {
			code, _ := strconv.Unquote(quoted)
			code = regexp.MustCompile(`\d+\.\d+`).ReplaceAllLiteralString(code, v["factor"])
			return standin.Together(standin.Fill("Editor content", code), standin.Click("Done"), standin.Click("Deploy"))
		})
		return play(awaitText("Add VAT"), doubleClick("Add VAT"), edit, standin.Click("Confirm deploy"), standin.Finish("The factor is changed and deployed."))
	}
	plays["node-red/drag"] = func(v apps.Values) standin.Script {
		drag := found(`(\[button-\d+\] "`+v["node"]+`".* at=\d+,\d+)`, func(line string) standin.Script {
			across, down, _ := strings.Cut(line[strings.LastIndex(line, "=")+1:], ",")
			x, _ := strconv.Atoi(across)
			y, _ := strconv.Atoi(down)
			from := rig.M{"target_id": standin.IDIn(line, v["node"])}
			return standin.Together(standin.Tool("drag", rig.M{"from": from, "to": rig.M{"x": x, "y": y + 200}}), standin.Click("Deploy"))
		})
		return play(awaitText(v["node"]), drag, standin.Click("Confirm deploy"), standin.Finish("The node is moved and deployed."))
	}
}

// awaitText waits for an application that draws itself long after its page has loaded.
func awaitText(text string) standin.Script {
	return standin.Tool("wait", rig.M{"text": text, "seconds": 60})
}

func doubleClick(label string) standin.Script {
	return standin.On("click", "target_id", label, rig.M{"count": 2})
}
