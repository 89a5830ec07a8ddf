package capacity

import (
	"cmp"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

const (
	// largePageMB is the size from which one page, and not the number of them, is why the browser is full.
	largePageMB = 256
	// busyCores is more than a page's main thread can use, so it takes workers.
	busyCores      = 1.2
	lowestPriority = 19
)

// Page is a process of Chromium that runs pages. No two sessions share one.
type Page struct {
	PID      int32
	MemoryMB int
	// CPU is all the processor time that it has used.
	CPU time.Duration
}

// Kill ends the process.
func (p Page) Kill() { _ = (&process.Process{Pid: p.PID}).Kill() }

// TooLarge picks the pages to stop: those past the limit for one, and then the largest until the excess over the ceiling is gone.
func TooLarge(pages []Page, excessMB, limitMB int) (stop []Page) {
	for _, page := range slices.SortedFunc(slices.Values(pages), func(a, b Page) int { return cmp.Compare(b.MemoryMB, a.MemoryMB) }) {
		if limitMB > 0 && page.MemoryMB > limitMB || excessMB > 0 && page.MemoryMB >= largePageMB {
			stop, excessMB = append(stop, page), excessMB-page.MemoryMB
		}
	}
	return stop
}

// Spinning picks the pages that have kept more than one core busy since an earlier measure.
func Spinning(before, now []Page, elapsed time.Duration) (spinning []Page) {
	used := map[int32]time.Duration{}
	for _, page := range before {
		used[page.PID] = page.CPU
	}
	for _, page := range now {
		if (page.CPU - used[page.PID]).Seconds() > busyCores*elapsed.Seconds() {
			spinning = append(spinning, page)
		}
	}
	return spinning
}
