package ops_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/internal/dev/postgrestest"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
	"github.com/ramtrail/ramtrail/streams"
)

// onBothEngines runs a test of the projection on SQLite and on PostgreSQL.
func onBothEngines(t *testing.T, test func(*testing.T, installation)) {
	t.Run("SQLite", func(t *testing.T) { test(t, install(t)) })
	t.Run("PostgreSQL", func(t *testing.T) { test(t, install(t, rig.Set("RAM_DATABASE_URL", postgrestest.Start(t).URL))) })
}

// fed waits until a feed has so many messages, beyond a sequence, and returns its last sequence.
func (i installation) fed(t *testing.T, name string, messages int, beyond uint64) (last uint64) {
	t.Helper()
	js := i.streams(t)
	rig.Eventually(t, func() error {
		state := must(js.Stream(t.Context(), name))(t).CachedInfo().State
		if last = state.LastSeq; int(state.Msgs) != messages || state.FirstSeq <= beyond {
			return fmt.Errorf("%s has %d messages from %d on; want %d beyond %d", name, state.Msgs, state.FirstSeq, messages, beyond)
		}
		return nil
	})
	return last
}

func (i installation) awaitNotices(t *testing.T, want int32, of string) {
	t.Helper()
	rig.Eventually(t, func() error {
		if n := i.notices.Load(); n != want {
			return fmt.Errorf("%d notices came, and %d must: %s", n, want, of)
		}
		return nil
	})
}

func TestARebuildChangesNoAnswerAndSendsNoNotice(t *testing.T) {
	onBothEngines(t, func(t *testing.T, i installation) {
		lists := []string{"/api/runs", "/api/runs?status=completed", "/api/runs?limit=1&computer_id=" + i.account.ComputerID, "/api/credits"}
		before, accounts, events := i.answers(t, i.Server, lists...), i.Admin.Get(t, "/api/admin/accounts").OK(t), 0
		for _, id := range i.ended {
			events += i.account.Run(t, id).Int("last_event_id")
		}
		end := i.fed(t, streams.Events, events, 0)

		rebuild := i.Command(t, "rebuild")
		done := make(chan rig.Output, 1)
		go func() { done <- rig.Run(t, rebuild) }()
		for len(done) == 0 {
			rig.Equal(t, "the answers meanwhile", i.answers(t, i.Server, lists...), before)
		}
		(<-done).Want(t, 0)
		rig.Equal(t, "the answers", i.answers(t, i.Server, lists...), before)
		rig.Equal(t, "the accounts", i.Admin.Get(t, "/api/admin/accounts").JSON.String(), accounts.JSON.String())
		i.fed(t, streams.Events, events, end)

		// One more notice shows that the sender has passed the rebuild.
		i.account.AwaitStatus(t, i.agent(t, "Once more", standin.Finish("Done.")), "completed")
		i.awaitNotices(t, 4, "one pause and three endings")
	})
}

func TestErasingARunLeavesATombstoneAndTheBalance(t *testing.T) {
	onBothEngines(t, func(t *testing.T, i installation) {
		order := i.ended[0]
		picture := "/api/artifacts/" + i.account.Get(t, "/api/runs/"+order+"/artifacts").Str("artifacts.0.id")
		i.account.Get(t, picture).OK(t)
		balance := i.account.Get(t, "/api/credits").Int("balance")
		i.Admin.Delete(t, "/api/admin/runs/"+order).OK(t)
		for range 2 {
			i.account.Get(t, "/api/runs/"+order+"/events").WantError(t, http.StatusGone, "run_erased")
			again := rig.Script(rig.M{"action": "snapshot"})
			again["idempotency_key"] = "Ord"
			i.account.Post(t, "/api/runs", i.account.Request(again)).WantError(t, http.StatusGone, "run_erased")
			i.account.Get(t, picture).Want(t, http.StatusNotFound)
			rig.Lacks(t, string(i.account.Get(t, "/api/runs").Body), order)
			rig.Equal(t, "the balance", i.account.Get(t, "/api/credits").Int("balance"), balance)
			i.CLI(t, "audit", "verify").Want(t, 0)
			i.CLI(t, "rebuild").Want(t, 0)
		}
		rig.Lacks(t, i.CLI(t, "audit", "replay", "--account", i.account.ID, "--ledger", "--json").Want(t, 0).Stdout, address)
	})
}

