package console_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/ramtrail/ramtrail/internal/usecase/google/googletest"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

func readMail(*standin.Request) standin.Reply {
	return standin.Do("google_request", rig.M{"method": "GET", "url": google.URL + googletest.Messages})
}

func TestEveryPauseOutlivesACrashAndWaitsForItsNeed(t *testing.T) {
	s := start(t)
	note := standin.Tool("note", rig.M{"text": "kept across the pause"})
	pauses := []struct {
		need    string
		request rig.M
		steps   []standin.Script
		// refusal is what continue answers until meet has been done.
		refusal string
		meet    func(p person)

		account rig.Account
		id      string
		part    *standin.Part
	}{
		{need: "takeover", request: rig.M{"start_url": bank}, steps: []standin.Script{note, askForPerson}, refusal: "control_held",
			meet: func(p person) { p.press("Release control"); p.sees("Needs you") }},
		{need: "credential", request: rig.M{"start_url": bank}, refusal: "requirement_unmet",
			steps: []standin.Script{note, standin.Tool("request_credential", rig.M{"name": "bank", "origin": bank})},
			meet: func(p person) {
				p.account.Put(p.t, "/api/credentials/bank", rig.M{"origin": shopURL, "password": "for another site"}).OK(p.t)
				rig.Equal(p.t, "ready with another origin's", p.account.Run(p.t, strings.Split(p.URL(), "/")[5]).Bool("required_action.ready"), false)
				p.inspect("pause-credential")
				p.fill("Username", customer, "Password", vaultPassword)
				p.press("Store credential")
				p.press("Keep both")
				p.sees("was stored")
			}},
		{need: "connection", request: rig.M{}, steps: []standin.Script{note, readMail, readMail}, refusal: "requirement_unmet",
			meet: func(p person) {
				p.inspect("pause-connection")
				p.press("Connect Google")
				p.press("Allow")
				p.sees("Google is connected.")
			}},
		{need: "continue", request: rig.M{"max_calls": 1}, steps: []standin.Script{note}},
		{need: "credits", request: rig.M{}, steps: []standin.Script{note}, refusal: "requirement_unmet",
			meet: func(p person) { p.account.Grant(p.t, 1_000_000) }},
	}
	for i := range pauses {
		p := &pauses[i]
		if p.account = s.NewAccount(t); p.need == "credits" {
			p.account.Grant(t, 10)
		}
		p.id, p.part = agent(t, p.account, p.request, append(p.steps, report)...)
		awaitNeed(t, p.account, p.id, p.need)
	}
	consents := google.Counts().Consents
	s.Restart(t)
	rig.Equal(t, "consents that nobody asked for", google.Counts().Consents, consents)

	for _, p := range pauses {
		t.Run(p.need, func(t *testing.T) {
			run := awaitNeed(t, p.account, p.id, p.need)
			listed := p.account.Get(t, "/api/runs?status=waiting_for_input").OK(t).At("runs.0.required_action")
			rig.Equal(t, "the need in the list", listed.String(), run.At("required_action").String())
			if p.meet != nil {
				person := arrive(t, p.account, p.account.Get(t, "/api/runs/"+p.id+"/intervention-descriptor").OK(t).Str("url"))
				if p.need == "takeover" {
					person.takeControl()
				}
				rig.Equal(t, "ready", p.account.Run(t, p.id).Bool("required_action.ready"), false)
				proceed(t, p.account, p.id).WantError(t, http.StatusConflict, p.refusal)
				p.meet(person)
			}
			child := awaitSuccess(t, p.account, proceed(t, p.account, p.id).Want(t, http.StatusCreated).Str("run.id"))
			rig.Equal(t, "the predecessor", child.Str("previous_run_id"), p.id)
			rig.Equal(t, "the predecessor's status", p.account.Run(t, p.id).Str("status"), "continued")
			requests := p.part.Requests()
			last := requests[len(requests)-1]
			rig.Contains(t, string(last.Body), "kept across the pause")
			if p.need == "connection" {
				rig.Contains(t, last.News(), googletest.Subject)
				rig.Equal(t, "a token reached the model", strings.Contains(string(last.Body), googletest.TokenPrefix), false)
			}
		})
	}
}

func TestTwentyContinuesMakeOneRun(t *testing.T) {
	a := server.NewAccount(t)
	id, _ := agent(t, a, rig.M{}, askForPerson, report)
	awaitNeed(t, a, id, "takeover")
	answers := make([]rig.Response, 20)
	var all sync.WaitGroup
	for i := range answers {
		all.Go(func() { answers[i] = proceed(t, a, id) })
	}
	all.Wait()
	child, made := a.Run(t, id).Str("continued_by"), 0
	for _, answer := range answers {
		if answer.Status == http.StatusCreated {
			made++
		} else {
			rig.Equal(t, "continued_by", answer.WantError(t, http.StatusConflict, "already_continued").Str("continued_by"), child)
		}
	}
	rig.Equal(t, "runs made", made, 1)
	awaitSuccess(t, a, child)
	rig.Equal(t, "runs", len(a.Get(t, "/api/runs").List("runs")), 2)
}

func TestConcurrentRunsCannotOverdraw(t *testing.T) {
	a := server.NewAccount(t)
	const granted = 40_000
	a.Grant(t, granted)
	var ids []string
	for range 4 {
		id, _ := agent(t, a, rig.M{"computer_id": a.NewComputer(t, rig.M{"label": "One more"})}, func(*standin.Request) standin.Reply {
			reply := standin.Do("note", rig.M{"text": rig.Unique("again")})
			reply.Input, reply.Output = 1000, 4000
			return reply
		})
		ids = append(ids, id)
	}
	spent := 0
	for _, id := range ids {
		spent += awaitNeed(t, a, id, "credits").Int("usage.credits")
	}
	if balance := a.Get(t, "/api/credits").OK(t).Int("balance"); balance < 0 || spent == 0 || balance != granted-spent {
		t.Errorf("%d were spent of %d, and the balance is %d", spent, granted, balance)
	}
}

func TestAWithdrawnConnectionPausesTheRun(t *testing.T) {
	a := server.NewAccount(t)
	p := arrive(t, a, "/connections")
	connect := func() {
		p.choose("Gmail", "Read and change")
		p.press("Connect Google")
		p.press("Allow")
		p.sees(googletest.Email, "active")
	}
	connect()
	p.inspect("connections")

	writes := google.Counts().Writes
	id, _ := agent(t, a, rig.M{}, standin.Tool("google_request", rig.M{"method": "POST", "url": google.URL + googletest.Messages, "body": "{}"}), report)
	rig.Contains(t, awaitSuccess(t, a, id).Str("result.summary"), "allow_mutations")
	rig.Equal(t, "writes of a read-only run", google.Counts().Writes, writes)

	google.Withdraw()
	id, _ = agent(t, a, rig.M{}, readMail)
	awaitNeed(t, a, id, "connection")
	p.open("/connections")
	p.sees("withdrawn at Google")

	connect()
	revocations := google.Counts().Revocations
	p.press("Revoke")
	p.sees("The connection was revoked.")
	rig.Equal(t, "revocations", google.Counts().Revocations, revocations+1)
	proceed(t, a, id).WantError(t, http.StatusConflict, "requirement_unmet")

	p.open("/connections/google/callback?code=stolen&state=guessed")
	p.sees("belongs to no attempt of yours")
}
