package session

import (
	"math"
	"time"

	"github.com/ramtrail/ramtrail/internal/platform/sleep"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/capacity"
)

// crashNews is how long Chromium may take to tell a session that its page's process is gone.
const crashNews = 5 * time.Second

// stopLargePages ends the processes of the pages that are to blame for Chromium's size, and so their sessions alone.
func (h *Host) stopLargePages(use capacity.Use, pages []capacity.Page) (stopped bool) {
	for _, page := range capacity.TooLarge(pages, use.MemoryMB-h.gauge.ceiling.MemoryMB, h.limits.PageMemoryMB) {
		h.Logger.Warn("a page is stopped for its memory", "megabytes", page.MemoryMB)
		h.pageStopped.Store(new(time.Now()))
		page.Kill()
		stopped = true
	}
	if stopped {
		sleep.For(h.Life, reclaimWait)
	}
	return stopped
}

// stoppedForMemory is why the session ends if stopLargePages took its page, and else nil.
// Chromium does not say which process has which page, so the session is known by its crash.
func (s *Session) stoppedForMemory() *fault.Error {
	if at := s.host.pageStopped.Load(); at == nil || time.Since(*at) > crashNews || !s.Page.Crashed() {
		return nil
	}
	return fault.New(fault.ResourceLimit, "its page took more memory than the browser has for it")
}

// cooling refuses an account a new session for a while after one of its pages was stopped. It needs the table's lock.
func (t *table) cooling(account string) error {
	wait := time.Until(t.cooled[account])
	if wait <= 0 {
		delete(t.cooled, account)
		return nil
	}
	err := fault.New(fault.CapacityFull, "a page of this account has just taken too much memory")
	err.RetryAfter = int(math.Ceil(wait.Seconds()))
	return err
}

func (t *table) coolDown(account string, until time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cooled[account] = until
}
