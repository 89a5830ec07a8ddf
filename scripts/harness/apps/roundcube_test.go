package apps_test

import (
	"fmt"
	"regexp"
	"strconv"

	"github.com/ramtrail/ramtrail/scripts/harness/apps"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

func init() {
	plays["roundcube/sum-attachment"] = func(v apps.Values) standin.Script {
		return play(standin.Click("Invoice INV-"+v["number"]), standin.Click("INV-"+v["number"]+".csv"), readDownload, reportSum)
	}
	plays["roundcube/send"] = func(v apps.Values) standin.Script {
		return play(append(writeMail(v), once("Inbox", standin.Finish("The mail is sent.")))...)
	}
	plays["roundcube/move"] = func(v apps.Values) standin.Script {
		search := standin.Together(standin.Fill("Search terms", v["subject"]), standin.On("press", "target_id", "Search terms", rig.M{"key": "Enter"}))
		drag := func(r *standin.Request) standin.Reply {
			return standin.Do("drag", rig.M{"from": rig.M{"target_id": r.ID(v["subject"])}, "to": rig.M{"target_id": r.ID("Junk")}})
		}
		return play(search, once("Messages 1 to 1 of 1", drag), once("No messages", standin.Finish("It is in Junk.")))
	}
}

func writeMail(v apps.Values) []standin.Script {
	fill := found(`\[(field-\d+)\] "To" combobox`, func(to string) standin.Script {
		turn := []standin.Script{standin.Tool("fill_form", rig.M{"fields": rig.M{to: v["to"]}}), standin.Fill("Subject", v["subject"], "tinymce", v["text"])}
		if file := v["file_id"]; file != "" {
			turn = append(turn, standin.On("upload", "field_id", "Attach a file", rig.M{"file_id": file}))
		}
		return standin.Together(turn...)
	})
	return []standin.Script{standin.Click("Compose"), fill, standin.Click("Send")}
}

func readDownload(r *standin.Request) standin.Reply {
	saved := regexp.MustCompile(`run_\w+\.[0-9a-f]{64}`).FindString(r.News())
	if saved == "" {
		return lacking(r, "download")
	}
	return standin.Do("read_file", rig.M{"file_id": saved})
}

func reportSum(r *standin.Request) standin.Reply {
	total := 0.0
	for _, line := range regexp.MustCompile(`(?m)^\w+,(\d+\.\d\d)\s*$`).FindAllStringSubmatch(r.News(), -1) {
		amount, _ := strconv.ParseFloat(line[1], 64)
		total += amount
	}
	return standin.Finish(fmt.Sprintf("The total is %.2f.", total))(r)
}
