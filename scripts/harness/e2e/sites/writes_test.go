package sites_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

func waitFor(text string) standin.Script { return standin.Tool("wait", rig.M{"text": text}) }

func TestAWriteIsListedWhileItIsInFlight(t *testing.T) {
	o := open(t)
	id := o.script("/entry", true, click("Save"), rig.M{"action": "wait", "text": "Got 200"})
	var write rig.JSON
	rig.Eventually(t, func() error {
		effects := o.Effects(t, id)
		if len(effects) != 1 {
			return fmt.Errorf("the writes are %v", effects)
		}
		write = effects[0]
		return nil
	})
	field := write.List("content.fields")[0]
	rig.Equal(t, "the write", fmt.Sprint(write.Str("state"), " ", write.Bool("pending"), " ", field.Str("name"), "=", field.Str("value")), "uncertain true title=Minutes")
	rig.Contains(t, o.Console(t).Text(t, "/console/runs/"+id), "waiting for its answer", "Minutes")
	o.Post(t, "/api/runs/"+id+"/effects/"+write.Str("id")+"/settle", rig.M{"happened": true, "by": "Ada"}).WantError(t, http.StatusConflict, "conflict")
	o.answer <- http.StatusOK
	o.AwaitStatus(t, id, "completed")
	after := o.Effects(t, id)[0]
	rig.Equal(t, "the write", after.Str("id")+" "+after.Str("state"), write.Str("id")+" answered")
}

func TestThePagesOwnWritesTakeOneLine(t *testing.T) {
	o := open(t)
	id, part := o.agent("/noisy", rig.M{"allow_mutations": true}, waitFor("Calm"), standin.Click("Save"), done)
	o.AwaitStatus(t, id, "completed")
	rig.Equal(t, "writes", len(o.Effects(t, id)), 4)
	for where, text := range map[string]string{
		"the model": told(part), "the command": o.cli("runs", "effects", id).Want(t, 0).String(), "the console": o.Console(t).Text(t, "/console/runs/"+id),
	} {
		rig.Contains(t, text, "/saved", "Minutes", "page's own")
		if n := strings.Count(text, "/heartbeat"); n > 1 {
			t.Errorf("%s names the heartbeat %d times: %s", where, n, text)
		}
	}
	rig.Equal(t, "rows with --all", strings.Count(o.cli("runs", "effects", id, "--all").Want(t, 0).String(), "/heartbeat"), 3)
}

func TestSettlingLiftsTheHoldAndTheModelIsTold(t *testing.T) {
	o := open(t)
	o.answer <- http.StatusBadGateway
	o.answer <- http.StatusOK
	id, part := o.agent("/entry", rig.M{"allow_mutations": true}, standin.Click("Save"), waitFor("Got 502"),
		standin.Tool("request_takeover", rig.M{"reason": "Was it saved?"}), standin.Click("Save"), waitFor("Got 200"), done)
	o.AwaitStatus(t, id, "waiting_for_input")
	settle := "/api/runs/" + id + "/effects/" + o.Effects(t, id)[0].Str("id") + "/settle"
	restricted, _ := o.NewKey(t, rig.M{"purpose": "runner", "restricted": true})
	restricted.Post(t, settle, rig.M{"happened": false, "by": "Ada"}).WantError(t, http.StatusForbidden, "forbidden")
	o.Post(t, settle, rig.M{"happened": false}).WantError(t, http.StatusBadRequest, "invalid_request")
	o.Post(t, settle, rig.M{"by": "Ada"}).WantError(t, http.StatusBadRequest, "invalid_request")

	rig.SignIn(t, o.Invite(t, "Ada", "approver").Str("link")).Press(t, server.URL+"/console/runs/"+id, "It did not")
	rig.Equal(t, "who settled", o.AwaitEvent(t, id, "write.settled").Str("actor_name"), "Ada")
	rig.Equal(t, "the same word again", o.Post(t, settle, rig.M{"happened": false, "by": "Bo"}).OK(t).Str("effect.settled.by"), "Ada")
	o.Post(t, settle, rig.M{"happened": true, "by": "Bo"}).WantError(t, http.StatusConflict, "conflict")
	o.AwaitStatus(t, o.proceed(id), "completed")
	rig.Contains(t, told(part), "it did not take effect")
	o.wantPosts("/slow ", "/slow ")
}

