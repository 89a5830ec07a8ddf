package batches_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/scripts/harness/portal"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// awaitFiring returns a schedule's history, oldest first, once it has an entry in a state.
func awaitFiring(t *testing.T, c rig.Client, name, state string) (history []rig.JSON) {
	t.Helper()
	rig.Eventually(t, func() error {
		history = c.Get(t, "/api/schedules/"+name+"/firings?limit=100").OK(t).List("firings")
		if !slices.ContainsFunc(history, func(f rig.JSON) bool { return f.Str("state") == state }) {
			return fmt.Errorf("no firing is %s: %s", state, history)
		}
		return nil
	})
	slices.Reverse(history)
	return history
}

func TestAScheduleIsTriggeredAndStopsWithItsAuthorsRights(t *testing.T) {
	a, p := open(t)
	author, key := a.NewKey(t, rig.M{"purpose": "runner"})
	body := rig.M{"cron": "30 2 29 2 *", "time_zone": "Asia/Kolkata", "run": p.Run(a), "batch": rig.M{"rows": portal.Rows(2, nil)}}
	saved := author.Put(t, "/api/schedules/leap", body).OK(t)
	rig.Contains(t, saved.Str("next_runs.4"), "-02-29T02:30:00+05:30")
	for field, value := range map[string]any{"cron": "0 0 30 2 *", "time_zone": "Mars/Olympus", "batch": rig.M{"rows": []rig.M{{"other": 1}}}} {
		bad := rig.M{"cron": "@daily", "run": p.Run(a), "batch": body["batch"], field: value}
		author.Put(t, "/api/schedules/bad", bad).WantError(t, 400, "invalid_request")
	}

	release := make(chan struct{})
	p.Hook(portal.Hooks{Entry: func(string) { <-release }})
	first := a.Post(t, "/api/schedules/leap/trigger", rig.M{"idempotency_key": "one"}).OK(t)
	rig.Equal(t, "a repeated trigger", a.Post(t, "/api/schedules/leap/trigger", rig.M{"idempotency_key": "one"}).OK(t).Str("batch.id"), first.Str("batch.id"))
	rig.Equal(t, "an overlap", a.Post(t, "/api/schedules/leap/trigger", nil).OK(t).Str("firing.state"), "skipped")
	close(release)
	rig.Equal(t, "the history", len(awaitFiring(t, a.Client, "leap", "succeeded")), 2)
	enteredOnce(t, p, 2)

	server.Admin.Delete(t, "/api/admin/keys/"+key).OK(t)
	a.Post(t, "/api/schedules/leap/trigger", nil).WantError(t, 403, "forbidden")
	rig.Equal(t, "the pause", a.Get(t, "/api/schedules/leap").OK(t).Str("schedule.pause.reason"), "rights_withdrawn")
	rig.Equal(t, "the next times", len(a.Post(t, "/api/schedules/leap/resume", nil).OK(t).List("next_runs")), 5)
	rig.Contains(t, server.CLI(t, "schedule", "list", "--api-key", a.Key).Want(t, 0).Stdout, "leap", "Asia/Kolkata")
	a.Delete(t, "/api/schedules/leap").OK(t)
	a.Get(t, "/api/schedules/leap").WantError(t, 404, "not_found")
}

func TestAFailedFiringCanPauseItsSchedule(t *testing.T) {
	a, p := open(t)
	run := p.Run(a)
	run["variables"] = rig.M{"reference": "r1", "note": "reject"}
	a.Put(t, "/api/schedules/often", rig.M{"cron": "* * * * * *", "run": run, "pause_on_failure": true}).OK(t)
	history := awaitFiring(t, a.Client, "often", "failed")
	rig.Equal(t, "the pause", a.Get(t, "/api/schedules/often").OK(t).Str("schedule.pause.reason"), "failures")
	runs := a.Get(t, "/api/runs").OK(t).List("runs")
	if len(runs) != 1 || runs[0].Str("id") != history[0].Str("run_id") {
		t.Errorf("the history %s made the runs %s", history, runs)
	}
}

func TestACrashLosesNoTimeAndARestorePausesBatchesAndSchedules(t *testing.T) {
	p := <-portals
	own := rig.Start(t, rig.Allow(p.URL))
	a := own.Owner
	nowhere := rig.M{"computer_id": a.NewComputer(t, rig.M{"label": "Idle", "pool": "nobody"}), "steps": []rig.M{{"action": "snapshot"}}}
	a.Put(t, "/api/schedules/tick", rig.M{"cron": "* * * * * *", "run": nowhere}).OK(t)
	awaitFiring(t, a.Client, "tick", "skipped")
	own.Kill()
	time.Sleep(2 * time.Second) // the downtime itself
	own.Start(t)
	var last time.Time
	for _, f := range awaitFiring(t, a.Client, "tick", "missed") {
		var entry struct{ Time, Since time.Time }
		f.Decode(t, &entry)
		if from := entry.Time.Add(-time.Duration(max(f.Int("missed")-1, 0)) * time.Second); !last.IsZero() && !from.Equal(last.Add(time.Second)) {
			t.Fatalf("%s does not follow %s", f, last)
		}
		last = entry.Time
	}

	id := a.StartBatch(t, p.Run(a), portal.Rows(3, nil), rig.M{"rate": 0.1})
	rig.Eventually(t, func() error {
		if now := states(t, a, id); now != "SQQ" {
			return fmt.Errorf("the rows are %s", now)
		}
		return nil
	})
	archive := filepath.Join(rig.TempDir(t), "backup.zip")
	own.CLI(t, "backup", archive, "--with-key").Want(t, 0)
	own.Stop()
	restored := rig.New(t, rig.Allow(p.URL))
	restored.CLI(t, "restore", archive).Want(t, 0)
	restored.Start(t)
	a.Client = restored.Client(a.Key)
	rig.Equal(t, "the batch's pause", a.AwaitBatch(t, id, "paused").Str("pause.reason"), "restored")
	rig.Equal(t, "the schedule's pause", a.Get(t, "/api/schedules/tick").OK(t).Str("schedule.pause.reason"), "restored")
	a.Post(t, "/api/batches/"+id+"/resume", rig.M{"rate": 6000}).OK(t)
	a.AwaitBatch(t, id, "completed")
	enteredOnce(t, p, 3)
	restored.CLI(t, "audit", "verify").Want(t, 0)
}
