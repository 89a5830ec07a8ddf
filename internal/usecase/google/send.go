package google

import (
	"bytes"
	"context"
	"net/http"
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
