package policy

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

const shop = "https://shop.example"

var (
	readOnly  = action.Policy{}
	mutating  = action.Policy{AllowMutations: true}
	held      = action.Policy{AllowMutations: true, Held: []string{shop}}
	approving = action.Policy{AllowMutations: true, Policy: api.Policy{ApproveWrites: true}}
)

func authorizing(effects ...browser.Effect) action.Policy {
	return action.Policy{AllowMutations: true, Policy: api.Policy{Authorize: effects}}
}

// write is a request such as "POST /order item=tea". Its URL may name another origin.
func write(line string, changes ...func(*Write)) Write {
	parts := append(strings.SplitN(line, " ", 3), "")
	if strings.HasPrefix(parts[1], "/") {
		parts[1] = shop + parts[1]
	}
	w := Write{Request: Request{Method: parts[0], URL: parts[1], ContentType: "application/x-www-form-urlencoded"}}
	w.Origin = "https://" + strings.Split(w.URL, "/")[2]
	for _, change := range changes {
		change(&w)
	}
	w.Decoded = w.Decode([]byte(parts[2]))
	w.Record = action.Request{Method: w.Method, URL: w.URL, Origin: w.Origin, Channel: w.Channel, Content: w.Decoded.Record(strings.Clone, nil)}
	return w
}

func top(w *Write)      { w.Navigation, w.Top = true, true }
func beacon(w *Write)   { w.Beacon = true }
func secret(w *Write)   { w.Secret = true }
func socket(w *Write)   { w.Channel = WebSocket }
func tunnel(w *Write)   { w.Channel = Tunnel }
func byPerson(w *Write) { w.Person = "ann" }
func fromCart(w *Write) { w.Referer = shop + "/cart" }

// browsing drives a session as an executor does, and puts each verdict in a word or two.
type browsing struct {
	*testing.T
	Session
	under  action.Policy
	ledger action.Ledger
	yeses  int
}

func browse(t *testing.T, p action.Policy) *browsing {
	b := &browsing{T: t, under: p, ledger: action.Ledger{N: 2}}
	return b.act(Inputs)
}

func (b *browsing) act(kind Kind) *browsing {
	b.End()
	b.Begin(b.under)
	b.Act(Step{Kind: kind, Page: shop + "/cart"})
	return b
}

func (b *browsing) click(effect browser.Effect, c Control) *browsing {
	c.Effect = effect
	b.act(Inputs).Operate(c)
	return b
}

func word(v Verdict) string {
	text := map[Outcome]string{Block: "blocked", Hold: "held", Wait: "waits", Send: "sent", Read: "reads"}[v.Outcome]
	switch {
	case v.Outcome == Read:
	case v.Sent.Own:
		text += ", own"
	case v.Outcome != Send:
		text = strings.TrimSuffix(text+": "+v.need, ": ")
	case v.Sent.Covered:
		text = "covered"
	case v.Sent.ApprovedBy != "":
		text = "approved"
	case v.Sent.SignIn:
		text = "signs in"
	}
	return text
}

func (b *browsing) sends(w Write, want string) *browsing {
	b.Helper()
	got := "reads"
	if b.Screen(w.Request) {
		v := b.Judge(w, &b.ledger)
		b.Record(w, v)
		got = word(v)
	}
	if got != want {
		b.Errorf("%s %s %v: got %q, want %q", w.Method, w.URL, w.Decoded.Fields, got, want)
	}
	return b
}

// yes answers the question, and begins the continuation's action.
func (b *browsing) yes() *browsing {
	b.yeses++
	b.under.Grant = Grant(fmt.Sprint(b.yeses), "ann", b.Question().Details)
	b.End()
	b.Begin(b.under)
	b.Resume()
	return b
}

// answers gives each write that waits its verdict.
func (b *browsing) answers(want ...string) *browsing {
	b.Helper()
	var got []string
	for _, w := range slices.Clone(b.waiting) {
		v := b.Answer(w.verdict.ticket)
		b.Record(w.Write, v)
		got = append(got, strings.Split(word(v), ":")[0])
	}
	if !slices.Equal(got, want) {
		b.Errorf("the writes that waited: got %q, want %q", got, want)
	}
	return b
}
