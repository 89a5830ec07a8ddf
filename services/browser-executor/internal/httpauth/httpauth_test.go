package httpauth

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/icholy/digest"
)

// guarded is a site that wants ada's password, and lists what it is sent.
type guarded struct {
	url, nonce string
	seen       []string
}

func newGuarded(t *testing.T, scheme string) *guarded {
	g := &guarded{nonce: "n1"}
	hash := func(parts ...string) string {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(parts, ":"))))
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		good, challenge := user == "ada" && password == "pässword", `Basic realm="staff"`
		if scheme == "Digest" {
			c, err := digest.ParseCredentials(r.Header.Get("Authorization"))
			good = err == nil && c.Response == hash(hash("ada:staff:pässword"), g.nonce, fmt.Sprintf("%08x", c.Nc), c.Cnonce, "auth", hash(r.Method, r.RequestURI))
			challenge = `Digest realm="staff", qop="auth", algorithm=SHA-256, nonce="` + g.nonce + `"`
		}
		g.seen = append(g.seen, r.Method+map[bool]string{true: "+", false: "-"}[good])
		if !good {
			w.Header().Set("WWW-Authenticate", challenge)
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	t.Cleanup(server.Close)
	g.url = server.URL
	return g
}

func (g *guarded) gets(t *testing.T, c *Client, method string, want ...string) {
	t.Helper()
	g.seen = nil
	r, _ := http.NewRequestWithContext(t.Context(), method, g.url+"/a%2Fb?c=d", nil)
	response, err := c.Transport(g.url, method == http.MethodPost, http.DefaultTransport).RoundTrip(r)
	if err != nil {
		t.Fatal(err)
	}
	if discard(response); !slices.Equal(g.seen, want) {
		t.Fatalf("the site got %v, want %v", g.seen, want)
	}
}

func storedFor(origin string, passwords ...string) *Client {
	return New(func(_ context.Context, asked string) (logins []Login) {
		for _, password := range passwords {
			if asked == origin {
				logins = append(logins, Login{"ada", password})
			}
		}
		return logins
	})
}

func TestAChallengeIsAnsweredForItsOriginAlone(t *testing.T) {
	for _, scheme := range []string{"Basic", "Digest"} {
		own, other := newGuarded(t, scheme), newGuarded(t, scheme)
		c := storedFor(own.url, "old", "pässword")
		own.gets(t, c, "GET", "GET-", "GET-", "GET+")
		own.gets(t, c, "POST", "POST+")
		other.gets(t, c, "GET", "GET-")
	}
}

func TestAWrongPasswordIsSentOnce(t *testing.T) {
	for _, scheme := range []string{"Basic", "Digest"} {
		site := newGuarded(t, scheme)
		c := storedFor(site.url, "wrong")
		site.gets(t, c, "GET", "GET-", "GET-")
		site.gets(t, c, "GET", "GET-")
	}
}

func TestAWriteIsNeverSentAgain(t *testing.T) {
	site := newGuarded(t, "Digest")
	c := storedFor(site.url, "pässword")
	site.gets(t, c, "POST", "POST-")
	site.gets(t, c, "GET", "GET+")
	site.nonce = "n2"
	site.gets(t, c, "GET", "GET-", "GET+")

	waited := c.sites[site.url]
	waited.at = waited.at.Add(-time.Hour)
	c.sites[site.url], site.nonce = waited, "n3"
	site.gets(t, c, "POST", "HEAD-", "POST+")
}
