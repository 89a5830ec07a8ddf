package policy

import (
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/site"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

const (
	asks    = "waits: sensitive_effect"
	onHold  = "waits: held_write"
	blocked = "blocked"
)

var order = write("POST /order?token=2 item=tea")

func TestJudge(t *testing.T) {
	earlier := func(w Write, n int, state action.WriteState, pending bool) []action.Write {
		return []action.Write{{N: n, WriteSent: action.WriteSent{Request: w.Record}, State: state, Pending: pending}}
	}
	own := func(w *Write) Write { w.Record.Own = true; return *w }
	live, pipe := write("GET wss://shop.example/live", socket), write("CONNECT "+shop, tunnel)
	for name, c := range map[string]struct {
		policy action.Policy
		write  Write
		writes []action.Write
		want   string
	}{
		"browser API":              {action.Policy{Direct: true}, order, earlier(order, 1, action.Uncertain, false), "sent"},
		"read-only":                {readOnly, order, nil, blocked},
		"read-only, a socket":      {readOnly, live, nil, blocked},
		"read-only, a person":      {readOnly, write("POST /order", byPerson), nil, "sent"},
		"a person's password":      {readOnly, write("POST /login", byPerson, secret), nil, "signs in"},
		"mutations":                {mutating, order, nil, "sent"},
		"held":                     {held, order, nil, onHold},
		"held elsewhere":           {action.Policy{AllowMutations: true, Held: []string{"https://b.example"}}, order, nil, "sent"},
		"held everywhere":          {action.Policy{AllowMutations: true, Held: []string{action.Everywhere}}, order, nil, onHold},
		"after a failure":          {mutating, order, earlier(write("POST /cart"), 2, action.Uncertain, false), onHold},
		"after a beacon's failure": {mutating, order, earlier(own(new(write("POST /hit"))), 2, action.Uncertain, false), "sent"},
		"after an answer":          {mutating, order, earlier(order, 1, action.Answered, false), "sent"},
		"again, still unanswered":  {mutating, order, earlier(write("POST /order?token=1"), 1, action.Uncertain, true), onHold},
		"twice in one action":      {mutating, order, earlier(order, 2, action.Uncertain, true), "sent"},
		"beside a long poll":       {mutating, order, earlier(write("POST /poll"), 1, action.Uncertain, true), "sent"},
		"a poll at its address":    {mutating, order, earlier(own(new(write("POST /order"))), 1, action.Uncertain, true), "sent"},
		"approve_writes":           {approving, order, nil, "waits: approve_writes"},
		"approve_writes, a socket": {approving, live, nil, "held: approve_writes"},
		"a tunnel":                 {mutating, pipe, nil, "sent"},
		"a tunnel, read-only":      {readOnly, write("CONNECT "+shop, tunnel, byPerson), nil, blocked},
		"a tunnel, held":           {held, pipe, nil, blocked},
		"a tunnel, approve_writes": {approving, pipe, nil, blocked},
	} {
		t.Run(name, func(t *testing.T) {
			b := browse(t, c.policy)
			b.ledger.Writes = c.writes
			b.sends(c.write, c.want)
		})
	}
}

func TestAScriptsWritesAreSensitive(t *testing.T) {
	call := func(effect browser.Effect) Write {
		return write("POST /mail", func(w *Write) { w.Call, w.Effect = true, effect })
	}
	browse(t, authorizing(browser.Send)).act(Evaluates).sends(order, "held: sensitive_effect").
		sends(write("POST /hit", beacon), "held: sensitive_effect").act(Looks).sends(write("POST /late"), asks).
		click("", Control{}).sends(write("POST /save"), "sent")
	browse(t, authorizing(browser.Send)).sends(call(browser.Send), "sent").sends(call(""), "held: sensitive_effect")
	browse(t, authorizing(browser.Send, browser.Delete, browser.Transfer, browser.Purchase)).act(Evaluates).sends(order, "sent")
}

func TestWhatReads(t *testing.T) {
	listed := action.Policy{Policy: api.Policy{ReadRequests: []string{shop + "/search"}}}
	for line, want := range map[string]string{
		"GET /order": "reads", "HEAD /order": "reads", "OPTIONS /order": "reads", "QUERY /order": "reads", "POST /search": "reads",
		`POST /graphql {"query":"{ cart }"}`: "reads", `POST /graphql {"query":"mutation { buy }"}`: blocked,
		"POST /order": blocked, "DELETE /search": blocked, "get /search": blocked, "GET /order?_method=DELETE": blocked,
		"GET /edit?action=trash&post=5": blocked, "GET /?do=deleteUser&id=5": blocked, "GET /?a=Move+to+Trash": blocked,
		"GET /posts/5/delete": blocked, "GET /delete.php?id=5": blocked, "GET /delete/5": blocked, "GET /cart?op=buy": blocked,
		"GET /?q=delete": "reads", "GET /edit?status=trash": "reads", "GET /?action=view_trash": "reads", "GET /mail/trash?page=2": "reads",
		"GET /help/delete?lang=en": "reads", "GET /account/delete": "reads", "GET /?action=deleted": "reads",
	} {
		browse(t, listed).sends(write(line, top), want)
	}
	browse(t, listed).sends(write("GET wss://shop.example/search", socket), "reads").sends(write("GET wss://shop.example/trading", socket), blocked).
		sends(write("GET /pixel?action=purchase", beacon), "reads").
		click("", Control{Typed: map[string]string{"task": "delete logs"}}).sends(write("GET /?task=delete+logs", top), "reads").
		act(Opens).sends(write("GET /?task=delete+logs", top), blocked).
		click(browser.Delete, Control{}).sends(write("POST /search"), blocked).
		click(browser.Send, Control{}).sends(write("POST /search"), "reads")

	b := browse(t, mutating)
	known := func(w *Write) {
		w.Site = site.Rules{Reads: []api.RequestRule{{URL: "/rpc"}}, Quiet: []api.RequestRule{{URL: "/noise"}}}
	}
	b.sends(write("POST /rpc", known), "reads").sends(write("POST /noise", known), "blocked, own").
		click(browser.Delete, Control{}).sends(write("POST /rpc", known), asks).sends(write("POST /noise", known), asks)
}

func TestReaches(t *testing.T) {
	b := browse(t, action.Policy{Policy: api.Policy{AllowedOrigins: []string{" HTTPS://Shop.Example:443/ "}}})
	for origin, want := range map[string]bool{
		shop: true, "http://shop.example": false, shop + ":8443": false, "https://a.shop.example": false, shop + ".evil.example": false,
	} {
		if got := b.Reaches(origin); got != want {
			t.Errorf("%s: got %v, want %v", origin, got, want)
		}
	}
}

func TestALabelStaysUntilItsWriteOrUntilTheRunGoesElsewhere(t *testing.T) {
	deleting := func() *browsing { return browse(t, mutating).click(browser.Delete, Control{}) }
	elsewhere, page := write("POST https://api.example/rows id=7"), write("GET /row?id=7", top)
	deleting().click("", Control{InDialog: true}).sends(elsewhere, asks)
	deleting().click("", Control{InDialog: true}).sends(page, asks)
	deleting().act(Looks).sends(order, asks)
	deleting().click("", Control{InDialog: true, Declines: true}).click("", Control{}).sends(order, "sent")
	deleting().click("", Control{Link: true}).sends(page, "reads").sends(write("POST /flush id=7", fromCart), asks).sends(order, "sent, own")
	deleting().sends(order, asks).yes().answers("approved").click("", Control{}).sends(write("POST /save"), "sent")

	browse(t, mutating).click(browser.Send, Control{}).sends(write("GET /compose?reply=7", top), "reads")
	browse(t, mutating).click(browser.Purchase, Control{Link: true}).sends(write("GET /checkout?item=7", top), "reads")
	browse(t, authorizing(browser.Delete)).click(browser.Delete, Control{}).sends(page, "sent").sends(write("GET /rows", top), "reads")
	browse(t, readOnly).click(browser.Delete, Control{Link: true}).sends(page, blocked).act(Opens).sends(page, blocked).
		click("", Control{Submits: true}).sends(write("GET /rows?q=7", top), "reads")
}

func TestAYesLetsItsRequestOutOnce(t *testing.T) {
	buying := func() *browsing { return browse(t, mutating).click(browser.Purchase, Control{}) }
	buying().sends(order, asks).sends(order, asks).yes().answers("approved", "held").sends(order, asks)
	buying().sends(order, asks).yes().answers("approved").
		sends(write("POST /receipt of=tea"), "covered").sends(write("POST /tip sum=5"), asks).
		click("", Control{}).sends(write("POST /order?token=3 item=cups"), asks)

	refused := buying().sends(order, asks)
	refused.Question()
	refused.act(Looks).answers("held").sends(order, asks)

	// The bytes are gone, and the action is done again.
	for want, change := range map[string]func(*browsing) Write{
		"approved": func(*browsing) Write { return write("POST /order csrf_token=2&item=tea") },
		asks:       func(*browsing) Write { return write("POST /order csrf_token=1&item=cups") },
		asks + " ": func(b *browsing) Write {
			b.Saw(api.PageSummary{URL: shop + "/cart", Amounts: []string{"€120"}})
			return write("POST /order csrf_token=1&item=tea")
		},
	} {
		fresh := browse(t, buying().sends(write("POST /order csrf_token=1&item=tea"), asks).yes().under).click(browser.Purchase, Control{})
		fresh.sends(change(fresh), strings.TrimSpace(want))
	}
}

func TestAPageWithAChannelAsksFirst(t *testing.T) {
	b := browse(t, mutating).click(browser.Delete, Control{})
	if b.AsksFirst("digest", &b.ledger) != nil {
		t.Error("a page with no channel asks before the click")
	}
	need := browse(t, mutating).sends(write("GET wss://shop.example/live", socket), "sent").click(browser.Delete, Control{}).AsksFirst("digest", &b.ledger)
	for _, grant := range []*action.Grant{Grant("1", "ann", need.Details), {Fingerprint: "digest", Person: "ann"}} {
		b = browse(t, action.Policy{AllowMutations: true, Grant: grant}).sends(write("GET wss://shop.example/live", socket), "sent")
		if b.click(browser.Delete, Control{}).AsksFirst("digest", &b.ledger) != nil || !b.YesUsed() {
			t.Errorf("%+v is not taken", grant)
		}
		if b.sends(order, "approved").click(browser.Delete, Control{}).AsksFirst("digest", &b.ledger) == nil {
			t.Errorf("%+v is taken twice", grant)
		}
	}
}

func TestSigningIn(t *testing.T) {
	filled := func(p action.Policy, isSecret bool) *browsing {
		b := browse(t, p)
		b.Filled(shop, isSecret)
		return b
	}
	form, login := Control{Submits: true, SignsIn: true}, write("POST /enter pw=x", secret, top)
	filled(readOnly, true).click("", form).sends(login, "signs in").sends(write("POST https://app.example/back ticket=1", top), "signs in").
		sends(write("POST https://app.example/oauth/token"), "signs in").sends(write("POST https://app.example/seen"), "blocked, own").
		click("", Control{Submits: true}).sends(write("POST /profile", top), blocked)
	filled(readOnly, true).sends(write("POST /code d=hashed"), "signs in")
	filled(readOnly, true).click("", Control{}).sends(write("POST /other"), blocked).sends(login, "signs in")
	filled(readOnly, true).click(browser.Send, form).sends(login, "signs in")
	filled(readOnly, false).sends(write("POST /profile name=ada"), blocked).click("", form).sends(write("POST /next"), "signs in")
	filled(held, true).click("", form).sends(login, "signs in")
	filled(approving, true).click("", form).sends(login, "waits: approve_writes")

	filled(readOnly, true).click("", form).sends(write("POST https://id.example/enter", secret), blocked).
		sends(write("GET wss://shop.example/live", socket), blocked)
	filled(readOnly, true).click(browser.Delete, form).sends(login, blocked)
	filled(readOnly, true).click("", Control{Submits: true}).sends(login, blocked)
	filled(readOnly, true).act(Opens).sends(write("GET /me", top), "reads").click("", form).sends(login, blocked)
}

func TestThePagesOwnWrites(t *testing.T) {
	loaded := func(p action.Policy) *browsing {
		return browse(t, p).act(Opens).sends(write("GET /inbox", top), "reads")
	}
	loaded(mutating).sends(write("POST /tick n=1"), "sent, own").sends(write("POST /tick n=2"), "sent, own").click(browser.Send, Control{}).
		sends(write("POST /tick n=3"), "sent, own").sends(write("POST /hit", beacon), "sent, own").sends(write("POST /rpc action=heartbeat"), "sent, own").
		sends(write("POST /send", beacon), asks).sends(order, asks)
	loaded(approving).sends(write("POST /tick"), "held, own")

	// In doubt it is the action's, until it comes again unprompted.
	loaded(mutating).click("", Control{}).act(Looks).sends(write("POST /draft text=a&draft=1"), "sent").
		sends(write("POST /draft text=ab&draft=1"), "sent, own").click(browser.Send, Control{}).
		sends(write("POST /draft text=abc&draft=1"), "sent, own").sends(write("POST /draft text=abc&draft=0"), asks)
	loaded(mutating).sends(write("POST /rpc op=list"), "sent, own").sends(write("POST /rpc op=count"), "sent, own").
		click(browser.Delete, Control{}).sends(write("POST /rpc op=wipe"), asks)
}

func TestAStepSendsOnlyWhatItDeclares(t *testing.T) {
	b := browse(t, mutating)
	b.Act(Step{Kind: Inputs, Sends: []browser.Write{{Method: "POST", URL: "/save"}}})
	b.sends(write("POST /save"), "sent").sends(write("POST /hit", beacon), "sent, own").
		act(Looks).sends(order, "waits: unexpected_write").act(Inputs).sends(write("POST /other"), "sent")
}
