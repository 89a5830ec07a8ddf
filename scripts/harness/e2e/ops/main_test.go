// Package ops_test audits, rebuilds, backs up and erases as an operator does.
package ops_test

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/internal/cli/demoshop"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

func TestMain(m *testing.M) { rig.Main(func(rig.T) int { return m.Run() }) }

// installation has a history: an order, a pause that was continued, and a failure, all paid for in credits.
type installation struct {
	*rig.Server
	account rig.Account
	site    string
	model   *standin.Model
	options []rig.Option
	// ended are the runs of that history. The first is the order.
	ended   []string
	notices *atomic.Int32
}

const address = "5 Erasable Row"

func install(t *testing.T, options ...rig.Option) installation {
	t.Helper()
	i := installation{model: standin.Start(t), notices: &atomic.Int32{}}
	mux := http.NewServeMux()
	mux.Handle("/", demoshop.NewShop())
	mux.HandleFunc("POST /notices", func(http.ResponseWriter, *http.Request) { i.notices.Add(1) })
	pages := httptest.NewServer(mux)
	t.Cleanup(pages.Close)
	i.site, i.options = pages.URL, []rig.Option{rig.Allow(pages.URL), i.model.Brain(standin.OpenAI)}
	i.Server = rig.Start(t, append(options, i.options...)...)
	i.account = i.NewAccount(t)
	i.account.Grant(t, 1_000_000)

	order := i.agent(t, "Order to "+address, standin.Shopper(i.site, address))
	i.account.AwaitStatus(t, order, "completed")
	paused := i.agent(t, "Ask \x00 first", standin.Steps(standin.Tool("request_takeover", rig.M{"reason": "Look."}), standin.Finish("Seen \x00.")))
	i.account.AwaitStatus(t, paused, "waiting_for_input")
	child := i.account.Post(t, "/api/runs/"+paused+"/continue", rig.M{"idempotency_key": "on"}).OK(t).Str("run.id")
	failed := i.account.StartRun(t, rig.Script(rig.M{"action": "click", "selector": "#absent", "timeout_ms": 10}))
	i.account.AwaitStatus(t, failed, "failed")
	i.ended = []string{order, paused, child, failed}
	return i
}

func (i installation) agent(t *testing.T, goal string, script standin.Script) string {
	i.model.Play(goal[:3], script)
	return i.account.StartRun(t, rig.M{
		"runtime": "agent", "prompt": goal, "idempotency_key": goal[:3], "start_url": i.site, "webhook_url": i.site + "/notices",
		"allow_mutations": true, "policy": rig.M{"authorize": []string{"purchase"}},
	})
}

// paths adds to some paths those of all that the API says of the ended runs.
func (i installation) paths(paths ...string) []string {
	for _, id := range i.ended {
		for _, route := range []string{"", "/events?limit=1000", "/effects", "/artifacts", "/recipe"} {
			paths = append(paths, "/api/runs/"+id+route)
		}
	}
	return paths
}

func (i installation) answers(t *testing.T, s *rig.Server, more ...string) (text string) {
	t.Helper()
	for _, path := range i.paths(more...) {
		text += string(s.Client(i.account.Key).Get(t, path).Body)
	}
	return text
}

// streams reaches the embedded NATS with the operator's own credential.
func (i installation) streams(t *testing.T) jetstream.JetStream {
	t.Helper()
	conn := must(nats.Connect(i.Config.NATSURL))(t)
	t.Cleanup(conn.Close)
	return must(jetstream.New(conn))(t)
}

func must[V any](value V, err error) func(*testing.T) V {
	return func(t *testing.T) V {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}
