// Package oauth lets an MCP host get a key by OAuth 2.1: discovery, registration and the token endpoint.
// A person consents in the console.
package oauth

import (
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"net/url"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

// ResourceMetadata is the path at which a host that was refused learns where to ask.
const ResourceMetadata = "/.well-known/oauth-protected-resource/mcp"

const maxBody = 64 << 10

type endpoints struct {
	core   *core.Core
	logger *slog.Logger
}

// New makes the handler of /oauth and /.well-known.
func New(c *core.Core, logger *slog.Logger) http.Handler {
	e, mux := endpoints{c, logger}, http.NewServeMux()
	for path, resource := range map[string]string{ResourceMetadata: c.PublicURL + "/mcp", "/.well-known/oauth-protected-resource": c.PublicURL} {
		mux.Handle(path, auth.ProtectedResourceMetadataHandler(&oauthex.ProtectedResourceMetadata{
			Resource: resource, ResourceName: "ramtrail", AuthorizationServers: []string{c.PublicURL}, BearerMethodsSupported: []string{"header"},
		}))
	}
	mux.Handle("GET /.well-known/oauth-authorization-server", e.answer(http.StatusOK, e.metadata))
	mux.Handle("POST /oauth/register", e.answer(http.StatusCreated, e.register))
	mux.Handle("POST /oauth/token", e.answer(http.StatusOK, e.token))
	mux.Handle("POST /oauth/revoke", e.answer(http.StatusOK, func(r *http.Request) (any, error) {
		return struct{}{}, c.RevokeOwnKey(r.Context(), r.PostFormValue("token"))
	}))
	return mux
}

func (e endpoints) metadata(*http.Request) (any, error) {
	base := e.core.PublicURL
	return map[string]any{
		"issuer": base, "authorization_endpoint": base + core.ConsentPage, "token_endpoint": base + "/oauth/token",
		"registration_endpoint": base + "/oauth/register", "revocation_endpoint": base + "/oauth/revoke",
		"response_types_supported": []string{"code"}, "grant_types_supported": []string{"authorization_code"},
		"token_endpoint_auth_methods_supported": []string{"none"}, "revocation_endpoint_auth_methods_supported": []string{"none"},
		"code_challenge_methods_supported": []string{"S256"}, "authorization_response_iss_parameter_supported": true,
	}, nil
}

// register makes every host a public client, whatever it asks for: a secret that anyone can get by registering proves nothing.
func (e endpoints) register(r *http.Request) (any, error) {
	var host core.Host
	if err := json.NewDecoder(r.Body).Decode(&host); err != nil {
		return nil, core.OAuthError{Code: "invalid_client_metadata", Description: "the body must be a JSON object of up to 64 KB, with redirect_uris"}
	}
	id, host, err := e.core.RegisterHost(host)
	return map[string]any{
		"client_id": id, "client_name": host.Name, "redirect_uris": host.Redirects,
		"token_endpoint_auth_method": "none", "grant_types": []string{"authorization_code"}, "response_types": []string{"code"},
	}, err
}

func (e endpoints) token(r *http.Request) (any, error) {
	if r.ParseForm() != nil || r.PostForm.Get("grant_type") == "" {
		return nil, core.OAuthError{Code: "invalid_request", Description: "the body must be a form of up to 64 KB, with grant_type"}
	}
	if r.PostForm.Get("grant_type") != "authorization_code" {
		return nil, core.OAuthError{Code: "unsupported_grant_type", Description: "grant_type must be authorization_code; a token lasts until it is revoked"}
	}
	// Some libraries send even a public client's id as Basic authentication.
	if user, _, ok := r.BasicAuth(); ok && r.PostForm.Get("client_id") == "" {
		id, _ := url.QueryUnescape(user) // one that cannot be read matches no code
		r.PostForm.Set("client_id", id)
	}
	secret, err := e.core.RedeemCode(r.Context(), r.PostForm)
	return map[string]string{"access_token": secret, "token_type": "Bearer"}, err
}

// answer sends what a handler returns, and an error in OAuth's shape.
func (e endpoints) answer(success int, handle func(*http.Request) (any, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, maxBody)
		status := success
		body, err := handle(r)
		if refusal, ok := errors.AsType[core.OAuthError](err); ok {
			status, body = http.StatusBadRequest, refusal
		} else if err != nil {
			e.logger.Error("an OAuth request failed", "route", r.Pattern, "error", err)
			status, body = fault.From(err).Code.Status(), core.OAuthError{Code: "server_error", Description: fault.From(err).Error()}
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body) // the host has gone
	})
}
