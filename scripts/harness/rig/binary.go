package rig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

var root = sync.OnceValues(func() (string, error) {
	out, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/ramtrail/ramtrail").Output()
	if err != nil {
		return "", fmt.Errorf("find the repository, from inside which the rig must run: %w", err)
	}
	return strings.TrimSpace(string(out)), nil
})

var binary = sync.OnceValues(func() (string, error) {
	if path := os.Getenv("RAM_TEST_BINARY"); path != "" {
		return filepath.Abs(path)
	}
	return build("ramtrail", ".")
})

// Root is the repository's folder.
func Root(t T) string {
	t.Helper()
	dir, err := root()
	must(t, err)
	return dir
}

// Binary is the program under test: RAM_TEST_BINARY, or else bin/ramtrail, built once.
func Binary(t T) string {
	t.Helper()
	path, err := binary()
	must(t, err)
	return path
}

// build takes turns with other test processes, which then find the program up to date.
func build(name, pkg string) (string, error) {
	dir, err := root()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "bin", name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	command := exec.Command("go", "build", "-trimpath", "-o", path, pkg)
	command.Dir, command.Env = dir, append(os.Environ(), "GOWORK=off")
	if out, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build %s: %w\n%s", name, err, out)
	}
	return path, nil
}

// Tool builds a main package that the product's module requires, such as the NATS server, into bin.
func Tool(t T, name, pkg string) string {
	t.Helper()
	path, err := build(name, pkg)
	must(t, err)
	return path
}
