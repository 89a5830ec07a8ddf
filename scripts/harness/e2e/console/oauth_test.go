package console_test

import (
	"bufio"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

func TestTheTypeScriptSDKConnectsByOAuthAloneAndStartsARun(t *testing.T) {
	rig.InstallPackages(t, "../adopt/host")
	a := server.NewAccount(t)
	host := exec.CommandContext(t.Context(), "node", "../adopt/host/oauth.js", server.URL)
	host.Stderr = t.Output()
	lines := bufio.NewScanner(must(host.StdoutPipe())(t))
	p := invited(t, a, "Olu", "operator")
	p.check(host.Start())
	lines.Scan()
	p.open(lines.Text())
	p.sees("Test <host>", "http://127.0.0.1:")
	p.inspect("host-consent")
	p.press("Allow")
	lines.Scan()
	p.check(host.Wait())
	a.AwaitStatus(t, lines.Text(), "completed")
	rig.Contains(t, server.Admin.Get(t, "/api/admin/accounts/"+a.ID+"/keys").OK(t).At("keys").String(), "for Olu")
}

// The example of RFC 7636.
const verifier, challenge = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk", "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"

func with(values url.Values, name, value string) url.Values {
	changed := maps.Clone(values)
	changed.Set(name, value)
	return changed
}

func TestAnOAuthCodeIsGoodOnceForItsOwnHost(t *testing.T) {
	answers := make(chan url.Values, 8)
	back := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/back" {
			answers <- r.URL.Query()
		}
	}))
	defer back.Close()
	anyone, a := server.Client(""), server.NewAccount(t)
	register := func(address string) rig.Response {
		return anyone.Post(t, "/oauth/register", rig.M{"redirect_uris": []string{address}})
	}
	rig.Equal(t, "a script as the address", register("javascript:alert(1)").Want(t, http.StatusBadRequest).Str("error"), "invalid_redirect_uri")
	client := register(back.URL+"/back").Want(t, http.StatusCreated).Str("client_id")
	olu := a.Invite(t, "Olu", "operator")
	person := rig.SignIn(t, olu.Str("link"))
	asked := url.Values{"client_id": {client}, "response_type": {"code"}, "code_challenge": {challenge}, "code_challenge_method": {"S256"}}
	answer := func(button string) url.Values {
		person.Press(t, server.URL+"/console/oauth/authorize?"+asked.Encode(), button)
		return <-answers
	}
	post := func(path string, form url.Values) rig.JSON {
		response, err := http.PostForm(server.URL+path, form)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		return must(rig.ParseJSON(must(io.ReadAll(response.Body))(t)))(t)
	}
	redemption := func() url.Values {
		return url.Values{"grant_type": {"authorization_code"}, "client_id": {client}, "code_verifier": {verifier}, "code": answer("Allow")["code"]}
	}
	token := func(form url.Values) rig.Client {
		key := server.Client(post("/oauth/token", form).Str("access_token"))
		key.Get(t, "/api/runs").OK(t)
		return key
	}

	p := invited(t, a, "Ada", "owner")
	for name, value := range map[string]string{"client_id": "x", "redirect_uri": back.URL + "/other", "code_challenge_method": "plain", "resource": back.URL} {
		p.open(server.URL + "/console/oauth/authorize?" + with(asked, name, value).Encode())
		p.sees("add it again")
	}
	rig.Equal(t, "a denial", answer("Deny").Encode(), url.Values{"error": {"access_denied"}, "iss": {server.URL}}.Encode())

	form := redemption()
	for name, value := range map[string]string{
		"code_verifier": strings.ToLower(verifier), "client_id": register(back.URL + "/back").Str("client_id"), "redirect_uri": back.URL + "/other", "code": client,
	} {
		rig.Equal(t, "with a wrong "+name, post("/oauth/token", with(form, name, value)).Str("error"), "invalid_grant")
	}
	key := token(form)
	for range 2 {
		rig.Equal(t, "another use", post("/oauth/token", form).Str("error"), "invalid_grant")
	}
	key.Get(t, "/api/runs").Want(t, http.StatusUnauthorized)

	key = token(redemption())
	post("/oauth/revoke", url.Values{"token": {key.Key}})
	key.Get(t, "/api/runs").Want(t, http.StatusUnauthorized)

	key = token(redemption())
	server.Admin.Do(t, http.MethodPatch, "/api/admin/accounts/"+a.ID+"/people/"+olu.Str("person.id"), rig.M{"role": "viewer"}).OK(t)
	key.Get(t, "/api/runs").Want(t, http.StatusUnauthorized)
}
