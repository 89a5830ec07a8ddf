package chromium

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/mxschmitt/playwright-go"
)

const (
	launchTimeout = 2 * time.Minute
	stopTimeout   = 5 * time.Second
	// longestComplaint bounds what is kept of Chromium's own account of a failed start.
	longestComplaint = 4 << 10
)

// Options say which Chromium to start, and how.
type Options struct {
	// Executable is the setting RAM_CHROMIUM. Empty means Find's choice.
	Executable string
	// Args are switches beyond the usual ones.
	Args []string
	Say  Say
}

// Process is a running Chromium with its Playwright driver.
type Process struct {
	// Browser makes contexts and pages, and Channel reaches into them directly.
	Browser playwright.Browser
	Channel *Channel

	cmd    *exec.Cmd
	pipe   *pipe
	driver *playwright.Playwright
	// complaint is the beginning of Chromium's error output. It may be read once exited is closed.
	complaint head
	exited    chan struct{}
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
	p, err := start(executable, append(switches(os.Geteuid() != 0), o.Args...)) //nolint:contextcheck // Close ends it, not ctx.
	if err != nil {
		return nil, explainLaunch(executable, err, "")
	}
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	// Chromium answers well before the driver has loaded, and is watched from then on.
	answered := make(chan error, 1)
	go func() {
		var err error
		if p.Channel, err = p.pipe.browserChannel(ctx); err == nil {
			go p.watchZygotes(zygotesUnder(p.PID())) //nolint:contextcheck // It lasts as long as Chromium.
		}
		answered <- err
	}()
	if p.driver, err = playwright.Run(runOptions(front(dir))); err != nil {
		p.Close()
		return nil, fmt.Errorf("the Playwright driver does not start; delete %s to have it downloaded again: %w", dir, err)
	}
	if err = <-answered; err == nil {
		p.Browser, err = p.pipe.admit(ctx, p.driver)
	}
	if err != nil {
		p.Close()
		return nil, explainLaunch(executable, err, p.complaint.text.String())
	}
	return p, nil
}

// start runs Chromium on a pipe. It exits by itself when our end closes, as it does if we are killed.
func start(executable string, args []string) (*Process, error) {
	commands, toChromium, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	fromChromium, replies, err := os.Pipe()
	if err != nil {
		closeAll(commands, toChromium)
		return nil, err
	}
	defer closeAll(commands, replies)
	p := &Process{pipe: newPipe(fromChromium, toChromium), exited: make(chan struct{})}
	context.AfterFunc(p.pipe.life, func() { closeAll(toChromium, fromChromium) })
	lastResort, kill := context.WithCancel(context.Background())
	context.AfterFunc(p.pipe.life, func() { time.AfterFunc(stopTimeout, kill) })

	p.cmd = exec.CommandContext(lastResort, executable, args...) //nolint:gosec // the operator names the program
	p.cmd.ExtraFiles, p.cmd.Stderr, p.cmd.WaitDelay = []*os.File{commands, replies}, &p.complaint, time.Second
	// The service's settings, some of them secret, are kept from the browser.
	p.cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "RAM_") })
	isolate(p.cmd)
	if err := p.cmd.Start(); err != nil {
		p.pipe.end(errStopped)
		return nil, err
	}
	go func() {
		defer close(p.exited)
		_ = p.cmd.Wait()
		p.pipe.end(errChromiumGone)
		_ = p.cmd.Cancel() // A hung page's process may outlive the browser's.
	}()
	return p, nil
}

func closeAll(files ...io.Closer) {
	for _, file := range files {
		_ = file.Close()
	}
}

// head keeps the beginning of what is written to it.
type head struct{ text bytes.Buffer }

func (h *head) Write(data []byte) (int, error) {
	h.text.Write(data[:min(len(data), longestComplaint-h.text.Len())])
	return len(data), nil
}

func explainLaunch(executable string, err error, complaint string) error {
	remedy := "reinstall it, or set RAM_CHROMIUM to another"
	switch text := strings.ToLower(complaint); {
	case strings.Contains(text, "sandbox"), strings.Contains(text, "namespace"):
		// Chromium's own advice is to turn the sandbox off, or names a package that only Debian has.
		return fmt.Errorf("%s does not start, since it has no usable sandbox: %s", executable, sandboxRemedy(os.DirFS("/"), resolved(executable)))
	case strings.Contains(text, "shared libraries"):
		remedy = "a library is missing: install Chromium with your package manager, which brings them all"
	}
	if complaint = strings.TrimSpace(complaint); complaint != "" {
		return fmt.Errorf("%s does not start; %s. It said: %q", executable, remedy, complaint)
	}
	return fmt.Errorf("%s does not start; %s: %w", executable, remedy, err)
}

// Life ends when Chromium or the driver does, and its cause says which. Close must still be called.
func (p *Process) Life() context.Context { return p.pipe.life }

// PID is the process from which all of Chromium's descend.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Close stops Chromium and the driver, by force if they do not go.
func (p *Process) Close() {
	p.pipe.end(errStopped)
	if p.driver != nil {
		if driver, err := os.FindProcess(p.driver.Pid()); err == nil {
			defer time.AfterFunc(stopTimeout, func() { _ = driver.Kill() }).Stop()
		}
		_ = p.driver.Stop() // It fails only for a driver that is gone already.
	}
	<-p.exited
}
