package chromium

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestTheRemedyForADeniedSandboxFitsTheMachine(t *testing.T) {
	const appArmor = "proc/sys/kernel/apparmor_restrict_unprivileged_userns"
	for want, machine := range map[string]fstest.MapFS{
		`"/home/o'\''hara/shell" flags=(unconfined) { userns, }' | sudo tee`: {appArmor: {Data: []byte("1\n")}},
		"--cap-add SYS_ADMIN":         {appArmor: {Data: []byte("1\n")}, ".dockerenv": {}},
		"user.max_user_namespaces=":   {"proc/sys/user/max_user_namespaces": {Data: []byte("0\n")}},
		"unprivileged_userns_clone=1": {"proc/sys/kernel/unprivileged_userns_clone": {Data: []byte("0\n")}},
		"chromium-sandbox":            {appArmor: {Data: []byte("0\n")}},
	} {
		got := sandboxRemedy(machine, "/home/o'hara/shell")
		if !strings.Contains(got, want) || (want != "chromium-sandbox" && strings.Contains(got, "chromium-sandbox")) {
			t.Errorf("want %s in %s", want, got)
		}
	}
}

func TestASnapIsPassedOverWithItsReason(t *testing.T) {
	bin := t.TempDir()
	program := func(name, script string) string {
		path := filepath.Join(bin, name)
		if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
		return path
	}
	wrapper := program("chromium-browser", `exec /snap/bin/chromium "$@"`)
	if err := os.Symlink(program("snap", ""), filepath.Join(bin, "chromium")); err != nil {
		t.Fatal(err)
	}
	names := []string{filepath.Join(bin, "chromium"), wrapper, filepath.Join(bin, "google-chrome")}
	if _, _, err := firstUsable(names); !errors.Is(err, ErrMissing) || !strings.Contains(err.Error(), "is a snap") {
		t.Errorf("with snaps alone: %v", err)
	}
	chrome := program("google-chrome", "")
	if path, passed, err := firstUsable(names); path != chrome || !strings.Contains(passed, wrapper) || err != nil {
		t.Errorf("got %s, %q, %v", path, passed, err)
	}
	if err := Check(t.Context(), wrapper)[0].Err; err == nil || !strings.Contains(err.Error(), "is a snap") {
		t.Errorf("a snap that is named gives %v", err)
	}
}
