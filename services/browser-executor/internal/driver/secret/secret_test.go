package secret

import (
	"encoding/json"
	"html"
	"net/url"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/ramtrail/ramtrail/pkg/browser"
)

func knowing(secrets ...string) *Set {
	s := &Set{}
	for _, secret := range secrets {
		s.Add(secret)
	}
	return s
}

func TestASecretIsMaskedHoweverItIsEscaped(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`[a-z][a-zA-Z0-9 &<>"'\\/%+=ñ李😀]{4,20}[a-z]`).Draw(t, "secret")
		quoted, _ := json.Marshal(secret)
		for _, spelt := range []string{
			secret, url.QueryEscape(secret), url.PathEscape(secret), html.EscapeString(secret), string(quoted[1 : len(quoted)-1]),
		} {
			if got := knowing(secret).Mask("(" + spelt + ")"); got != "("+browser.Mask+")" {
				t.Fatalf("%q as %q gives %q", secret, spelt, got)
			}
		}
	})
}

func TestASecretIsMaskedWhenEachCharacterHasABox(t *testing.T) {
	if got := knowing("lantern-9").Mask("is l a n t e r n - 9."); got != "is "+browser.Mask+"." {
		t.Error(got)
	}
}

func TestMaskingSparesTheRest(t *testing.T) {
	s := knowing("ab", "123456")
	if got := s.Mask("a table, ab"); got != "a table, "+browser.Mask {
		t.Errorf("a short secret gives %q", got)
	}
	if got := string(s.MaskJSON([]byte(`{"pin":123456,"n":7}`))); got != `{"pin":"`+browser.Mask+`","n":7}` {
		t.Errorf("JSON gives %s", got)
	}
}

// FuzzMask holds that a secret never survives, wherever it stands and however
// it is escaped, and that masked JSON stays JSON.
func FuzzMask(f *testing.F) {
	f.Add("Wren&5/ño 9174", "before %2", "\\u12")
	f.Add("100%25", "&amp", "%")
	f.Add("😀😀😀😀", "\\ud83d", "&#x;")
	f.Add("aaaa", "a", "aaa")
	f.Fuzz(func(t *testing.T, value, before, after string) {
		set := knowing(value)
		set.Typed("field", before)
		document, _ := json.Marshal(map[string]string{before: value + after})
		if masked := set.MaskJSON(document); !json.Valid(masked) {
			t.Fatalf("%s is masked as %s", document, masked)
		}
		// A short secret is spared inside a word, and the mask itself may spell part of one.
		if utf8.RuneCountInString(value) < shortSecret || strings.TrimSpace(value) == "" || strings.ContainsAny(value, browser.Mask) {
			return
		}
		for _, spelt := range []string{value, url.QueryEscape(value)} {
			if masked := set.Mask(before + spelt + after); strings.Contains(masked, value) || !strings.Contains(masked, browser.Mask) {
				t.Fatalf("%q as %q gives %q", value, spelt, masked)
			}
		}
	})
}
