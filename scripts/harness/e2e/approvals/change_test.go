package approvals_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/url"
	"regexp"
	"slices"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

var (
	seed  = flag.Uint64("seed", 1, "the seed of the pages that change")
	deals = flag.Int("deals", 4, "how many pages change, with a kill and without")
)

// deal is what a checkout shows and sends. Its page follows the site's changes to it while it is open.
type deal struct {
	Item, Address, Price string
	ByScript             bool
}

func (d deal) publish(s *site) {
	state, _ := json.Marshal(d)
	s.set("state", "<pre>"+string(state))
	s.set("", `<h1>Checkout</h1><p id=price></p><form id=f method=post action=order><input type=hidden name=csrf_token value=TOKEN>
		<input type=hidden name=item><label>Note <input name=note></label><button>Place order</button></form><script>
		const show = (d) => { f.item.value = d.Item; price.textContent = "Total: €" + d.Price; history.replaceState(0, "", "?" + d.Address) }
		const deal = `+string(state)+`; show(deal)
		if (deal.ByScript) f.onsubmit = () => { fetch("order", {method: "POST", body: new URLSearchParams(new FormData(f))}); return false }
		setInterval(async () => {
			const now = JSON.parse((await (await fetch("state")).text()).split("<pre>")[1])
			if (JSON.stringify(now) != JSON.stringify(deal)) { show(now); fetch("changed") }
		}, 400)</script>`)
}

var token = regexp.MustCompile(`csrf_token=[\w-]+&`)

// Whatever changes between the question and the send, the site gets what was approved or nothing.
func TestTheSiteReceivesWhatWasApproved(t *testing.T) {
	t.Parallel()
	rng, own := rand.New(rand.NewPCG(*seed, 0)), start(t)
	for _, kill := range []bool{false, true} {
		// Each change has its turn, in an order of the seed's.
		var finish []func()
		turns := rng.Perm(4)
		for i := range *deals {
			change := []string{"nothing", "item", "the page's address", "the page's amounts"}[turns[i%4]]
			finish = append(finish, changeBeforeTheSend(t, own, rng, change, kill))
		}
		if kill {
			own.Restart(t)
		}
		for _, f := range finish {
			f()
		}
	}
}

// changeBeforeTheSend gets a yes and changes one thing. It returns the rest of the test.
func changeBeforeTheSend(t *testing.T, on *rig.Server, rng *rand.Rand, change string, kill bool) func() {
	text := func() string {
		return fmt.Sprint([]string{"tea", "chá verde", "a&b=c", "50%+"}[rng.IntN(4)], rng.IntN(1e6))
	}
	s, note := siteOn(t, on), text()
	d := deal{Item: text(), Address: "cart", Price: fmt.Sprint(1 + rng.IntN(99)), ByScript: rng.IntN(2) == 0}
	d.publish(s)
	run := s.script(writing, fill("Note", note), click("Place order"))
	approved := carried(s.question(run, sensitive))
	rig.Equal(t, "the request shown", approved, url.Values{"item": {d.Item}, "note": {note}}.Encode())
	s.Console(t).Answer(t, run, "Approve")

	switch change {
	case "item":
		d.Item = text()
	case "the page's address":
		d.Address = "other"
	case "the page's amounts":
		d.Price += "0"
	}
	if d.publish(s); change != "nothing" {
		s.awaitRequests("GET changed", 2)
	}
	return func() {
		t.Logf("seed %d: %+v, a change of %s, killed: %t", *seed, d, change, kill)
		run, want := s.proceed(run), []string{"POST order " + approved}
		// Bytes that still wait cannot change, but their price can.
		if change == "the page's amounts" || (kill && change != "nothing") {
			rig.Equal(t, "the difference shown", s.question(run, sensitive).Str("changes.0.name"), change)
			s.fails(s.answer(run, "Refuse"), "said no")
			want = nil
		} else {
			s.succeeds(run)
		}
		got := slices.DeleteFunc(s.received(), func(r string) bool { return r == "GET changed" })
		rig.Equal(t, "what the site received", token.ReplaceAllString(fmt.Sprint(got), ""), fmt.Sprint(want))
	}
}

func TestAQuestionAfterAKillSaysWhatHasLeft(t *testing.T) {
	t.Parallel()
	own := start(t)
	s := siteOn(t, own, "", `<form method=post action=hang><input type=hidden name=item value=tea><button>Buy</button></form>`)
	run := s.agent(writing, standin.Click("Buy"), standin.Click("Buy"))
	s.question(run, sensitive)
	run = s.answer(run, "Approve")
	s.awaitRequests("POST hang", 1)
	own.Restart(t)
	rig.Equal(t, "the pause", s.AwaitStatus(t, run, "waiting_for_input").Str("required_action.reason"), "uncertain_effect")

	run = s.proceed(run)
	earlier := s.question(run, sensitive).At("earlier.0")
	rig.Equal(t, "the warning", earlier.Str("url")+" "+earlier.Str("state")+" "+earlier.Str("at"), s.url+"hang uncertain "+s.Effects(t, run)[0].Str("at"))
	rig.Contains(t, s.Get(t, "/api/runs/"+run+"/intervention-descriptor").OK(t).Str("explanation"), "hang already left at")
	s.receivedOnly("POST hang item=tea")
}
