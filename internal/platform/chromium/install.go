package chromium

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

const installTimeout = 15 * time.Minute

// Install gets whatever a fresh machine lacks of the driver, Node and
// Chromium, and returns the path of Chromium. It does nothing, and says
// nothing, when all three are there.
func Install(ctx context.Context, setting string, say Say) (string, error) {
	dir, err := EnsureDriver(ctx, say)
	if err != nil {
		return "", err
	}
	path, err := Find(setting)
	if !errors.Is(err, ErrMissing) {
		return path, err
	}
	ctx, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	var failures []error
	for _, way := range ways(ctx, dir) {
		if err := follow(ctx, way, say); err != nil {
			say.sayf("That did not work: %v", err)
			failures = append(failures, err)
		} else if path, err := Find(""); err == nil {
			return path, nil
		}
	}
	return "", errors.Join(append([]error{errors.New("cannot install Chromium; install Chromium or Chrome " +
		"with your package manager, or set RAM_CHROMIUM to its path")}, failures...)...)
}

// A way to get Chromium is a list of commands.
type way [][]string

// ways prefers the system's package, which brings its libraries and gets
// security updates, to Playwright's download, which needs no privilege.
func ways(ctx context.Context, driver string) []way {
	var found []way
	if prefix, ok := asRoot(ctx); ok {
		for _, packages := range []way{
			{{"apt-get", "update", "-q"}, {"apt-get", "install", "-qy", "--no-install-recommends", "chromium-headless-shell", "fonts-liberation"}},
			{{"dnf", "install", "-y", "chromium"}},
			{{"apk", "add", "chromium"}},
			{{"pacman", "-S", "--noconfirm", "--needed", "chromium"}},
		} {
			if _, err := exec.LookPath(packages[0][0]); err != nil {
				continue
			}
			for i, command := range packages {
				packages[i] = append(strings.Fields(prefix), command...)
			}
			found = append(found, packages)
		}
	}
	download := []string{os.Getenv(nodeVariable), filepath.Join(driver, "package", "cli.js"), "install", "chromium", "--only-shell"}
	if runtime.GOOS == "linux" && os.Geteuid() == 0 {
		found = append(found, way{append(download[:len(download):len(download)], "--with-deps")})
	}
	return append(found, way{download})
}

// asRoot returns what must precede a command for it to run as root, if that
// is possible without asking for a password.
func asRoot(ctx context.Context) (prefix string, ok bool) {
	if os.Geteuid() == 0 {
		return "", true
	}
	return "sudo -n", runtime.GOOS == "linux" && exec.CommandContext(ctx, "sudo", "-n", "true").Run() == nil
}

func follow(ctx context.Context, commands way, say Say) error {
	for _, command := range commands {
		line := strings.Join(command, " ")
		say.sayf("Installing Chromium: %s", line)
		cmd := exec.CommandContext(ctx, command[0], command[1:]...) //nolint:gosec // one of the commands above
		cmd.Env = append(os.Environ(), "DEBIAN_FRONTEND=noninteractive")
		cmd.WaitDelay = time.Second
		if out, err := cmd.CombinedOutput(); err != nil {
			const tail = 400
			return fmt.Errorf("%s: %w: %s", line, err, bytes.TrimSpace(out[max(0, len(out)-tail):]))
		}
	}
	return nil
}
