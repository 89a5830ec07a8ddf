// Package openapi_test gives the documents that the built binary serves to other people's tools.
package openapi_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/ramtrail/ramtrail/internal/cli/demoshop"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// workshop is a folder with the tools of client/ installed in it.
type workshop string

func newWorkshop(t *testing.T) workshop {
	w := workshop(t.TempDir())
	for _, name := range []string{".npmrc", "package.json", "package-lock.json", "order.ts"} {
		text, err := os.ReadFile(filepath.Join("client", name))
		if err != nil {
			t.Fatal(err)
		}
		w.write(t, name, text)
	}
	w.run(t, nil, "npm", "ci", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier")
	return w
}

func (w workshop) write(t *testing.T, name string, text []byte) {
	if err := os.WriteFile(filepath.Join(string(w), name), text, 0o644); err != nil {
		t.Fatal(err)
	}
}

func (w workshop) run(t *testing.T, env []string, program string, args ...string) rig.Output {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), rig.Patience)
	defer cancel()
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = string(w)
	command.Env = append(append(os.Environ(), "REDOCLY_TELEMETRY=off", "REDOCLY_SUPPRESS_UPDATE_NOTICE=true"), env...)
	return rig.Run(t, command).Want(t, 0)
}

func TestOutsideToolsWorkFromTheServedDocuments(t *testing.T) {
	shop := demoshop.NewShop()
	site, err := demoshop.Serve(shop)
	if err != nil {
		t.Fatal(err)
	}
	defer site.Close()
	server, w := rig.Start(t, rig.Allow(site.URL)), newWorkshop(t)
	for _, name := range []string{"openapi.json", "browser.openapi.json"} {
		w.write(t, name, server.Client("").Get(t, "/api/"+name).OK(t).Body)
	}

	t.Run("Redocly finds no error and no warning", func(t *testing.T) {
		w.run(t, nil, "node_modules/.bin/redocly", "lint", "--extends", "recommended-strict", "openapi.json", "browser.openapi.json")
	})

	t.Run("a generated client completes a run", func(t *testing.T) {
		w.run(t, nil, "node_modules/.bin/openapi-typescript", "openapi.json", "--output", "api.d.ts")
		w.run(t, nil, "node_modules/.bin/tsc", "--strict", "--skipLibCheck", "--target", "es2022", "--module", "nodenext", "order.ts")
		script, _ := json.Marshal(demoshop.ScriptedOrder(site.URL, "4 Quay Lane"))
		said := w.run(t, []string{"RAM_API_KEY=" + server.Owner.Key}, "node", "order.js", server.URL, string(script)).JSON(t)
		for path, want := range map[string]string{
			"run.status": "completed", "run.result.outcome": "success", "last_event": "run.completed",
			"effects.0.state": "answered", "missing": "not_found",
		} {
			if said.Str(path) != want {
				t.Errorf("%s is not %s in %s", path, want, said)
			}
		}
		if orders := shop.Orders(); len(orders) != 1 || said.Str("run.result.data.receipt") == "" {
			t.Errorf("the shop took %v, and the client said %s", orders, said)
		}
	})
}
