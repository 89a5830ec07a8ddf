package webhook_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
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
		facts := fact.List(run.Created{Request: api.RunRequest{WebhookURL: receiver.URL}}, run.Cancelled{})
		if _, err := n.Log.Append(t.Context(), fact.Key("k"), eventlog.Change{Subject: streams.Run(account, "run_"+account), Facts: facts}); err != nil {
			t.Fatal(err)
		}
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
