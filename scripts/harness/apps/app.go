// Package apps is the proving ground: five real applications on the loopback, and tasks to do in them.
// A task is judged from the application's own database, files or mail, never from the run's word.
// The script `install` beside this file installs the applications.
package apps

import (
	"embed"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"text/template"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// App is an application that runs, with seeded content, until the test ends.
type App struct {
	// URL is its origin.
	URL string
	// User and Password sign in. It has no sign-in if Password is empty.
	User, Password string
	// Content reads everything that its users would call their data.
	Content func(t rig.T) Content
}

// Content is an application's records, each under a name such as "post:Bulletin 3".
type Content map[string]string

// Starters start each application, by its name.
var Starters = map[string]func(rig.T) App{
	"wordpress":  WordPress,
	"phpmyadmin": PHPMyAdmin,
	"roundcube":  Roundcube,
	"jupyterlab": JupyterLab,
	"node-red":   NodeRED,
}

//go:embed files
var files embed.FS

var templates = template.Must(template.ParseFS(files, "files/*"))

// configure writes one of the embedded files, with these values in it.
func configure(t rig.T, path, name string, values rig.M) string {
	t.Helper()
	var text strings.Builder
	must(t, templates.ExecuteTemplate(&text, name, values))
	write(t, path, text.String())
	return path
}

func write(t rig.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

// installed is a path below the folder into which `install` puts what Debian lacks.
func installed(t rig.T, path string) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	must(t, err)
	return filepath.Join(cache, "ramtrail-apps", path)
}

// serve runs a server until the test ends, and waits until it listens at a TCP address or a socket's path.
func serve(t rig.T, address string, env []string, program string, args ...string) {
	t.Helper()
	process := rig.NewProcess(t, filepath.Base(program), func() *exec.Cmd {
		command := exec.Command(program, args...)
		command.Env, command.SysProcAttr = append(os.Environ(), env...), &syscall.SysProcAttr{Setpgid: true}
		return command
	})
	process.Spawn(t)
	// Its workers would outlive it.
	t.Cleanup(func() { _ = syscall.Kill(-process.PID(), syscall.SIGTERM) })
	network := "tcp"
	if filepath.IsAbs(address) {
		network = "unix"
	}
	rig.Eventually(t, func() error {
		if !process.Running() {
			t.Fatalf("%s ended before it listened", program)
		}
		conn, err := net.Dial(network, address)
		if err != nil {
			return err
		}
		return conn.Close()
	})
}

func servePHP(t rig.T, address, root string, env ...string) {
	t.Helper()
	serve(t, address, append(env, "PHP_CLI_SERVER_WORKERS=4"), "php",
		"-d", "opcache.enable_cli=1", "-d", "sendmail_path=/bin/true", "-d", "session.save_path="+rig.TempDir(t), "-S", address, "-t", root)
}

// output runs a program to its end, and returns what it printed.
func output(t rig.T, program string, args ...string) string {
	t.Helper()
	out, err := exec.Command(program, args...).Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %w: %s%s", program, err, out, failed.Stderr)
	}
	must(t, err)
	return string(out)
}

// copyOf copies an installed tree, so that a configuration of the test's own can stand in it.
func copyOf(t rig.T, tree string) string {
	t.Helper()
	root := filepath.Join(rig.TempDir(t), "root")
	// Debian's trees link to libraries that are only recommended, and to settings that only root may read.
	_ = exec.Command("cp", "-rL", tree, root).Run()
	_, err := os.Stat(filepath.Join(root, "index.php"))
	must(t, err)
	return root
}

func must(t rig.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}
