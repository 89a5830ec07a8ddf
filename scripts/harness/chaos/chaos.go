// Package chaos harms real processes at random instants while runs order from a
// shop that counts its POSTs, and then checks the promises of docs/guarantees.md.
package chaos

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

// Deployment is a running installation, and what can be done to it.
type Deployment struct {
	// Gateways are the servers that take requests. The first has the admin key.
	Gateways []*rig.Server
	// Faults are dealt in turn.
	Faults []Fault
}

// Plan is how much to do.
type Plan struct {
	Strikes int
	// Customers is how many order at once, each on a computer of their own.
	Customers int
	// ProbeEvery is how often a recovery is timed. The other strikes may fall into one.
	ProbeEvery int
}

const (
	// aimEvery is how often a strike waits for a POST at the shop, and how often for a moment of an approval.
	aimEvery = 3
	// longestForwarding is about how long a continuation takes to let an approved write out.
	longestForwarding = 200 * time.Millisecond
	// longestCalm is the most that a random strike waits once a gateway is ready.
	longestCalm = 1500 * time.Millisecond
)

type storm struct {
	Deployment
	plan    Plan
	shop    *shop
	account rig.Account
	report  Report

	over     atomic.Bool
	mu       sync.Mutex
	orders   []*order
	failures []error
}

// Run deploys with the options that it gives, deals the strikes, and fails t if a promise was broken.
func Run(t rig.T, plan Plan, deploy func(options ...rig.Option) Deployment) Report {
	s := &storm{plan: plan, shop: startShop(t), report: Report{Strikes: map[string]int{}, AtYes: map[string]int{}, Endings: map[string]int{}, Recoveries: map[string][]time.Duration{}}}
	model := standin.Start(t)
	model.Play("", stubborn)
	s.Deployment = deploy(rig.Allow(s.shop.url), model.Brain(standin.OpenAI))
	s.account = s.Gateways[0].NewAccount(t)
	prober := s.newCustomer(t)
	var customers sync.WaitGroup
	defer s.over.Store(true)
	for range plan.Customers {
		c := s.newCustomer(t)
		customers.Go(func() { s.serve(c) })
	}
	for i := 0; i < plan.Strikes && !s.over.Load(); i++ {
		s.strike(t, i, prober)
	}
	s.over.Store(true)
	customers.Wait()
	s.failures = append(s.failures, s.judge(t, prober)...)
	if t.Logf("%s", s.report); len(s.failures) > 0 {
		t.Fatalf("%v", errors.Join(s.failures...))
	}
	return s.report
}

func (s *storm) newCustomer(t rig.T) customer {
	c := customer{computer: s.account.NewComputer(t, rig.M{"label": rig.Unique("Computer")}), shop: s.shop, console: s.account.Console(t)}
	for _, gateway := range s.Gateways {
		c.gateways = append(c.gateways, gateway.Client(s.account.Key))
	}
	return c
}

func (s *storm) serve(c customer) {
	for !s.over.Load() {
		o := &order{key: rig.Unique("order"), asks: chance(60)}
		err := c.place(o)
		s.mu.Lock()
		if s.orders = append(s.orders, o); err != nil {
			s.failures = append(s.failures, err)
			s.over.Store(true)
		}
		s.mu.Unlock()
	}
}

func (s *storm) strike(t rig.T, i int, prober customer) {
	fault, release := s.Faults[i%len(s.Faults)], make(chan struct{})
	// Counting rounds too lets each fault have its turn at being aimed.
	switch (i + i/(aimEvery*len(s.Faults))) % aimEvery {
	case 0:
		select {
		case release = <-s.shop.arrivals:
		case <-time.After(rig.Patience):
			t.Fatalf("no order reached the shop after strike %d", i)
		}
	case 1:
		release = s.awaitApproval(t, []string{beforeYes, afterYes, usingYes}[i/aimEvery%3])
	default:
		time.Sleep(rand.N(longestCalm))
	}
	before := s.shop.midWrite()
	if fault.Strike(t); before && s.shop.midWrite() {
		s.report.MidWrite++
	}
	close(release)
	s.report.Strikes[fault.Name]++
	mending := time.Now()
	if fault.Mend != nil {
		fault.Mend(t)
	}
	if i%s.plan.ProbeEvery == s.plan.ProbeEvery-1 {
		if err := prober.probe(); err != nil {
			t.Fatalf("after strike %d (%s): %v", i+1, fault.Name, err)
		}
		s.report.Recoveries[fault.Name] = append(s.report.Recoveries[fault.Name], time.Since(mending))
	} else if chance(85) {
		for _, gateway := range s.Gateways {
			gateway.AwaitReady(t)
		}
	}
	if (i+1)%50 == 0 {
		t.Logf("%d of %d strikes, %d of them during a write", i+1, s.plan.Strikes, s.report.MidWrite)
	}
}

// awaitApproval returns at a moment of an approval, with the channel to close once the strike is dealt.
func (s *storm) awaitApproval(t rig.T, name string) chan struct{} {
	s.shop.wanted.Store(&name)
	select {
	case m := <-s.shop.moments:
		if s.report.AtYes[m.name]++; m.name == usingYes {
			time.Sleep(rand.N(longestForwarding))
		}
		return m.release
	case <-time.After(rig.Patience):
		t.Fatalf("no run came to be %s", name)
		return nil
	}
}

// probe returns once a new run has opened a page of the shop.
func (c customer) probe() error {
	var state rig.JSON
	for range mostRuns {
		request := rig.Script(rig.M{"action": "navigate", "url": c.shop.url + "/receipt"})
		request["computer_id"], request["idempotency_key"] = c.computer, rig.Unique("probe")
		answer, err := c.call("POST", "/api/runs", request)
		if err == nil {
			state, err = c.follow(&followed{id: answer.Str("run.id")})
		}
		if err != nil || state.Str("status") == "completed" {
			return err
		}
	}
	return fmt.Errorf("no new run gets to open a page: %s", state)
}

func pick[T any](from []T) T { return from[rand.IntN(len(from))] }

func need(holds bool, format string, args ...any) error {
	if holds {
		return nil
	}
	return fmt.Errorf(format, args...)
}
