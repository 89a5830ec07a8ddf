package action

import "github.com/ramtrail/ramtrail/pkg/browser"

// Shown is one thing that a person did while a run recorded them. What they
// typed is sealed, and what they typed into a sign-in or a password field is not there at all.
type Shown struct {
	Typed
	Target *browser.Target `json:"target,omitempty"`
	// URL and Text are the page as it was just before.
	URL  string `json:"url,omitempty"`
	Text string `json:"text,omitempty"`
}

func (Shown) Type() string { return "browser.shown" }
