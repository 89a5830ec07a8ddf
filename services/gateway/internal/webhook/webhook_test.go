package webhook_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/node/nodetest"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/services/gateway/internal/webhook"
	"github.com/ramtrail/ramtrail/streams"
)

func TestAPanicInOneDeliverySparesTheOthers(t *testing.T) {
	told, panicked := make(chan string, 2), make(chan struct{})
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { told <- r.Header.Get("Webhook-Id") }))
	defer receiver.Close()
	n := nodetest.Open(t, "--egress-allow", strings.TrimPrefix(receiver.URL, "http://"))
	sender, err := webhook.New(n, func(_ context.Context, account string) ([]string, error) {
		if account == "bad" {
			close(panicked)
			panic("a broken invariant")
		}
		<-panicked
		return []string{"whsec_c2VjcmV0"}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, account := range []string{"bad", "good"} {
		endRun(t, n, account, "run_"+account, receiver.URL)
	}
	ctx, stop := context.WithCancel(t.Context())
	go func() {
		if id := <-told; id != "run_good_2" {
			t.Errorf("the receiver was told of %s", id)
		}
		stop()
	}()
	sender.Run(ctx)
}

func TestABacklogIsDeliveredOnceItsReceiverAnswers(t *testing.T) {
	const runs = 200
	told, answering := make(chan string, runs), make(chan struct{})
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		<-answering
		told <- r.Header.Get("Webhook-Id")
	}))
	defer receiver.Close()
	n := nodetest.Open(t, "--egress-allow", strings.TrimPrefix(receiver.URL, "http://"))
	sender, err := webhook.New(n, func(context.Context, string) ([]string, error) { return []string{"whsec_c2VjcmV0"}, nil })
	if err != nil {
		t.Fatal(err)
	}
	handedBack, err := n.Conn.SubscribeSync("$JS.EVENT.ADVISORY.CONSUMER.MSG_NAKED.RUNS.webhooks")
	if err != nil {
		t.Fatal(err)
	}
	for i := range runs {
		endRun(t, n, "a", fmt.Sprint("run_", i), receiver.URL)
	}
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { sender.Run(ctx) })
	defer running.Wait()
	defer stop()
	for range runs - 8 {
		if _, err := handedBack.NextMsgWithContext(ctx); err != nil {
			t.Fatal(err)
		}
	}
	close(answering)
	seen := map[string]bool{}
	for range runs {
		seen[<-told] = true
	}
	if len(seen) != runs {
		t.Errorf("the receiver was told of %d runs", len(seen))
	}
}

func endRun(t *testing.T, n *node.Node, account, id, webhookURL string) {
	t.Helper()
	facts := fact.List(run.Created{Request: api.RunRequest{WebhookURL: webhookURL}}, run.Cancelled{})
	if _, err := n.Log.Append(t.Context(), fact.Key("k"), eventlog.Change{Subject: streams.Run(account, id), Facts: facts}); err != nil {
		t.Fatal(err)
	}
}
