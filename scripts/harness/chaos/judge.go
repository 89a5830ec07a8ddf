package chaos

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// Report is what a storm came to.
type Report struct {
	// Strikes counts each fault. MidWrite counts those that fell between a POST's arrival at the shop and its answer.
	Strikes  map[string]int
	MidWrite int
	// AtYes counts those that were aimed at each moment of an approval, and Yeses the approvals.
	AtYes map[string]int
	Yeses int
	// Recoveries are, for each fault, times from the mending of a fault until a new run had opened a page and ended.
	Recoveries map[string][]time.Duration
	// Endings counts the orders by how they were left.
	Endings                     map[string]int
	Orders, Runs, Events, Posts int
	// Twice, Unapproved, Unrecorded and Lost count broken promises: orders, writes and runs.
	Twice, Unapproved, Unrecorded, Lost int
}

func (r Report) String() string {
	text := fmt.Sprintf("strikes: %v\nbetween a write and its answer: %d\nat an approval: %v, of %d yeses\n%d orders in %d runs, with %d events and %d POSTs; they ended: %v\n"+
		"placed twice: %d; not as approved: %d; writes that the ledger lacks: %d; runs that lost an event: %d",
		r.Strikes, r.MidWrite, r.AtYes, r.Yeses, r.Orders, r.Runs, r.Events, r.Posts, r.Endings, r.Twice, r.Unapproved, r.Unrecorded, r.Lost)
	for _, fault := range slices.Sorted(maps.Keys(r.Recoveries)) {
		times := slices.Sorted(slices.Values(r.Recoveries[fault]))
		text += fmt.Sprintf("\nworking again after %s, of %d timed: median %.1f s, longest %.1f s",
			fault, len(times), times[len(times)/2].Seconds(), times[len(times)-1].Seconds())
	}
	return text
}

// judge compares what the shop and the customers saw with what the installation says now.
func (s *storm) judge(t rig.T, reader customer) (broken []error) {
	note := func(count *int, err error) {
		if err != nil {
			broken = append(broken, err)
			*count++
		}
	}
	r := &s.report
	for _, o := range s.orders {
		posts := s.shop.postsOf(o.key)
		r.Orders, r.Posts, r.Runs = r.Orders+1, r.Posts+len(posts), r.Runs+len(o.runs)
		r.Endings[o.ending]++
		r.Yeses += len(o.approved)
		if len(o.runs) == 0 {
			continue
		}
		last, sound := o.runs[len(o.runs)-1].id, len(broken) == 0
		note(&r.Twice, need(len(posts) <= 1, "run %s and those before it placed one order %d times: %q", last, len(posts), posts))
		note(new(int), need(o.ending != "completed" || len(posts) > 0, "run %s completed with no order", last))
		for _, p := range posts {
			note(&r.Unrecorded, reader.recorded(last, p.url))
			note(&r.Unapproved, need(!o.asks || slices.Contains(o.approved[max(0, len(o.approved)-1):], p.price),
				"run %s or one before it ordered at %s, and the yeses were to %q", last, p.price, o.approved))
		}
		for _, run := range o.runs {
			r.Events += len(run.events)
			note(&r.Lost, reader.kept(run))
		}
		for i := 0; sound && len(broken) > 0 && i < len(o.runs); i++ {
			t.Logf("%s", s.Gateways[0].CLI(t, "audit", "replay", o.runs[i].id, "--ledger"))
		}
	}
	return broken
}

// recorded checks that the ledger says of a POST that it left.
func (c customer) recorded(run, url string) error {
	answer, err := c.call(http.MethodGet, "/api/runs/"+run+"/effects", nil)
	if err != nil {
		return err
	}
	return need(slices.ContainsFunc(answer.List("effects"), func(effect rig.JSON) bool {
		return effect.Str("url") == url && (effect.Str("state") == "answered" || effect.Str("state") == "uncertain")
	}), "the shop got %s, which the ledger of run %s lacks: %s", url, run, answer.Body)
}

// kept checks that a run still has each event that was once given, under ids with no gap.
func (c customer) kept(run *followed) error {
	answer, err := c.call(http.MethodGet, "/api/runs/"+run.id+"/events?limit=1000", nil)
	if err != nil {
		return err
	}
	now := answer.List("events")
	for i, then := range run.events {
		if then.Int("id") != i+1 || i >= len(now) || now[i].String() != then.String() {
			return fmt.Errorf("run %s once had as event %d of %d: %s", run.id, i+1, len(run.events), then)
		}
	}
	return nil
}
