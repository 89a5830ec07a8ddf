package adopt_test

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

// shell runs commands in bash, in an empty folder, with the binary on PATH. It stops at the first that fails.
func shell(t *testing.T, commands string, env ...string) (out rig.Output, folder string) {
	t.Helper()
	bin := t.TempDir()
	if err := os.Symlink(rig.Binary(t), filepath.Join(bin, "ramtrail")); err != nil {
		t.Fatal(err)
	}
	command := tool(t, "bash", "-euo", "pipefail", "-c", commands)
	command.Dir, command.Env = t.TempDir(), append(slices.Clip(env), "PATH="+bin+":"+os.Getenv("PATH"))
	return rig.Run(t, command).Want(t, 0), command.Dir
}

func TestTheCurlGuide(t *testing.T) {
	t.Parallel()
	out, folder := shell(t, strings.Join(examples(t, "curl.md", "sh"), ""), "RAM_DATA="+server.Data, "SITE="+site+"/hello", "LOGIN="+site+"/login")
	rig.Contains(t, out.Stdout, `{"duplicate":true}`, `{"status":"completed","data":{"heading":"Hello"}}`, "\n1 run.created\n", "run.completed\nid: 4\n",
		`{"status":"waiting_for_input","needs":"credential"}`, "/intervention\nguide\n", `{"outcome":"success"}`, `{"effects":[]}`, "alow_mutations")
	if picture, err := os.ReadFile(filepath.Join(folder, "page.png")); http.DetectContentType(picture) != "image/png" {
		t.Errorf("page.png is no picture: %v", err)
	}
}

func TestTheDemoOrdersAndItsNextStepsWork(t *testing.T) {
	t.Parallel()
	s := rig.New(t)
	first := s.CLI(t, "demo").Want(t, 0)
	rig.Contains(t, first.Stdout, "a script places the order", "write.recorded", "Jasmine tea", "The shop took 1 order, and the log holds 1 write.",
		"kill -9", "it is not sent again", "The shop took each of the 6 rows once.")
	if first.Stderr != "" {
		t.Errorf("the demo complained: %s", first.Stderr)
	}

	s.Start(t)
	next := regexp.MustCompile(`(?m)^  (\S+ admin|eval|curl) .*\n`).FindAllString(first.Stdout, -1)
	out, _ := shell(t, strings.Join(next, ""), "RAM_DATA="+s.Data)
	rig.Contains(t, out.Stdout, s.URL+"/console/sign-in/link", `"state":"answered"`)

	// Now the folder is locked and the port is taken.
	brain := standin.Start(t)
	brain.Brain(standin.Anthropic)(s.Env)
	brain.Play("", func(r *standin.Request) standin.Reply {
		return standin.Shopper(regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(r.Page()), "10 Market Street")(r)
	})
	second := s.CLI(t, "demo").Want(t, 0)
	rig.Contains(t, second.Stdout, "gets the goal in words", "model.answered", "The shop took 1 order", "serve --data "+filepath.Join(s.Data, "demo"))
	if runs := s.Owner.Get(t, "/api/runs").OK(t).List("runs"); len(runs) != 1 {
		t.Errorf("the second demo changed the installation: %v", runs)
	}
}

func TestCompletionAsksTheBinary(t *testing.T) {
	t.Parallel()
	out, _ := shell(t, `eval "$(ramtrail completion bash)"; complete -p ramtrail; COMP_LINE="ramtrail runs eff" ramtrail; COMP_LINE="ramtrail run --allow-m" ramtrail`)
	rig.Contains(t, out.Stdout, "complete -C", "effects\n", "--allow-mutations\n")
}
