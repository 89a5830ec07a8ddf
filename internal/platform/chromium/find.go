// Package chromium finds, installs and starts what a browser needs: Chromium,
// Node and the Playwright driver. Every error says how to mend its cause.
package chromium

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	oldestNode     = 20
	versionTimeout = 20 * time.Second
)

// ErrMissing is inside every error about a part that Install can supply.
var ErrMissing = errors.New("not installed")

// Find returns the path of Chromium: the setting if there is one, else the
// first browser on PATH, in the usual macOS places, or downloaded by Install.
func Find(setting string) (string, error) {
	if setting != "" {
		path, err := exec.LookPath(setting)
		if err != nil {
			return "", fmt.Errorf("RAM_CHROMIUM names no program; correct it, or unset it to search PATH: %w", err)
		}
		return filepath.Abs(path)
	}
	path, _, err := firstUsable(browserNames())
	return path, err
}

// firstUsable is the first of these programs that is installed and no snap, and why any before it was passed over.
func firstUsable(names []string) (path, passedOver string, err error) {
	for _, name := range names {
		path, err := exec.LookPath(name)
		if err == nil && isSnap(path) {
			passedOver = fmt.Sprintf(". Passed over: %s %s", path, whyNotSnap)
		} else if err == nil {
			return path, passedOver, nil
		}
	}
	return "", passedOver, fmt.Errorf("the Chromium browser is %w; run 'ramtrail doctor --install', or install the package "+
		"chromium-headless-shell or chromium, or set RAM_CHROMIUM to the path of Chromium or Chrome%s", ErrMissing, passedOver)
}

// browserNames puts the headless shell first: it opens a session in less than
// half the time and a quarter of the memory.
func browserNames() []string {
	names := []string{
		"chromium-headless-shell", "chrome-headless-shell",
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable",
	}
	home, _ := os.UserHomeDir()
	for _, root := range []string{"/", home} {
		for _, app := range []string{"Chromium", "Google Chrome"} {
			names = append(names, filepath.Join(root, "Applications", app+".app", "Contents", "MacOS", app))
		}
	}
	if cache, err := os.UserCacheDir(); err == nil {
		downloaded, _ := filepath.Glob(filepath.Join(browsersDir(cache), "chromium_headless_shell-*", "*", "*headless?shell"))
		slices.Reverse(downloaded)
		names = append(names, downloaded...)
	}
	return names
}

func browsersDir(cache string) string {
	if dir := os.Getenv("PLAYWRIGHT_BROWSERS_PATH"); dir != "" {
		return dir
	}
	return filepath.Join(cache, "ms-playwright")
}

// findNode returns a Node that can run the driver, and its version.
func findNode(ctx context.Context, driver string) (path, version string, err error) {
	names := []string{"node", filepath.Join(driver, "node")}
	if named := os.Getenv(nodeVariable); named != "" {
		names = []string{named}
	}
	err = fmt.Errorf("Node %d or later is %w", oldestNode, ErrMissing) //nolint:staticcheck // Node is a name.
	for _, name := range names {
		path, missing := exec.LookPath(name)
		if missing != nil {
			continue
		}
		version, _ := askVersion(ctx, path)
		if nodeMajor(version) >= oldestNode {
			return path, version, nil
		}
		err = fmt.Errorf("%s has version %q, and Node %d or later is %w", path, version, oldestNode, ErrMissing)
	}
	return "", "", fmt.Errorf("%w; run 'ramtrail demo', which downloads it, or put it on PATH", err)
}

func nodeMajor(version string) int {
	major, _, _ := strings.Cut(strings.TrimPrefix(version, "v"), ".")
	n, _ := strconv.Atoi(major)
	return n
}

func askVersion(ctx context.Context, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, append(args, "--version")...) //nolint:gosec // the operator names the program
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err
}

// Part is the state of one thing that a browser needs.
type Part struct {
	// Name is "chromium", "node" or "driver".
	Name    string
	Path    string
	Version string
	// Note is a remark on the choice, as a further sentence.
	Note string
	// Err says what is wrong and how to mend it.
	Err error
}

// Check reports on Chromium, Node and the driver, and changes nothing.
func Check(ctx context.Context, setting string) []Part {
	browser, node, driver := Part{Name: "chromium"}, Part{Name: "node"}, Part{Name: "driver"}
	if setting == "" {
		_, browser.Note, _ = firstUsable(browserNames())
	}
	if browser.Path, browser.Err = Find(setting); browser.Err == nil && isSnap(browser.Path) {
		browser.Err = fmt.Errorf("%s %s; unset RAM_CHROMIUM and run 'ramtrail doctor --install'", browser.Path, whyNotSnap)
	} else if browser.Err == nil {
		var err error
		if browser.Version, err = askVersion(ctx, browser.Path); err != nil {
			browser.Err = fmt.Errorf("%s does not start; reinstall it, or set RAM_CHROMIUM to another: %w", browser.Path, err)
		}
	}
	driver.Path, driver.Version, driver.Err = driverDir()
	if driver.Err == nil && !driverPresent(driver.Path) {
		driver.Err = fmt.Errorf("the Playwright driver is %w; 'ramtrail serve' and 'ramtrail demo' download it when they start", ErrMissing)
	}
	node.Path, node.Version, node.Err = findNode(ctx, driver.Path)
	return []Part{browser, node, driver}
}
