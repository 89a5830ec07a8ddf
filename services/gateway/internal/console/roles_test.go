package console

import (
	"cmp"
	"context"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/node/nodetest"
	"github.com/ramtrail/ramtrail/internal/store/readmodel"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/services/gateway/internal/browserapi"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
	"github.com/ramtrail/ramtrail/services/projector" //nolint:depguard // the pages read what it writes
	"github.com/ramtrail/ramtrail/streams"
)

var admin = core.Caller{Key: "key_test", Purpose: api.Admin}

type served struct {
	*testing.T
	node    *node.Node
	core    *core.Core
	handler http.Handler
}

func must[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

func serve(t *testing.T) served {
	n := nodetest.Open(t)
	ctx, stop := context.WithCancel(t.Context())
	ready, ended := make(chan struct{}), make(chan error, 1)
	go func() { ended <- projector.Run(ctx, n, func() { close(ready) }) }()
	select {
	case <-ready:
	case err := <-ended:
		t.Fatal(err)
	}
	db := must(readmodel.Open(ctx, n.Settings.Storage))
	t.Cleanup(func() {
		stop()
		if err := <-ended; err != nil {
			t.Log("the projector ended with:", err)
		}
		_ = db.Close()
	})
	c := must(core.New(ctx, n, db, "http://example.com"))
	return served{t, n, c, must(New(n, c, browserapi.New(n)))}
}

func (s served) account(name string) string {
	return must(s.core.CreateAccount(s.Context(), admin, api.AccountRequest{Name: name})).Account.ID
}

func (s served) invite(accountID string, role api.Role) string {
	r := api.PersonRequest{Name: string(role), Email: string(role) + "@example.com", Role: role}
	return must(s.core.Invite(s.Context(), admin, accountID, r)).Person.ID
}

func (s served) signIn(accountID, person string) (session string) {
	_, token, _ := strings.Cut(must(s.core.IssueLink(s.Context(), admin, accountID, person)).URL, "token=")
	return must(s.core.SignInWithLink(s.Context(), token, "", "192.0.2.1"))
}

var pathVariable = regexp.MustCompile(`\{\w+(\.\.\.)?\}`)

func (s served) visit(session string, r route, id string, form url.Values) *httptest.ResponseRecorder {
	request := httptest.NewRequest(r.method, home+pathVariable.ReplaceAllLiteralString(strings.TrimSuffix(r.path, "{$}"), id), strings.NewReader(form.Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.AddCookie(&http.Cookie{Name: sessionCookie, Value: session})
	answer := httptest.NewRecorder()
	s.handler.ServeHTTP(answer, request)
	return answer
}

// commits says how far the streams have come.
func (s served) commits() [2]int64 {
	return [2]int64{must(readmodel.End(s.Context(), s.node.JS, streams.Accounts)), must(readmodel.End(s.Context(), s.node.JS, streams.Runs))}
}

func guardedRoutes() (routes []route) {
	for _, s := range sections {
		routes = append(routes, slices.DeleteFunc(slices.Clone(s.Routes), func(r route) bool { return r.public })...)
	}
	return routes
}

// holders are the roles that have each right, in an account other than the installation's own.
var holders = map[core.Right]string{
	core.Observe: "owner operator approver viewer", core.Read: "owner operator approver viewer",
	core.Operate: "owner operator", core.Approve: "owner approver", core.Manage: "owner", core.Administer: "",
}

// pinned has the roles of the routes on which most depends, whatever right they are registered with.
var pinned = map[string]string{
	"POST /console/new": "owner operator", "POST /console/runs/{id}/control": "owner operator", "POST /console/runs/{id}/continue": "owner operator",
	"POST /console/runs/{id}/decision": "owner approver", "GET /console/runs/{id}/recipe": "owner operator", "POST /console/credentials": "owner operator",
	"POST /console/keys": "owner", "GET /console/settings": "owner", "POST /console/settings/approvals": "owner", "POST /console/people": "owner",
	"POST /console/people/{id}": "owner", "POST /console/people/{id}/link": "owner", "POST /console/credits": "",
}

// ownForms are the only forms that a viewer may send.
var ownForms = []string{"/sign-out", "/account/password", "/account/mail", "/account/sessions/{id}/end"}

func TestEveryRouteAsEveryRole(t *testing.T) {
	s := serve(t)
	id := s.account("team")
	for _, role := range []api.Role{api.RoleOwner, api.RoleOperator, api.RoleApprover, api.RoleViewer} {
		person := s.invite(id, role)
		session := s.signIn(id, person)
		for _, r := range guardedRoutes() {
			allowed := strings.Contains(cmp.Or(pinned[r.pattern()], holders[r.right]), string(role))
			if role == api.RoleViewer && r.method == http.MethodPost {
				allowed = slices.Contains(ownForms, r.path)
			}
			before := s.commits()
			status := s.visit(session, r, "nothing", url.Values{}).Code
			switch {
			case status >= http.StatusInternalServerError, allowed == (status == http.StatusForbidden):
				t.Errorf("%s answers %d to the role %s", r.pattern(), status, role)
			case !allowed && s.commits() != before:
				t.Errorf("%s refused the role %s, and yet committed something", r.pattern(), role)
			case r.path == "/sign-out":
				session = s.signIn(id, person)
			}
		}
	}
	for pattern := range pinned {
		if !slices.ContainsFunc(guardedRoutes(), func(r route) bool { return r.pattern() == pattern }) {
			t.Errorf("there is no route %s", pattern)
		}
	}
}

func TestEveryRouteAsSomeoneWhoWasRemoved(t *testing.T) {
	s := serve(t)
	id := s.account("team")
	person := s.invite(id, api.RoleOwner)
	session := s.signIn(id, person)
	if err := s.core.RemovePerson(t.Context(), admin, id, person); err != nil {
		t.Fatal(err)
	}
	for _, r := range guardedRoutes() {
		if answer := s.visit(session, r, "nothing", url.Values{}); !strings.HasPrefix(answer.Header().Get("Location"), home+"/sign-in?") {
			t.Errorf("%s answers %d, and does not ask for a sign-in", r.pattern(), answer.Code)
		}
	}
}

func TestEveryRouteAsAnotherAccount(t *testing.T) {
	s := serve(t)
	ctx, ours, theirs := t.Context(), s.account("ours"), s.account("theirs")
	const canary = "belongs-to-them"
	key := must(s.core.IssueKey(ctx, admin, theirs, api.KeyRequest{Purpose: api.Runner, Label: canary})).Key
	runner := must(s.core.Authenticate(ctx, key.Secret))
	computer := must(s.core.AddComputer(ctx, admin, theirs, api.ComputerRequest{Label: canary})).Computer.ID
	request := api.RunRequest{Runtime: api.Script, ComputerID: computer, IdempotencyKey: canary, Steps: []browser.Action{{Verb: browser.Snapshot}}}
	run := must(s.core.CreateRun(ctx, runner, request)).Run.ID
	file := must(s.core.PutFile(ctx, runner, "file", "", []byte(canary))).File.ID
	person := must(s.core.Invite(ctx, admin, theirs, api.PersonRequest{Name: canary, Email: "them@example.com", Role: api.RoleOwner})).Person.ID
	them, _, _ := s.core.Visitor(ctx, s.signIn(theirs, person))
	session := s.signIn(ours, "")

	before := s.commits()
	// Enough for most handlers to get past their checks of the input.
	filled := url.Values{"name": {"x"}, "email": {"x@example.com"}, "role": {"viewer"}, "label": {"x"}, "take": {"1"}, "answer": {"yes"},
		"origin": {"https://example.com"}, "password": {"a long password"}, answerField: {"retire", "revoke"}}
	for _, r := range guardedRoutes() {
		if r.method == http.MethodPost {
			opened := url.Values{formField: {them.Person + ".copy"}}
			if status := s.visit(session, r, "nothing", opened).Code; status != http.StatusConflict {
				t.Errorf("%s answers %d to a form that was opened in another account", r.pattern(), status)
			}
		}
		// What a person names themselves is looked for in their own account, and is made there if it is missing.
		if !strings.Contains(r.path, "{id}") {
			continue
		}
		for _, id := range []string{run, computer, key.ID, person, them.Session, file} {
			answer := s.visit(session, r, id, filled)
			if strings.Contains(answer.Body.String(), canary) || answer.Code == http.StatusOK || answer.Code >= http.StatusInternalServerError {
				t.Errorf("%s answers %d for another account's %s", r.pattern(), answer.Code, id)
			}
		}
	}
	if s.commits() != before {
		t.Error("something was committed")
	}
	if a := must(s.core.Account(ctx, account.ID("theirs"))); len(a.Sessions) != 1 {
		t.Errorf("they have %d sessions", len(a.Sessions))
	}
}
