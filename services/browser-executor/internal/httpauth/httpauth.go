// Package httpauth answers a site's Basic or Digest challenge with a stored
// login. It works between the gate and the site, so the browser never has the password.
package httpauth

import (
	"context"
	"encoding/base64"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/icholy/digest"
)

const (
	// mostLogins bounds the wrong passwords that one origin is sent in a session.
	mostLogins = 3
	// nonceLife is how long a nonce is trusted to carry a write, which cannot be sent again with a fresh one.
	nonceLife = 30 * time.Second
	// longestRefusal is how much of a 401's body is read, to keep its connection.
	longestRefusal = 64 << 10
)

var basicChallenge = regexp.MustCompile(`(?i)(^|,)\s*Basic(\s|,|$)`)

// Login is a user name and its password.
type Login struct{ Username, Password string }

// Token is the login as Basic authentication spells it.
func (l Login) Token() string {
	return base64.StdEncoding.EncodeToString([]byte(l.Username + ":" + l.Password))
}

// Client is what one session knows of the origins that have challenged it.
type Client struct {
	// logins gives the logins that are stored for exactly an origin.
	logins func(ctx context.Context, origin string) []Login

	// Unanswered, if set, is told of an origin whose page stays behind its challenge.
	Unanswered func(origin string)

	mu    sync.Mutex
	sites map[string]site
	// typed are the logins that a person has given, by origin.
	typed map[string]Login
}

// site is how an origin is answered.
type site struct {
	login *Login
	// refused are the logins that it has turned down, each for a realm.
	refused []refusal
	// challenge is nil for Basic. It came at a time in answer to a read of a URL, and has been used count times.
	challenge *digest.Challenge
	realm     string
	at        time.Time
	read      *http.Request
	count     int
}

type refusal struct {
	Login
	realm string
}

// New makes a session's client.
func New(logins func(ctx context.Context, origin string) []Login) *Client {
	return &Client{logins: logins, sites: map[string]site{}, typed: map[string]Login{}}
}

// Offer takes a login that a person has typed. It takes the place of the stored ones, however many have been refused.
func (c *Client) Offer(origin string, login Login) {
	c.mu.Lock()
	defer c.mu.Unlock()
	known := c.sites[origin]
	known.login, known.refused = nil, nil
	c.sites[origin], c.typed[origin] = known, login
}

// Transport sends requests to one origin. A read is sent again with the answer
// to its challenge. A write leaves once, with the answer to an earlier one.
func (c *Client) Transport(origin string, write bool, next http.RoundTripper) http.RoundTripper {
	if c == nil {
		return next
	}
	return transport{c, origin, write, next}
}

type transport struct {
	*Client
	origin string
	write  bool
	next   http.RoundTripper
}

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Header.Get("Authorization") != "" {
		return t.next.RoundTrip(r) // The page, or the site's own headers, have another way to sign in.
	}
	once := t.write || (r.Body != nil && r.Body != http.NoBody)
	if once {
		t.refreshNonce(r.Context())
	}
	for tries := 0; ; tries++ {
		signed, sent := t.sign(r)
		response, err := t.next.RoundTrip(signed)
		// A challenge that is learnt from a write serves the page's next request.
		if err != nil || !t.learn(r, response, sent, once) || once || tries > mostLogins {
			if err == nil && t.Unanswered != nil && challenges(response) && strings.Contains(r.Header.Get("Accept"), "text/html") {
				t.Unanswered(t.origin)
			}
			return response, err
		}
		discard(response)
	}
}

func challenges(response *http.Response) bool {
	_, noDigest := digest.FindChallenge(response.Header)
	return response.StatusCode == http.StatusUnauthorized &&
		(noDigest == nil || slices.ContainsFunc(response.Header.Values("WWW-Authenticate"), basicChallenge.MatchString))
}

// sign adds the answer to the origin's last challenge, if it has one.
func (t transport) sign(r *http.Request) (*http.Request, site) {
	t.mu.Lock()
	s := t.sites[t.origin]
	if s.count++; s.login != nil {
		t.sites[t.origin] = s
	}
	t.mu.Unlock()
	if s.login == nil {
		return r, s
	}
	answer := "Basic " + s.login.Token()
	if s.challenge != nil {
		proof, err := digest.Digest(s.challenge, digest.Options{
			Method: r.Method, URI: r.URL.RequestURI(), Count: s.count, Username: s.login.Username, Password: s.login.Password, GetBody: r.GetBody,
		})
		if err != nil {
			return r, site{}
		}
		answer = proof.String()
	}
	signed := r.Clone(r.Context())
	signed.Header.Set("Authorization", answer)
	return signed, s
}

// learn takes in a challenge, given what the request carried, and reports whether there is a new answer to it.
func (t transport) learn(r *http.Request, response *http.Response, sent site, once bool) bool {
	if response.StatusCode != http.StatusUnauthorized {
		return false
	}
	next := site{at: time.Now()}
	if challenge, err := digest.FindChallenge(response.Header); err == nil {
		next.challenge, next.realm = challenge, "Digest "+challenge.Realm
	} else if i := slices.IndexFunc(response.Header.Values("WWW-Authenticate"), basicChallenge.MatchString); i >= 0 {
		next.realm = response.Header.Values("WWW-Authenticate")[i]
	} else {
		return false
	}
	logins := t.logins(r.Context(), t.origin)
	t.mu.Lock()
	defer t.mu.Unlock()
	// The stored ones have been refused before a person was asked.
	if typed, given := t.typed[t.origin]; given {
		logins = []Login{typed}
	}
	if len(logins) == 0 && sent.login == nil {
		return false
	}
	known := t.sites[t.origin]
	if next.refused, next.read = known.refused, known.read; !once {
		next.read = r.Clone(context.Background())
	}
	// A nonce that has served before may just be spent, whether or not the site calls it stale.
	spent := next.challenge != nil && (next.challenge.Stale || sent.count > 1)
	if sent.login != nil && sent.realm == next.realm && !spent {
		next.refused = append(slices.Clip(next.refused), refusal{*sent.login, next.realm})
	}
	if i := slices.IndexFunc(logins, func(l Login) bool { return !slices.Contains(next.refused, refusal{l, next.realm}) }); i >= 0 && len(next.refused) < mostLogins {
		next.login = &logins[i]
	}
	t.sites[t.origin] = next
	return next.login != nil
}

// refreshNonce asks for a new challenge where the last was got, since a write may have waited long for a person's yes.
func (t transport) refreshNonce(ctx context.Context) {
	t.mu.Lock()
	s := t.sites[t.origin]
	t.mu.Unlock()
	if s.challenge == nil || s.login == nil || s.read == nil || time.Since(s.at) < nonceLife {
		return
	}
	probe := s.read.Clone(ctx)
	probe.Method = http.MethodHead
	if response, err := t.next.RoundTrip(probe); err == nil {
		t.learn(s.read, response, site{}, false)
		discard(response)
	}
}

func discard(response *http.Response) {
	_, _ = io.CopyN(io.Discard, response.Body, longestRefusal) // Nobody will read it.
	_ = response.Body.Close()
}
