package api

import (
	"cmp"
	"encoding/json"
	"errors"
	"time"
)

// Site is what an account has learnt of one origin. It is the body of PUT /api/sites/{name}, and what GET gave can be sent back.
type Site struct {
	// Name and UpdatedAt are ignored in a request.
	Name   string `json:"name"`
	Origin string `json:"origin"`
	// Reads are the POSTs and WebSockets that only read.
	Reads []RequestRule `json:"reads"`
	// Quiet are the writes that are dropped with no question, as if the browser were offline.
	Quiet []RequestRule `json:"quiet"`
	// Headers are added to each request to the origin. An answer masks their values; sending a mask back keeps the value.
	Headers           map[string]string  `json:"headers,omitempty"`
	ClientCertificate *ClientCertificate `json:"client_certificate,omitempty"`
	UpdatedAt         time.Time          `json:"updated_at,omitzero"`
}

// RequestRule picks out requests. In its patterns * stands for anything, and \* for a star.
type RequestRule struct {
	// URL is a pattern of the whole URL or of its path. The query counts only if the pattern has one.
	URL string `json:"url"`
	// Fields are patterns of values. The request must carry each, in its query or its body, and with no other value.
	Fields map[string]string `json:"fields,omitempty"`
	// Others, if given, are patterns of the only other names that the request may carry,
	// anti-forgery tokens and paging parameters aside.
	Others []string `json:"others,omitzero"`
	// RuledBy is the person who answered a run's request_read with this rule. It is ignored in a request.
	RuledBy string `json:"ruled_by,omitempty"`
}

// ClientCertificate is what a browser proves itself with to one origin. A request gives Certificate and
// Key, or PKCS12, or the SHA256 of the one to keep. An answer has only Subject, ExpiresAt and SHA256.
type ClientCertificate struct {
	// Certificate is PEM, with any intermediates after it. It may hold the key too.
	Certificate string `json:"certificate,omitempty"`
	Key         string `json:"key,omitempty"`
	// PKCS12 is a .p12 or .pfx file in base64, and Passphrase opens it.
	PKCS12     string `json:"pkcs12,omitempty"`
	Passphrase string `json:"passphrase,omitempty"`

	Subject   string    `json:"subject,omitempty"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	SHA256    string    `json:"sha256,omitempty"`
}

// UnmarshalJSON also takes one string of PEM, and the names that other tools give the parts.
func (c *ClientCertificate) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &c.Certificate) == nil {
		return nil
	}
	type plain ClientCertificate
	var given struct {
		plain
		Cert       string `json:"cert"`
		PrivateKey string `json:"private_key"`
		PFX        string `json:"pfx"`
	}
	if json.Unmarshal(data, &given) != nil {
		return errors.New("it must be PEM text, or an object with certificate and key")
	}
	*c = ClientCertificate(given.plain)
	c.Certificate, c.Key, c.PKCS12 = cmp.Or(c.Certificate, given.Cert), cmp.Or(c.Key, given.PrivateKey), cmp.Or(c.PKCS12, given.PFX)
	return nil
}

// SiteAnswer is the answer of PUT and GET /api/sites/{name}.
type SiteAnswer struct {
	Site Site `json:"site"`
}

// SiteQuery is the query of GET /api/sites.
type SiteQuery struct {
	Limit int `json:"limit,omitempty"`
	// Before is the NextBefore of the previous page.
	Before string `json:"before,omitempty"`
}

// SiteList is a page of sites, newest first. NextBefore is null on the last page.
type SiteList struct {
	Sites      []Site  `json:"sites"`
	NextBefore *string `json:"next_before"`
}

// Display is how a computer's browser presents itself. What is not set is en-US, the executor's time zone, and 1280 by 800.
type Display struct {
	// Locale is a language tag such as de-CH. It sets Accept-Language, and the page's dates and numbers.
	Locale string `json:"locale,omitempty"`
	// TimeZone is a name such as Europe/Zurich.
	TimeZone string `json:"time_zone,omitempty"`
	// Width and Height are the window's, in pixels.
	Width  int `json:"width,omitempty"`
	Height int `json:"height,omitempty"`
}
