// Package client calls a ramtrail gateway.
//
// A refusal is a [*fault.Error], whose code [fault.Is] tests. A request that got
// no answer from the gateway, and so may or may not have taken effect, is a
// [*NoAnswerError].
//
// A request is sent again after a passing fault only if that cannot do its work
// twice: it reads, it is repeatable by nature, or it carries an idempotency key.
package client

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
	"unicode"
)

// DefaultPatience outlasts a gateway's restart.
const DefaultPatience = time.Minute

// Client calls one gateway with one key. It is safe for concurrent use.
type Client struct {
	base     string
	key      string
	http     *http.Client
	patience time.Duration
	// met is set once the gateway has answered. Until then, an address that
	// cannot be dialled is more likely wrong than briefly down.
	met atomic.Bool
}

// Option changes a client as it is made.
type Option func(*Client)

// WithHTTPClient has requests sent by h. Its timeout, if any, must allow for long polls of a minute.
func WithHTTPClient(h *http.Client) Option { return func(c *Client) { c.http = h } }

// WithPatience sets how long a request is tried again after its first passing fault. Zero turns retries off.
func WithPatience(d time.Duration) Option { return func(c *Client) { c.patience = d } }

// New makes a client of the gateway at baseURL, such as "http://127.0.0.1:8080".
func New(baseURL, key string, options ...Option) (*Client, error) {
	base := strings.TrimRight(strings.TrimSpace(baseURL), "/")
	if u, err := url.Parse(base); err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Host == "" || u.RawQuery != "" {
		return nil, fmt.Errorf("%q is not a gateway's address, such as http://127.0.0.1:8080", baseURL)
	}
	if key = strings.TrimSpace(key); strings.ContainsFunc(key, unicode.IsControl) {
		return nil, errors.New("the key has a line break or another control character in it")
	}
	c := &Client{base: base, key: key, patience: DefaultPatience, http: &http.Client{
		// Following one would turn a POST into a GET.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	for _, option := range options {
		option(c)
	}
	return c, nil
}

// URL is the gateway's address.
func (c *Client) URL() string { return c.base }

// NoAnswerError says that the gateway's answer did not arrive. The request may have taken effect.
type NoAnswerError struct {
	URL string
	// Status is set if something other than a gateway answered, such as a proxy.
	Status int
	// Unsent says that no attempt reached anything, so the request took no effect.
	Unsent bool
	Err    error
}

func (e *NoAnswerError) Error() string {
	return fmt.Sprintf("no answer from a gateway at %s: %v", e.URL, e.Err)
}

func (e *NoAnswerError) Unwrap() error { return e.Err }
