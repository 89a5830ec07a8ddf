package session

import (
	"cmp"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

type metrics struct {
	actions          *prometheus.HistogramVec
	writes, closures *prometheus.CounterVec
	reused           prometheus.Counter
}

func newMetrics(h *Host) metrics {
	with := promauto.With(h.Metrics)
	gauge := func(name, help string, value func() int) {
		with.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value()) })
	}
	gauge("ramtrail_browser_sessions", "Open browser sessions.", func() int { return len(h.sessions.all()) })
	gauge("ramtrail_browser_memory_bytes", "Chromium's memory, as last measured.", func() int { return h.gauge.last().MemoryMB << 20 })
	gauge("ramtrail_browser_threads", "Chromium's threads, as last measured.", func() int { return h.gauge.last().Threads })
	return metrics{
		actions: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "ramtrail_action_seconds", Help: "The time from an action's claim to its recorded result, by how it came out.",
			Buckets: prometheus.ExponentialBuckets(0.004, 2, 15),
		}, []string{"action", "outcome"}),
		writes: with.NewCounterVec(prometheus.CounterOpts{
			Name: "ramtrail_gate_requests_total", Help: "Writes that the gate sent, and requests that it blocked or held.",
		}, []string{"state"}),
		reused: with.NewCounter(prometheus.CounterOpts{
			Name: "ramtrail_browser_windows_reused_total", Help: "Sessions that got the emptied window of their computer's last run.",
		}),
		closures: with.NewCounterVec(prometheus.CounterOpts{
			Name: "ramtrail_browser_sessions_closed_total", Help: "Sessions that ended, by cause.",
		}, []string{"cause"}),
	}
}

// CountAction notes how long an action took, and how it came out.
func (h *Host) CountAction(verb browser.Verb, code fault.Code, took time.Duration) {
	h.metrics.actions.WithLabelValues(string(verb), cmp.Or(string(code), "ok")).Observe(took.Seconds())
}
