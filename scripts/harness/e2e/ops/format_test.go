package ops_test

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/scripts/harness/rig"
)

var record = flag.String("record", "", "add a backup and a data folder of this release to testdata, under a name such as v2")

// kept is what an installation answered when its backup was made. Its secrets guard nothing else.
type kept struct {
	Key, Account, Password string
	// Answers has each path's JSON, or the SHA-256 of anything else.
	Answers map[string]any
}

func (k kept) ask(t *testing.T, s *rig.Server, path string) any {
	answer := s.Client(k.Key).Get(t, path)
	if answer.Value == nil {
		return fmt.Sprintf("%x", sha256.Sum256(answer.Body))
	}
	return answer.Value
}

// check fails unless the server answers all that the installation did, and takes its password.
func (k kept) check(t *testing.T, s *rig.Server) {
	t.Helper()
	for path, then := range k.Answers {
		if now := (rig.JSON{Value: k.ask(t, s, path)}); !holds(now, rig.JSON{Value: then}) {
			t.Errorf("%s answered %s, and now %s", path, rig.JSON{Value: then}, now)
		}
	}
	s.Client("").With("Content-Type", "application/x-www-form-urlencoded").
		Post(t, "/console/sign-in", url.Values{"account": {k.Account}, "password": {k.Password}}.Encode()).Want(t, http.StatusSeeOther)
}

func recordFormat(t *testing.T, name string) {
	i := install(t)
	i.account.Put(t, "/api/credentials/shop", rig.M{"origin": i.site, "username": "ada", "password": "open sesame"}).OK(t)
	i.Admin.Delete(t, "/api/admin/runs/"+i.ended[3]).OK(t)
	k := kept{Key: i.account.Key, Account: i.account.Name, Password: i.account.Password, Answers: map[string]any{}}
	picture := i.account.Get(t, "/api/runs/"+i.ended[0]+"/artifacts").Str("artifacts.0.id")
	for _, path := range i.paths("/api/runs", "/api/credits", "/api/credentials", "/api/webhook-secret", "/api/artifacts/"+picture) {
		if i.account.Get(t, path).Status == http.StatusOK {
			k.Answers[path] = k.ask(t, i.Server, path)
		}
	}
	i.CLI(t, "backup", "--with-key", name+".zip").Want(t, 0)
	must(0, os.WriteFile(name+".json", must(json.Marshal(k))(t), 0o644))(t)
}

// holds reports whether now has all that then had. A later release may add fields.
func holds(now, then rig.JSON) bool {
	switch had := then.Value.(type) {
	case map[string]any:
		for name := range had {
			if !holds(now.At(name), then.At(name)) {
				return false
			}
		}
		return true
	case []any:
		for i := range had {
			if !holds(now.At(fmt.Sprint(i)), then.At(fmt.Sprint(i))) {
				return false
			}
		}
		return len(now.List("")) == len(had)
	}
	return now.Value == then.Value
}

// The files in testdata are never written again: each stands for what users of a release have stored.
func TestEveryReleasedFormatOpensWhole(t *testing.T) {
	if *record != "" {
		recordFormat(t, filepath.Join("testdata", *record))
	}
	backups := must(filepath.Glob("testdata/v*.zip"))(t)
	rig.Equal(t, "there are backups", len(backups) > 0, true)
	for _, backup := range backups {
		var k kept
		must(0, json.Unmarshal(must(os.ReadFile(strings.TrimSuffix(backup, "zip")+"json"))(t), &k))(t)
		s := rig.New(t)
		s.CLI(t, "restore", backup).Want(t, 0)
		s.Start(t)
		k.check(t, s)
	}
}
