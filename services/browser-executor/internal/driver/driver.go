// Package driver operates Chromium: it observes pages, checks targets, sends
// trusted input and waits for what the input started. It knows nothing of the
// log, of accounts or of policy. docs/pages.md describes how it behaves.
//
// A file's name begins with its job: session (a browser context), tab (the
// events of a tab and its frames), action (what a verb does) or observe (what
// is read afterwards). What stands alone is a package below this one.
package driver

import (
	"context"
	"errors"

	"github.com/ramtrail/ramtrail/internal/domain/policy"
	"github.com/ramtrail/ramtrail/internal/platform/chromium"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// The headers with which a proxy marks a response that it made up because the
// site gave none.
const (
	// FailureHeader holds the cause, for people.
	FailureHeader = "Ramtrail-Failure"
	// TransientHeader is present when a second attempt may well succeed.
	TransientHeader = "Ramtrail-Transient"
)

// Options say how to start a browser.
type Options struct {
	// Executable is the path of Chromium. Empty means the one on PATH.
	Executable string
	// SPKI is the base64 SHA-256 of the public key with which the proxy ends TLS.
	SPKI string
	// Say hears of slow work, such as the driver's download. It may be nil.
	Say func(line string)
}

// Region is a session's locale and time zone. Empty means Chromium's own.
type Region struct{ Locale, TimeZone string }

// SessionOptions describe a session. Zero values take defaults.
type SessionOptions struct {
	ID string
	// ProxyURL carries all of the session's traffic, loopback included.
	// Credentials in it work, but make Playwright turn the cache off.
	ProxyURL      string
	Width, Height int
	MaxTabs       int
	// Region cannot change once the session is open.
	Region Region
	// MaxDownload is the largest download that is kept, in bytes.
	MaxDownload int64
	// State is what Session.State returned for an earlier session.
	State []byte
}

// File is an upload or a download.
type File struct {
	Name string
	Data []byte
}

// Hooks let the caller take part in an action. Any may be nil. An error from
// one rejects the action; a *fault.Error is reported as it is.
type Hooks struct {
	// Before runs once the target has been checked, just before a click, a key
	// press or a drag.
	Before func(policy.Control) error
	// Chooses is Before for an option whose words promise an effect.
	Chooses func(policy.Control) error
	// Confirms runs before one of the browser's own dialogs is accepted, if its question promises an effect.
	Confirms func(browser.Effect)
	// Waiting ends when the caller holds one of the page's requests up. The
	// action then gives all of its input, and returns with no observation.
	Waiting context.Context
	// Instead takes the place of the action's input, which an earlier Do gave. It lets those requests go.
	Instead func(context.Context)
	// File supplies the file of an upload.
	File func(id string) (File, error)
	// Secret supplies what a fill_credential types, given the origin of the
	// field's own frame.
	Secret func(origin string) (string, error)
}

// Result is what came of an action.
type Result struct {
	// Answer is complete but for its request id, its expiry and its downloads.
	Answer browser.Answer
	// Targets are the controls that were operated, in order.
	Targets []browser.Target
	// Dispatched says that input or a navigation reached the browser.
	Dispatched bool
	// Downloads are the files that arrived since the last action's result.
	Downloads []File
}

// Format is the encoding of a screenshot.
type Format string

// The formats of a screenshot. JPEG is the cheap one, for timelines.
const (
	PNG  Format = "png"
	JPEG Format = "jpeg"
)

var (
	errClosed    = errors.New("the session is closed")
	errTabClosed = chromium.ErrDetached
	errCrashed   = errors.New("the page has crashed")
	// errLeft says that a document was replaced, or is about to be.
	errLeft = errors.New("the page is going to another document")
)

// params are a protocol command's parameters, or a page call's.
type params = map[string]any

// point is a place in a viewport, in CSS pixels.
type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}
