package rig

import (
	"os/exec"
	"path/filepath"

	"github.com/gofrs/flock"
)

// InstallPackages installs the npm packages of a folder, unless they are as its lock file says already.
func InstallPackages(t T, dir string) {
	t.Helper()
	lock := flock.New(filepath.Join(dir, "package.json"))
	must(t, lock.Lock())
	defer lock.Close()
	npm := func(args ...string) ([]byte, error) {
		command := exec.Command("npm", args...)
		command.Dir = dir
		return command.CombinedOutput()
	}
	if _, err := npm("ls"); err == nil {
		return
	}
	if out, err := npm("ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"); err != nil {
		t.Fatalf("npm ci in %s: %v\n%s", dir, err, out)
	}
}
