package console_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// guestBook takes names from whoever has signed in. Its fields stand in known places.
func guestBook(t *testing.T) (url string, names func() string) {
	const places = `<style>input, button {position: fixed; left: 200px; width: 300px; height: 40px}</style>`
	var mu sync.Mutex
	var written []string
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		_, signedOut := r.Cookie("guest")
		switch password := r.FormValue("password"); {
		case r.FormValue("user") == customer && (password == typedPassword || password == vaultPassword):
			http.SetCookie(w, &http.Cookie{Name: "guest", Value: "yes"})
			http.Redirect(w, r, "/", http.StatusSeeOther)
		case signedOut != nil:
			rig.Page(`<title>Sign in</title>`+places+`<form method=post action=/login><input name=user aria-label=User style="top: 100px">
				<input name=password type=password aria-label=Password style="top: 160px"><button style="top: 220px">Sign in</button></form>`)(w, r)
		case r.Method == http.MethodPost:
			written = append(written, r.FormValue("guest"))
			rig.Page(`<title>Thanks</title><p>The guest was added.`)(w, r)
		default:
			rig.Page(`<title>Guest book</title>`+places+`<form method=post action=/guests><input name=guest aria-label=Guest style="top: 100px">
				<button style="top: 160px">Add</button></form>`)(w, r)
		}
	}))
	t.Cleanup(site.Close)
	return site.URL, func() string {
		mu.Lock()
		defer mu.Unlock()
		return fmt.Sprint(written)
	}
}

func TestAPersonShowsAJobAndItsRecipeRepeatsIt(t *testing.T) {
	site, names := guestBook(t)
	a := rig.Start(t, rig.Allow(site)).NewAccount(t)
	recording := a.AwaitStatus(t, a.StartRun(t, rig.M{"runtime": "script", "record": true, "start_url": site}), "waiting_for_input").Str("id")
	p := arrive(t, a, a.Get(t, "/api/runs/"+recording+"/intervention-descriptor").OK(t).Str("url"))
	p.takeControl()
	p.showsTab("Sign in")
	p.clickRemote(300, 120)
	p.check(p.Keyboard().Type(customer))
	p.check(p.Keyboard().Press("Tab"))
	p.check(p.Keyboard().InsertText(typedPassword))
	p.check(p.Keyboard().Press("Enter"))
	p.showsTab("Guest book")
	p.clickRemote(300, 120)
	p.check(p.Keyboard().Type("Lise"))
	p.clickRemote(300, 180)
	p.showsTab("Thanks")
	p.press("Release control")
	p.press("Continue")
	awaitSuccess(t, a, p.run())

	p.press("Save as a recipe")
	p.fill("Name", "guest")
	p.inspect("run-save-recipe")
	p.press("Save recipe")
	p.sees("The recipe was saved.", "Fill Guest with {{guest}}", "Check that the page has The guest was added.", "POST "+site+"/guests")
	p.inspect("recipe")
	rig.Lacks(t, a.Get(t, "/api/recipes/guest").OK(t).JSON.String(), typedPassword, `"`+customer+`"`, "Escape")

	a.Put(t, "/api/credentials/book", rig.M{"origin": site, "username": customer, "password": vaultPassword}).OK(t)
	awaitSuccess(t, a, a.StartRun(t, rig.M{
		"runtime": "script", "recipe": "guest", "allow_mutations": true, "variables": rig.M{"guest": "Emmy"}, "computer_id": a.NewComputer(t, rig.M{"label": "Signed out"}),
	}))
	p.write(p.Locator("[name='variable.guest']"), "Hedy")
	p.tick("Let it send forms")
	p.press("Run recipe")
	awaitSuccess(t, a, p.run())
	rig.Equal(t, "the guests", names(), "[Lise Emmy Hedy]")
	p.press("Recipes")
	p.inspect("recipes")
}
