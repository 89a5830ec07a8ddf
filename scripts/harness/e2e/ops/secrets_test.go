package ops_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/ramtrail/ramtrail/internal/store/natsclient"
	"github.com/ramtrail/ramtrail/internal/store/vault"
	"github.com/ramtrail/ramtrail/scripts/harness/rig"
	"github.com/ramtrail/ramtrail/streams"
)

var sealedValue = regexp.MustCompile(`[0-9a-f]{16}:[A-Za-z0-9+/=]{40,}`)

// opened has all that these master keys open in the accounts' log and the store of secrets, by its sealed form.
func opened(t *testing.T, js jetstream.JetStream, masterKeys string) map[string]string {
	t.Helper()
	v, all := must(vault.Parse(masterKeys))(t), map[string]string{}
	for _, stream := range []string{streams.Accounts, "OBJ_" + streams.Blobs} {
		must(natsclient.Scan(t.Context(), js, natsclient.Span{Stream: stream}, func(m *natsclient.Message) error {
			place := strings.ReplaceAll(strings.TrimPrefix(m.Subject, "$O.BLOBS.C."), ".", "/")
			for _, sealed := range sealedValue.FindAllString(string(m.Data), -1) {
				for _, place := range []string{m.Subject, place} {
					if plain, err := v.Open(place, sealed); err == nil {
						all[sealed] = string(plain)
					}
				}
			}
			return nil
		}))(t)
	}
	return all
}

func sealedFormOf(all map[string]string, secret string) string {
	for sealed, plain := range all {
		if strings.Contains(plain, secret) {
			return sealed
		}
	}
	return ""
}

// releasedFolder is the first release's data folder, whose log holds the credential "shop".
func releasedFolder(t *testing.T) (*folderWorld, rig.Account, keptFolder) {
	w, a, k := unpackFolder(t, "testdata/folders/v1")
	w.Start(t)
	return w, a, k
}

func (w *folderWorld) masterKeys(t *testing.T) string {
	return string(must(os.ReadFile(filepath.Join(w.Data, "master.key")))(t))
}

func (w *folderWorld) jetStream(t *testing.T) jetstream.JetStream {
	config := must(rig.ParseJSON(must(os.ReadFile(filepath.Join(w.Data, "client.json")))(t)))(t)
	w.Config.NATSURL = config.Str("nats_url")
	return installation{Server: w.Server}.streams(t)
}

func TestDeletingOrReplacingACredentialDestroysItsSecret(t *testing.T) {
	w, a, k := releasedFolder(t)
	js, keys, checkpoint := w.jetStream(t), w.masterKeys(t), filepath.Join(t.TempDir(), "checkpoint.json")
	w.CLI(t, "audit", "verify", "--write-checkpoint", checkpoint).Want(t, 0)
	for _, password := range []string{"first secret", "second secret"} {
		a.Put(t, "/api/credentials/bank", rig.M{"origin": folderSite, "password": password}).OK(t)
	}
	before := opened(t, js, keys)
	rig.Equal(t, "the replaced secret", sealedFormOf(before, "first secret"), "")
	rig.Equal(t, "the others are there", sealedFormOf(before, "second secret") != "" && sealedFormOf(before, "open sesame") != "", true)

	a.Delete(t, "/api/credentials/bank").OK(t)
	must(0, filepath.WalkDir(w.Data, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.Contains(path, "projection.db") {
			text, _ := os.ReadFile(path)
			rig.Equal(t, "the deleted secret is in "+path, strings.Contains(string(text), sealedFormOf(before, "second secret")), false)
		}
		return nil
	}))(t)
	a.Delete(t, "/api/credentials/shop").OK(t)
	rig.Equal(t, "the first release's secret", sealedFormOf(opened(t, js, keys), "open sesame"), "")

	delete(k.Answers, "/api/credentials")
	for range 2 {
		k.check(t, w.Server)
		w.CLI(t, "audit", "verify", "--checkpoint", checkpoint).Want(t, 0)
		rig.Contains(t, w.CLI(t, "audit", "replay", "--account", k.Account, "--since", "1000000h", "--json").Want(t, 0).Stdout, "account.created", "key.issued", "credential.stored")
		w.CLI(t, "rebuild").Want(t, 0)
		w.Restart(t)
	}
}

func TestAnOldMasterKeyCanBeRetired(t *testing.T) {
	w, a, k := releasedFolder(t)
	old, fresh := w.masterKeys(t), vault.NewKey()+"\n"
	restartWith := func(keys string) {
		w.Stop()
		must(0, os.WriteFile(filepath.Join(w.Data, "master.key"), []byte(keys), 0o600))(t)
		w.Start(t)
	}
	rig.Contains(t, w.CLI(t, "retire-keys").Want(t, 1).Stderr, "only one master key")
	restartWith(old + fresh)
	w.CLI(t, "retire-keys").Want(t, 0)
	restartWith(fresh)

	rig.Equal(t, "values that the old key opens", len(opened(t, w.jetStream(t), old)), 0)
	k.check(t, w.Server)
	checkStoredPassword(t, a)
	rig.Contains(t, a.Get(t, "/api/runs/"+k.Ended+"/recipe").OK(t).String(), "1 Ended Row")
	w.CLI(t, "audit", "verify", "--public-key", k.PublicKey).Want(t, 0)

	backup, restored := filepath.Join(t.TempDir(), "backup.zip"), rig.New(t, rig.Allow(folderSite))
	w.CLI(t, "backup", "--with-key", backup).Want(t, 0)
	restored.CLI(t, "restore", backup).Want(t, 0)
	restored.Start(t)
	checkStoredPassword(t, rig.Account{Client: restored.Client(k.Key), ComputerID: k.Computer})
}
