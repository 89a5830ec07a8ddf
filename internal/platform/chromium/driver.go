package chromium

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/mxschmitt/playwright-go"
)

const (
	// nodeVariable is the only way to tell playwright-go which Node to run.
	nodeVariable    = "PLAYWRIGHT_NODEJS_PATH"
	downloadTimeout = 5 * time.Minute
	lockRetry       = 100 * time.Millisecond
)

// Say receives a line for people about work that takes a while. It may be nil.
type Say func(line string)

func (s Say) sayf(format string, args ...any) {
	if s != nil {
		s(fmt.Sprintf(format, args...))
	}
}

func driverDir() (dir, version string, err error) {
	driver, err := playwright.NewDriver(&playwright.RunOptions{DriverDirectory: "."})
	if err != nil {
		return "", "", err
	}
	if dir := os.Getenv("PLAYWRIGHT_DRIVER_PATH"); dir != "" {
		return dir, driver.Version, nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", "", fmt.Errorf("there is no folder for the Playwright driver; set PLAYWRIGHT_DRIVER_PATH: %w", err)
	}
	return filepath.Join(cache, "ms-playwright-go", driver.Version), driver.Version, nil
}

func driverPresent(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "package", "cli.js"))
	return err == nil || os.Getenv("PLAYWRIGHT_CLI_PATH") != ""
}

func runOptions(dir string) *playwright.RunOptions {
	return &playwright.RunOptions{DriverDirectory: dir, SkipInstallBrowsers: true, Stdout: io.Discard, Stderr: io.Discard}
}

// EnsureDriver downloads the Playwright driver if it is missing, and Node with
// it if the machine has none that is recent enough. It returns their folder.
func EnsureDriver(ctx context.Context, say Say) (string, error) {
	dir, version, err := driverDir()
	if err != nil {
		return "", err
	}
	ready := func() bool {
		node, _, err := findNode(ctx, dir)
		return err == nil && os.Setenv(nodeVariable, node) == nil && driverPresent(dir)
	}
	if ready() {
		return dir, nil
	}
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return "", fmt.Errorf("cannot make the driver's folder; set PLAYWRIGHT_DRIVER_PATH to one that is writable: %w", err)
	}
	lock := flock.New(filepath.Join(dir, "install.lock"))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return "", fmt.Errorf("cannot lock %s; let any other installation finish, then try again: %w", lock.Path(), err)
	}
	defer func() { _ = lock.Unlock() }()
	if ready() {
		return dir, nil
	}
	if os.Getenv(nodeVariable) == "" {
		say.sayf("Downloading Node, since none of version %d or later is on PATH", oldestNode)
	}
	say.sayf("Downloading the Playwright driver %s into %s", version, dir)
	if err := download(ctx, dir); err != nil {
		return "", fmt.Errorf("cannot download the Playwright driver; check the network, or name mirrors in "+
			"PLAYWRIGHT_GO_NPM_REGISTRY and NODE_MIRROR: %w", err)
	}
	if !ready() {
		return "", fmt.Errorf("no Node %d or later runs here; put one on PATH, or correct %s", oldestNode, nodeVariable)
	}
	return dir, nil
}

// download fills a scratch folder and moves the parts into place, so that an
// interrupted download never passes for an installation.
func download(ctx context.Context, dir string) error {
	scratch, err := os.MkdirTemp(dir, "download-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	done := make(chan error, 1)
	go func() { done <- playwright.Install(runOptions(scratch)) }()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-done:
		if err != nil {
			return err
		}
	}
	for _, part := range []string{"node", "package"} {
		err := os.Rename(filepath.Join(scratch, part), filepath.Join(dir, part))
		if err != nil && !errors.Is(err, os.ErrNotExist) && !errors.Is(err, os.ErrExist) {
			return err
		}
	}
	return nil
}
