package google

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/account"
)

const (
	scopePrefix = "https://www.googleapis.com/auth/"
	readOnly    = ".readonly"
	freeBusy    = scopePrefix + "calendar.freebusy"
	// wholeMailbox is the only scope that deletes mail for good.
	wholeMailbox = "https://mail.google.com/"
)

// Service is a Google product, with the scopes that read it and change it.
type Service struct {
	Name        string
	Read, Write string
	// paths matches the routes of its API.
	paths *regexp.Regexp
}

var services = []Service{
	service("Gmail", `/gmail/`, "gmail", "gmail.modify"),
	service("Calendar", `/calendar/`, "calendar", "calendar"),
	service("Drive", `/drive/`, "drive", "drive"),
	service("Sheets", `/v4/spreadsheets`, "spreadsheets", "spreadsheets"),
	service("Docs", `/v1/documents`, "documents", "documents"),
	service("Slides", `/v1/presentations`, "presentations", "presentations"),
	service("Forms", `/v1/forms`, "forms.body", "forms.body"),
	service("Contacts", `/v1/(people|contactGroups)`, "contacts", "contacts"),
	service("Tasks", `/tasks/`, "tasks", "tasks"),
}

func service(name, paths, read, write string) Service {
	return Service{Name: name, paths: regexp.MustCompile(`^(/upload)?` + paths), Read: scopePrefix + read + readOnly, Write: scopePrefix + write}
}

// Services lists the products that the console offers by name.
func Services() []Service { return slices.Clone(services) }

// narrower has the requests whose scope is not their product's usual one. It matches the method, a space and the path.
var narrower = []struct {
	request *regexp.Regexp
	scope   string
}{
	{regexp.MustCompile(`^POST /calendar/v3/freeBusy$`), freeBusy},
	{regexp.MustCompile(`^(POST|PUT|PATCH|DELETE) /calendar/v3/calendars/[^/]+/events`), scopePrefix + "calendar.events"},
	{regexp.MustCompile(`^POST (/upload)?/gmail/v1/users/[^/]+/messages/send$`), scopePrefix + "gmail.send"},
	{regexp.MustCompile(`^(POST|PUT|DELETE) (/upload)?/gmail/v1/users/[^/]+/drafts`), scopePrefix + "gmail.compose"},
	{regexp.MustCompile(`^(POST|PUT|PATCH|DELETE) /gmail/v1/users/[^/]+/labels`), scopePrefix + "gmail.labels"},
	{regexp.MustCompile(`^(POST|PUT|PATCH|DELETE) /gmail/v1/users/[^/]+/settings`), scopePrefix + "gmail.settings.basic"},
	{regexp.MustCompile(`^DELETE /gmail/v1/users/[^/]+/(messages|threads)/|^POST /gmail/.*/messages/batchDelete$`), wholeMailbox},
	{regexp.MustCompile(`^GET /v1/forms/[^/]+/responses`), scopePrefix + "forms.responses.readonly"},
}

// ScopesFor is the narrowest that a person can grant for a request to succeed. It is
// empty for an API that Services lacks, where any connection is tried.
func ScopesFor(method string, u *url.URL) []string {
	method = cmp.Or(strings.ToUpper(method), http.MethodGet)
	for _, n := range narrower {
		if n.request.MatchString(method + " " + u.Path) {
			return []string{n.scope}
		}
	}
	for _, s := range services {
		switch {
		case !s.paths.MatchString(u.Path):
		case method == http.MethodGet:
			return []string{s.Read}
		default:
			return []string{s.Write}
		}
	}
	return nil
}

// OnlyAsks reports whether a POST is one that changes nothing.
func (c Call) OnlyAsks() bool { return slices.Equal(ScopesFor(c.Method, c.URL), []string{freeBusy}) }

var (
	lacksScope   = regexp.MustCompile(`(?i)insufficient_scope|SCOPE_INSUFFICIENT|insufficient authentication scopes|"insufficientPermissions"`)
	scopesNeeded = regexp.MustCompile(`scope="([^"]+)"`)
)

// ScopeLacking is the scope to ask for if Google refused a call for lack of one, else "". Google lists all that would do.
func (c Call) ScopeLacking(response *http.Response, body []byte) string {
	challenge := response.Header.Get("WWW-Authenticate")
	if response.StatusCode != http.StatusForbidden || !lacksScope.MatchString(challenge+string(body)) {
		return ""
	}
	enough := ScopesFor(c.Method, c.URL)
	if listed := scopesNeeded.FindStringSubmatch(challenge); listed != nil && (enough == nil || !slices.Contains(strings.Fields(listed[1]), enough[0])) {
		enough = strings.Fields(listed[1])
	}
	if len(enough) == 0 {
		return ""
	}
	if i := slices.IndexFunc(enough, onlyReads); i >= 0 {
		return enough[i]
	}
	// A longer name is a narrower scope, as calendar.events is than calendar.
	return slices.MaxFunc(enough, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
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
	inDrive := product(have) == "drive" && slices.Contains([]string{"spreadsheets", "documents", "presentations", "forms"}, product(want))
	return (product(have) == product(want) || inDrive) && (onlyReads(want) || !onlyReads(have))
}

func onlyReads(scope string) bool { return strings.HasSuffix(scope, readOnly) || scope == freeBusy }

func product(scope string) string {
	if scope == wholeMailbox {
		return "gmail"
	}
	if short, ok := strings.CutPrefix(scope, scopePrefix); ok {
		scope, _, _ = strings.Cut(short, ".")
	}
	return scope
}
