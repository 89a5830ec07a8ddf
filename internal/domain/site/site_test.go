package site

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"strconv"
	"strings"
	"testing"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/fact"
	"github.com/ramtrail/ramtrail/pkg/api"
)

const shop = "https://shop.example"

func put(a *account.Account, name, body string) (account.SiteStored, error) {
	given := api.Site{Origin: shop}
	if err := json.Unmarshal([]byte(body), &given); err != nil {
		return account.SiteStored{}, err
	}
	stored, err := Put(a, name, given)
	if err == nil {
		a.Apply(fact.Entry{Fact: stored})
	}
	return stored, err
}

// newPair is a certificate and its key, as JSON strings of PEM.
func newPair(t *testing.T) (certificate, key string) {
	public, private, _ := ed25519.GenerateKey(rand.Reader)
	der, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, public, private)
	if err != nil {
		t.Fatal(err)
	}
	sealed, _ := x509.MarshalPKCS8PrivateKey(private)
	return strconv.Quote(string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))),
		strconv.Quote(string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: sealed})))
}

func TestWhatIsWrongIsNamed(t *testing.T) {
	certificate, key := newPair(t)
	_, otherKey := newPair(t)
	for body, want := range map[string]string{
		`{"origin":"shop.example"}`:                                                         "origin must be",
		`{"reads":[{"url":" "}]}`:                                                           "reads[0].url is required",
		`{"quiet":[{"url":"https://other.example/a"}]}`:                                     "quiet[0].url can match nothing",
		`{"reads":[{"url":"api/search"}]}`:                                                  "can match nothing",
		`{"headers":{"X-Key: hunter2":""}}`:                                                 "not a header's name",
		`{"headers":{"X-Key":"hunter2\r\nHost: other"}}`:                                    "must be one line",
		`{"headers":{"x-http-method-override":"PUT"}}`:                                      "may not set",
		`{"headers":{"x-a":"1","X-A":"2"}}`:                                                 "twice",
		`{"client_certificate":{}}`:                                                         "needs certificate and key",
		`{"client_certificate":{"pkcs12":"aGk="}}`:                                          "not a PKCS #12 file",
		`{"client_certificate":` + certificate + `}`:                                        "its own private key",
		`{"client_certificate":{"certificate":` + certificate + `,"key":` + otherKey + `}}`: "does not match",
		`{"origin":"http://shop.example","client_certificate":{"certificate":` + certificate + `,"key":` + key + `}}`: "https origin",
	} {
		if _, err := put(&account.Account{}, "shop", body); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.70s: %v", body, err)
		}
	}
}

func TestTheUsualSpellingsAreTakenAndNoSecretIsInTheClear(t *testing.T) {
	certificate, key := newPair(t)
	const rules = `"reads":[{"url":"/a"},{"url":"*/b"},{"url":"shop.example/c"},{"url":"wss://*.example/d"},{"url":"https://shop.example*"}]`
	for _, given := range []string{strings.TrimSuffix(key, `"`) + certificate[1:], `{"cert":` + certificate + `,"private_key":` + key + `}`} {
		stored, err := put(&account.Account{}, "shop", `{`+rules+`,"headers":{"X-Key":"hunter2"},"client_certificate":`+given+`}`)
		written, _ := json.Marshal(stored)
		if err != nil || stored.Sealed.Certificate == "" || strings.Contains(string(written), "hunter2") || strings.Contains(string(written), "BEGIN") {
			t.Errorf("stored %s, %v", written, err)
		}
	}
}

func TestARulingKeepsItsPersonOnlyAsTheyRuledIt(t *testing.T) {
	var a account.Account
	if _, err := put(&a, "shop.example", `{"origin":"https://other.example"}`); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		facts, err := Rule(&a, shop, api.RequestRule{URL: "/a", RuledBy: "Ada"}, "run_1")
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range facts {
			a.Apply(fact.Entry{Fact: f})
		}
	}
	if ruled, _ := a.Site("shop.example-2"); len(ruled.Reads) != 1 {
		t.Fatalf("the sites are %+v", a.Sites)
	}
	stored, err := put(&a, "shop.example-2", `{"reads":[{"url":"/a"},{"url":"/*","ruled_by":"Ada"}]}`)
	if err != nil || stored.Reads[0].RuledBy != "Ada" || stored.Reads[1].RuledBy != "" {
		t.Errorf("stored %+v, %v", stored.Reads, err)
	}
}

// What is stored can be sent back, and stays as it is.
func FuzzPut(f *testing.F) {
	f.Add(`{"reads":[{"url":"/a*","fields":{"op":"x"},"others":[]}],"headers":{"x-key":"1"}}`)
	f.Add(`{"client_certificate":{"pkcs12":"MAA="}}`)
	f.Fuzz(func(t *testing.T, body string) {
		var a account.Account
		first, err := put(&a, "shop", body)
		if err != nil {
			return
		}
		shown, _ := json.Marshal(first.Site)
		second, err := put(&a, "shop", string(shown))
		was, _ := json.Marshal([]any{first, first.Sealed})
		if now, _ := json.Marshal([]any{second, second.Sealed}); err != nil || string(was) != string(now) {
			t.Errorf("%s became %s, %v", was, now, err)
		}
	})
}
