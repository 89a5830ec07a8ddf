package session

import (
	"fmt"
	"strings"
	"testing"
)

// jar is a storage state with cookies written as name=value.
func jar(cookies string) []byte {
	var list []string
	for cookie := range strings.FieldsSeq(cookies) {
		name, value, _ := strings.Cut(cookie, "=")
		list = append(list, fmt.Sprintf(`{"name":%q,"value":%q,"domain":"a.example"}`, name, value))
	}
	return fmt.Appendf(nil, `{"cookies":[%s],"origins":[]}`, strings.Join(list, ","))
}

func TestASessionSavesOnlyWhatItChanged(t *testing.T) {
	for name, c := range map[string]struct{ before, after, stored, want string }{
		"a first sign-in":                     {"", "id=1", "", "id=1"},
		"another signed in elsewhere":         {"id=1", "id=1 seen=y", "id=1 bank=7", "id=1 bank=7 seen=y"},
		"another renewed the login":           {"id=1", "id=1", "id=2", "id=2"},
		"it renewed the login":                {"id=1", "id=3", "id=2", "id=3"},
		"it signed out":                       {"id=1", "", "id=1 bank=7", "bank=7"},
		"its old login ended after a renewal": {"id=1", "", "id=2", "id=2"},
		"another signed out":                  {"id=1", "id=1", "", ""},
	} {
		merged, changed, err := mergeLogins(jar(c.before), jar(c.after), jar(c.stored))
		if err != nil || string(merged) != string(jar(c.want)) || changed != (c.want != c.stored) {
			t.Errorf("%s: got %s, changed %v, %v", name, merged, changed, err)
		}
	}
}
