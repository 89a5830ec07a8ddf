package agent_test

import (
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

func TestCallsGoOnWhileTheirTargetsStandAndOnlyChangesAreTold(t *testing.T) {
	server := servers[standin.OpenAI]
	b := brain{server.NewAccount(t), t, server}
	run, sent := b.play("completed", rig.M{"start_url": site + "/roster"},
		standin.Together(standin.Click("Add a guest"), standin.Fill("Host", "Ana"), standin.Click("Count")),
		standin.Together(standin.Click("Add a guest"), done), done)
	rig.Equal(t, "actions", len(b.events(run, "action.requested")), 4)
	rig.Contains(t, sent[1].News(), `"Guest" text (new)`, `"Host" text value="Ana"`, "+ Ana and 1")
	rig.Lacks(t, sent[1].News(), "URL: ", "House rules")
	rig.Equal(t, "the id of a control that stayed", sent[1].ID("Count"), sent[0].ID("Count"))
	// A verdict is not passed on a page that the model has yet to see.
	rig.Contains(t, sent[2].News(), "Not run: the page changed")
}
