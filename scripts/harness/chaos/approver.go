package chaos

import (
	"fmt"
	"net/http"
	"time"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// The moments of an approval at which a strike may be aimed.
const (
	beforeYes = "while a question waited"
	afterYes  = "between a yes and its continue"
	usingYes  = "as a yes was being used"
)

// moment is offered to a strike that waits for one. The customer goes on once release is closed.
type moment struct {
	name    string
	release chan struct{}
}

func (c customer) offer(name string) {
	m := moment{name, make(chan struct{})}
	if name != *c.shop.wanted.Load() {
		return
	}
	select {
	case c.shop.moments <- m:
		<-m.release
	default:
	}
}

// approve says yes to a run's question, as a careful person would: unless it warns that an order has left.
func (c customer) approve(o *order, run string, need rig.JSON) (approved bool, err error) {
	if !o.asks || need.Has("details.earlier") {
		return false, nil
	}
	c.offer(beforeYes)
	for _, field := range need.List("details.requests.0.fields") {
		if field.Str("name") == "price" {
			o.approved = append(o.approved, field.Str("value"))
		}
	}
	for began := time.Now(); time.Since(began) < stuckAfter; time.Sleep(50 * time.Millisecond) {
		answer, failed := c.call(http.MethodGet, "/api/runs/"+run, nil)
		if failed != nil || answer.Bool("run.required_action.approved") {
			c.offer(afterYes)
			return true, failed
		}
		err = attempt(func(t rig.T) { c.console.Answer(t, run, "Approve") })
	}
	return false, fmt.Errorf("run %s takes no yes: %w", run, err)
}

// attempt gives the failure of something that may meet a server which is down.
func attempt(do func(rig.T)) (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%v", failure)
		}
	}()
	do(panicking{})
	return nil
}

type panicking struct{ rig.T }

func (panicking) Helper()                           {}
func (panicking) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }
