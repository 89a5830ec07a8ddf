package live

import "github.com/ramtrail/ramtrail/pkg/browser"

// Sessions is the subject on which an executor answers a request, which has no
// body, with the SessionList of an account. Sessions live and die with their
// executor, so it alone knows them.
func Sessions(executor, account string) string { return "sessions." + executor + "." + account }

// SessionList is an account's open browser API sessions on one executor, most recently used first.
type SessionList struct {
	Sessions []Session `json:"sessions"`
	// Full says that the executor would refuse a new session now.
	Full bool `json:"full,omitempty"`
}

// Session is an open browser API session.
type Session struct {
	browser.Session
	// Key is the API key that owns it.
	Key string `json:"key_id"`
	// Person is who is in control of it, if anyone is.
	Person string `json:"person,omitempty"`
}
