package adopt_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

func noticed(url string, steps ...rig.M) rig.M {
	return rig.M{"runtime": "script", "start_url": site + "/login", "steps": steps, "webhook_url": url, "metadata": rig.M{"order": 17}}
}

var (
	look     = rig.M{"action": "snapshot"}
	password = rig.M{"action": "fill_credential", "label": "Password", "name": "shop", "part": "password"}
)

func TestAReceiverThatIsDownThroughARestartGetsItsNotice(t *testing.T) {
	t.Parallel()
	rig.InstallPackages(t, "host")
	address := rig.FreeAddress(t)
	s := rig.Start(t, rig.Allow(site, address))
	id := s.Owner.StartRun(t, noticed("http://"+address, look))
	ending := s.Owner.AwaitEvent(t, id, "run.completed")
	rig.Eventually(t, func() error {
		if !strings.Contains(s.Log(), "a notice was not taken") {
			return fmt.Errorf("no attempt has failed yet")
		}
		return nil
	})
	s.Restart(t)

	secret := s.Owner.Get(t, "/api/webhook-secret").OK(t).Str("secret")
	_, port, _ := net.SplitHostPort(address)
	receiver := rig.NewProcess(t, "the guide's receiver", func() *exec.Cmd {
		command := exec.Command("node", "--input-type=module", "--eval", examples(t, "webhooks.md", "js")[0])
		command.Dir, command.Env = "host", append(os.Environ(), "PORT="+port, "WEBHOOK_SECRET="+secret, "NO_COLOR=1")
		return command
	})
	receiver.Spawn(t)
	rig.Eventually(t, func() error {
		if want := fmt.Sprintf("%s %d run.completed {\"order\":17}\n", id, ending.Int("id")); receiver.Log() != want {
			return fmt.Errorf("want %q, and the receiver verified %q", want, receiver.Log())
		}
		return nil
	})
}

type delivery struct {
	header http.Header
	body   []byte
	// status is where the test puts the receiver's answer.
	status chan<- int
}

// receive is a receiver that answers when the test tells it what.
func receive(t *testing.T) (url string, next func() delivery) {
	deliveries := make(chan delivery, 64)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		status := make(chan int, 1)
		deliveries <- delivery{r.Header, body, status}
		select {
		case code := <-status:
			w.WriteHeader(code)
		case <-t.Context().Done():
		}
	}))
	t.Cleanup(receiver.Close)
	return receiver.URL, func() (d delivery) {
		select {
		case d = <-deliveries:
		case <-time.After(rig.Patience):
			t.Fatal("no notice came")
		}
		return d
	}
}

// wantEvent checks that a notice is signed, and carries the event that polling gives.
func (d delivery) wantEvent(t *testing.T, secret, run string, event rig.JSON) {
	t.Helper()
	verifier, err := standardwebhooks.NewWebhook(secret)
	if err == nil {
		err = verifier.Verify(d.body, d.header)
	}
	notice, _ := rig.ParseJSON(d.body)
	if err != nil || notice.Str("run_id") != run || notice.At("event").String() != event.String() || notice.Int("metadata.order") != 17 ||
		d.header.Get("Webhook-Id") != fmt.Sprintf("%s_%d", run, event.Int("id")) {
		t.Errorf("want a notice of %s, got %s as %s (%v)", event, d.body, d.header.Get("Webhook-Id"), err)
	}
}

func TestNoticesFollowARunThroughRetriesAndANewSecret(t *testing.T) {
	t.Parallel()
	url, next := receive(t)
	stuck, nextStuck := receive(t)
	s := rig.Start(t, rig.Allow(site, url, stuck))
	owner := s.Owner

	// This receiver never answers, and must hold nobody up.
	owner.StartRun(t, noticed(stuck, look))
	nextStuck()

	id := owner.StartRun(t, noticed(url, password))
	paused := owner.AwaitEvent(t, id, "run.paused")
	first := next()
	first.wantEvent(t, owner.Get(t, "/api/webhook-secret").OK(t).Str("secret"), id, paused)
	secret := owner.Post(t, "/api/webhook-secret", nil).OK(t).Str("secret")
	first.status <- http.StatusInternalServerError
	retry := next()
	retry.wantEvent(t, secret, id, paused)
	retry.status <- http.StatusOK

	owner.Put(t, "/api/credentials/shop", rig.M{"origin": site, "username": "u", "password": "a-password"}).OK(t)
	child := owner.Post(t, "/api/runs/"+id+"/continue", rig.M{"idempotency_key": "on"}).OK(t).Str("run.id")
	last := next()
	last.wantEvent(t, secret, child, owner.AwaitEvent(t, child, "run.completed"))
	last.status <- http.StatusOK
}

func TestAReceiverThatIsNotAllowedIsNeverCalled(t *testing.T) {
	t.Parallel()
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the receiver was called") }))
	defer receiver.Close()
	account := server.NewAccount(t)
	account.Post(t, "/api/runs", account.Request(noticed(receiver.URL, look))).WantError(t, http.StatusBadRequest, "destination_blocked")
}
