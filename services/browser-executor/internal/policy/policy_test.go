package policy

import (
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

const shop = "https://shop.example"

func post(path string) action.Request {
	return action.Request{Method: "POST", URL: shop + path, Origin: shop}
}

// outcome puts a verdict in a word or two.
func outcome(v Verdict) string {
	switch {
	case v.Refused == action.Held:
		return "held: " + v.Need
	case v.Refused != "":
		return "blocked"
	case v.Sent.ApprovedBy != "":
		return "approved by " + v.Sent.ApprovedBy
	case v.Sent.SignIn:
		return "signs in"
	}
	return "sent"
}

func TestJudge(t *testing.T) {
	var (
		readOnly  = action.Policy{}
		mutating  = action.Policy{AllowMutations: true}
		held      = action.Policy{AllowMutations: true, Held: []string{shop}}
		approving = action.Policy{AllowMutations: true, Policy: api.Policy{ApproveWrites: true}}
		order     = post("/order?token=2")
		socket    = action.Request{Method: "GET", URL: "wss://shop.example/live", Origin: shop, Channel: WebSocket}
		tunnel    = action.Request{Method: "CONNECT", URL: shop, Origin: shop, Channel: Tunnel}
	)
	authorizing := func(effects ...browser.Effect) action.Policy {
		return action.Policy{AllowMutations: true, Policy: api.Policy{Authorize: effects}}
	}
	earlier := func(r action.Request, n int, state action.WriteState, pending bool) []action.Write {
		return []action.Write{{N: n, WriteSent: action.WriteSent{Request: r}, State: state, Pending: pending}}
	}
	for name, c := range map[string]struct {
		standing Standing
		request  action.Request
		writes   []action.Write
		want     string
	}{
		"browser API":                {Standing{Policy: action.Policy{Direct: true}}, order, earlier(order, 1, action.Uncertain, false), "sent"},
		"read-only":                  {Standing{Policy: readOnly}, order, nil, "blocked"},
		"read-only, with a yes":      {Standing{Policy: readOnly, Approver: "ann"}, order, nil, "blocked"},
		"read-only, a person":        {Standing{Policy: readOnly, Person: "ann"}, order, nil, "signs in"},
		"read-only, signing in":      {Standing{Policy: readOnly, SignIn: shop}, order, nil, "signs in"},
		"signing in elsewhere":       {Standing{Policy: readOnly, SignIn: "https://id.example"}, order, nil, "blocked"},
		"a socket does not sign in":  {Standing{Policy: readOnly, SignIn: shop}, socket, nil, "blocked"},
		"mutations":                  {Standing{Policy: mutating}, order, nil, "sent"},
		"held":                       {Standing{Policy: held}, order, nil, "held: held_write"},
		"held elsewhere":             {Standing{Policy: action.Policy{AllowMutations: true, Held: []string{"https://b.example"}}}, order, nil, "sent"},
		"held everywhere":            {Standing{Policy: action.Policy{AllowMutations: true, Held: []string{action.Everywhere}}}, order, nil, "held: held_write"},
		"held, signing in":           {Standing{Policy: held, SignIn: shop}, order, nil, "signs in"},
		"held, with a yes":           {Standing{Policy: held, Approver: "ann"}, order, nil, "approved by ann"},
		"after a failure":            {Standing{Policy: mutating}, order, earlier(post("/cart"), 2, action.Uncertain, false), "held: held_write"},
		"after an answer":            {Standing{Policy: mutating}, order, earlier(order, 1, action.Answered, false), "sent"},
		"again, still unanswered":    {Standing{Policy: mutating}, order, earlier(post("/order?token=1"), 1, action.Uncertain, true), "held: held_write"},
		"twice in one action":        {Standing{Policy: mutating}, order, earlier(order, 2, action.Uncertain, true), "sent"},
		"beside a long poll":         {Standing{Policy: mutating}, order, earlier(post("/poll"), 1, action.Uncertain, true), "sent"},
		"approve_writes":             {Standing{Policy: approving}, order, nil, "held: approve_writes"},
		"approve_writes, signing in": {Standing{Policy: approving, SignIn: shop}, order, nil, "held: approve_writes"},
		"a script":                   {Standing{Policy: authorizing(browser.Send), Scripted: true}, order, nil, "held: sensitive_effect"},
		"a script's known effect":    {Standing{Policy: authorizing(browser.Send), Scripted: true, Effect: browser.Send}, order, nil, "sent"},
		"a script, all authorised":   {Standing{Policy: authorizing(browser.Send, browser.Delete, browser.Transfer, browser.Purchase), Scripted: true}, order, nil, "sent"},
		"a tunnel":                   {Standing{Policy: mutating}, tunnel, nil, "sent"},
		"a tunnel, read-only":        {Standing{Policy: readOnly, Person: "ann"}, tunnel, nil, "blocked"},
		"a tunnel, held":             {Standing{Policy: held, Approver: "ann"}, tunnel, nil, "blocked"},
		"a tunnel, approve_writes":   {Standing{Policy: approving, Approver: "ann"}, tunnel, nil, "blocked"},
	} {
		if got := outcome(c.standing.Judge(c.request, &action.Ledger{N: 2, Writes: c.writes})); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestWrites(t *testing.T) {
	s := Standing{Policy: action.Policy{Policy: api.Policy{ReadRequests: []string{shop + "/search"}}}}
	for r, want := range map[action.Request]bool{
		{Method: "GET", URL: shop + "/order"}:                                  false,
		{Method: "HEAD", URL: shop + "/order"}:                                 false,
		{Method: "OPTIONS", URL: shop + "/order"}:                              false,
		{Method: "POST", URL: shop + "/search"}:                                false,
		{Method: "GET", URL: "wss://shop.example/search", Channel: WebSocket}:  false,
		{Method: "POST", URL: shop + "/order"}:                                 true,
		{Method: "DELETE", URL: shop + "/search"}:                              true,
		{Method: "get", URL: shop + "/search"}:                                 true,
		{Method: "GET", URL: "wss://shop.example/trading", Channel: WebSocket}: true,
	} {
		if got := s.Writes(r); got != want {
			t.Errorf("%s %s: a write is %v, want %v", r.Method, r.URL, got, want)
		}
	}
}

func TestReaches(t *testing.T) {
	s := Standing{Policy: action.Policy{Policy: api.Policy{AllowedOrigins: []string{" HTTPS://Shop.Example:443/ "}}}}
	for origin, want := range map[string]bool{
		shop: true, "http://shop.example": false, shop + ":8443": false, "https://a.shop.example": false, shop + ".evil.example": false,
	} {
		if got := s.Reaches(origin); got != want {
			t.Errorf("%s: got %v, want %v", origin, got, want)
		}
	}
}

func TestMatches(t *testing.T) {
	for _, c := range []struct {
		pattern, url string
		want         bool
	}{
		{shop + "/graphql", shop + "/graphql?op=list", true},
		{shop + "/graphql", shop + "/graphql/admin", false},
		{" HTTPS://SHOP.example:443/api/* ", shop + "/api/a/b", true},
		{"https://*.shop.example/*", "https://eu.shop.example/a", true},
		{"https://*.shop.example/*", "https://evil.example/.shop.example/a", false},
		{"http://127.0.0.1:*/search", "http://127.0.0.1:81/search", true},
		{shop + "*", shop + "/a", true},
		{shop, shop + "/order", false},
		{"*/search", shop + "/api/search", true},
		{"*/search", shop + "/order?next=/search", false},
		{"*search*", shop + "/order?from=search", false},
		{"/search", shop + "/search", true},
		{"shop.example/search", shop + "/search", true},
		{"*/rpc?op=read*", shop + "/rpc?op=readAll", true},
		{"*/rpc?op=read*", shop + "/rpc?op=write", false},
		{"wss://shop.example/live", "wss://shop.example/live", true},
		{"*://shop.example/live", "ws://shop.example/live", true},
		{"http://shop.example/live", "wss://shop.example/live", false},
		{"/a*a", shop + "/a", false},
		{"*", shop + "/", true},
		{"", shop + "/", false},
	} {
		if got := Matches(c.pattern, c.url); got != c.want {
			t.Errorf("Matches(%q, %q) = %v, want %v", c.pattern, c.url, got, c.want)
		}
	}
}
