package audit_test

import (
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/ops/audit"
	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/internal/store/node/nodetest"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/streams"
)

const account = "acc_a"

// history is an installation with three ended runs, which hold sequences 1-4, 5-8 and 9-12 of RUNS.
type history struct {
	*node.Node
	t *testing.T
}

func newHistory(t *testing.T) history {
	h := history{nodetest.Open(t), t}
	for _, id := range []string{"run_1", "run_2", "run_3"} {
		h.addRun(id)
	}
	return h
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type anything struct{}

func (anything) Apply(fact.Entry) {}

// commit appends each fact as a commit of its own.
func (h history) commit(subject string, facts ...fact.Fact) {
	s := must(eventlog.Load(h.t.Context(), h.Log, subject, anything{}))(h.t)
	for _, f := range facts {
		check(h.t, s.Decide(h.t.Context(), fact.Key("key_1"), func(anything) ([]fact.Fact, error) { return fact.List(f), nil }))
	}
}

func (h history) picture(id string) string {
	return must(h.Blobs.Put(h.t.Context(), account, id, "page.png", "image/png", []byte("\x89PNG\r\n\x1a\n"+id)))(h.t).ID
}

func (h history) addRun(id string) {
	files := []api.Artifact{{ID: h.picture(id), Kind: "screenshot"}}
	h.commit(streams.Action("default", account, id), action.Requested{N: 1}, action.Started{N: 1}, action.Finished{N: 1, Artifacts: files})
	h.commit(streams.Run(account, id),
		run.Created{Request: api.RunRequest{Runtime: api.Agent, Prompt: "<script>alert(1)</script>"}, Pool: "default"},
		run.Started{Artifacts: files},
		run.Noted{Text: strings.Repeat("So long that it goes to a blob. ", 3000)},
		run.Completed{Result: api.Result{Outcome: api.OutcomeSuccess}})
}

func (h history) auditor() *audit.Auditor { return must(audit.New(h.t.Context(), h.Store, nil))(h.t) }

func (h history) verify(against *audit.Checkpoint) audit.Report {
	h.t.Helper()
	return must(h.auditor().Verify(h.t.Context(), against, func(_, _ uint64) {}))(h.t)
}

func (h history) runs() jetstream.Stream { return must(h.JS.Stream(h.t.Context(), streams.Runs))(h.t) }

func (h history) publish(m *jetstream.RawStreamMsg) {
	header := nats.Header{eventlog.KeyHeader: m.Header.Values(eventlog.KeyHeader), eventlog.SignatureHeader: m.Header.Values(eventlog.SignatureHeader)}
	must(h.JS.PublishMsg(h.t.Context(), &nats.Msg{Subject: m.Subject, Header: header, Data: m.Data}))(h.t)
}

// rewrite makes RUNS anew from what edit leaves of its messages.
func (h history) rewrite(edit func([]*jetstream.RawStreamMsg) []*jetstream.RawStreamMsg) {
	stream := h.runs()
	var messages []*jetstream.RawStreamMsg
	for seq := range stream.CachedInfo().State.LastSeq {
		messages = append(messages, must(stream.GetMsg(h.t.Context(), seq+1))(h.t))
	}
	check(h.t, h.JS.DeleteStream(h.t.Context(), streams.Runs))
	must(h.JS.CreateStream(h.t.Context(), stream.CachedInfo().Config))(h.t)
	for _, m := range edit(messages) {
		h.publish(m)
	}
}
