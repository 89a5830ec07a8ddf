package apps_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

var users = flag.Int("users", 16, "how many users the batch adds")

// addUser signs in if it is asked to, and adds the user of a row.
const addUser = `
start_url: %s/wp-admin/user-new.php
allow_mutations: true
steps:
  - { action: fill_credential, selector: "#user_login", credential: portal, part: username, if_visible: { selector: "#loginform" } }
  - { action: fill_credential, selector: "#user_pass", credential: portal, part: password, if_visible: { selector: "#loginform" } }
  - { action: click, role: button, name: Log In, if_visible: { selector: "#loginform" } }
  - { action: fill, selector: "#createuser #user_login", value: "{{user_name}}" }
  - { action: fill, selector: "#email", value: "{{email}}" }
  - { action: select, selector: "#role", value: "{{role}}" }
  - { action: check, selector: "#send_user_notification", checked: false }
  - { action: click, selector: "#createusersub" }
  - { action: expect, text: New user created. }
`

func TestASpreadsheetOfUsersGoesInThroughOneSignInAndThreeKills(t *testing.T) {
	p := open(t, "wordpress")
	// Two rows ask for the name or the address of the site's own administrator.
	admin, _, _ := strings.Cut(p.App.Content(t)["user:admin"], "|")
	planted := map[int][2]string{*users / 8: {"admin", "other@crew.test"}, *users * 7 / 8: {"latecomer", admin}}
	sheet := "New staff;;\r\n\r\nUser Name;E-Mail;Role\r\n"
	for i := range *users + len(planted) {
		row, isPlanted := planted[i]
		if !isPlanted {
			row = [2]string{fmt.Sprintf("crew%03d", i), fmt.Sprintf("crew%03d@crew.test", i)}
		}
		sheet += row[0] + ";" + row[1] + ";Author\r\n"
	}
	folder := rig.TempDir(t)
	for name, text := range map[string]string{"users.csv": sheet, "add-user.yaml": fmt.Sprintf(addUser, p.App.URL)} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	command := []string{"batch", "run", filepath.Join(folder, "users.csv"), "--script", filepath.Join(folder, "add-user.yaml"), "--key", "user name", "--concurrency", "3", "--api-key", p.Key}
	id := strings.TrimSpace(p.server.CLI(t, append(command, "--detach")...).Want(t, 0).Stdout)

	awaitRows := func(want int) {
		for done := 0; done < want; {
			rig.Eventually(t, func() error {
				b := p.Get(t, "/api/batches/"+id+"?wait=1").OK(t).At("batch")
				before := done
				if done = b.Int("counts.total") - b.Int("counts.queued") - b.Int("counts.running"); done == before {
					return fmt.Errorf("the batch does not move: %s\n%s", b, p.Get(t, "/api/batches/"+id+"/rows?state=failed"))
				}
				return nil
			})
		}
	}
	for quarter := 1; quarter <= 3; quarter++ {
		awaitRows(*users * quarter / 4)
		p.server.Restart(t)
	}
	awaitRows(*users + len(planted))
	settleByLooking(t, p, id)
	if again := p.server.CLI(t, command...).Want(t, 1); !strings.Contains(again.Stdout, fmt.Sprintf("%d succeeded, 2 failed", *users)) {
		t.Fatalf("running the command again gave %s", again)
	}

	content, signIns := p.App.Content(t), 0
	for i, row := range p.Rows(t, id) {
		if _, isPlanted := planted[i]; isPlanted {
			rig.Equal(t, "the state of a duplicate", row.Str("state"), "failed")
			rig.Contains(t, row.Str("error"), "is already registered")
			continue
		}
		rig.Contains(t, content["user:"+row.Str("key")], row.Str("input.E-Mail"), `"author"`)
		for _, effect := range p.Effects(t, row.Str("run_id")) {
			if effect.Bool("sign_in") {
				signIns++
			}
		}
	}
	rig.Equal(t, "the sign-ins", signIns, 1)
	rig.Equal(t, "the users that were added", strings.Count(fmt.Sprint(content), "@crew.test|"), *users)
}

// settleByLooking is a person who looks each uncertain row up on the site, and then retries those that it lacks.
func settleByLooking(t *testing.T, p portal, id string) {
	t.Helper()
	content := p.App.Content(t)
	waiting := p.Get(t, "/api/batches/"+id+"/rows?state=waiting").OK(t).List("rows")
	for _, row := range waiting {
		rig.Equal(t, "why a row waits", row.Str("reason"), "uncertain_effect")
		happened := strings.HasPrefix(content["user:"+row.Str("key")], row.Str("input.E-Mail")+"|")
		p.Post(t, fmt.Sprintf("/api/batches/%s/rows/%d/settle", id, row.Int("number")), rig.M{"happened": happened}).OK(t)
	}
	t.Logf("the kills left %d rows uncertain, and %d of them went again", len(waiting), p.Post(t, "/api/batches/"+id+"/retry", nil).OK(t).Int("retried"))
}
