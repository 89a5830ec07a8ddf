package adopt_test

import (
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

// No Docker engine is needed. The image's own steps run as its user, in a user namespace of their own.

func repositoryFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(rig.Root(t), name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// settingsIn finds the RAM_ variables that a text sets.
func settingsIn(text string) map[string]string {
	found := map[string]string{}
	for _, pair := range regexp.MustCompile(`\b(RAM_\w+)=(\S+)`).FindAllStringSubmatch(text, -1) {
		found[pair[1]] = pair[2]
	}
	return found
}

// asInABuild runs a command as a plain user who may make no namespace.
func asInABuild(t *testing.T, command *exec.Cmd) rig.Output {
	t.Helper()
	const deny = `echo 0 >/proc/sys/user/max_user_namespaces && exec setpriv --inh-caps=-all --ambient-caps=-all "$@"`
	confined := tool(t, "unshare", slices.Concat([]string{"--user", "--map-user=10001", "--map-group=10001", "--keep-caps", "sh", "-c", deny, "sh"}, command.Args)...)
	confined.Env = command.Env
	return rig.Run(t, confined)
}

func TestTheImageBuildsWhereNoSandboxCanStart(t *testing.T) {
	t.Parallel()
	step := regexp.MustCompile(`(?m)^RUN ramtrail (.+)$`).FindStringSubmatch(repositoryFile(t, "Dockerfile"))[1]
	rig.Contains(t, asInABuild(t, rig.Command(t, nil, strings.Fields(step)...)).Want(t, 0).Stdout, "chromium", "driver")
	// The sandbox really is denied there, and the check says why.
	checked := asInABuild(t, rig.Command(t, nil, "doctor", "--services", "browser-executor")).Want(t, 1)
	rig.Contains(t, checked.Stdout, "user.max_user_namespaces")
}

func TestTheDocumentedDockerRunServes(t *testing.T) {
	t.Parallel()
	settings := settingsIn(repositoryFile(t, "Dockerfile"))
	_, port, _ := net.SplitHostPort(rig.FreeAddress(t))
	settings["RAM_DATA"], settings["RAM_METRICS_LISTEN"], settings["RAM_SERVICES"] = t.TempDir(), rig.FreeAddress(t), "gateway,projector"
	settings["RAM_LISTEN"] = strings.Replace(settings["RAM_LISTEN"], "8080", port, 1)
	for _, command := range []string{"serve", "doctor"} {
		refused := cli(t, settings, command).Want(t, 1)
		rig.Contains(t, refused.Stdout+refused.Stderr, "in the clear", "RAM_PUBLIC_URL=http://127.0.0.1")
	}

	blocks := examples(t, "install.md", "sh")
	documented := blocks[slices.IndexFunc(blocks, func(block string) bool { return strings.Contains(block, "docker run") })]
	rig.Contains(t, documented, "-p 127.0.0.1:8080:8080")
	maps.Copy(settings, settingsIn(strings.ReplaceAll(documented, "8080", port)))
	serve := rig.Command(t, settings, "serve")
	if err := serve.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = serve.Process.Kill(), serve.Wait() }()
	rig.Eventually(t, func() error { return rig.Command(t, settings, "runs", "list").Run() })
	rig.Contains(t, cli(t, settings, "admin", "account", "link").Want(t, 0).Stdout, "http://127.0.0.1:"+port+"/console")
}

func TestComposePassesOnEverySetting(t *testing.T) {
	t.Parallel()
	compose := repositoryFile(t, "docker-compose.yml")
	_, service, _ := strings.Cut(compose, "x-service: &service\n")
	service, _, _ = strings.Cut(service, "\n\n")
	rig.Contains(t, service, "\n  env_file: .env")
}
