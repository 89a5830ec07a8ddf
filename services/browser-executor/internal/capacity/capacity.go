// Package capacity measures what Chromium uses, and says whether more fits.
package capacity

// Use is an amount of the two things that a browser runs out of.
type Use struct{ MemoryMB, Threads int }

// Session and Tab are what a new one is expected to take, until it is measured.
var (
	Session = Use{MemoryMB: 80, Threads: 30}
	Tab     = Use{MemoryMB: 60, Threads: 20}
)

// admitted is the part of a ceiling, in percent, up to which new work is taken.
// The rest is for pages that grow.
const admitted = 85

// Plus adds two amounts.
func (u Use) Plus(more Use) Use {
	return Use{MemoryMB: u.MemoryMB + more.MemoryMB, Threads: u.Threads + more.Threads}
}

// Exceeds reports whether either amount is past its ceiling.
func (u Use) Exceeds(ceiling Use) bool {
	return u.MemoryMB > ceiling.MemoryMB || u.Threads > ceiling.Threads
}

// Part is the larger of the two amounts, in percent of its ceiling.
func (u Use) Part(ceiling Use) int {
	return max(100*u.MemoryMB/ceiling.MemoryMB, 100*u.Threads/ceiling.Threads)
}

// Fits reports whether so much may be in use once new work is taken.
func (u Use) Fits(ceiling Use) bool {
	return !u.Exceeds(Use{MemoryMB: ceiling.MemoryMB * admitted / 100, Threads: ceiling.Threads * admitted / 100})
}
