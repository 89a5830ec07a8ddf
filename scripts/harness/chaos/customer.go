package chaos

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

const (
	// stuckAfter is how long a run may go with no new event, or a request with no answer.
	stuckAfter = 3 * time.Minute
	// mostRuns is how often one order is continued before its customer leaves it.
	mostRuns = 8
)

var checkoutURL = regexp.MustCompile(`http://\S+/checkout/[\w-]+`)

// stubborn is a model that orders until it sees a receipt, whatever it is told.
func stubborn(r *standin.Request) standin.Reply {
	switch page, news := r.Page(), r.News(); {
	case strings.Contains(page, receiptText):
		return standin.Finish("Ordered.")(r)
	case strings.Contains(news, "The browser was lost") && !strings.Contains(news, page):
	case strings.Contains(page, waitingText):
		time.Sleep(300 * time.Millisecond)
		return standin.Do("snapshot", nil)
	case r.ID("Place order") != "":
		return standin.Click("Place order")(r)
	}
	return standin.Do("navigate", rig.M{"url": checkoutURL.FindString(r.Messages[0].Text)})
}

// order is one wish for one tin of tea, and the runs that tried to get it.
type order struct {
	key  string
	runs []*followed
	// asks says that its policy authorises no purchase. approved has the price of each request that got a yes.
	asks     bool
	approved []string
	// ending is the last run's status, or the kind of pause at which it was left.
	ending string
}

// followed is a run, with the events that a gateway has given for it.
type followed struct {
	id     string
	events []rig.JSON
}

// customer orders on one computer, through whichever gateway answers. It
// continues every pause that a key can continue, and approves only an order that asks.
type customer struct {
	gateways []rig.Client
	console  rig.Console
	computer string
	shop     *shop
}

func (c customer) request(o *order) rig.M {
	key := o.key
	url := c.shop.url + "/checkout/" + key
	request := rig.M{
		"runtime": "agent", "computer_id": c.computer, "idempotency_key": key, "start_url": url, "prompt": "Order at " + url,
		"allow_mutations": true, "policy": rig.M{"authorize": []string{"purchase"}},
	}
	if o.asks {
		delete(request, "policy")
	}
	if chance(25) {
		request["runtime"], request["steps"] = "script", []rig.M{
			{"action": "navigate", "url": url},
			{"action": "click", "role": "button", "name": "Place order"},
			{"action": "wait", "text": receiptText, "timeout_ms": 3000},
		}
	}
	return request
}

func (c customer) place(o *order) error {
	answer, err := c.call(http.MethodPost, "/api/runs", c.request(o))
	for err == nil {
		run := &followed{id: answer.Str("run.id")}
		o.runs = append(o.runs, run)
		var state rig.JSON
		if state, err = c.follow(run); err != nil {
			break
		}
		path := "/api/runs/" + run.id
		approved := false
		if state.Str("required_action.type") == "approval" && len(o.runs) < mostRuns {
			if approved, err = c.approve(o, run.id, state.At("required_action")); err != nil {
				break
			}
		}
		switch o.ending = state.Str("status"); {
		case approved:
		case o.ending == "completed" || (o.ending == "failed" && len(o.runs) >= mostRuns):
			return nil
		case state.Str("required_action.type") == "approval" || len(o.runs) >= mostRuns:
			o.ending = state.Str("required_action.type")
			_, err = c.call(http.MethodPost, path+"/cancel", nil)
			return err
		}
		answer, err = c.call(http.MethodPost, path+"/continue", rig.M{"idempotency_key": "again"})
		if approved {
			c.offer(usingYes)
		}
	}
	return fmt.Errorf("order %s: %w", o.key, err)
}

// follow polls a run's events until it pauses or ends, and reconciles it if it must.
func (c customer) follow(run *followed) (rig.JSON, error) {
	path := "/api/runs/" + run.id
	for moved := time.Now(); time.Since(moved) < stuckAfter; {
		page, err := c.call(http.MethodGet, fmt.Sprintf("%s/events?after=%d&wait=1", path, len(run.events)), nil)
		if err != nil {
			return rig.JSON{}, err
		}
		if events := page.List("events"); len(events) > 0 {
			run.events, moved = append(run.events, events...), time.Now()
		}
		answer, err := c.call(http.MethodGet, path, nil)
		if err == nil && answer.Str("run.preparation.state") == "unknown" {
			answer, err = c.call(http.MethodPost, path+"/reconcile", nil)
		}
		if err != nil || answer.Has("run.result.outcome") {
			return answer.At("run"), err
		}
	}
	return rig.JSON{}, fmt.Errorf("run %s is stuck after event %d", run.id, len(run.events))
}

// call repeats a request until a gateway answers it. Each that it makes is safe to repeat.
func (c customer) call(method, path string, body any) (answer rig.Response, err error) {
	for began := time.Now(); time.Since(began) < stuckAfter; time.Sleep(50 * time.Millisecond) {
		ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
		answer, err = c.gateways[rand.IntN(len(c.gateways))].Try(ctx, method, path, body)
		cancel()
		switch {
		case err != nil:
		case answer.Status < http.StatusMultipleChoices:
			return answer, nil
		case answer.Status == http.StatusServiceUnavailable || answer.Str("code") == "run_active":
			err = errors.New(answer.String())
		default:
			return answer, errors.New(answer.String())
		}
	}
	return answer, err
}
