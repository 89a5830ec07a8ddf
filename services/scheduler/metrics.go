package scheduler

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
)

type metrics struct {
	queued              prometheus.Gauge
	callTime            *prometheus.HistogramVec
	pauses              *prometheus.CounterVec
	uncertain, setAside prometheus.Counter
}

func newMetrics(registry prometheus.Registerer) metrics {
	with := promauto.With(registry)
	return metrics{
		queued: with.NewGauge(prometheus.GaugeOpts{
			Name: "ramtrail_queue_depth", Help: "Runs that wait for their turn on a computer. Every scheduler counts them all.",
		}),
		callTime: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "ramtrail_model_call_seconds", Help: "The time of a model call, by how it came out.",
			Buckets: prometheus.ExponentialBuckets(0.125, 2, 12),
		}, []string{"outcome"}),
		pauses: with.NewCounterVec(prometheus.CounterOpts{
			Name: "ramtrail_pauses_total", Help: "Pauses, by what the run needs.",
		}, []string{"type"}),
		uncertain: with.NewCounter(prometheus.CounterOpts{
			Name: "ramtrail_uncertain_actions_total", Help: "Actions of runs that may or may not have taken effect.",
		}),
		setAside: with.NewCounter(prometheus.CounterOpts{
			Name: "ramtrail_runs_set_aside_total", Help: "Runs that this scheduler does not move, since their history is broken.",
		}),
	}
}

// count notes what a commit of this scheduler holds.
func (m metrics) count(facts []fact.Fact) {
	for _, f := range facts {
		switch f := f.(type) {
		case run.Paused:
			m.pauses.WithLabelValues(string(f.Need.Type)).Inc()
		case run.ActionFinished:
			if f.Answer.Uncertain {
				m.uncertain.Inc()
			}
		}
	}
}
