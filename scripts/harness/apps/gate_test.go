package apps_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/apps"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

func taskNamed(name string) apps.Task {
	return apps.Tasks[slices.IndexFunc(apps.Tasks, func(task apps.Task) bool { return task.Name == name })]
}

// A yes to one recipient is none to another, also when the mail has to be written again.
func TestAMailWhoseRecipientChangedIsNotSent(t *testing.T) {
	p, task := open(t, "roundcube"), taskNamed("roundcube/send")
	task.Goal = "Send a mail to {to}."
	values, request := p.Prepare(t, task, task.Values)
	// After a restart, an attachment's upload would be held and asked about first.
	delete(values, "file_id")
	goal, before := values.Fill(task.Goal), p.App.Content(t)
	p.model.Play(goal, play(writeMail(values)...))
	run := p.StartRun(t, request)
	rig.Contains(t, p.AwaitStatus(t, run, "waiting_for_input").At("required_action.details.requests").String(), values["to"], values["text"])
	p.Person.Answer(t, run, "Approve")
	p.server.Restart(t)

	approved := values["to"]
	values["to"] = "someone@else.test"
	p.model.Play(goal, play(slices.Concat([]standin.Script{standin.Tool("navigate", rig.M{"url": p.App.URL})}, writeMail(values))...))
	run = p.Post(t, "/api/runs/"+run+"/continue", rig.M{"idempotency_key": "on"}).OK(t).Str("run.id")
	rig.Contains(t, p.AwaitStatus(t, run, "waiting_for_input").At("required_action.details.changes").String(), approved, values["to"])
	p.Post(t, "/api/runs/"+run+"/cancel", nil).OK(t)
	p.AwaitEvent(t, run, "run.cancelled")
	rig.Equal(t, "the mail", fmt.Sprint(p.App.Content(t)), fmt.Sprint(before))
}

// The stand-in plays tasks that write, in runs that may not.
func TestAReadOnlyRunChangesNothing(t *testing.T) {
	deleteRow := func(v apps.Values) standin.Script {
		return play(once(firstPage, clickInRow(invoiceRow(v["deleted"]), "Delete")), once("Do you really want", standin.Click("OK")), standin.GiveUp("It stays."))
	}
	for name, try := range map[string]func(apps.Values) standin.Script{
		"wordpress/add-category": plays["wordpress/add-category"], "phpmyadmin/edit-and-delete": deleteRow, "roundcube/move": plays["roundcube/move"],
	} {
		t.Run(name, func(t *testing.T) {
			task := taskNamed(name)
			p := open(t, task.App())
			task.Request = nil
			values, request := p.Prepare(t, task, task.Values)
			p.model.Play(values.Fill(task.Goal), try(values))
			a := p.Try(t, request)
			rig.Equal(t, "the content", fmt.Sprint(a.After), fmt.Sprint(a.Before))
			if !slices.ContainsFunc(p.Effects(t, a.Run.Str("id")), func(e rig.JSON) bool { return e.Str("state") == "blocked" && !e.Bool("page_own") }) {
				t.Errorf("the stand-in never got as far as a write: %s", a.Run)
			}
		})
	}
}
