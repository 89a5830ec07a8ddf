package core

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

const (
	maxRedirects    = 10
	maxRedirectText = 2000
	// What is sealed for one of these opens for no other.
	hostSeal = "oauth/host"
	codeSeal = "oauth/code"
)

// OAuthError is a refusal in OAuth's terms.
type OAuthError struct {
	Code        string `json:"error"`
	Description string `json:"error_description"`
}

func (e OAuthError) Error() string { return e.Description }

// Host is an MCP host as it describes itself. Nothing vouches for its name.
type Host struct {
	Name      string   `json:"client_name"`
	Redirects []string `json:"redirect_uris"`
}

// RegisterHost gives a host its client id, which is the registration itself, sealed. Anyone may register, so nothing is stored.
func (c *Core) RegisterHost(h Host) (id string, registered Host, err error) {
	h.Name = cmp.Or(strings.TrimSpace(h.Name), "An MCP host")
	if err := checkLine("client_name", h.Name, maxName); err != nil {
		return "", h, OAuthError{"invalid_client_metadata", err.Error()}
	}
	if len(h.Redirects) == 0 || len(h.Redirects) > maxRedirects || len(strings.Join(h.Redirects, "")) > maxRedirectText {
		return "", h, OAuthError{"invalid_redirect_uri", fmt.Sprintf("redirect_uris must have 1 to %d addresses, of %d bytes in all", maxRedirects, maxRedirectText)}
	}
	if i := slices.IndexFunc(h.Redirects, func(address string) bool { return !safeRedirect(address) }); i >= 0 {
		return "", h, OAuthError{"invalid_redirect_uri", fmt.Sprintf("redirect_uris[%d] must be https, http on loopback or an application's own scheme, with no fragment", i)}
	}
	return c.sealToken(hostSeal, h), h, nil
}

// safeRedirect reports whether a code may be sent to an address.
func safeRedirect(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.User != nil || u.Opaque != "" || strings.ContainsAny(address, `#\ `) {
		return false
	}
	switch u.Scheme {
	case "https":
		return u.Hostname() != ""
	case "http":
		return onLoopback(u)
	case "", "javascript", "data", "vbscript", "file", "blob", "about", "ftp", "ws", "wss":
		return false
	}
	return true
}

func onLoopback(u *url.URL) bool {
	ip, _ := netip.ParseAddr(u.Hostname()) // a name gives the zero address
	return u.Scheme == "http" && (ip.IsLoopback() || u.Hostname() == "localhost")
}

// takes reports whether the host registered an address. On loopback the port is free, since a desktop host picks one each time.
func (h Host) takes(address string) bool {
	withoutPort := func(address string) string {
		u, err := url.Parse(address)
		if err != nil || !onLoopback(u) {
			return address
		}
		u.Host = u.Hostname()
		return u.String()
	}
	return safeRedirect(address) && slices.ContainsFunc(h.Redirects, func(r string) bool { return withoutPort(r) == withoutPort(address) })
}

// sealToken makes a value into text for a URL that only this installation can read or write.
func (c *Core) sealToken(purpose string, value any) string {
	plain, _ := json.Marshal(value) // strings and a time
	return base64.RawURLEncoding.EncodeToString([]byte(c.node.Vault.Seal(purpose, plain)))
}

func (c *Core) openToken(purpose, token string, into any) bool {
	sealed, _ := base64.RawURLEncoding.DecodeString(token) // what is damaged does not open
	plain, err := c.node.Vault.Open(purpose, string(sealed))
	return err == nil && json.Unmarshal(plain, into) == nil
}
