package adopt_test

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

var runID = regexp.MustCompile(`run_\w+`)

func TestAScriptOrdersOnceAndItsRecipeOrdersAgain(t *testing.T) {
	t.Parallel()
	account, address := server.NewAccount(t), rig.Unique("street")
	me := client(account)
	script := write(t, "order.yaml", strings.ReplaceAll(examples(t, "cli.md", "yaml")[0], "https://shop.example", site))
	order := []string{"run", "--script", script, "--var", "address=" + address, "--var", "tins=3"}

	rig.Contains(t, cli(t, me, append(order, "--no-allow-mutations")...).Want(t, 1).Stdout, "POST "+site+"/orders blocked")
	out := cli(t, me, append(order, "--idempotency-key", "once")...).Want(t, 0)
	id := runID.FindString(out.Stdout)
	for i, event := range account.Events(t, id) {
		if line := strings.Fields(strings.Split(out.Stdout, "\n")[i+1]); line[0] != fmt.Sprint(i+1) || line[2] != event.Str("type") {
			t.Fatalf("event %d is printed as %v", i+1, line)
		}
	}
	again := cli(t, me, append(order, "--idempotency-key", "once", "--json")...).Want(t, 0).JSON(t)
	if again.Str("run.id") != id || !again.Bool("duplicate") || ordersTo(address) != 1 {
		t.Fatalf("%d orders, after %s", ordersTo(address), again)
	}
	rig.Contains(t, cli(t, me, "runs", "effects", id).Want(t, 0).Stdout, "answered", "303")
	rig.Contains(t, cli(t, me, "runs", "show", id).Want(t, 0).Stdout, "completed", again.Str("run.result.data.receipt"))
	if events := cli(t, me, "runs", "events", id, "--after", "2", "--json").Want(t, 0).JSON(t); events.Int("events.0.id") != 3 || events.Int("next_after") != again.Int("run.last_event_id") {
		t.Errorf("listed %s", events)
	}
	if runs := cli(t, me, "runs", "list", "--status", "completed", "--since", "1h", "--json").Want(t, 0).JSON(t).List("runs"); len(runs) != 1 {
		t.Errorf("listed %v", runs)
	}

	repeat := rig.Command(t, me, "run", "--script", "-")
	repeat.Stdin = strings.NewReader(cli(t, me, "runs", "recipe", id).Want(t, 0).Stdout)
	if rig.Run(t, repeat).Want(t, 0); ordersTo(address) != 2 {
		t.Errorf("%d orders after the recipe", ordersTo(address))
	}
}

func TestAPauseExitsWithThreeAndPrintsItsLink(t *testing.T) {
	t.Parallel()
	me, address := client(server.NewAccount(t)), rig.Unique("street")
	askThenOrder(address)
	out := cli(t, me, "run", "Order to", address, "--start-url", site, "--allow-mutations", "--authorize", "purchase").Want(t, 3)
	id := runID.FindString(out.Stdout)
	link := server.URL + "/console/runs/" + id + "/intervention"
	rig.Contains(t, out.Stdout, "Please look.", link, "runs continue "+id)
	rig.Contains(t, cli(t, me, "runs", "show", id).Want(t, 0).Stdout, link)
	if cli(t, me, "runs", "continue", id).Want(t, 0); ordersTo(address) != 1 {
		t.Errorf("%d orders", ordersTo(address))
	}
	rig.Contains(t, cli(t, me, "runs", "continue", id).Want(t, 1).Stderr, "already_continued")
}

func TestCtrlCDetaches(t *testing.T) {
	t.Parallel()
	account, goal := server.NewAccount(t), rig.Unique("Think")
	model.Play(goal, standin.Hang)
	command := rig.Command(t, client(account), "run", goal)
	var stderr strings.Builder
	command.Stderr = &stderr
	stdout, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if strings.Contains(lines.Text(), "model.requested") {
			_ = command.Process.Signal(os.Interrupt)
		}
	}
	_ = command.Wait()
	id := runID.FindString(stderr.String())
	rig.Contains(t, stderr.String(), "The run goes on", "runs cancel "+id)
	if run := account.Run(t, id); run.Str("status") != "running" || run.Bool("cancelling") || command.ProcessState.ExitCode() != 1 {
		t.Errorf("%s left %s", command.ProcessState, run)
	}
	cli(t, client(account), "runs", "cancel", id).Want(t, 0)
	rig.Contains(t, cli(t, client(account), "runs", "events", id, "--follow", "--json").Want(t, 0).Stdout, `"type":"run.cancelled"`)
}