func TestAnEarlierRunsWriteIsSettledWhileItsContinuationWaits(t *testing.T) {
	o := open(t)
	o.answer <- http.StatusBadGateway
	first, _ := o.agent("/entry", rig.M{"allow_mutations": true}, standin.Click("Save"), waitFor("Got 502"), done, standin.Click("Save"), done)
	o.AwaitStatus(t, first, "completed")
	second := o.proceed(first)
	rig.Equal(t, "the pause", o.AwaitStatus(t, second, "waiting_for_input").Str("required_action.reason"), "held_write")
	rig.Contains(t, o.cli("runs", "settle", first, "--happened", "--by", "Ada", "--note", "It is listed").Want(t, 0).String(), "Ada found that it happened")
	for _, id := range []string{first, second} {
		rig.Equal(t, "the note", o.Effects(t, id)[0].Str("settled.note"), "It is listed")
	}
	rig.Contains(t, o.cli("runs", "settle", first, "--did-not", "--by", "Bo").Want(t, 1).String(), "none of the run's writes is in doubt")
	o.wantPosts("/slow ")
}

func TestAScriptTakesAPersonsWordOnItsWrite(t *testing.T) {
	for word, status := range map[string]string{"--happened": "completed", "--did-not": "failed"} {
		o := open(t)
		o.answer <- 0
		id := o.script("/entry", true, click("Save"))
		rig.Equal(t, "the pause", o.AwaitStatus(t, id, "waiting_for_input").Str("required_action.reason"), "uncertain_effect")
		o.cli("runs", "settle", id, word, "--by", "Ada").Want(t, 0)
		summary := o.AwaitStatus(t, o.proceed(id), status).Str("result.summary")
		rig.Equal(t, summary, strings.Contains(summary, "took no effect"), status == "failed")
		o.wantPosts("/slow ")
	}
}

func TestACardIsMaskedEverywhereButOnItsWayToTheSite(t *testing.T) {
	o := open(t)
	request := rig.Script(
		rig.M{"action": "fill", "label": "Card number", "value": "4111 1111 1111 1234"}, rig.M{"action": "fill", "label": "Security code", "value": "7379"},
		rig.M{"action": "click", "role": "button", "name": "No such button", "timeout_ms": 100})
	// The script types, so that the model is never told the card by its own calls.
	request["prompt"], request["start_url"], request["allow_mutations"] = rig.Unique("goal"), o.url+"/checkout", true
	part := model.Play(request["prompt"].(string), standin.Steps(standin.Click("Pay now"), func(r *standin.Request) standin.Reply {
		if strings.Contains(r.Page(), "Thanks") {
			return done(r)
		}
		return standin.Click("Pay now")(r)
	}, done))
	first := o.StartRun(t, request)
	paused := o.AwaitStatus(t, first, "waiting_for_input")
	console := o.Console(t)
	question := console.Text(t, "/console/runs/"+first+"/intervention")
	console.Answer(t, first, "Approve")
	second := o.proceed(first)
	o.AwaitStatus(t, second, "completed")
	o.wantPosts("/paid a=4111+1111+1111+1234&b=7379")
	rig.Contains(t, told(part), "Card ••••••1234, code ••••••")
	for where, text := range map[string]string{
		"the pause": paused.String(), "the question": question, "the writes": fmt.Sprint(o.Effects(t, second)),
		"the events": fmt.Sprint(o.Events(t, first), o.Events(t, second)), "the run's page": console.Text(t, "/console/runs/"+second), "the model": told(part),
	} {
		if !strings.Contains(text, "••••••1234") || card.MatchString(text) {
			t.Errorf("%s shows %q in %s", where, card.FindString(text), text)
		}
	}
}

// card finds the test's number or code, but not inside a hash, a port or a time.
var card = regexp.MustCompile(`4111.?1111|[\s"'=]7379\b`)
