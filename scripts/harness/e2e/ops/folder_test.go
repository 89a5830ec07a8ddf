package ops_test

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/ramtrail/ramtrail/internal/cli/demoshop"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/scripts/harness/standin"
)

// folderSite is where the runs of a recorded folder go. Their URLs are signed, so it cannot change.
const folderSite = "http://127.0.0.1:20917"

// keptFolder is what an installation held when its data folder was recorded.
type keptFolder struct {
	kept
	Computer, PublicKey string
	// Ended placed an order, and its webhook is still owed. Paused wait for a yes, each to the address that is its key.
	Ended  string
	Paused map[string]string
}

// folderWorld is all that surrounds a recorded folder's server.
type folderWorld struct {
	*rig.Server
	shop  *demoshop.Shop
	model *standin.Model
	// receiver takes the webhooks. Until it is set, they are refused.
	receiver atomic.Pointer[http.HandlerFunc]
}

func newFolderWorld(t *testing.T) *folderWorld {
	w := &folderWorld{shop: demoshop.NewShop(), model: standin.Start(t)}
	mux := http.NewServeMux()
	mux.Handle("/", w.shop)
	mux.Handle("/login", rig.Page(`<input type="password" aria-label="Password" oninput="out.textContent = value == 'open sesame'"><p id="out">`))
	mux.HandleFunc("POST /notices", func(answer http.ResponseWriter, r *http.Request) {
		if receive := w.receiver.Load(); receive != nil {
			(*receive)(answer, r)
		} else {
			answer.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	site := httptest.NewUnstartedServer(mux)
	_ = site.Listener.Close()
	rig.Eventually(t, func() (err error) {
		site.Listener, err = net.Listen("tcp", strings.TrimPrefix(folderSite, "http://"))
		return err
	})
	site.Start()
	t.Cleanup(site.Close)
	w.Server = rig.New(t, rig.Allow(folderSite), w.model.Brain(standin.OpenAI))
	return w
}

func (w *folderWorld) ordersTo(address string) (count int) {
	for _, order := range w.shop.Orders() {
		if order.Address == address {
			count++
		}
	}
	return count
}

func recordFolder(t *testing.T, name string) {
	w := newFolderWorld(t)
	w.Start(t)
	a := w.NewAccount(t)
	a.Grant(t, 1_000_000)
	a.Put(t, "/api/credentials/shop", rig.M{"origin": folderSite, "username": "clerk", "password": "open sesame"}).OK(t)
	start := func(request any, more rig.M) string {
		must(0, json.Unmarshal(must(json.Marshal(request))(t), &more))(t)
		more["computer_id"], more["idempotency_key"] = a.NewComputer(t, rig.M{"label": rig.Unique("computer")}), rig.Unique("run")
		return a.StartRun(t, more)
	}
	k := keptFolder{kept: kept{Key: a.Key, Account: a.Name, Password: a.Password, Answers: map[string]any{}}, Computer: a.ComputerID}
	w.model.Play("1 Ended Row", standin.Shopper(folderSite, "1 Ended Row"))
	w.model.Play("2 Agent Row", standin.Shopper(folderSite, "2 Agent Row"))
	k.Ended = start(demoshop.AgentOrder(folderSite, "1 Ended Row"), rig.M{"webhook_url": folderSite + "/notices"})
	a.AwaitStatus(t, k.Ended, "completed")
	agent, script := demoshop.AgentOrder(folderSite, "2 Agent Row"), demoshop.ScriptedOrder(folderSite, "3 Script Row")
	agent.Policy.Authorize, script.Policy.Authorize = nil, nil
	k.Paused = map[string]string{"2 Agent Row": start(agent, rig.M{}), "3 Script Row": start(script, rig.M{})}
	paths := slices.DeleteFunc(installation{ended: []string{k.Ended}}.paths("/api/credits", "/api/credentials", "/api/webhook-secret"), isRecipe)
	for _, id := range k.Paused {
		rig.Equal(t, "the need", a.AwaitStatus(t, id, "waiting_for_input").Str("required_action.type"), "approval")
	}
	for _, path := range paths {
		k.Answers[path] = k.ask(t, w.Server, path)
	}
	bundle := t.TempDir()
	w.CLI(t, "audit", "export", k.Ended, "--out", bundle).Want(t, 0)
	must(0, os.WriteFile(name+"-bundle.zip", must(os.ReadFile(filepath.Join(bundle, k.Ended+".zip")))(t), 0o644))(t)
	k.PublicKey = strings.TrimSpace(w.CLI(t, "audit", "key").Want(t, 0).Stdout)
	rig.Equal(t, "the exit code", w.Stop(), 0)

	file := must(os.Create(name + ".zip"))(t)
	archive := zip.NewWriter(file)
	for _, err := range []error{archive.AddFS(os.DirFS(w.Data)), archive.Close(), file.Close(), os.WriteFile(name+".json", must(json.Marshal(k))(t), 0o644)} {
		must(0, err)(t)
	}
}

// The files in testdata/folders are never written again: each is a data folder as a release left it.
func TestEveryReleasedDataFolderOpensWholeAndGoesOn(t *testing.T) {
	if *record != "" {
		recordFolder(t, filepath.Join("testdata", "folders", *record))
		return
	}
	folders := must(filepath.Glob("testdata/folders/*.json"))(t)
	rig.Equal(t, "there are folders", len(folders) > 0, true)
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) { openFolder(t, strings.TrimSuffix(folder, ".json")) })
	}
}

