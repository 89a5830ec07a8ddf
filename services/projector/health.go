package projector

import (
	"context"
	"fmt"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

const (
	scrapeLimit = 2 * time.Second
	// stuckLimit is how long commits may wait with the checkpoint still, before the projector is not ready.
	stuckLimit = 10 * time.Second
)

// register reports the lane's lag as a metric and as a check of readiness.
func (l *lane) register() {
	l.Metrics.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "ramtrail_projector_lag", Help: "Commits that are not yet in the database.", ConstLabels: prometheus.Labels{"stream": l.stream},
	}, func() float64 {
		ctx, cancel := context.WithTimeout(context.Background(), scrapeLimit)
		defer cancel()
		if _, lag, err := l.lag(ctx); err == nil {
			return float64(lag)
		}
		return math.NaN()
	}))

	var mu sync.Mutex
	// waiting is when commits were first seen to wait behind the checkpoint seq.
	var waiting time.Time
	var seq int64
	l.Health.Add("projection of "+strings.ToLower(l.stream), func(ctx context.Context) error {
		at, lag, err := l.lag(ctx)
		if err != nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		switch {
		case lag == 0:
			waiting = time.Time{}
		case waiting.IsZero() || at.Seq != seq:
			waiting, seq = time.Now(), at.Seq
		case time.Since(waiting) > stuckLimit:
			return fmt.Errorf("it is stuck, %d commits behind", lag)
		}
		return nil
	})
}
