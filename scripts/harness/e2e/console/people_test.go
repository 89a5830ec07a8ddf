package console_test

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mxschmitt/playwright-go"
	"github.com/oauth2-proxy/mockoidc"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// order starts a purchase from the console, which then waits for an approval.
func (p person) order(address string) (id string) {
	p.t.Helper()
	p.open("/new?script")
	p.fill("Steps or a recipe", strings.Replace(orderScript(address), `"purchase"`, "", 1))
	p.tick("Let it send forms")
	p.press("Start run")
	id = p.run()
	p.sees("Needs approval")
	return id
}

func TestATeamSharesTheWorkAndEachStandsInTheLog(t *testing.T) {
	a, address := server.NewAccount(t), rig.Unique("street")
	owner := arrive(t, a, "/people")
	owner.fill("Name", "Ada Quist", "Email", "not an address")
	owner.tick("Approver")
	owner.press("Make invitation")
	owner.sees("“Email” must be one address")
	owner.fill("Email", "Ada Quist <Ada@Example.com>")
	owner.press("Make invitation")
	ada := stranger(t, a)
	ada.open(must(owner.Locator("#secret").InnerText())(t))
	owner.inspect("people")
	ada.sees("Ada Quist")
	ada.press("Sign in")
	ada.press("You: Ada Quist")
	ada.fill("New password", "Ada's own password")
	ada.press("Set password")
	ada.press("Sign out")
	ada.fill("Account", a.Name, "Email", "ada@example.com", "Password", "Ada's own password")
	ada.press("Sign in")
	ada.sees("No run yet")
	ada.lacks("New run")
	ada.lacks("Keys")
	ada.press("Inbox")

	owner.press("Settings")
	owner.tick("The approver must not be")
	owner.press("Save rule")
	owner.inspect("settings")
	id := owner.order(address)
	owner.press("Resolve")
	owner.sees("requires an approver who did not start the run")
	owner.lacks("Approve")
	viewer := invited(t, a, "Vik", "viewer")
	viewer.open("/runs/" + id + "/intervention")
	viewer.sees(address)
	for _, button := range []string{"Approve", "Refuse", "Continue", "Cancel run"} {
		viewer.lacks(button)
	}

	ada.sees("Needs approval")
	ada.inspect("inbox")
	ada.press("Needs approval")
	ada.press("Approve once")
	ada.press("Continue")
	awaitSuccess(t, a, ada.run())
	rig.Equal(t, "orders", ordersTo(address), 1)

	owner.press("People")
	owner.press("Edit Ada Quist")
	owner.inspect("person")
	owner.press("Remove")
	owner.sees("was removed")
	ada.press("Inbox")
	ada.sees("No password?")
	owner.open("/runs/" + id)
	owner.sees("Ada Quist approved it.", "Approved by Ada Quist")
	rig.Equal(t, "the event's person", a.AwaitEvent(t, id, "approval.decided").Str("actor_name"), "Ada Quist")
	replay := server.CLI(t, "audit", "replay", "--account", a.Name).Want(t, 0).Stdout
	for _, line := range strings.Split(replay, "\n") {
		if strings.Contains(line, "person.removed") || strings.Contains(line, "approval_rule_set") {
			rig.Contains(t, line, a.Name)
		}
	}
	rig.Contains(t, replay, "person.removed", "Ada Quist approved it.")

	people := server.CLI(t, "admin", "person", "list", "--account", a.Name, "--json").Want(t, 0).JSON(t)
	rig.Contains(t, server.CLI(t, "admin", "person", "remove", people.Str("people.0.id"), "--account", a.Name).Want(t, 1).Stderr, "only owner")
	rig.Contains(t, server.CLI(t, "admin", "person", "change", "VIK@example.com", "--role", "operator", "--account", a.Name).Want(t, 0).Stdout, "operator")
	viewer.open("")
	viewer.sees("New run")
}

