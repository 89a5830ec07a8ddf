package agent_test

import (
	"bytes"
	"fmt"
	"regexp"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

func TestEveryBrowserToolTakesEffect(t *testing.T) {
	withEach(t, true, func(b brain) {
		upload := "--x\r\nContent-Disposition: form-data; name=file; filename=notes.txt\r\n\r\nhello\r\n--x--\r\n"
		file := b.With("Content-Type", "multipart/form-data; boundary=x").Post(b.t, "/api/files", upload).OK(b.t).Str("file.id")
		steps := []struct {
			do    standin.Script
			shows string
		}{
			{standin.On("press", "target_id", "Search", rig.M{"key": "Enter"}), "pressed Enter"},
			{standin.On("upload", "field_id", "Attachment", rig.M{"file_id": file}), "chose notes.txt"},
			{standin.Tool("dialog_policy", rig.M{"mode": "accept"}), "Desk"},
			{standin.Click("Ask"), "confirmed true"},
			{standin.Click("Orders"), "tab-2"},
			{standin.Tool("switch_tab", rig.M{"tab_id": "tab-2"}), `Title: "Your orders`},
			{standin.Tool("close_tab", rig.M{"tab_id": "tab-2"}), `Title: "Desk"`},
			{standin.Tool("scroll", rig.M{"y": 600}), "scrolled"},
			{visit("/large/1"), "Row 1 of page 1"},
			{standin.Tool("snapshot", rig.M{"focus": "The very end"}), "The very end."},
			{standin.Tool("back", nil), `Title: "Desk"`},
			{standin.Tool("screenshot", nil), ""},
		}
		var scripts []standin.Script
		for _, step := range steps {
			scripts = append(scripts, step.do)
		}
		_, sent := b.play("completed", rig.M{"start_url": site + "/desk"}, append(scripts, done)...)
		for i, step := range steps {
			rig.Contains(b.t, sent[i+1].News(), step.shows)
		}
		last := sent[len(steps)].Messages
		rig.Equal(b.t, "the model got a picture", len(last[len(last)-1].Images), 1)
	})
}

func TestAResultMustMeetItsSchema(t *testing.T) {
	withEach(t, false, func(b brain) {
		finish := func(total any) standin.Script {
			return standin.Tool("finish", rig.M{"outcome": "success", "summary": "Read.", "data": rig.M{"total": total}})
		}
		schema := rig.M{"type": "object", "properties": rig.M{"total": rig.M{"type": "number"}}, "required": []string{"total"}}
		run, sent := b.play("completed", rig.M{"result_schema": schema}, finish("eighteen"), finish(18))
		rig.Contains(b.t, sent[1].News(), "total", "number")
		rig.Equal(b.t, "the total", run.Int("result.data.total"), 18)
	})
}

func TestAChallengePausesForAPerson(t *testing.T) {
	withEach(t, true, func(b brain) {
		run, sent := b.play("waiting_for_input", rig.M{}, visit("/challenge"), done)
		rig.Equal(b.t, "the need", run.Str("required_action.type")+" "+run.Str("required_action.reason"), "takeover challenge")
		rig.Equal(b.t, "calls", len(sent), 1)
	})
}

func TestALongRunStaysSmallAndKeepsItsNotes(t *testing.T) {
	for _, name := range []string{standin.OpenAI, standin.Anthropic} {
		t.Run(name, func(t *testing.T) { runLong(brain{servers[name].NewAccount(t), t, servers[name]}) })
	}
}

func runLong(b brain) {
	const note, steps = "The account number is 4471.", 200
	run, sent := b.play("completed", rig.M{"max_calls": steps}, standin.Tool("note", rig.M{"text": note}), func(r *standin.Request) standin.Reply {
		if r.N == steps {
			return done(r)
		}
		return visit(fmt.Sprint("/large/", r.N))(r)
	})
	early, late := sent[19], sent[steps-1]
	b.t.Logf("request 20 has %d bytes, and request %d has %d", len(early.Body), steps, len(late.Body))
	rig.Equal(b.t, "it is under twice the size", len(late.Body) < 2*len(early.Body), true)
	rig.Equal(b.t, "it has the note", bytes.Contains(late.Body, []byte(note)), true)

	extended := 0
	for i, r := range sent[1:] {
		if before := sent[i].Messages; len(r.Messages) > len(before) && fmt.Sprint(r.Messages[:len(before)]) == fmt.Sprint(before) {
			extended++
		}
	}
	b.t.Logf("%d requests begin with the whole of the one before", extended)
	rig.Equal(b.t, "most requests keep their prefix", extended > steps/2, true)

	at := fmt.Sprint(b.events(run, "model.requested")[119].Int("id"))
	derived := b.server.CLI(b.t, "audit", "prompt", run.Str("id"), "--at", at).Want(b.t, 0).Stdout
	rig.Contains(b.t, derived, note, regexp.MustCompile(`Title: .*`).FindString(sent[119].Page()))
	rig.Lacks(b.t, derived, "/large/120")
}
