// Package allowance limits how often each of many callers may do something.
package allowance

import (
	"math"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

// remembered is how many callers' allowances are kept. One that is forgotten starts full.
const remembered = 10_000

// Table gives each caller an allowance that fills up over a minute.
type Table struct {
	perMinute int
	refusal   string
	callers   *lru.Cache[string, *rate.Limiter]
}

// New makes a table. The refusal is a format for perMinute; with none a minute, nothing is refused.
func New(perMinute int, refusal string) *Table {
	callers, _ := lru.New[string, *rate.Limiter](remembered) // it fails only for a size below 1
	return &Table{perMinute: perMinute, refusal: refusal, callers: callers}
}

// Take spends one of a caller's allowance, or gives fault.RateLimited.
func (t *Table) Take(caller string) error {
	if t.perMinute <= 0 {
		return nil
	}
	perSecond := float64(t.perMinute) / time.Minute.Seconds()
	left, known := t.callers.Get(caller)
	if !known {
		left = rate.NewLimiter(rate.Limit(perSecond), t.perMinute)
		if earlier, raced, _ := t.callers.PeekOrAdd(caller, left); raced {
			left = earlier
		}
	}
	if left.Allow() {
		return nil
	}
	err := fault.New(fault.RateLimited, t.refusal, t.perMinute)
	err.RetryAfter = max(1, int(math.Ceil((1-left.Tokens())/perSecond)))
	return err
}
