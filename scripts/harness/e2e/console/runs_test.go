package console_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

// officePages has what browsers draw outside a page, and answers that are late or alike. Its controls are 40 pixels high, one below another.
func officePages(mux *http.ServeMux) {
	const stacked = `<style>body, form {margin: 0} button, input, select {display: block; width: 300px; height: 40px; margin: 0; box-sizing: border-box}</style>`
	mux.Handle("GET /office", rig.Page(stacked+`<title>Office</title>
		<button onclick="document.title = 'Confirmed ' + confirm('Are you sure?')">Confirm</button>
		<button onclick="document.title = 'Named ' + prompt('Your name?')">Prompt</button>
		<select aria-label="Size" onchange="document.title = 'Size ' + this.value"><option>Small<option>Large</select>
		<input type="date" aria-label="Day" onchange="document.title = 'Day ' + this.value">
		<input type="file" aria-label="Scan" onchange="this.files[0].text().then((text) => document.title = this.files[0].name + ' ' + text)">
		<button onclick="window.open('/office/small', '', 'width=500,height=400')">Pop up</button>
		<button onclick="location = '/office/vault'">Vault</button>`))
	mux.Handle("GET /office/small", rig.Page(`<title>Small</title>
		<button style="position: fixed; left: 440px; top: 340px; width: 40px; height: 40px" onclick="document.title = 'Hit'">Hit</button>`))
	mux.HandleFunc("GET /office/vault", func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != customer || password != typedPassword {
			w.Header().Set("WWW-Authenticate", `Basic realm="Vault"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		rig.Page(`<title>Unlocked</title>`)(w, r)
	})
	mux.Handle("GET /office/menu", rig.Page(`<h1>Fish &amp; chips</h1><a href="/office/files/may.csv">May</a> <a href="/office/files/june.csv">June</a>
		<form method="post" action="/office/slow"><button>Save</button></form>`))
	mux.HandleFunc("GET /office/files/{name}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename="+r.PathValue("name"))
		_, _ = io.WriteString(w, invoice)
	})
	mux.HandleFunc("POST /office/slow", func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		slowSaves <- struct{}{}
		<-r.Context().Done()
	})
}

var slowSaves = make(chan struct{}, 1)

func click(role, name string) rig.M { return rig.M{"action": "click", "role": role, "name": name} }

func TestARunIsOneStoryInTheSameWordsEverywhere(t *testing.T) {
	a, address := server.NewAccount(t), rig.Unique("4 Quay")
	request := rig.Script(rig.M{"action": "fill", "label": "Street address", "value": "{{street}}"}, click("button", "Place order"))
	request["start_url"], request["allow_mutations"], request["variables"] = shopURL+"/teas/assam", true, rig.M{"street": address, "api_token": vaultPassword}
	first := a.StartRun(t, request)
	awaitNeed(t, a, first, "approval")
	ada := invited(t, a, "Ada", "approver")
	ada.press("Inbox")
	ada.press("Needs approval")
	ada.press("Approve once")
	ada.press("Continue")
	last := ada.run()
	awaitSuccess(t, a, last)
	story := []string{fmt.Sprintf("Typed '%s' into Street address.", address), "Ada approved it.", "Clicked Place order.", "Sent POST /orders: 303."}

	p := arrive(t, a, "/runs/"+first)
	p.sees(append(story, "Completed", "Test computer", "Approved by Ada")...)
	rig.Lacks(t, must(p.Content())(t), vaultPassword)
	p.inspect("run-script")
	folder := t.TempDir()
	server.CLI(t, "audit", "export", last, "--out", folder).Want(t, 0)
	report := stranger(t, a)
	report.check(report.SetContent(string(must(os.ReadFile(filepath.Join(folder, last+".html")))(t))))
	report.sees(story...)
	rig.Contains(t, server.CLI(t, "audit", "replay", last).Want(t, 0).Stdout, story...)
	rig.Contains(t, server.CLI(t, "runs", "story", first, "--api-key", a.Key).Want(t, 0).Stdout, story...)
	rig.Contains(t, server.CLI(t, "runs", "events", first, "--api-key", a.Key).Want(t, 0).Stdout, story[:2]...)
	rig.Lacks(t, string(a.Get(t, "/api/runs/"+first+"/events?limit=8").Body), address)

	p.press("Runs")
	p.sees("Completed")
	rig.Lacks(t, must(p.Locator("main").InnerText())(t), "needs a person's yes", "Needs approval")
	p.press("Script on")
	p.press("Repeat")
	rig.Equal(t, "the variable", p.value("street"), address)
	rig.Lacks(t, must(p.Content())(t), vaultPassword)
	p.inspect("repeat")
	p.fill("street", address+" again")
	p.tick("purchase")
	p.press("Start run")
	awaitSuccess(t, a, p.run())
	p.sees("Finished.")
	rig.Equal(t, "orders", [2]int{ordersTo(address), ordersTo(address + " again")}, [2]int{1, 1})
	rig.Equal(t, "each step has a picture", must(p.Locator("#story li.action img").Count())(t), must(p.Locator("#story li.action").Count())(t))
}

func TestARunsPageSaysWhatIsSo(t *testing.T) {
	a := server.NewAccount(t)
	request := rig.Script(rig.M{"action": "extract", "selector": "h1", "as": "dish"}, click("link", "May"), click("link", "June"))
	request["start_url"] = bank + "/office/menu"
	id := a.StartRun(t, request)
	awaitSuccess(t, a, id)
	p := arrive(t, a, "/runs/"+id)
	p.sees(`"dish": "Fish & chips"`, "Read dish: 'Fish & chips'.")
	rig.Contains(t, server.CLI(t, "runs", "show", id, "--api-key", a.Key).Want(t, 0).Stdout, "Fish & chips")
	for _, name := range []string{"may.csv", "june.csv"} {
		saved := must(p.ExpectDownload(func() error { p.press(name); return nil }))(t)
		rig.Equal(t, "the file's name", saved.SuggestedFilename(), name)
	}

	request = rig.Script(rig.M{"action": "extract", "selector": "h1", "as": "dish"}, click("button", "Save"), rig.M{"action": "back"})
	request["start_url"], request["allow_mutations"] = bank+"/office/menu", true
	p.open("/runs/" + a.StartRun(t, request))
	<-slowSaves
	p.press("Cancel run")
	p.sees("It stopped during step 2 of 3. POST " + bank + "/office/slow was sent, and may have gone through.")
}

func TestAPausesPageStaysCurrentAndKeepsAMessage(t *testing.T) {
	a, address := server.NewAccount(t), rig.Unique("street")
	a.Grant(t, 10)
	id, part := agent(t, a, rig.M{"start_url": shopURL + "/teas/assam", "allow_mutations": true},
		standin.Fill("Street address", address), standin.Click("Place order"), report)
	awaitNeed(t, a, id, "credits")
	p := arrive(t, a, "/runs/"+id+"/intervention")
	a.Grant(t, 10_000_000)
	p.sees("The account now has what the run asked for")
	p.press("Continue")
	p.press("Resolve")
	p.fill("Message for the agent", "Tell me the order's number.")
	p.press("Approve once")
	p.sees("Approved, once")
	list := p.tab("")
	list.sees("It has its approval")
	p.press("Continue")
	awaitSuccess(t, a, p.run())
	list.sees("Completed")
	rig.Contains(t, string(slices.Concat(part.Requests()[len(part.Requests())-1].Body)), "Tell me the order's number.")
}

func TestAMisspeltPoolIsMendedAndOneRunIsFoundAmongMany(t *testing.T) {
	a := server.NewAccount(t)
	stuck := a.NewComputer(t, rig.M{"label": "Back office", "pool": "defualt"})
	goal := rig.Unique("Renew the Überprüfung")
	model.Play(goal, standin.Tool("finish", rig.M{"outcome": "failure", "summary": "The portal has no such form."}))
	id := a.StartRun(t, rig.M{"runtime": "agent", "prompt": goal, "computer_id": stuck})
	p := arrive(t, a, "/runs/"+id)
	p.sees(`It waits for an executor in the pool "defualt"`)
	p.press("Move the computer")
	p.inspect("computer")
	p.fill("Label", "Back room", "Pool", "default")
	p.press("Save")
	p.sees("was changed")
	a.AwaitStatus(t, id, "completed")

	idle := a.NewComputer(t, rig.M{"label": "Nowhere", "pool": "nowhere"})
	var newest string
	for range 150 {
		newest = a.StartRun(t, rig.M{"runtime": "script", "steps": []rig.M{{"action": "snapshot"}}, "computer_id": idle})
	}
	p.press("Computers")
	p.press("Edit Nowhere")
	p.press("Retire computer")
	p.press("Retire it")
	p.sees("was retired")
	a.AwaitStatus(t, newest, "cancelled")
	a.Post(t, "/api/runs/"+newest+"/continue", rig.M{"idempotency_key": "on"}).WantError(t, http.StatusConflict, "conflict")
	server.Admin.Delete(t, "/api/admin/computers/"+idle).Want(t, http.StatusNotFound)

	p.open("")
	top := func() string { return must(p.Locator("#runs li a").First().GetAttribute("href"))(t) }
	turn := func(name string) {
		must(p.ExpectNavigation(func() error { p.press(name); return nil }))(t) //nolint:staticcheck // WaitForURL needs an address, which is not known yet.
	}
	var pages []string
	for range 2 {
		pages = append(pages, top())
		turn("Older")
	}
	for _, want := range slices.Backward(pages) {
		turn("Newer")
		rig.Equal(t, "the page's first run", top(), want)
	}
	p.inspect("runs-full")
	p.choose("Status", "failed")
	p.choose("Computer", "Back room")
	turn("Find")
	rig.Contains(t, p.URL(), "status=failed", "computer_id="+stuck)
	p.sees("Back room · The portal has no such form.")
	for _, query := range []string{"?status=failed", "?q=" + "ÜBERPRÜFUNG+portal", "?until=" + a.Run(t, id).Str("created_at")} {
		p.open(query)
		rig.Equal(t, "runs found by "+query, must(p.Locator("#runs li").Count())(t), 1)
		rig.Contains(t, top(), id)
	}
	rig.Equal(t, "found by the API", a.Get(t, "/api/runs?q=no+such+form").OK(t).Str("runs.0.id"), id)
	p.open("?since=yesterday")
	p.sees("“From” must be a day")
}

func TestASitesRuleIsKeptAndARecipesRunIsRepeated(t *testing.T) {
	a := server.NewAccount(t)
	p := arrive(t, a, "/sites")
	p.fill("Name", "bank", "Origin", bank)
	p.press("Add site")
	p.inspect("site-empty")
	p.fill("Address", "/login")
	p.press("Add rule")
	p.sees("Remove the read")
	p.inspect("site")
	p.press("Sites")
	p.inspect("sites")

	a.Put(t, "/api/recipes/knock", rig.M{"steps": []rig.M{{"action": "navigate", "url": bank}, click("button", "Sign in")}}).OK(t)
	id := a.StartRun(t, rig.M{"runtime": "script", "recipe": "knock"})
	awaitSuccess(t, a, id)
	p.open("?q=knock")
	p.press("Recipe knock@1")
	p.press("Repeat")
	p.press("Start run")
	again := awaitSuccess(t, a, p.run())
	rig.Equal(t, "a new run of the same version", again.Str("id") != id && again.Str("recipe") == "knock@1", true)
}
