package approvals_test

import (
	"fmt"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

const refusedForGood = "read-only"

func TestAGetThatChangesSomethingIsAWrite(t *testing.T) {
	const page = `<form action=bulk><label>Action <select name=what><option>Choose<option>Move to Trash</select></label><button>Apply</button></form>
		<form action=found><label>Words <input name=q></label><label>Task <input name=task></label><button>Search</button></form>
		<a href="rm?id=7">Delete</a> <a href="help/deleting">Delete a post: how it works</a> <a href=found>Trash</a>`
	for name, steps := range map[string]func(*site) []rig.M{
		"a form": func(*site) []rig.M { return []rig.M{choose("Action", "Move to Trash"), click("Apply")} },
		"a link": func(*site) []rig.M { return []rig.M{click("Delete")} },
		"a URL":  func(s *site) []rig.M { return []rig.M{s.open("post?action=delete&id=7")} },
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, "", page)
			s.fails(s.script(readOnly, steps(s)...), refusedForGood)
			s.receivedOnly()

			run := s.script(writing, steps(s)...)
			s.question(run, sensitive)
			s.succeeds(s.answer(run, "Approve"))
			rig.Equal(t, "requests after a yes", len(s.received()), 1)
		})
	}
	t.Run("but not a search or a help page", func(t *testing.T) {
		s := newSite(t, "", page, "found", page, "help/deleting", "Help")
		s.succeeds(s.script(readOnly, fill("Words", "delete"), fill("Task", "delete logs"), click("Search"), click("Trash"), click("Delete a post: how it works"), see("Help")))
	})
}

const (
	password   = "Correct-horse-7"
	signInForm = `<title>Sign in</title><form method=post action=signed><label>User <input name=user></label><label>Password <input type=password name=pw></label><button>Go</button></form>`
)

func (s *site) store(origin string) {
	s.Put(s, "/api/credentials/login", rig.M{"origin": origin, "username": "ada", "password": password, "totp_secret": "JBSWY3DPEHPK3PXP"}).OK(s)
}

func stored(label, part string) rig.M {
	return rig.M{"action": "fill_credential", "label": label, "credential": "login", "part": part}
}

func TestAStoredCredentialOpensNothingButASignIn(t *testing.T) {
	const profile = `<form method=post action=profile><label>Name <input name=name></label><label>Town <input name=town></label><button>Done</button></form>`
	const closing = `<form method=post action=close><label>Password <input type=password name=pw></label><button>Close my account</button></form>`
	for name, steps := range map[string]func(*site) []rig.M{
		"another page": func(s *site) []rig.M { return []rig.M{stored("Password", "password"), s.open("me"), click("Done")} },
		"a user name":  func(s *site) []rig.M { return []rig.M{s.open("me"), stored("Name", "username"), click("Done")} },
		"a deletion": func(s *site) []rig.M {
			return []rig.M{s.open("leave"), stored("Password", "password"), click("Close my account")}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, "", signInForm, "me", profile, "leave", closing)
			s.store(web.URL)
			s.fails(s.script(readOnly, steps(s)...), refusedForGood)
			s.receivedOnly()
		})
	}
}

func TestAReadOnlyRunSignsIn(t *testing.T) {
	t.Run("by single sign-on", func(t *testing.T) {
		s := newSite(t, "", `<script>location = "OTHER/idp"</script>`, "idp", signInForm,
			"signed", `<form method=post action="HERE/back"><input type=hidden name=ticket value=1></form><script>document.forms[0].submit()</script>`,
			"back", post+`<script>post("seen", "n=1").catch(() => out.textContent = "Welcome")</script>`)
		s.store(other)
		run := s.script(readOnly, stored("User", "username"), stored("Password", "password"), click("Go"), see("Welcome"))
		s.succeeds(run)
		s.receivedOnly("POST signed user=ada&pw="+password, "POST back ticket=1")
		rig.Equal(t, "the way back signs in", s.Effects(t, run)[1].Bool("sign_in"), true)
	})
	t.Run("with a code that sends itself", func(t *testing.T) {
		s := newSite(t, "", post+`<label>Code <input oninput="value.length == 6 && post('second', 'd=' + btoa(value)).then(() => out.textContent = 'Welcome')"></label>`)
		s.store(web.URL)
		s.succeeds(s.script(readOnly, stored("Code", "totp"), see("Welcome")))
	})
	t.Run("with the user name first", func(t *testing.T) {
		s := newSite(t, "", `<h1>Log in</h1><form method=post action=next><label>User <input name=user></label><button>Next</button></form>`, "next", signInForm)
		s.store(web.URL)
		s.succeeds(s.script(readOnly, stored("User", "username"), click("Next"), stored("Password", "password"), click("Go"), see("Done")))
	})
}

func TestARefusedHeartbeatLooksLikeBeingOffline(t *testing.T) {
	s := newSite(t, "", post+`<script>setInterval(() => post("tick", "n=1").then(r => out.textContent = "Signed out " + r.status, () => out.textContent = "Offline"), 200)</script>`)
	s.succeeds(s.script(readOnly, see("Offline")))
	s.receivedOnly()
}

func TestThePagesOwnWritesStandInNobodysWay(t *testing.T) {
	const page = post + `<script>let n = 2; navigator.sendBeacon("fail-beacon"); post("hang", "wait=1"); setInterval(() => post("tick", "n=" + n++), 150)</script>
		<button onclick="post('save', 'n=1')">Save</button><button onclick="navigator.sendBeacon('fail-click'); post('row', 'id=7')">Delete</button>`
	s := newSite(t, "", page)
	run := s.script(writing, click("Save"), click("Delete"))
	asked := s.question(run, sensitive)
	rig.Equal(t, "what waits", fmt.Sprint(len(asked.List("requests")), " ", carried(asked)), "1 id=7")
	rig.Equal(t, "warnings", asked.Has("earlier"), false)
	s.succeeds(s.answer(run, "Approve"))
	rig.Contains(t, fmt.Sprint(s.received()), "POST hang", "POST fail-beacon", "POST save", "POST row id=7")
}
