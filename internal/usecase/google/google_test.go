package google

import (
	"net/url"
	"slices"
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/store/node/nodetest"
	"github.com/ramtrail/ramtrail/internal/usecase/google/googletest"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const (
	owner    = "acc_test"
	readMail = scopePrefix + "gmail.readonly"
)

var person = fact.Person("test")

type fixture struct {
	*testing.T
	*Client
	google *googletest.Server
}

func newFixture(t *testing.T) fixture {
	server := googletest.Start()
	t.Cleanup(server.Close)
	return fixture{t, New(server.Settings(), nodetest.Open(t).Accounts), server}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (f fixture) consent(scopes ...string) (Attempt, url.Values) {
	attempt, to, err := f.Begin(f.Context(), "http://console.invalid/callback", scopes)
	if err != nil {
		f.Fatal(err)
	}
	return attempt, must(f.google.Allow(to)).Query()
}

func (f fixture) connect(scopes ...string) (withheld []string) {
	attempt, query := f.consent(scopes...)
	return must(f.Finish(f.Context(), person, owner, attempt, query))
}

func (f fixture) account() *account.Account { return must(f.load(f.Context(), owner)).State }

func (f fixture) token(scopes ...string) (string, error) {
	return f.Token(f.Context(), person, owner, scopes)
}

func TestAConsentNeedsItsOwnStateAndVerifier(t *testing.T) {
	f := newFixture(t)
	for name, spoil := range map[string]func(*Attempt, url.Values){
		"another state":    func(_ *Attempt, q url.Values) { q.Set("state", "other") },
		"no attempt":       func(a *Attempt, q url.Values) { *a = Attempt{}; q.Del("state") },
		"another verifier": func(a *Attempt, _ url.Values) { a.Verifier += "x" },
		"a refusal":        func(_ *Attempt, q url.Values) { q.Set("error", "access_denied") },
	} {
		attempt, query := f.consent(readMail)
		spoil(&attempt, query)
		if _, err := f.Finish(t.Context(), person, owner, attempt, query); err == nil || len(f.account().Connections) > 0 {
			t.Errorf("%s made a connection", name)
		}
	}
}

func TestAConnectionHasTheScopesThatWereGranted(t *testing.T) {
	f := newFixture(t)
	f.google.Behave(googletest.Behaviour{Withhold: scopePrefix + "drive"})
	f.connect(readMail)
	if withheld := f.connect("gmail.readonly", "drive"); !slices.Equal(withheld, []string{"drive"}) {
		t.Errorf("withheld = %v", withheld)
	}
	a := f.account()
	if len(a.Connections) != 1 || a.Connections[0].Email != googletest.Email {
		t.Fatalf("connecting twice gave %+v", a.Connections)
	}
	for scope, want := range map[string]bool{readMail: true, "gmail.readonly": true, "drive": false} {
		if a.Meets(api.Need{Type: api.NeedConnection, Details: api.Details{Scopes: []string{scope}}}) != want {
			t.Errorf("a pause for %s: want met = %v", scope, want)
		}
	}
	if _, err := f.token(scopePrefix + "gmail.modify"); !fault.Is(err, fault.ConnectionMissing) {
		t.Errorf("a reading scope served a write: %v", err)
	}
	f.connect("gmail.modify")
	if _, err := f.token(readMail); err != nil {
		t.Errorf("a wider scope did not serve a read: %v", err)
	}
}

func TestTokensAreKeptRefreshedAndGivenUp(t *testing.T) {
	f := newFixture(t)
	f.connect(readMail)
	f.google.Behave(googletest.Behaviour{Rotate: true})
	first := must(f.token(readMail))
	if must(f.token(readMail)) != first || f.google.Counts().Refreshes != 1 {
		t.Error("a good token was not used again")
	}
	f.Forget(first)
	second := must(f.token(readMail))
	if second == first {
		t.Error("a forgotten token was used again")
	}

	f.Forget(second)
	f.google.Behave(googletest.Behaviour{Down: true})
	if _, err := f.token(readMail); !fault.Is(err, fault.Unavailable) || f.account().Connections[0].State != account.Active {
		t.Errorf("an outage gave %v, and left %+v", err, f.account().Connections)
	}
	f.google.Behave(googletest.Behaviour{})
	f.google.Withdraw()
	if _, err := f.token(readMail); !fault.Is(err, fault.ConnectionMissing) || f.account().Connections[0].State != account.Invalid {
		t.Errorf("invalid_grant gave %v, and left %+v", err, f.account().Connections)
	}
}

func TestRevokingEndsAConnectionEvenIfGoogleIsDown(t *testing.T) {
	f := newFixture(t)
	for _, down := range []bool{false, true} {
		f.connect(readMail)
		must(f.token(readMail))
		f.google.Behave(googletest.Behaviour{Down: down})
		if confirmed := must(f.Revoke(t.Context(), person, owner, f.account().Connections[0].ID)); confirmed == down {
			t.Errorf("down = %v, yet confirmed = %v", down, confirmed)
		}
		if _, err := f.token(readMail); !fault.Is(err, fault.ConnectionMissing) {
			t.Errorf("a revoked connection gave %v", err)
		}
	}
}

func TestOnlyAPIHostsAreAllowed(t *testing.T) {
	c := New(nodetest.Settings(t).Google, nil)
	for raw, want := range map[string]bool{
		"https://gmail.googleapis.com/gmail/v1/users/me": true,
		"https://WWW.googleapis.com:443/drive/v3/files":  true,
		"http://gmail.googleapis.com/":                   false,
		"https://gmail.googleapis.com:8443/":             false,
		"https://gmail.googleapis.com.example.com/":      false,
		"https://gmail.googleapis.com@example.com/":      false,
		"https://storage.googleapis.com/anyones-bucket":  false,
		"/gmail/v1": false,
	} {
		if c.Allows(must(url.Parse(raw))) != want {
			t.Errorf("%s: want allowed = %v", raw, want)
		}
	}
}

func TestScopesFollowTheAPIAndTheMethod(t *testing.T) {
	for _, c := range []struct {
		method, url string
		want        []string
	}{
		{"GET", "https://gmail.googleapis.com/gmail/v1/users/me/messages", []string{readMail}},
		{"POST", "https://www.googleapis.com/upload/drive/v3/files", []string{scopePrefix + "drive"}},
		{"get", "https://sheets.googleapis.com/v4/spreadsheets/1", []string{scopePrefix + "spreadsheets.readonly"}},
		{"GET", "https://www.googleapis.com/books/v1/volumes", nil},
	} {
		if got := ScopesFor(c.method, must(url.Parse(c.url))); !slices.Equal(got, c.want) {
			t.Errorf("%s %s: got %v, want %v", c.method, c.url, got, c.want)
		}
	}
}
