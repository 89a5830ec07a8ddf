package google

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"path"
)

// Send sends a call once, on a new connection, and follows no redirect. The caller closes the answer's body.
func (c *Client) Send(ctx context.Context, call Call, token string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, call.Method, call.URL.String(), bytes.NewReader(call.Body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	if call.ContentType != "" {
		request.Header.Set("Content-Type", call.ContentType)
	}
	// HTTP/2 may send a request again by itself.
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	return (&http.Transport{Proxy: c.Proxy, DisableKeepAlives: true, Protocols: &protocols}).RoundTrip(request)
}

// WithDraft reads the saved draft that a call sends, so that a person sees the mail and not its id.
// Any other call stays as it is, and so does one whose draft cannot be read.
func (c *Client) WithDraft(ctx context.Context, call Call, token string) Call {
	if call.draft == "" {
		return call
	}
	at := (&url.URL{Scheme: call.URL.Scheme, Host: call.URL.Host, RawQuery: "format=raw"}).JoinPath(path.Dir(call.URL.Path), url.PathEscape(call.draft))
	response, err := c.Send(ctx, Call{Method: http.MethodGet, URL: at}, token)
	if err != nil {
		return call
	}
	defer func() { _ = response.Body.Close() }()
	var saved draft
	if json.NewDecoder(io.LimitReader(response.Body, largestFile)).Decode(&saved) != nil || saved.Message.Raw == "" {
		return call
	}
	if mail, err := readRaw(saved.Message.Raw); err == nil {
		call.Encoded, call.Shown = true, mail.shown()
	}
	return call
}
