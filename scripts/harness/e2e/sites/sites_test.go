package sites_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

func TestSitesAreKeptByRESTTheCommandAndTheConsole(t *testing.T) {
	o := open(t)
	o.cli("site", "put", "crm", "HTTPS://CRM.example:443/login", "--read", "/api/search*", "--quiet", "/beat", "--header", "X-Api-Key: k3y-of-the-test").Want(t, 0)
	site := o.Get(t, "/api/sites/CRM").OK(t)
	rig.Equal(t, "the site", site.Str("site.origin")+" "+site.List("site.reads")[0].Str("url"), "https://crm.example /api/search*")
	shown := o.cli("site", "show", "crm", "--json").Want(t, 0)
	file := filepath.Join(t.TempDir(), "crm.json")
	if err := os.WriteFile(file, []byte(shown.Stdout), 0o600); err != nil {
		t.Fatal(err)
	}
	rig.Contains(t, o.cli("site", "put", "crm", "--file", file, "--read", "/more").Want(t, 0).String(), "/api/search*", "/more", "X-Api-Key")
	rig.Contains(t, o.cli("site", "put", "crm", "https://elsewhere.example", "--file", file).Want(t, 1).String(), "give its value")

	o.Put(t, "/api/sites/wiki", rig.M{"origin": "https://wiki.example"}).OK(t)
	page := o.Get(t, "/api/sites?limit=1").OK(t)
	rest := o.Get(t, "/api/sites?limit=1&before="+page.Str("next_before")).OK(t)
	rig.Equal(t, "the pages", page.List("sites")[0].Str("name")+" "+rest.List("sites")[0].Str("name")+rest.Str("next_before"), "wiki crm")
	rig.Lacks(t, shown.String()+rest.String()+server.Log(), "k3y")

	restricted, _ := o.NewKey(t, rig.M{"purpose": "runner", "restricted": true})
	restricted.Get(t, "/api/sites/crm").OK(t)
	restricted.Put(t, "/api/sites/crm", rig.M{"origin": "https://crm.example"}).WantError(t, http.StatusForbidden, "forbidden")
	restricted.Delete(t, "/api/sites/crm").WantError(t, http.StatusForbidden, "forbidden")
	server.NewAccount(t).Get(t, "/api/sites/crm").WantError(t, http.StatusNotFound, "not_found")

	console := o.Console(t)
	rig.Contains(t, console.Text(t, "/console/sites"), "crm", "https://wiki.example")
	console.Press(t, server.URL+"/console/sites/crm", "Remove the read /more")
	rig.Contains(t, console.Text(t, "/console/sites/crm"), "/api/search*", "X-Api-Key: ••••••")
	rig.Equal(t, "reads", len(o.Get(t, "/api/sites/crm").List("site.reads")), 1)
	console.Press(t, server.URL+"/console/sites/crm", "Delete site")
	o.cli("site", "delete", "wiki").Want(t, 0)
	rig.Equal(t, "sites", len(o.Get(t, "/api/sites").List("sites")), 0)
}

func TestASitesRulesReachTheGate(t *testing.T) {
	o := open(t)
	// A rule holds on its own origin alone.
	o.Put(t, "/api/sites/other", rig.M{"origin": "https://other.example", "reads": []rig.M{{"url": "*"}}}).OK(t)
	o.Put(t, "/api/sites/office", rig.M{
		"origin": o.url, "reads": []rig.M{{"url": "/table", "fields": rig.M{"op": "li*"}}}, "quiet": []rig.M{{"url": o.url + "/heartbeat"}},
	}).OK(t)
	o.AwaitStatus(t, o.script("/table", false, click("Next"), rig.M{"action": "wait", "text": "Page 1"}), "completed")
	o.AwaitStatus(t, o.script("/table", false, click("Tidy")), "failed")
	o.AwaitStatus(t, o.script("/table", false, click("Delete")), "failed")
	o.AwaitStatus(t, o.script("/noisy", true, rig.M{"action": "wait", "text": "Calm"}, click("Save")), "completed")
	o.wantPosts("/table op=list&page=1", "/saved title=Minutes")
}

var requestRead = standin.Tool("request_read", rig.M{"reason": "It only turns the page."})

func TestAPersonRulesOnceThatAPostOnlyReads(t *testing.T) {
	o := open(t)
	next := standin.Click("Next")
	id, part := o.agent("/table", rig.M{}, requestRead, standin.Click("Delete"), requestRead, next, requestRead, next, next, standin.Click("Tidy"), done)
	paused := o.AwaitStatus(t, id, "waiting_for_input")
	rig.Contains(t, told(part), "no request has been blocked", "no ruling lets through", "call request_read")
	rig.Equal(t, "the pause", paused.Str("required_action.type")+" "+paused.Str("required_action.reason"), "approval read_request")
	rig.Equal(t, "the rule", paused.Str("required_action.details.rule.fields.op"), "list")
	o.wantPosts()

	ada := rig.SignIn(t, o.Invite(t, "Ada", "approver").Str("link"))
	rig.Contains(t, ada.Text(t, "/console/runs/"+id+"/intervention"), "It only turns the page.", "op is “list”")
	ada.Answer(t, id, "Approve")
	rig.Equal(t, "who ruled", o.AwaitEvent(t, id, "approval.decided").Str("actor_name"), "Ada")
	o.AwaitStatus(t, o.proceed(id), "completed")
	rig.Contains(t, told(part), "ruled that", "Page 2")
	o.wantPosts("/table op=list&page=1", "/table op=list&page=2")
	rig.Equal(t, "the site's rule", o.Get(t, "/api/sites").List("sites")[0].List("reads")[0].Str("ruled_by"), "Ada")

	// The account remembers.
	o.AwaitStatus(t, o.script("/table", false, click("Next"), rig.M{"action": "wait", "text": "Page 1"}), "completed")
}

func TestARefusedRulingIsNotAskedForAgain(t *testing.T) {
	o := open(t)
	id, part := o.agent("/table", rig.M{}, standin.Click("Next"), requestRead, standin.Click("Next"), requestRead, done)
	o.AwaitStatus(t, id, "waiting_for_input")
	o.Console(t).Answer(t, id, "Refuse")
	o.AwaitStatus(t, o.proceed(id), "completed")
	rig.Contains(t, told(part), "a person has said no")
	rig.Equal(t, "sites", len(o.Get(t, "/api/sites").List("sites")), 0)
	o.wantPosts()
}
