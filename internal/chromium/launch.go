package chromium

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"
	"github.com/shirou/gopsutil/v4/process"
)

const (
	stopTimeout   = 5 * time.Second
	watchInterval = 250 * time.Millisecond
)

// Options say which Chromium to start, and how.
type Options struct {
	// Executable is the setting RAM_CHROMIUM. Empty means Find's choice.
	Executable string
	// Args are switches beyond those that keep Chromium off the network.
	Args []string
	Say  Say
}

// Process is a running Chromium and the driver that owns it.
type Process struct {
	Browser playwright.Browser
	driver  *playwright.Playwright
	done    chan struct{}
}

// Launch starts a headless Chromium, downloading the driver first if it must.
// The sandbox is on unless the caller is root, for whom Chromium has none.
func Launch(ctx context.Context, o Options) (*Process, error) {
	executable, err := Find(o.Executable)
	if err != nil {
		return nil, err
	}
	dir, err := EnsureDriver(ctx, o.Say)
	if err != nil {
		return nil, err
	}
	driver, err := playwright.Run(runOptions(dir))
	if err != nil {
		return nil, fmt.Errorf("the Playwright driver does not start; delete %s to have it downloaded again: %w", dir, err)
	}
	p := &Process{driver: driver, done: make(chan struct{})}
	defer context.AfterFunc(ctx, p.kill)()
	p.Browser, err = driver.Chromium.Launch(playwright.BrowserTypeLaunchOptions{
		ExecutablePath:  &executable,
		ChromiumSandbox: new(os.Geteuid() != 0),
		Env:             environment(),
		// Our own process decides when the browser stops, after its actions have finished.
		HandleSIGINT: new(false), HandleSIGTERM: new(false), HandleSIGHUP: new(false),
		Args: append([]string{
			"--site-per-process",
			// UDP would pass by a proxy.
			"--webrtc-ip-handling-policy=disable_non_proxied_udp",
			"--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
			"--disable-quic",
			"--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run",
		}, o.Args...),
	})
	if err != nil {
		p.Close()
		return nil, explainLaunch(executable, err)
	}
	go p.watch()
	return p, nil
}

// environment keeps the service's settings, some of them secret, from the browser.
func environment() map[string]string {
	env := map[string]string{}
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); !strings.HasPrefix(name, "RAM_") {
			env[name] = value
		}
	}
	return env
}

func explainLaunch(executable string, err error) error {
	remedy := "reinstall it, or set RAM_CHROMIUM to another"
	switch text := strings.ToLower(err.Error()); {
	case strings.Contains(text, "sandboxing failed"), strings.Contains(text, "no usable sandbox"):
		remedy = "its sandbox is unavailable: install the package chromium-sandbox, or allow unprivileged user " +
			"namespaces (in a container, with a seccomp profile that permits them)"
	case strings.Contains(text, "shared libraries"):
		remedy = "a library is missing: install Chromium with your package manager, which brings them all"
	}
	return fmt.Errorf("%s does not start; %s: %w", executable, remedy, err)
}

// watch notices the driver's death, of which playwright-go tells nobody. It
// does reap the process, so the pid disappears.
func (p *Process) watch() {
	defer close(p.done)
	for range time.Tick(watchInterval) {
		if alive, err := process.PidExists(int32(p.PID())); err == nil && !alive { //nolint:gosec // A pid fits.
			return
		}
	}
}

// Done is closed soon after the driver has gone.
func (p *Process) Done() <-chan struct{} { return p.done }

// PID is the driver's process. All of Chromium's descend from it.
func (p *Process) PID() int { return p.driver.Pid() }

// Close stops Chromium and the driver, by force if they do not go.
func (p *Process) Close() {
	force := time.AfterFunc(stopTimeout, p.kill)
	defer force.Stop()
	_ = p.driver.Stop() // It fails only for a driver that is gone already.
}

func (p *Process) kill() {
	if root, err := process.NewProcess(int32(p.PID())); err == nil { //nolint:gosec // A pid fits.
		killTree(root)
	}
}

func killTree(p *process.Process) {
	children, _ := p.Children()
	for _, child := range children {
		killTree(child)
	}
	_ = p.Kill()
}
