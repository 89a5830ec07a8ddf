package adopt_test

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

func TestTheDoctorPassesAWorkingInstallation(t *testing.T) {
	t.Parallel()
	model.Play("Call finish now", standin.Finish("ready"))
	rig.Contains(t, server.CLI(t, "doctor").Want(t, 0).Stdout, "starts, with", "serving at "+server.URL, "calls tools")
	rig.Contains(t, server.CLI(t, "doctor", "--services", "projector", "--nats-url", server.Config.NATSURL).Want(t, 0).Stdout, "with JetStream")
}

func TestTheDoctorSaysHowToMendEachFault(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	nothing := rig.FreeAddress(t)
	report := cli(t, map[string]string{
		"RAM_CHROMIUM": "/no/such/browser", "PLAYWRIGHT_DRIVER_PATH": t.TempDir(), "PLAYWRIGHT_NODEJS_PATH": "/no/such/node",
		"RAM_EGRESS_ALLOW": "10.0.0.0/99", "RAM_DATA": filepath.Join(write(t, "file", ""), "data"), "RAM_NATS_URL": "nats://" + nothing,
		"RAM_DATABASE_URL": "postgres://user:swordfish@" + nothing + "/db", "RAM_LISTEN": taken.Addr().String(),
		"RAM_BRAIN_MODEL": "local", "RAM_BRAIN_URL": "http://" + nothing,
	}, "doctor", "--json").Want(t, 1).JSON(t)
	remedies := map[string]string{
		"chromium": "RAM_CHROMIUM", "node": "PATH", "driver": "download", "egress": "RAM_EGRESS_ALLOW", "data": "RAM_DATA",
		"nats": "RAM_NATS_URL", "database": "RAM_DATABASE_URL", "gateway": "RAM_LISTEN", "brain": "RAM_BRAIN_URL",
	}
	for _, check := range report.List("checks") {
		if rig.Contains(t, check.Str("detail"), remedies[check.Str("name")]); !check.Bool("ok") {
			delete(remedies, check.Str("name"))
		}
	}
	if len(remedies) > 0 || strings.Contains(report.String(), "swordfish") {
		t.Errorf("missed %v, or showed the password, in %s", remedies, report)
	}
}

func TestTheDoctorTriesTheModel(t *testing.T) {
	t.Parallel()
	chatty, folder := standin.Start(t), filepath.Join(t.TempDir(), "data")
	chatty.Play("", standin.Always(standin.Reply{Text: "Ready!"}))
	settings := map[string]string{"RAM_SERVICES": "scheduler", "RAM_DATA": folder}
	chatty.Brain(standin.OpenAI)(settings)
	rig.Contains(t, cli(t, settings, "doctor").Want(t, 1).Stdout, "called no tool")
	settings["RAM_BRAIN_API_KEY"] = "wrong"
	rig.Contains(t, cli(t, settings, "doctor").Want(t, 1).Stdout, "RAM_BRAIN_API_KEY")
	if _, err := os.Stat(folder); err == nil {
		t.Error("the doctor made the data folder")
	}
}
