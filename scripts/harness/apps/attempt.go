package apps

import (
	"bytes"
	"encoding/json"
	"maps"
	"mime/multipart"
	"time"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// Credential is the name under which an application's sign-in is stored.
const Credential = "portal"

// Team is an account that has an application's sign-in in its vault, and a person who approves what is asked.
type Team struct {
	rig.Account
	Person rig.Console
	App    App
}

// NewTeam makes a team on a server that may reach the application.
func NewTeam(t rig.T, server *rig.Server, app App) Team {
	t.Helper()
	account := server.NewAccount(t)
	if app.Password != "" {
		account.Put(t, "/api/credentials/"+Credential, rig.M{"origin": app.URL, "username": app.User, "password": app.Password}).OK(t)
	}
	return Team{Account: account, Person: account.Console(t), App: app}
}

// Prepare uploads the task's file. It returns the values with that file's id, and the request of an agent's run.
func (team Team) Prepare(t rig.T, task Task, given Values) (Values, rig.M) {
	t.Helper()
	v := Values{"url": team.App.URL}
	maps.Copy(v, given)
	if task.Upload != "" {
		v["file_id"] = team.upload(t, v.Fill(task.Upload))
	}
	goal := v.Fill(task.Goal)
	if team.App.Password != "" {
		goal += " If you must sign in, use the credential " + Credential + "."
	}
	request := rig.M{"runtime": "agent", "prompt": goal, "start_url": team.App.URL + task.Start}
	if task.Request != nil {
		must(t, json.Unmarshal([]byte(v.Fill(rig.JSON{Value: task.Request}.String())), &request))
	}
	return v, request
}

func (team Team) upload(t rig.T, name string) string {
	t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, err := form.CreateFormFile("file", name)
	must(t, err)
	_, _ = file.Write([]byte("This is " + name + "\n")) // it goes to memory
	must(t, form.Close())
	return team.With("Content-Type", form.FormDataContentType()).Post(t, "/api/files", body.Bytes()).OK(t).Str("file.id")
}

// Attempt is what came of a run and its continuations.
type Attempt struct {
	// Run is the last of them.
	Run rig.JSON
	// Asked is what the person said yes to.
	Asked         []rig.JSON
	ModelCalls    int
	Before, After Content
	// Reported is the run's summary, its data and the files that it downloaded.
	Reported string
	// Took is the time from its start to its end, with its approvals.
	Took time.Duration
}

// Succeeded reports whether the run says that it did.
func (a Attempt) Succeeded() bool { return a.Run.Str("result.outcome") == "success" }

// mostApprovals stops a run that would ask for ever.
const mostApprovals = 8

// Try starts a run, says yes to each approval, and returns once it has ended or pauses for something else.
func (team Team) Try(t rig.T, request rig.M) Attempt {
	t.Helper()
	a := Attempt{Before: team.App.Content(t)}
	began := time.Now()
	for id := team.StartRun(t, request); ; {
		a.Run = team.Await(t, id)
		a.ModelCalls += a.Run.Int("usage.model_calls")
		if a.Run.Str("required_action.type") != "approval" || len(a.Asked) == mostApprovals {
			break
		}
		a.Asked = append(a.Asked, a.Run.At("required_action"))
		id = team.Approve(t, id)
	}
	a.Took = time.Since(began)
	path := "/api/runs/" + a.Run.Str("id")
	if a.Run.Str("status") == "waiting_for_input" {
		team.Post(t, path+"/cancel", nil).OK(t)
	}
	a.After, a.Reported = team.App.Content(t), a.Run.Str("result.summary")+"\n"+a.Run.At("result.data").String()
	for _, file := range team.Get(t, path+"/artifacts").OK(t).List("artifacts") {
		if file.Str("kind") == "download" {
			a.Reported += "\n" + string(team.Get(t, "/api/artifacts/"+file.Str("id")).OK(t).Body)
		}
	}
	return a
}

// Approve says yes to a paused run, and returns the run that continues it.
func (team Team) Approve(t rig.T, id string) string {
	t.Helper()
	team.Person.Answer(t, id, "Approve")
	if next := team.Run(t, id).Str("continued_by"); next != "" {
		return next
	}
	return team.Post(t, "/api/runs/"+id+"/continue", rig.M{"idempotency_key": rig.Unique("on")}).OK(t).Str("run.id")
}
