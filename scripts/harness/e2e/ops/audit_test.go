package ops_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/streams"
)

func TestReplayAndExportNeedOnlyTheStreams(t *testing.T) {
	i := install(t)
	order := i.ended[0]
	session := i.account.Post(t, "/api/browser", rig.M{"action": "create", "url": i.site}).OK(t).Str("session_id")
	started := fmt.Sprint(i.account.AwaitEvent(t, order, "run.started").Int("id"))
	i.Stop()
	rig.Contains(t, i.CLI(t, "audit", "replay", order).Want(t, 0).Stdout, "key", "POST "+i.site+"/orders", "completed")
	early := i.CLI(t, "audit", "replay", order, "--at", started, "--json").Want(t, 0).JSON(t)
	rig.Equal(t, "the status then", early.Str("state.status"), "running")
	rig.Contains(t, i.CLI(t, "audit", "replay", session).Want(t, 0).Stdout, "create "+i.site)
	rig.Contains(t, i.CLI(t, "audit", "replay", "--account", i.account.Name, "--since", "1h").Want(t, 0).Stdout, "key.issued", i.ended[3])

	folder := t.TempDir()
	i.CLI(t, "audit", "export", order, "--out", folder).Want(t, 0)
	rig.Contains(t, string(must(os.ReadFile(filepath.Join(folder, order+".html")))(t)), "data:image/", "/orders")
	offline := func(key string) rig.Output {
		return rig.Run(t, rig.Command(t, nil, "audit", "verify", "--bundle", filepath.Join(folder, order+".zip"), "--public-key", key))
	}
	offline(strings.TrimSpace(i.CLI(t, "audit", "key").Want(t, 0).Stdout)).Want(t, 0)
	offline(strings.Repeat("A", 43)+"=").Want(t, 1)
}

func TestVerifyPassesWhileBusyAndNamesEachHarm(t *testing.T) {
	i := install(t)
	var last string
	for range 12 {
		last = i.account.StartRun(t, rig.Script(rig.M{"action": "navigate", "url": i.site}))
	}
	for i.account.Run(t, last).Str("status") != "completed" {
		i.CLI(t, "audit", "verify").Want(t, 0)
	}
	checkpoint := filepath.Join(t.TempDir(), "checkpoint.json")
	i.CLI(t, "audit", "verify", "--write-checkpoint", checkpoint).Want(t, 0)

	js, order := i.streams(t), streams.Run(i.account.ID, i.ended[0])
	runs := must(js.Stream(t.Context(), streams.Runs))(t)
	var history []*jetstream.RawStreamMsg
	for seq := range runs.CachedInfo().State.LastSeq {
		history = append(history, must(runs.GetMsg(t.Context(), seq+1))(t))
	}
	// rewrite makes RUNS anew, as only an intruder with the operator's credential could.
	rewrite := func(messages ...*jetstream.RawStreamMsg) {
		must(0, js.DeleteStream(t.Context(), streams.Runs))(t)
		must(js.CreateStream(t.Context(), runs.CachedInfo().Config))(t)
		for _, m := range messages {
			header := nats.Header{"Ram-Key": m.Header.Values("Ram-Key"), "Ram-Signature": m.Header.Values("Ram-Signature")}
			must(js.PublishMsg(t.Context(), &nats.Msg{Subject: m.Subject, Header: header, Data: m.Data}))(t)
		}
	}
	fails := func(names ...string) {
		t.Helper()
		out := i.CLI(t, "audit", "verify", "--checkpoint", checkpoint).Want(t, 1)
		rig.Contains(t, out.Stdout+out.Stderr, names...)
	}

	must(js.Publish(t.Context(), order, []byte(`{"v":1,"facts":[{"type":"run.cancelled","data":{}}]}`)))(t)
	fails(fmt.Sprintf("RUNS sequence %d (%s)", len(history)+1, order))

	changed := *history[0]
	changed.Data = bytes.Replace(changed.Data, []byte("5 Erasable"), []byte("6 Erasable"), 1)
	rewrite(append([]*jetstream.RawStreamMsg{&changed}, history[1:]...)...)
	fails("RUNS sequence 1 ("+order+")", "signature")

	rewrite(history[:len(history)-1]...)
	fails(fmt.Sprintf("RUNS sequence %d", len(history)), "the tail is cut")

	rewrite(history...)
	i.CLI(t, "audit", "verify", "--checkpoint", checkpoint).Want(t, 0)
	must(0, runs.Purge(t.Context(), jetstream.WithPurgeSubject(order)))(t)
	fails(order, "no tombstone")
}

func TestAnAuditorsCredentialOnlyReads(t *testing.T) {
	i := install(t)
	url := strings.TrimSpace(i.CLI(t, "audit", "credential").Want(t, 0).Stdout)
	rig.Run(t, rig.Command(t, map[string]string{"RAM_NATS_URL": url}, "audit", "verify")).Want(t, 0)
	refused := make(chan error, 1)
	conn := must(nats.Connect(url, nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { refused <- err })))(t)
	defer conn.Close()
	must(0, conn.Publish(streams.Run(i.account.ID, i.ended[0]), []byte("{}")))(t)
	rig.Contains(t, strings.ToLower((<-refused).Error()), "permissions violation")
}
