package vault_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ramtrail/ramtrail/internal/store/vault"
)

func parse(t *testing.T, text string) *vault.Vault {
	t.Helper()
	v, err := vault.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestASealOpensOnlyInItsPlaceAndWithItsKey(t *testing.T) {
	old, fresh := vault.NewKey(), vault.NewKey()
	sealed := parse(t, old).Seal("here", []byte("secret"))
	for _, c := range []struct{ name, keys, place, sealed, fault string }{
		{"the same key", old, "here", sealed, ""},
		{"after a rotation", old + "\n" + fresh, "here", sealed, ""},
		{"a file saved on Windows", "\ufeff" + old + "\r\n\r\n" + fresh + "\r\n", "here", sealed, ""},
		{"another place", old, "there", sealed, "damaged"},
		{"cut short", old, "here", sealed[:24], "damaged"},
		{"another key", fresh, "here", sealed, "not among the master keys"},
	} {
		plain, err := parse(t, c.keys).Open(c.place, c.sealed)
		if c.fault == "" && string(plain) != "secret" || c.fault != "" && (err == nil || !strings.Contains(err.Error(), c.fault)) {
			t.Errorf("%s: got %q, %v", c.name, plain, err)
		}
	}
}

func TestABadKeyIsNamed(t *testing.T) {
	for text, want := range map[string]string{"\n": "empty", vault.NewKey() + "\nc2hvcnQ=": "master key 2 is not 32 bytes"} {
		if _, err := vault.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}

func TestProcessesThatStartTogetherShareOnePrivateKeyFile(t *testing.T) {
	dir, secrets := t.TempDir(), make([]string, 8)
	var starts sync.WaitGroup
	for i := range secrets {
		starts.Go(func() {
			if v, err := vault.LoadOrCreate(dir); err != nil {
				t.Error(err)
			} else {
				secrets[i] = string(v.Secret("test"))
			}
		})
	}
	starts.Wait()
	info, err := os.Stat(filepath.Join(dir, vault.FileName))
	if err != nil || info.Mode().Perm() != 0o600 || len(slices.Compact(secrets)) != 1 {
		t.Fatalf("file %v, %v, secrets %q", info, err, secrets)
	}
}
