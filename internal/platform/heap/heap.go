// Package heap keeps the garbage that a server holds from growing with what it keeps.
//
// Go lets as much garbage gather as there is live memory. Here most of that is NATS's file buffers,
// of 8 MB each, which cost the collector nothing to scan and would otherwise count twice.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	// headroom is the garbage that may gather between two collections.
	headroom = 64 << 20
	// leastPercent keeps a large heap from being collected all the time.
	leastPercent, usualPercent = 33, 100
)

// LimitGarbage does so from now on, unless GOGC is set.
var LimitGarbage = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		adjust(struct{}{})
	}
})

// adjust runs again after each collection, which frees the object that it leaves behind.
func adjust(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(percentFor(live[0].Value.Uint64()))
	runtime.AddCleanup(new([64]byte), adjust, struct{}{})
}

func percentFor(live uint64) int {
	return int(min(max(100*headroom/max(live, 1), leastPercent), usualPercent))
}