func TestPagesAndModelsCannotSteerTheTerminal(t *testing.T) {
	t.Parallel()
	me, goal := client(server.NewAccount(t)), rig.Unique("Read")
	model.Play(goal, standin.Finish("seen\x1b]0;title\x07\r\u009b2J\u202e"))
	out := cli(t, me, "run", goal+"\x1b[31m", "--start-url", site+"/odd").Want(t, 0)
	id := runID.FindString(out.Stdout)
	for _, args := range [][]string{{"list"}, {"show", id}, {"events", id}, {"show", id, "--json"}, {"events", id, "--json"}} {
		out.Stdout += cli(t, me, append([]string{"runs"}, args...)...).Want(t, 0).Stdout
	}
	if strings.ContainsAny(out.Stdout, "\x1b\x07\r\u009b\u202e") {
		t.Errorf("printed %q", out.Stdout)
	}
	rig.Contains(t, out.Stdout, "seen\ufffd]0;title", `seen\u001b]0;title\u0007\r\u009b2J\u202e`)
}

func TestArtifactsAreSavedUnderSafeNames(t *testing.T) {
	t.Parallel()
	me, folder := client(server.NewAccount(t)), t.TempDir()
	script := write(t, "report.json", `[{"action": "click", "text": "Report"}]`)
	id := cli(t, me, "run", "--script", script, "--start-url", site+"/hello", "--json").Want(t, 0).JSON(t).Str("run.id")
	cli(t, me, "runs", "artifacts", id, "--save", folder).Want(t, 0)
	saved, _ := filepath.Glob(filepath.Join(folder, "*tea_cake_.csv"))
	if content, _ := os.ReadFile(strings.Join(saved, "")); string(content) != "tea,2\n" {
		t.Errorf("saved %v: %q", saved, content)
	}
}

func TestAnOperatorSetsUpAnAccount(t *testing.T) {
	t.Parallel()
	name := rig.Unique("team")
	admin := func(args ...string) rig.JSON {
		t.Helper()
		return server.CLI(t, append(append([]string{"admin"}, args...), "--json")...).Want(t, 0).JSON(t)
	}
	account := admin("account", "create", name).Str("account.id")
	key := admin("key", "create", "--account", strings.ToUpper(name)).At("key")
	me := map[string]string{"RAM_DATA": server.Data, "RAM_API_KEY": key.Str("secret")}
	run := []string{"run", "--script", write(t, "look.yaml", "- action: snapshot"), "--json"}
	rig.Contains(t, cli(t, me, run...).Want(t, 1).Stderr, "no computer")
	admin("computer", "create", "First", "--account", account)
	second := admin("computer", "create", "Second", "--account", name).Str("computer.id")
	rig.Contains(t, cli(t, me, run...).Want(t, 1).Stderr, "--computer", second)
	ran := cli(t, me, append(run, "--computer", "second")...).Want(t, 0).JSON(t).At("run")
	if ran.Str("computer_id") != second || len(admin("computer", "list", "--account", name).List("computers")) != 2 {
		t.Errorf("ran %s", ran)
	}
	for range 2 {
		if granted := admin("credits", "grant", "500", "--account", name, "--idempotency-key", "welcome"); granted.Int("balance") != 500 {
			t.Errorf("granted %s", granted)
		}
	}
	rig.Contains(t, admin("account", "link", name).Str("url"), server.URL+"/console/sign-in/link")
	rig.Contains(t, cli(t, me, "admin", "account", "list").Want(t, 1).Stderr, "forbidden")
	admin("run", "erase", ran.Str("id"))
	rig.Contains(t, cli(t, me, "runs", "show", ran.Str("id")).Want(t, 1).Stderr, "run_erased")
	rig.Contains(t, admin("key", "list", "--account", name).String(), key.Str("id"))
	admin("key", "revoke", key.Str("id"))
	rig.Contains(t, cli(t, me, "runs", "list").Want(t, 1).Stderr, "unauthorized")
}

func TestMistakesAreExplained(t *testing.T) {
	t.Parallel()
	me := client(server.NewAccount(t))
	down := map[string]string{"RAM_URL": "http://" + rig.FreeAddress(t), "RAM_API_KEY": "key"}
	for _, c := range []struct {
		settings map[string]string
		args     []string
		want     string
	}{
		{nil, []string{"runs", "list"}, "no client.json"},
		{down, []string{"run", "Look"}, `Start "ramtrail serve"`},
		{map[string]string{"RAM_URL": server.URL, "RAM_API_KEY": "key"}, []string{"mcp"}, "unknown or revoked"},
		{me, []string{"run"}, "give a goal"},
		{me, []string{"run", "Look", "--alow-mutations"}, "--allow-mutations"},
		{me, []string{"run", "Look", "--metadata", "{"}, "--metadata is not JSON"},
		{me, []string{"run", "--script", write(t, "a.yaml", "- action: snapshot\n- action: clik")}, `a.yaml: step 2: action "clik"`},
		{me, []string{"runs", "list", "--since", "yesterday"}, "2026-03-01"},
		{me, []string{"runs", "list", "--limit", "0"}, "--limit"},
		{me, []string{"runs", "show", "run_none"}, "not_found"},
	} {
		out := cli(t, c.settings, c.args...).Want(t, 1)
		if rig.Contains(t, out.Stderr, c.want); out.Stdout != "" {
			t.Errorf("%v printed %s", c.args, out)
		}
	}
}
