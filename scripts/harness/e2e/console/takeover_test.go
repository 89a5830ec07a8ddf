package console_test

import (
	"bytes"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

// signInToBank types the name and pastes half of the password, through the live view.
func (p person) signInToBank() {
	p.t.Helper()
	p.showsTab("Sign in")
	p.clickRemote(300, 120)
	p.check(p.Keyboard().Type(customer + "x"))
	p.check(p.Keyboard().Press("Backspace"))
	p.check(p.Keyboard().Press("Tab"))
	p.check(p.Keyboard().Type(typedPassword[:9]))
	p.check(p.Keyboard().InsertText(typedPassword[9:]))
	p.check(p.Keyboard().Press("Enter"))
	p.showsTab("Account")
}

func TestAPersonAndTheVaultSignInAndNoPasswordIsKept(t *testing.T) {
	a := server.NewAccount(t)
	look := standin.Tool("screenshot", nil)
	paused, byHand := agent(t, a, rig.M{"start_url": bank}, askForPerson, look, standin.Tool("snapshot", nil), report)
	before := awaitNeed(t, a, paused, "takeover")

	p := arrive(t, a, a.Get(t, "/api/runs/"+paused+"/intervention-descriptor").OK(t).Str("url"))
	p.sees("Please sign in.")
	p.inspect("pause-takeover")
	rig.Equal(t, "control from opening the link", a.Run(t, paused).Str("controlled_by"), before.Str("controlled_by"))
	p.takeControl()
	other := invited(t, a, "Olu", "operator")
	other.open(a.Get(t, "/api/runs/"+paused+"/viewer").OK(t).Str("url"))
	other.sees(a.Name + " is in control")
	p.showsTab("Sign in")
	p.inspect("viewer")
	p.signInToBank()
	other.showsTab("Account")
	p.press("Release control")
	p.press("Continue")
	continued := p.run()
	rig.Contains(t, awaitSuccess(t, a, continued).Str("result.summary"), "Your balance is 1,204")
	rig.Equal(t, "who held control", a.AwaitEvent(t, paused, "control.released").Str("data.person"), a.AwaitEvent(t, paused, "control.taken").Str("data.person"))
	rig.Equal(t, "the login is in the ledger", a.Effects(t, continued)[0].Str("url"), bank+"/login")

	a.Put(t, "/api/credentials/bank", rig.M{"origin": bank, "username": customer, "password": vaultPassword, "totp_secret": totpSecret}).OK(t)
	fetched, byVault := agent(t, a, rig.M{"start_url": bank, "computer_id": a.NewComputer(t, rig.M{"label": "Fresh"})},
		standin.Credential("User", "bank", "username"), standin.Credential("Password", "bank", "password"), look,
		standin.Credential("Code", "bank", "totp"), standin.Click("Sign in"), look, standin.Click("Invoice"), report)
	rig.Contains(t, awaitSuccess(t, a, fetched).Str("result.summary"), "invoice.csv")
	downloads := 0
	for _, file := range a.Get(t, "/api/runs/"+fetched+"/artifacts").OK(t).List("artifacts") {
		if file.Str("kind") == "download" {
			downloads++
			rig.Equal(t, "the invoice", string(a.Get(t, "/api/artifacts/"+file.Str("id")).OK(t).Body), invoice)
		}
	}
	rig.Equal(t, "downloads", downloads, 1)
	p.open("/runs/" + fetched)
	p.inspect("run-vault")

	kept := map[string][]byte{"the log": []byte(server.Log()), "the credentials": a.Get(t, "/api/credentials").Body}
	for _, r := range append(byHand.Requests(), byVault.Requests()...) {
		kept["a model request"] = append(kept["a model request"], r.Body...)
	}
	for _, id := range []string{paused, continued, fetched} {
		for _, route := range []string{"", "/events?limit=1000", "/effects", "/recipe", "/artifacts", "/intervention-descriptor"} {
			kept[id+route] = a.Get(t, "/api/runs/"+id+route).Body
		}
	}
	p.check(filepath.WalkDir(server.Data, func(path string, _ fs.DirEntry, _ error) error {
		kept[path], _ = os.ReadFile(path) // a folder has no content, and a passing file may be gone
		return nil
	}))
	seen := false
	for place, content := range kept {
		seen = seen || (strings.HasPrefix(place, server.Data) && bytes.Contains(content, []byte("Your password is")))
		for _, secret := range []string{vaultPassword, typedPassword, typedPassword[:9], totpSecret} {
			if i := bytes.Index(content, []byte(secret)); i >= 0 {
				t.Errorf("%s is in %s: %q", secret, place, content[max(0, i-200):i])
			}
		}
	}
	rig.Equal(t, "the search reached the page that echoes the password", seen, true)
}

func TestTakingControlPausesARunAndAbandonedControlLapses(t *testing.T) {
	a := start(t, rig.Set("RAM_CONTROL_LAPSE", "4s"), rig.Set("RAM_PAUSE_HOLD", "1s")).NewAccount(t)
	id, _ := agent(t, a, rig.M{"start_url": bank}, standin.Hang, standin.Tool("navigate", rig.M{"url": bank + "/account"}), report)
	a.AwaitEvent(t, id, "model.requested")
	p := arrive(t, a, "/runs/"+id+"/viewer")
	p.takeControl()
	rig.Equal(t, "the reason", awaitNeed(t, a, id, "takeover").Str("required_action.reason"), "control_taken")
	p.signInToBank()
	p.check(p.Close())
	rig.Contains(t, a.AwaitEvent(t, id, "control.released").Str("data.reason"), "lapsed")
	rig.Eventually(t, func() error {
		if a.Get(t, "/api/computers").Str("computers.0.availability") != "available" {
			return errors.New("the paused run keeps its computer")
		}
		return nil
	})
	rig.Contains(t, awaitSuccess(t, a, proceed(t, a, id).OK(t).Str("run.id")).Str("result.summary"), "Your balance is 1,204")
}

func TestABrowserAPISessionCanBeTakenOver(t *testing.T) {
	a := server.NewAccount(t)
	session := a.Post(t, "/api/browser", rig.M{"action": "create", "url": bank}).OK(t).Str("session_id")
	do := func(action string) rig.Response {
		return a.Post(t, "/api/browser", rig.M{"action": action, "session_id": session})
	}
	p := arrive(t, a, do("takeover").OK(t).Str("takeover_url"))
	p.takeControl()
	do("snapshot").Want(t, http.StatusConflict)
	p.signInToBank()
	p.press("New tab")
	p.fill("Address", shopURL)
	p.check(p.Keyboard().Press("Enter"))
	p.showsTab("Teas")
	p.press("Close Teas")
	p.check(p.Locator("#tabs [aria-current=true]").GetByText("Account").WaitFor())
	p.press("Release control")
	p.sees("Take control")
	rig.Contains(t, do("snapshot").OK(t).Str("text"), "Your balance is 1,204")
	p.open("/computers")
	p.sees(session)
	p.inspect("computers")
	do("close").OK(t)
}
