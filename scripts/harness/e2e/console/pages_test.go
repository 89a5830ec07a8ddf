package console_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

func TestMarkupShowsAsText(t *testing.T) {
	a := server.NewAccount(t)
	goal := "goal " + markup
	model.Play(goal, standin.Steps(standin.Tool("request_takeover", rig.M{"reason": "reason " + markup}), standin.Finish("answer "+markup)))
	id := a.StartRun(t, rig.M{"runtime": "agent", "prompt": goal, "start_url": bank + "/hostile", "webhook_url": bank + "/no-receiver"})
	awaitNeed(t, a, id, "takeover")
	p := arrive(t, a, "")
	shows := func(path string, texts ...string) {
		t.Helper()
		p.open(path)
		p.sees(texts...)
		rig.Equal(t, "elements from markup", must(p.Locator("#injected, img[src=x]").Count())(t), 0)
	}
	shows("", goal, "reason "+markup)
	shows("/runs/"+id, goal, "'"+markup+"'")
	shows("/runs/"+id+"/intervention", "reason "+markup)
	shows("/runs/"+id+"/viewer", "Take control")
	p.showsTab(markup)
	child := proceed(t, a, id).OK(t).Str("run.id")
	shows("/runs/"+child, "answer "+markup)
	shows("/runs/"+id, "Webhook attempts", "retrying 404")
}

func TestTheAccountsPages(t *testing.T) {
	p := stranger(t, server.Owner)
	link := server.Admin.Post(t, "/api/admin/accounts/"+server.Owner.ID+"/sign-in-link", nil).OK(t).Str("url")
	p.open(link)
	p.open(link)
	p.inspect("link")
	p.press("Sign in")
	p.sees("No run yet")
	late := stranger(t, server.Owner)
	late.open(link)
	late.sees("has been used")
	late.inspect("sign-in")

	p.press("Keys")
	p.fill("Label", "Nightly job")
	p.press("Make key")
	key := server.Client(must(p.Locator("#secret").InnerText())(t))
	key.Get(t, "/api/runs").OK(t)
	p.inspect("keys")
	p.press("Revoke Nightly job")
	p.sees("was revoked")
	key.Get(t, "/api/runs").Want(t, http.StatusUnauthorized)

	p.press("Credentials")
	p.fill("Name", "bank", "Site", bank, "Password", vaultPassword, "Two-step secret", "123456!")
	p.press("Store credential")
	p.sees("not a code")
	rig.Equal(t, "the password came back", strings.Contains(must(p.Content())(t), vaultPassword), false)
	p.fill("Password", vaultPassword, "Two-step secret", strings.ToLower(totpSecret))
	p.press("Store credential")
	p.sees("was stored")
	p.inspect("credentials")
	p.press("Delete bank")
	p.sees("No credential yet")

	p.press("Credits")
	p.fill("Amount", "250000")
	p.press("Add credits")
	p.sees("250,000")
	p.inspect("credits")

	p.press("Computers")
	p.fill("Label", "Second")
	p.press("Add computer")
	p.sees("Second")

	p.open("/new")
	p.press("From a script")
	p.fill("First page", shopURL, "Steps or a recipe", "- {action: extrct}")
	p.press("Start run")
	p.sees("extrct")
	p.fill("Steps or a recipe", "- {action: extract, selector: h1, as: heading}\n\n")
	p.press("Start run")
	p.sees(`"heading": "Teas"`)

	p.press("API")
	p.unfold("/api/runs/{id}/continue")
	p.sees("already_continued")
	p.inspect("api")
	p.open("/runs/run_nothing")
	p.inspect("problem")

	p.open("/account")
	p.fill("New password", "a long enough password")
	p.press("Set password")
	p.sees("was changed")
	p.inspect("account")
	p.press("Sign out")
	p.sees("You have signed out")
	p.fill("Account", " Owner", "Password", "a long enough password")
	p.press("Sign in")
	p.sees("Script on")
}

func TestEveryPageOfANewAccountIsAccessible(t *testing.T) {
	p := arrive(t, server.NewAccount(t), "")
	pages := []string{"/console/new", "/console/batches/new", "/console/account"}
	for _, link := range must(p.Locator("#menu a").All())(t) {
		pages = append(pages, must(link.GetAttribute("href"))(t))
	}
	rig.Contains(t, strings.Join(pages, " "), "/inbox", "/recipes", "/batches ", "/schedules", "/sites", "/people")
	for _, page := range pages {
		p.open(p.account.URL + page)
		p.inspect("empty" + strings.ReplaceAll(strings.TrimPrefix(page, "/console"), "/", "-"))
	}
}

func TestSigningInIsGuarded(t *testing.T) {
	a, neighbour := server.NewAccount(t), server.NewAccount(t)
	forms := server.Client("").With("Content-Type", "application/x-www-form-urlencoded")
	try := func(c rig.Client, password, next string) rig.Response {
		return c.Post(t, "/console/sign-in", url.Values{"account": {a.Name}, "password": {password}, "next": {next}}.Encode())
	}
	try(forms.With("Sec-Fetch-Site", "same-site"), a.Password, "").Want(t, http.StatusForbidden)
	in := try(forms, a.Password, "https://elsewhere.example").Want(t, http.StatusSeeOther)
	rig.Equal(t, "where it leads", in.Header.Get("Location"), "/console")
	rig.Contains(t, in.Header.Get("Set-Cookie"), "HttpOnly", "SameSite=Lax")
	rig.Contains(t, in.Header.Get("Content-Security-Policy"), "default-src 'none'", "frame-ancestors 'none'")

	cookie, _, _ := strings.Cut(in.Header.Get("Set-Cookie"), ";")
	person := forms.With("Cookie", cookie)
	theirs, _ := agent(t, neighbour, rig.M{}, askForPerson)
	awaitNeed(t, neighbour, theirs, "takeover")
	person.Get(t, "/console/runs/"+theirs).Want(t, http.StatusNotFound)
	person.Post(t, "/console/runs/"+theirs+"/control", "take=1").Want(t, http.StatusNotFound)
	person.Post(t, "/console/credits", "amount=5&idempotency_key=mine").Want(t, http.StatusForbidden)
	person.Post(t, "/console/keys", "purpose=admin").Want(t, http.StatusForbidden)
	person.Get(t, "/api/runs").Want(t, http.StatusUnauthorized)
	person.With("Origin", bank).With("Connection", "Upgrade").With("Upgrade", "websocket").With("Sec-WebSocket-Version", "13").
		With("Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA==").Get(t, "/console/live/"+theirs).Want(t, http.StatusForbidden)
	person.Post(t, "/console/sign-out", "").Want(t, http.StatusSeeOther)
	person.Get(t, "/console/keys").Want(t, http.StatusSeeOther)

	for tries := 0; try(forms, "a wrong guess", "").Status != http.StatusTooManyRequests; tries++ {
		if tries > 20 {
			t.Fatal("guesses are not limited")
		}
	}
}
