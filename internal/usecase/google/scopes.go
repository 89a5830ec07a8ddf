package google

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/account"
)

const (
	scopePrefix = "https://www.googleapis.com/auth/"
	readOnly    = ".readonly"
)

// Service is a Google product, with the scopes that read it and change it.
type Service struct {
	Name        string
	Read, Write string
	// api is the first label of the API's own host, or its first folder on the shared one.
	api string
}

// Services lists the products that the console offers by name.
func Services() []Service {
	service := func(name, api, read, write string) Service {
		return Service{Name: name, api: api, Read: scopePrefix + read + readOnly, Write: scopePrefix + write}
	}
	return []Service{
		service("Gmail", "gmail", "gmail", "gmail.modify"),
		service("Calendar", "calendar", "calendar", "calendar"),
		service("Drive", "drive", "drive", "drive"),
		service("Sheets", "sheets", "spreadsheets", "spreadsheets"),
		service("Docs", "docs", "documents", "documents"),
		service("Contacts", "people", "contacts", "contacts"),
		service("Tasks", "tasks", "tasks", "tasks"),
	}
}

// ScopesFor is what to ask a person for so that a request can succeed. It is
// empty for an API that Services lacks, where any connection is tried.
func ScopesFor(method string, u *url.URL) []string {
	label, _, _ := strings.Cut(strings.ToLower(u.Hostname()), ".")
	folder, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(u.Path, "/upload"), "/"), "/")
	for _, s := range Services() {
		switch {
		case s.api != label && s.api != folder:
		case method == "" || strings.EqualFold(method, http.MethodGet):
			return []string{s.Read}
		default:
			return []string{s.Write}
		}
	}
	return nil
}

// fullScope is a scope as Google reports it. People and models often leave the prefix out.
func fullScope(scope string) string {
	switch {
	case scope == "email" || scope == "profile":
		return scopePrefix + "userinfo." + scope
	case scope == "openid" || strings.Contains(scope, "://"):
		return scope
	}
	return scopePrefix + scope
}

// choose prefers a connection with the very scopes. Google lets many scopes do
// one job, so failing that it takes one with others of the same product, and leaves the verdict to Google.
func choose(a *account.Account, scopes []string) (account.Connection, bool) {
	if exact, ok := a.Connection(account.Google, scopes); ok {
		return exact, true
	}
	for _, c := range slices.Backward(a.Connections) {
		lacks := func(want string) bool {
			return !slices.ContainsFunc(c.Scopes, func(have string) bool { return mayServe(fullScope(have), fullScope(want)) })
		}
		if c.State == account.Active && c.Provider == account.Google && !slices.ContainsFunc(scopes, lacks) {
			return c, true
		}
	}
	return account.Connection{}, false
}

func mayServe(have, want string) bool {
	return product(have) == product(want) && (strings.HasSuffix(want, readOnly) || !strings.HasSuffix(have, readOnly))
}

func product(scope string) string {
	if scope == "https://mail.google.com/" {
		return "gmail"
	}
	if short, ok := strings.CutPrefix(scope, scopePrefix); ok {
		scope, _, _ = strings.Cut(short, ".")
	}
	return scope
}