func TestSingleSignOnAndAlertsByMailAndChat(t *testing.T) {
	provider := must(mockoidc.Run())(t)
	t.Cleanup(func() { _ = provider.Shutdown() })
	mails, chats := make(chan string, 10), make(chan string, 10)
	cert, _, secure := certificate(t)
	postOffice := startPostOffice(t, "smtps", secure.TLS, mails).String()
	failed := false
	chat := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var message struct{ Text string }
		if !failed || json.NewDecoder(r.Body).Decode(&message) != nil {
			failed = true
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		chats <- message.Text
	}))
	t.Cleanup(chat.Close)
	s := start(t, rig.Allow(chat.URL), rig.Set("RAM_SMTP_URL", postOffice), rig.Set("SSL_CERT_FILE", cert), rig.Set("RAM_OIDC_ISSUER", provider.Issuer()),
		rig.Set("RAM_OIDC_CLIENT_ID", provider.ClientID), rig.Set("RAM_OIDC_CLIENT_SECRET", provider.ClientSecret))
	a, other := s.NewAccount(t), s.NewAccount(t)
	for name, role := range map[string]string{"Ada": "approver", "Gone": "approver", "Olu": "operator"} {
		a.Invite(t, name, role)
	}
	other.Invite(t, "Olu", "viewer")
	signOn := func(address string, users ...*mockoidc.MockUser) person {
		for _, user := range users {
			provider.QueueUser(user)
		}
		p := stranger(t, a)
		p.open(address)
		p.press("Use single sign-on")
		return p
	}
	signOn("", &mockoidc.MockUser{Subject: "9", Email: "stranger@example.com", EmailVerified: true}).sees("has been invited")
	olu := &mockoidc.MockUser{Subject: "2", Email: "OLU@example.com", EmailVerified: true}
	operator := signOn("", olu, olu)
	operator.sees(other.Name)
	operator.inspect("accounts")
	operator.press(a.Name)
	operator.sees("operator in " + a.Name)
	impostor := signOn("", &mockoidc.MockUser{Subject: "3", Email: "olu@example.com", EmailVerified: true}, &mockoidc.MockUser{Subject: "3", Email: "olu@example.com", EmailVerified: true})
	impostor.press(a.Name)
	impostor.sees("Someone else at the provider")
	impostor.open("/sign-in/oidc/callback?code=stolen&state=guessed")
	impostor.sees("was not begun in this browser")
	impostor.inspect("sign-in-oidc")

	owner := arrive(t, a, "/settings")
	owner.fill("Chat webhook", chat.URL+"/hooks/secret-path")
	owner.press("Save webhook")
	owner.sees("were saved")
	rig.Lacks(t, must(owner.Content())(t), "secret-path")
	address := rig.Unique("street")
	id := operator.order(address)
	link := s.URL + "/console/runs/" + id + "/intervention"
	letter := <-mails
	rig.Contains(t, letter, "ada@example.com\nA run of "+a.Name+" waits for an approval", link)
	rig.Lacks(t, letter, address, "token")
	rig.Equal(t, "the chat's message", <-chats, "A run of "+a.Name+" waits for an approval: "+link)
	signOn(link, &mockoidc.MockUser{Subject: "1", Email: "ada@example.com", EmailVerified: true}).sees("Approve once")
	operator.open("/runs/" + id)
	operator.sees("Mail to Ada", "Mail to Gone", "abandoned", "The chat")
	rig.Equal(t, "further mails", len(mails), 0)
}

// certificate saves one for loopback, and its key. The server that it is borrowed from has a client that trusts it.
func certificate(t *testing.T) (certFile, keyFile string, borrowed *httptest.Server) {
	borrowed = httptest.NewTLSServer(nil)
	borrowed.Close()
	pair, dir := borrowed.TLS.Certificates[0], t.TempDir()
	save := func(name, kind string, der []byte) string {
		must(0, os.WriteFile(filepath.Join(dir, name), pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))(t)
		return filepath.Join(dir, name)
	}
	return save("cert.pem", "CERTIFICATE", pair.Certificate[0]), save("key.pem", "PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(pair.PrivateKey))(t)), borrowed
}

func TestTheConsoleWorksOverHTTPS(t *testing.T) {
	cert, key, borrowed := certificate(t)
	s := rig.New(t, rig.Allow(shopURL), rig.Set("RAM_TLS_CERT", cert), rig.Set("SSL_CERT_FILE", cert), rig.Set("RAM_TLS_KEY", key))
	s.Spawn(t)
	s.URL = strings.Replace(s.URL, "http:", "https:", 1)
	rig.Eventually(t, func() error {
		answer, err := borrowed.Client().Get(s.URL + "/healthz")
		if err == nil {
			err = answer.Body.Close()
		}
		return err
	})
	p, address := stranger(t, rig.Account{Client: s.Client("")}), rig.Unique("street")
	p.open(strings.TrimSpace(s.CLI(t, "admin", "account", "link").Want(t, 0).Stdout))
	p.press("Sign in")
	p.sees("No run yet")
	p.order(address)
	for _, cookie := range must(p.Context().Cookies())(t) {
		if !strings.HasPrefix(cookie.Name, "__Host-") || !cookie.Secure || !cookie.HttpOnly {
			t.Errorf("the cookie %s is not guarded", cookie.Name)
		}
	}
	p.press("Watch live")
	p.check(p.Locator("#screen").WaitFor(playwright.LocatorWaitForOptions{State: playwright.WaitForSelectorStateVisible}))
	p.back()
	p.press("Resolve")
	p.press("Approve once")
	p.press("Continue")
	p.sees("Sent POST /orders: 303.")
	rig.Equal(t, "orders", ordersTo(address), 1)
}

// The backup was made by the release in which an account had one shared sign-in. It is never written again.
func TestAnAccountOfTheSharedSignInBecomesItsFirstOwner(t *testing.T) {
	const approved = "run_d9a9ce3bd5d9b876fad3a28ebedce745"
	s := rig.New(t)
	s.CLI(t, "restore", "testdata/shared-sign-in.zip").Want(t, 0)
	s.Start(t)
	p := arrive(t, rig.Account{Client: s.Client(""), Name: "desk", Password: "the old shared password"}, "/runs/"+approved)
	story := []string{"Typed '4 Quay' into Street address.", "Someone with the account's shared sign-in (person_", "Clicked Place order.", "Sent POST /order: 200."}
	p.sees(append(story, "owner in desk", "Approved by someone with the shared sign-in")...)
	rig.Contains(t, s.CLI(t, "audit", "replay", approved).Want(t, 0).Stdout, story...)
}