// unpackFolder prepares a server on a copy of a recorded folder, without starting it.
func unpackFolder(t *testing.T, name string) (*folderWorld, rig.Account, keptFolder) {
	var k keptFolder
	must(0, json.Unmarshal(must(os.ReadFile(name+".json"))(t), &k))(t)
	w, archive := newFolderWorld(t), must(zip.OpenReader(name+".zip"))(t)
	defer archive.Close()
	must(0, os.CopyFS(w.Data, archive))(t)
	return w, rig.Account{Client: w.Client(k.Key), ComputerID: k.Computer}, k
}

func openFolder(t *testing.T, name string) {
	w, a, k := unpackFolder(t, name)

	signer := must(standardwebhooks.NewWebhook(rig.JSON{Value: k.Answers["/api/webhook-secret"]}.Str("secret")))(t)
	var delivered atomic.Int32
	receive := http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); signer.Verify(body, r.Header) == nil && strings.Contains(string(body), k.Ended) {
			delivered.Add(1)
		}
	})
	w.receiver.Store(&receive)
	w.Start(t)
	k.check(t, w.Server)
	rig.Eventually(t, func() error {
		if !strings.Contains(w.Log(), "the database is derived for this release") || delivered.Load() == 0 {
			return fmt.Errorf("the webhook came %d times, and the log is: %s", delivered.Load(), w.Log())
		}
		return nil
	})
	k.check(t, w.Server)

	rig.Run(t, rig.Command(t, nil, "audit", "verify", "--bundle", name+"-bundle.zip", "--public-key", k.PublicKey)).Want(t, 0)
	for _, event := range a.Events(t, k.Ended) {
		if event.Str("type") == "model.requested" {
			prompt := w.CLI(t, "audit", "prompt", k.Ended, "--at", fmt.Sprint(event.Int("id")), "--json").Want(t, 0).JSON(t)
			rig.Equal(t, "the request is the one that was sent", prompt.Bool("verified"), true)
		}
	}
	checkStoredPassword(t, a)

	person := rig.SignIn(t, strings.TrimSpace(w.CLI(t, "admin", "account", "link", k.Account, "--json").Want(t, 0).JSON(t).Str("url")))
	for address, id := range k.Paused {
		w.model.Play(address, standin.Shopper(folderSite, address))
		// The old yes was for a click, and no request was shown with it, so the request may be asked about too.
		for asked := 0; a.Await(t, id).Str("required_action.type") == "approval" && asked < 2; asked++ {
			person.Answer(t, id, "Approve")
			id = a.Post(t, "/api/runs/"+id+"/continue", rig.M{"idempotency_key": "on-" + id}).OK(t).Str("run.id")
		}
		rig.Equal(t, "the outcome for "+address, a.AwaitStatus(t, id, "completed").Str("result.outcome"), "success")
		rig.Equal(t, "orders to "+address, w.ordersTo(address), 1)
	}
	rig.Equal(t, "orders", len(w.shop.Orders()), len(k.Paused))
	rig.Equal(t, "deliveries of the webhook", delivered.Load(), 1)
	w.CLI(t, "audit", "verify").Want(t, 0)
}

// A recipe is derived from its run at each request, and a later release may derive a better one.
func isRecipe(path string) bool { return strings.HasSuffix(path, "/recipe") }

func checkStoredPassword(t *testing.T, a rig.Account) {
	t.Helper()
	signIn := rig.Script(rig.M{"action": "fill_credential", "label": "Password", "credential": "shop", "part": "password"},
		rig.M{"action": "extract", "selector": "#out", "as": "right"})
	signIn["start_url"] = folderSite + "/login"
	rig.Equal(t, "the stored password is right", a.AwaitStatus(t, a.StartRun(t, signIn), "completed").Str("result.data.right"), "true")
}
