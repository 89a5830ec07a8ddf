package browserapi

import (
	"math"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"github.com/ramtrail/ramtrail/pkg/fault"
)

// ratedKeys is how many keys' allowances are remembered. One that is forgotten starts full.
const ratedKeys = 10_000

// rates gives each key an allowance of requests that fills up over a minute.
type rates struct {
	perMinute int
	keys      *lru.Cache[string, *rate.Limiter]
}

func newRates(perMinute int) *rates {
	keys, _ := lru.New[string, *rate.Limiter](ratedKeys) // it fails only for a size below 1
	return &rates{perMinute: perMinute, keys: keys}
}

// take spends one request of a key's allowance, or gives fault.RateLimited.
func (r *rates) take(key string) error {
	if r.perMinute <= 0 {
		return nil
	}
	perSecond := float64(r.perMinute) / time.Minute.Seconds()
	allowance, known := r.keys.Get(key)
	if !known {
		allowance = rate.NewLimiter(rate.Limit(perSecond), r.perMinute)
		if earlier, raced, _ := r.keys.PeekOrAdd(key, allowance); raced {
			allowance = earlier
		}
	}
	if allowance.Allow() {
		return nil
	}
	err := fault.New(fault.RateLimited, "this key may send %d browser requests a minute (RAM_BROWSER_RATE)", r.perMinute)
	err.RetryAfter = max(1, int(math.Ceil((1-allowance.Tokens())/perSecond)))
	return err
}
