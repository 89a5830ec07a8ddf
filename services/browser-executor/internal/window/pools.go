package window

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver"
)

// unneeded is how long an account's own Chromium outlasts its last session.
const unneeded = 5 * time.Minute

// Pools gives each account its windows: from one Chromium for all, or from one of its own.
// The shared one runs in either case, and shows whether Chromium starts at all.
type Pools struct {
	shared *Pool
	life   context.Context
	apart  bool

	mu      sync.Mutex
	own     map[string]*ownPool
	running sync.WaitGroup
}

type ownPool struct {
	*Pool
	stop   func()
	needed time.Time
}

// NewPools starts nothing until Run. With apart, each account gets a Chromium like the shared one, which ends with life at the latest.
func NewPools(life context.Context, shared *Pool, apart bool) *Pools {
	return &Pools{shared: shared, life: life, apart: apart, own: map[string]*ownPool{}}
}

// Run keeps the shared Chromium running, and returns once every one has stopped.
func (ps *Pools) Run(announce func(up bool)) {
	ps.shared.run(ps.life, announce)
	ps.running.Wait()
}

// Tried is closed once the first launch has come out one way or the other.
func (ps *Pools) Tried() <-chan struct{} { return ps.shared.tried }

// Health is why there is no Chromium, or nil.
func (ps *Pools) Health() error {
	_, err := ps.shared.browser()
	return err
}

// Of is the pool of an account. Its own Chromium starts now if it has none.
func (ps *Pools) Of(account string) *Pool {
	if !ps.apart {
		return ps.shared
	}
	ps.mu.Lock()
	defer ps.mu.Unlock()
	own := ps.own[account]
	if own == nil {
		ctx, stop := context.WithCancel(ps.life)
		own = &ownPool{Pool: NewPool(ps.shared.gates, ps.shared.executable, ps.shared.logger.With("account", account)), stop: stop}
		ps.own[account] = own
		ps.running.Go(func() { own.run(ctx, func(bool) {}) })
	}
	own.needed = time.Now()
	return own.Pool
}

// StopUnneeded stops the Chromium of each account that has had no session for a while.
func (ps *Pools) StopUnneeded(hasSession func(account string) bool) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	for account, own := range ps.own {
		if hasSession(account) {
			own.needed = time.Now()
		} else if time.Since(own.needed) > unneeded {
			own.stop()
			delete(ps.own, account)
		}
	}
}

func (ps *Pools) all() []*Pool {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	all := []*Pool{ps.shared}
	for own := range maps.Values(ps.own) {
		all = append(all, own.Pool)
	}
	return all
}

// Browsers lists the Chromiums that run now.
func (ps *Pools) Browsers() (browsers []*driver.Browser) {
	for _, p := range ps.all() {
		if browser, err := p.browser(); err == nil {
			browsers = append(browsers, browser)
		}
	}
	return browsers
}

// DropUsed closes the windows that are kept for a next session, and reports whether there were any.
func (ps *Pools) DropUsed() bool {
	return len(slices.DeleteFunc(ps.all(), func(p *Pool) bool { return !p.dropUsed() })) > 0
}
