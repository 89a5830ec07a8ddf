package batches_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

func write(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(rig.TempDir(t), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTheCommandFollowsTheSameBatchHoweverItsFileIsSaved(t *testing.T) {
	a, p := open(t)
	run := p.Run(a)
	a.Put(t, "/api/recipes/enter", rig.M{"steps": run["steps"], "variables": rig.M{"reference": "recorded", "note": ""}}).OK(t)
	text, _ := json.Marshal(run)
	script := write(t, "enter.json", string(text))
	clean := write(t, "rows.csv", "reference,note\n007,\"a, b\"\n008,\n")
	saved := write(t, "Export.csv", "\ufeffEntries, March;\r\n;\r\nNOTE; Reference \r\na, b;007\r\n\r\n;008\r\n")

	// A dry run of a script needs no server.
	dry := rig.Run(t, rig.Command(t, nil, "batch", "run", clean, "--script", script, "--dry-run")).Want(t, 0)
	rig.Equal(t, "the dry run", dry.Stdout, "reference  note\n007        a, b\n008\n\n2 rows. Nothing was started.\n")
	missing := server.CLI(t, "batch", "run", write(t, "short.csv", "note\nx\n"), "--script", script).Want(t, 1)
	rig.Contains(t, missing.Stderr, "short.csv", `no column for "reference"`)

	flags := []string{"--recipe", "enter", "--start-url", p.URL + "/entry", "--allow-mutations", "--api-key", a.Key}
	tried := server.CLI(t, append([]string{"batch", "run", clean, "--try-first", "--json"}, flags...)...).Want(t, 3).JSON(t)
	rig.Equal(t, "the recipe", tried.Str("batch.recipe"), "enter@1")
	a.Put(t, "/api/recipes/enter", rig.M{"steps": run["steps"].([]rig.M)[:2], "variables": rig.M{"reference": "recorded", "note": ""}}).OK(t)
	server.CLI(t, "batch", "resume", tried.Str("batch.id"), "--api-key", a.Key).Want(t, 0)
	results := filepath.Join(rig.TempDir(t), "results.csv")
	again := server.CLI(t, append([]string{"batch", "run", saved, "--concurrency", "2", "--results", results}, flags...)...).Want(t, 0)
	rig.Contains(t, again.Stdout, tried.Str("batch.id"), "2 succeeded")
	enteredOnce(t, p, 2)
	written, _ := os.ReadFile(results)
	rig.Contains(t, string(written), `007,"a, b",succeeded`, "Saved 008")
}
