package heap

import (
	"runtime"
	"runtime/metrics"
	"testing"
)

func TestTheCollectorFollowsWhatIsLive(t *testing.T) {
	for live, want := range map[uint64]int{0: 100, 40 << 20: 100, 128 << 20: 50, 4 << 30: 33} {
		if got := percentFor(live); got != want {
			t.Errorf("%d MB give %d%%, want %d", live>>20, got, want)
		}
	}
	t.Setenv("GOGC", "")
	LimitGarbage()
	kept, percent := make([]byte, 256<<20), []metrics.Sample{{Name: "/gc/gogc:percent"}}
	defer runtime.KeepAlive(kept)
	for range 1000 {
		runtime.GC()
		if metrics.Read(percent); percent[0].Value.Uint64() == leastPercent {
			return
		}
	}
	t.Errorf("with 256 MB live it is still %d%%", percent[0].Value.Uint64())
}