func TestARestoreKeepsEndedRunsAndPausesOpenOnes(t *testing.T) {
	i := install(t)
	before := i.answers(t, i.Server)
	i.awaitNotices(t, 3, "one pause and two endings")
	running := i.agent(t, "Think for ever", standin.Hang)
	i.account.AwaitEvent(t, running, "model.requested")
	queued := i.account.StartRun(t, rig.Script(rig.M{"action": "snapshot"}))
	file := filepath.Join(t.TempDir(), "backup.zip")
	rig.Contains(t, i.CLI(t, "backup", file).Want(t, 0).Stderr, "master key is NOT in the backup")
	rig.Contains(t, i.CLI(t, "restore", file).Want(t, 1).Stderr, "stream")
	i.Kill()

	restored := rig.New(t, i.options...)
	rig.Contains(t, restored.CLI(t, "restore", file).Want(t, 1).Stderr, "master.key")
	must(0, os.MkdirAll(restored.Data, 0o700))(t)
	must(0, os.WriteFile(filepath.Join(restored.Data, "master.key"), must(os.ReadFile(filepath.Join(i.Data, "master.key")))(t), 0o600))(t)
	rig.Contains(t, restored.CLI(t, "restore", file).Want(t, 0).Stderr, "revoked", "Idempotency keys")
	restored.Start(t)
	rig.Equal(t, "the answers", i.answers(t, restored), before)
	c := restored.Client(i.account.Key)
	for _, id := range []string{running, queued} {
		rig.Equal(t, "the reason", c.AwaitStatus(t, id, "waiting_for_input").Str("required_action.reason"), "restored")
	}
	c.AwaitStatus(t, c.Post(t, "/api/runs/"+queued+"/continue", rig.M{"idempotency_key": "on"}).OK(t).Str("run.id"), "completed")
	i.awaitNotices(t, 4, "those before the backup, and the pause of the run that was restored")
}

func TestMetricsAndLogsTellOfTheRuns(t *testing.T) {
	i := install(t, rig.Set("RAM_LOG_FORMAT", "json"))
	rig.Contains(t, string(i.Admin.Get(t, "/metrics").OK(t).Body), "ramtrail_queue_depth", "ramtrail_projector_lag", "ramtrail_action_seconds_count",
		"ramtrail_model_call_seconds_count", `ramtrail_pauses_total{`, "ramtrail_uncertain_actions_total")
	rig.Contains(t, i.Log(), `"run_id":"`+i.ended[0]+`"`)
}

func TestADamagedDatabaseIsDerivedAgain(t *testing.T) {
	i := install(t)
	before := i.answers(t, i.Server, "/api/runs")
	damage := func() {
		i.Stop()
		path := filepath.Join(i.Data, "projection.db")
		data := must(os.ReadFile(path))(t)
		copy(data[len(data)/2:], strings.Repeat("damage", len(data)/24))
		must(0, os.WriteFile(path, data, 0o600))(t)
	}
	damage()
	i.Start(t)
	rig.Eventually(t, func() error {
		if !strings.Contains(i.Log(), "the database is damaged") {
			return errors.New("the damage is not noticed")
		}
		return i.Ready()
	})
	rig.Equal(t, "the answers", i.answers(t, i.Server, "/api/runs"), before)

	damage()
	i.CLI(t, "rebuild").Want(t, 0)
	i.Start(t)
	rig.Equal(t, "the answers after a rebuild", i.answers(t, i.Server, "/api/runs"), before)
}
