package session

import (
	"math"
	"slices"
	"sync"
	"time"

	"github.com/ramtrail/ramtrail/internal/platform/sleep"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/capacity"
)

const (
	measureInterval = 2 * time.Second
	// fullRetry is how long a caller that was turned away is asked to wait.
	fullRetry = 5 * time.Second
	// reclaimWait is how long a closed session's processes are given to go.
	reclaimWait = 300 * time.Millisecond
)

// gauge is what Chromium uses, against its ceiling.
type gauge struct {
	ceiling capacity.Use

	mu       sync.Mutex
	measured capacity.Use
	pages    []capacity.Page
	at       time.Time
	// promised is what was admitted since the last measure.
	promised capacity.Use
	// cooled is when sessions may open again, after the ceiling was passed.
	cooled time.Time
}

func (g *gauge) last() capacity.Use {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.measured
}

// wait is how long until so much more may fit. It needs the gauge's lock.
func (g *gauge) wait(more capacity.Use) time.Duration {
	if cooling := time.Until(g.cooled); cooling > 0 {
		return cooling
	}
	if g.measured.Plus(g.promised).Plus(more).Fits(g.ceiling) {
		return 0
	}
	return fullRetry
}

// promise sets so much aside, or says how long to wait.
func (g *gauge) promise(more capacity.Use) time.Duration {
	g.mu.Lock()
	defer g.mu.Unlock()
	wait := g.wait(more)
	if wait == 0 {
		g.promised = g.promised.Plus(more)
	}
	return wait
}

// Full reports whether a new session would be turned away.
func (h *Host) Full() bool {
	h.gauge.mu.Lock()
	defer h.gauge.mu.Unlock()
	return h.gauge.wait(capacity.Session) > 0 || h.Windows.Health() != nil
}

// MakeRoom sets room aside for a new session or tab, closing idle sessions if it must.
func (h *Host) MakeRoom(more capacity.Use) error {
	wait := h.gauge.promise(more)
	for wait > 0 && h.reclaim() {
		wait = h.gauge.promise(more)
	}
	if wait == 0 {
		return nil
	}
	full := fault.New(fault.CapacityFull, "the browser has no room now")
	full.RetryAfter = int(math.Ceil(wait.Seconds()))
	return full
}

// reclaim closes the windows that are kept for reuse, or else the browser API session that has been idle longest, if it has been for long enough.
func (h *Host) reclaim() bool {
	if !h.Windows.DropUsed() && !h.closeIdlest() {
		return false
	}
	sleep.For(h.Life, reclaimWait)
	h.measure()
	return true
}

func (h *Host) closeIdlest() bool {
	for _, s := range slices.Backward(h.sessions.byUse()) {
		now := s.now()
		if now.idle() > h.limits.ReclaimAfter && time.Now().After(now.kept) &&
			s.retire(fault.New(fault.CapacityReclaimed, "it was idle, and its room was needed")) {
			s.Page.Close()
			return true
		}
	}
	return false
}

// measure also has the pages that keep several cores busy yield to the others.
func (h *Host) measure() (use capacity.Use, pages []capacity.Page) {
	var roots []int
	for _, browser := range h.Windows.Browsers() {
		roots = append(roots, browser.PID())
	}
	use, pages = capacity.Measure(roots...)
	g := &h.gauge
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, page := range capacity.Spinning(g.pages, pages, max(time.Since(g.at), measureInterval)) {
		page.Yield()
	}
	g.measured, g.pages, g.promised, g.at = use, pages, capacity.Use{}, time.Now()
	return use, pages
}

// enforceCeiling measures when it is time to, and stops the pages that are too large.
// If Chromium is past its ceiling even so, it closes the largest one with all its sessions, and starts it anew.
func (h *Host) enforceCeiling() {
	g := &h.gauge
	g.mu.Lock()
	due := time.Since(g.at) >= measureInterval
	g.mu.Unlock()
	if !due {
		return
	}
	if h.stopLargePages(h.measure()) {
		h.measure()
		return
	}
	for !g.last().Fits(g.ceiling) && h.reclaim() { //nolint:revive // Each turn closes a session.
	}
	sessions, use := h.sessions.all(), g.last()
	if len(sessions) == 0 || !use.Exceeds(g.ceiling) {
		return
	}
	size := func(s *Session) int {
		own, _ := capacity.Measure(s.Browser.PID())
		return own.Part(g.ceiling)
	}
	slices.SortFunc(sessions, func(a, b *Session) int { return a.Browser.PID() - b.Browser.PID() })
	oneEach := slices.CompactFunc(slices.Clone(sessions), func(a, b *Session) bool { return a.Browser == b.Browser })
	largest := slices.MaxFunc(oneEach, func(a, b *Session) int { return size(a) - size(b) })
	h.Logger.Error("Chromium passed its ceiling; closing every session that it has", "use", use, "ceiling", g.ceiling)
	cooled := time.Now().Add(h.limits.BrowserCooldown)
	if h.limits.BrowserPerAccount {
		h.sessions.coolDown(largest.Owner.Account, cooled)
	} else {
		g.mu.Lock()
		g.cooled = cooled
		g.mu.Unlock()
	}
	for _, s := range sessions {
		if s.Browser == largest.Browser {
			s.End(fault.New(fault.ResourceLimit, "the browser passed its resource ceiling, and all of its sessions were closed"))
		}
	}
	largest.Browser.Close()
}
