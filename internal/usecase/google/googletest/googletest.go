// Package googletest is a local stand-in for Google: an OpenID Connect server
// with a consent page, revocation, and a little of Gmail, Drive and Calendar.
package googletest

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"

	"golang.org/x/oauth2"

	"github.com/ramtrail/ramtrail/internal/platform/settings"
)

const (
	// Email is the one person who has an account here.
	Email = "mailbox@example.com"
	// Subject is that of the one message in the mailbox.
	Subject = "Your parcel is on its way"
	// Messages is the path of the API.
	Messages = "/gmail/v1/users/me/messages"
	// TokenPrefix begins every token, so that a test can search for leaks.
	TokenPrefix = "stand-in-google-token-"

	clientID, clientSecret = "ramtrail-test", "stand-in-client-secret"
)

// Behaviour is what a test may change.
type Behaviour struct {
	// Withhold is a scope that the person unticks.
	Withhold string
	// Rotate makes each refresh token good once. Down fails the token and revocation endpoints.
	Rotate, Down bool
}

// Counts is what the server has seen.
type Counts struct{ Consents, Refreshes, Revocations, Writes int }

// Server is a running stand-in.
type Server struct {
	*httptest.Server

	mu        sync.Mutex
	behaviour Behaviour
	counts    Counts
	codes     map[string]url.Values
	// tokens holds the scopes of each live token.
	tokens   map[string]string
	received []string
}

// Start starts a server on loopback. Close it.
func Start() *Server {
	s := &Server{codes: map[string]url.Values{}, tokens: map[string]string{}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /auth", s.consent)
	mux.HandleFunc("POST /token", s.token)
	mux.HandleFunc("POST /revoke", s.revoke)
	s.routeAPIs(mux)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		r.Body = http.MaxBytesReader(w, r.Body, 1<<20)
		if s.behaviour.Down || r.ParseForm() != nil {
			http.Error(w, "down", http.StatusServiceUnavailable)
			return
		}
		mux.ServeHTTP(w, r)
	}))
	return s
}

// Settings point a client at this server.
func (s *Server) Settings() settings.Google {
	return settings.Google{
		ClientID: clientID, ClientSecret: clientSecret, APIHosts: []string{s.URL},
		AuthURL: s.URL + "/auth", TokenURL: s.URL + "/token", RevokeURL: s.URL + "/revoke",
	}
}

// Behave changes how the server acts from now on.
func (s *Server) Behave(b Behaviour) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.behaviour = b
}

// Counts is what the server has seen so far.
func (s *Server) Counts() Counts {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.counts
}

// Withdraw voids every token, as a person can in their Google account.
func (s *Server) Withdraw() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.tokens)
}

// Allow is where the consent page's Allow link leads, for a consent URL.
func (s *Server) Allow(consentURL string) (*url.URL, error) {
	u, err := url.Parse(consentURL)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.allow(u.Query())
}

func (s *Server) allow(q url.Values) (*url.URL, error) {
	if q.Get("client_id") != clientID || q.Get("response_type") != "code" || q.Get("code_challenge_method") != "S256" || q.Get("state") == "" {
		return nil, fmt.Errorf("not a code request with PKCE and state: %v", q)
	}
	s.counts.Consents++
	code := rand.Text()
	s.codes[code] = q
	return url.Parse(q.Get("redirect_uri") + "?" + url.Values{"code": {code}, "state": {q.Get("state")}}.Encode())
}

func (s *Server) consent(w http.ResponseWriter, r *http.Request) {
	back, err := s.allow(r.Form)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	_, _ = fmt.Fprintf(w, `<!doctype html><title>Consent</title><a href="%s">Allow</a>`, html.EscapeString(back.String())) //nolint:gosec // escaped
}

func (s *Server) token(w http.ResponseWriter, r *http.Request) {
	form := r.PostForm
	if form.Get("client_id") != clientID || form.Get("client_secret") != clientSecret {
		answer(w, http.StatusUnauthorized, map[string]any{"error": "invalid_client"})
		return
	}
	asked, scope := s.codes[form.Get("code")], s.tokens[form.Get("refresh_token")]
	delete(s.codes, form.Get("code"))
	body := map[string]any{"token_type": "Bearer", "expires_in": 3599}
	switch {
	case asked.Get("code_challenge") == oauth2.S256ChallengeFromVerifier(form.Get("code_verifier")) && asked.Get("redirect_uri") == form.Get("redirect_uri"):
		scope = strings.Join(slices.DeleteFunc(strings.Fields(asked.Get("scope")), func(one string) bool { return one == s.behaviour.Withhold }), " ")
		body["id_token"] = "e30." + base64.RawURLEncoding.EncodeToString([]byte(`{"sub":"1","email":"`+Email+`"}`)) + ".e30"
		if asked.Get("access_type") == "offline" {
			body["refresh_token"] = s.issue(scope)
		}
	case scope == "":
		answer(w, http.StatusBadRequest, map[string]any{"error": "invalid_grant"})
		return
	default:
		s.counts.Refreshes++
		if s.behaviour.Rotate {
			delete(s.tokens, form.Get("refresh_token"))
			body["refresh_token"] = s.issue(scope)
		}
	}
	maps.Copy(body, map[string]any{"access_token": s.issue(scope), "scope": scope})
	answer(w, http.StatusOK, body)
}

func (s *Server) issue(scope string) string {
	token := TokenPrefix + rand.Text()
	s.tokens[token] = scope
	return token
}

func (s *Server) revoke(w http.ResponseWriter, r *http.Request) {
	if s.tokens[r.PostForm.Get("token")] == "" {
		answer(w, http.StatusBadRequest, map[string]any{"error": "invalid_token"})
		return
	}
	s.counts.Revocations++
	delete(s.tokens, r.PostForm.Get("token"))
}

func answer(w http.ResponseWriter, status int, body map[string]any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
