package console_test

import (
	"net/http"
	"path"
	"strings"
	"testing"

	"github.com/mxschmitt/playwright-go"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

// tab is a second tab of the same browser.
func (p person) tab(address string) person {
	p.t.Helper()
	p.Page = must(p.Context().NewPage())(p.t)
	p.open(address)
	return p
}

func (p person) value(label string) string {
	p.t.Helper()
	return must(p.GetByLabel(label).First().InputValue())(p.t)
}

func (p person) back() {
	p.t.Helper()
	must(p.GoBack())(p.t)
}

func (p person) lacks(name string) {
	p.t.Helper()
	named := playwright.PageGetByRoleOptions{Name: name}
	rig.Equal(p.t, "buttons and links named "+name, must(p.GetByRole("button", named).Or(p.GetByRole("link", named)).Count())(p.t), 0)
}

// doubleClick is the worst that a double click can be: the first click's form arrives, and its answer does not.
func (p person) doubleClick(name string) {
	p.t.Helper()
	var had []playwright.OptionalCookie
	for _, c := range must(p.Context().Cookies())(p.t) {
		had = append(had, c.ToOptionalCookie())
	}
	button := p.GetByRole("button", playwright.PageGetByRoleOptions{Name: name}).First()
	must(button.Evaluate(`b => fetch(b.form.action, {method: "POST", body: new URLSearchParams(new FormData(b.form, b)), redirect: "manual"}).then(() => 0)`, nil))(p.t)
	p.check(p.Context().ClearCookies())
	p.check(p.Context().AddCookies(had))
	p.check(button.Click())
}

func orderScript(address string) string {
	return `{"start_url": "` + shopURL + `/teas/assam", "allow_mutations": true, "policy": {"authorize": ["purchase"]}, "steps": [
		{"action": "fill", "label": "Street address", "value": "` + address + `"}, {"action": "click", "role": "button", "name": "Place order"}]}`
}

func TestOnlyWhatTheFormShowsDecidesWhatRuns(t *testing.T) {
	a, address := server.NewAccount(t), rig.Unique("street")
	p := arrive(t, a, "/new?script")
	p.fill("Steps or a recipe", orderScript(address))
	p.press("Start run")
	p.sees("The script asks to send forms and other writes, and to purchase without asking")
	p.inspect("question")
	p.press("Go back")
	rig.Contains(t, p.value("Steps or a recipe"), address)
	p.press("Start run")
	p.press("Start without that")
	rig.Equal(t, "the run may write", a.AwaitStatus(t, p.run(), "failed").Bool("allow_mutations"), false)

	p.open("/new?script")
	p.fill("Steps or a recipe", orderScript(address))
	p.tick("Ask me before every write")
	p.press("Start run")
	p.press("Start without that")
	awaitNeed(t, a, p.run(), "approval")
	p.press("Cancel run")
	p.sees("The run was cancelled.")

	goal := rig.Unique("What is on offer?")
	model.Play(goal, standin.Finish("Tea."))
	p.open("/new?script")
	p.fill("Steps or a recipe", orderScript(address))
	p.press("From a goal")
	p.fill("Goal", goal)
	p.press("Start run")
	rig.Equal(t, "the runtime", awaitSuccess(t, a, p.run()).Str("runtime"), "agent")
	rig.Equal(t, "orders", ordersTo(address), 0)

	p.back()
	p.fill("Goal", goal)
	p.press("Start run")
	p.check(p.GetByText("You sent this very form a moment ago").Or(p.GetByText("Timeline")).WaitFor())
	rig.Equal(t, "runs", len(a.Get(t, "/api/runs").List("runs")), 3)
}

func TestAFormBelongsToItsSignIn(t *testing.T) {
	a, b := server.NewAccount(t), server.NewAccount(t)
	first := arrive(t, a, "/credentials")
	first.fill("Name", "bank", "Site", bank, "Password", vaultPassword)
	second := first.tab("/sign-in")
	second.fill("Account", b.Name, "Password", b.Password)
	second.press("Sign in")
	second.sees("No run yet")
	first.press("Store credential")
	first.sees("opened under another sign-in", "nothing was changed")
	rig.Equal(t, "credentials", len(a.Get(t, "/api/credentials").List("credentials"))+len(b.Get(t, "/api/credentials").List("credentials")), 0)

	second.press("Computers")
	second.fill("Label", "Front desk")
	second.check(second.Context().ClearCookies())
	second.press("Add computer")
	second.sees("You had been signed out, so the form was not sent")
	second.fill("Account", b.Name, "Password", b.Password)
	second.press("Sign in")
	second.sees("check it, and send it now")
	rig.Equal(t, "the page", strings.Split(path.Base(second.URL()), "?")[0], "computers")
	second.check(playwright.NewPlaywrightAssertions().Locator(second.GetByLabel("Label")).ToHaveValue("Front desk"))
}

func TestALoginIsCorrectedOnItsPauseAndNoOtherIsLost(t *testing.T) {
	a := server.NewAccount(t)
	a.Put(t, "/api/credentials/bank", rig.M{"origin": shopURL, "password": "the shop's"}).OK(t)
	ask := standin.Tool("request_credential", rig.M{"name": "bank", "origin": bank})
	id, _ := agent(t, a, rig.M{"start_url": bank}, ask, ask, standin.Credential("User", "bank", "username"),
		standin.Credential("Password", "bank", "password"), standin.Credential("Code", "bank", "totp"), standin.Click("Sign in"), report)
	awaitNeed(t, a, id, "credential")
	p := arrive(t, a, "/runs/"+id+"/intervention")
	p.fill("Username", customer, "Password", "a wrong one", "Two-step secret", totpSecret)
	p.press("Store credential")
	p.sees("There is a credential named “bank” already, for " + shopURL)
	rig.Lacks(t, must(p.Content())(t), "a wrong one", totpSecret)
	p.press("Keep both")
	p.press("Continue")
	p.press("Resolve")
	p.sees("Correct the stored login")
	p.fill("Password", "wrong again")
	p.press("Store credential")
	p.sees("was stored")

	edit := p.tab("/credentials")
	edit.use(edit.GetByRole("listitem").Filter(playwright.LocatorFilterOptions{HasText: bank}).GetByText("Edit"), "Enter")
	edit.inspect("credential")
	edit.fill("Password", vaultPassword)
	edit.press("Save")
	edit.sees("What you left empty is as it was", shopURL)
	p.press("Continue")
	rig.Contains(t, awaitSuccess(t, a, p.run()).Str("result.summary"), "Your balance is 1,204")

	change := func(query string, body rig.M) rig.Response {
		return a.Do(t, http.MethodPatch, "/api/credentials/bank"+query, body)
	}
	change("", rig.M{"username": "x"}).WantError(t, http.StatusConflict, "conflict")
	change("?origin="+bank, rig.M{"origin": "https://elsewhere.example"}).WantError(t, http.StatusBadRequest, "invalid_request")
	rig.Equal(t, "two-step after a change of name", change("?origin="+bank, rig.M{"username": "x"}).OK(t).Bool("credential.totp"), true)
	rig.Equal(t, "two-step once it is emptied", change("?origin="+bank, rig.M{"totp_secret": ""}).OK(t).Bool("credential.totp"), false)
}

func TestAFormIsSentOnceAndKeepsWhatWasChosen(t *testing.T) {
	s := start(t)
	link := func() string {
		return s.Admin.Post(t, "/api/admin/accounts/"+s.Owner.ID+"/sign-in-link", nil).OK(t).Str("url")
	}
	count := func(kind string) int {
		return len(s.Admin.Get(t, "/api/admin/accounts/"+s.Owner.ID+"/"+kind).OK(t).List(kind))
	}
	p, unused := stranger(t, s.Owner), link()
	p.open(link())
	p.doubleClick("Sign in")
	p.sees("No run yet")

	p.press("Keys")
	p.fill("Label", strings.Repeat("long ", 30))
	p.choose("Purpose", "Observer: reads runs and events")
	p.press("Make key")
	p.sees("“Label” has 149 characters")
	rig.Equal(t, "the purpose", p.value("Purpose"), "task_observer")
	p.inspect("keys-error")
	p.fill("Label", "Dashboard")
	p.doubleClick("Make key")
	s.Client(must(p.Locator("#secret").InnerText())(t)).Get(t, "/api/runs").OK(t)
	must(p.Reload())(t)
	rig.Equal(t, "keys", count("keys"), 3)

	p.press("Computers")
	p.fill("Label", "Second")
	p.doubleClick("Add computer")
	p.sees("was added")
	rig.Equal(t, "computers", count("computers"), 2)

	p.press("Credits")
	p.fill("Amount", "500")
	p.doubleClick("Add credits")
	p.sees("were added")
	p.fill("Amount", "500")
	p.press("Add credits")
	p.sees("You sent this very form a moment ago")
	rig.Equal(t, "the balance", s.Owner.Get(t, "/api/credits").Int("balance"), 500)
	p.doubleClick("Yes, do it again")
	p.sees("were added")
	rig.Equal(t, "the balance after a yes", s.Owner.Get(t, "/api/credits").Int("balance"), 1000)

	p.open("/account")
	p.fill("New password", "the first password")
	p.press("Set password")
	p.press("Sign out")
	p.open(unused)
	p.sees("has been used or has expired")
	p.fill("Account", "owner", "Password", "the first password")
	p.press("Sign in")
	p.press("You: owner")
	p.fill("Current password", "the first password", "New password", "the second password")
	p.doubleClick("Set password")
	p.sees("The password was changed")

	p.press("Keys")
	p.press("Revoke client.json (admin)")
	p.sees("how a forgotten password is replaced")
	p.press("Revoke it anyway")
	p.sees("was revoked")
	rig.Contains(t, s.CLI(t, "admin", "account", "link").Want(t, 1).Stderr, `restart "ramtrail serve"`)

	p.open("")
	s.Kill()
	p.sees("The connection to the server is lost")
	s.Start(t)
	p.check(p.GetByText("The connection to the server is lost").WaitFor(playwright.LocatorWaitForOptions{State: playwright.WaitForSelectorStateDetached}))
	s.CLI(t, "admin", "account", "link").Want(t, 0)
}

func TestGoogleIsConnectedFromEitherOfTwoTabs(t *testing.T) {
	first := arrive(t, server.NewAccount(t), "/connections")
	second := first.tab("/connections")
	for _, p := range []person{first, second} {
		p.choose("Gmail", "Read")
		p.press("Connect Google")
	}
	for _, p := range []person{first, second} {
		p.press("Allow")
		p.sees("Google is connected.", "read Gmail")
		rig.Lacks(t, must(p.Locator(".rows").InnerText())(t), "https://")
	}
}
