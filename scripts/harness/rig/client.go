package rig

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
)

// Transport carries every request of the rig. Give it to any other client of the server, too.
// In a test it fails on traffic that the OpenAPI document does not allow.
var Transport http.RoundTripper = documented{&http.Transport{MaxIdleConnsPerHost: 256}}

// Client calls one server with one key. It follows no redirect.
type Client struct {
	URL, Key string
	Header   http.Header
}

// Response is a whole answer. Its JSON is zero if the body is something else.
type Response struct {
	JSON
	Status int
	Header http.Header
	Body   []byte

	request string
}

// With returns a client that also sends this header.
func (c Client) With(name, value string) Client {
	header := http.Header{}
	maps.Copy(header, c.Header)
	header.Set(name, value)
	c.Header = header
	return c
}

// Open sends a request and leaves the answer's body to the caller, as a stream needs.
// A body that is a string or a []byte goes as it is, and any other as JSON.
func (c Client) Open(ctx context.Context, method, path string, body any) (*http.Response, error) {
	var data []byte
	switch body := body.(type) {
	case nil:
	case string:
		data = []byte(body)
	case []byte:
		data = body
	default:
		var err error
		if data, err = json.Marshal(body); err != nil {
			return nil, err
		}
	}
	if strings.HasPrefix(path, "/") {
		path = c.URL + path
	}
	request, err := http.NewRequestWithContext(ctx, method, path, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if c.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.Key)
	}
	maps.Copy(request.Header, c.Header)
	return Transport.RoundTrip(request)
}

// Try sends a request to a server that may be down.
func (c Client) Try(ctx context.Context, method, path string, body any) (Response, error) {
	r := Response{request: method + " " + path}
	answer, err := c.Open(ctx, method, path, body)
	if err != nil {
		return r, fmt.Errorf("%s: %w", r.request, err)
	}
	defer answer.Body.Close()
	r.Status, r.Header = answer.StatusCode, answer.Header
	if r.Body, err = io.ReadAll(answer.Body); err != nil {
		return r, fmt.Errorf("%s: %w", r.request, err)
	}
	r.JSON, _ = ParseJSON(r.Body)
	return r, nil
}

// Do sends a request, and fails if no answer comes.
func (c Client) Do(t T, method, path string, body any) Response {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	r, err := c.Try(ctx, method, path, body)
	must(t, err)
	return r
}

// Get is Do with GET.
func (c Client) Get(t T, path string) Response {
	t.Helper()
	return c.Do(t, http.MethodGet, path, nil)
}

// Post is Do with POST.
func (c Client) Post(t T, path string, body any) Response {
	t.Helper()
	return c.Do(t, http.MethodPost, path, body)
}

// Put is Do with PUT.
func (c Client) Put(t T, path string, body any) Response {
	t.Helper()
	return c.Do(t, http.MethodPut, path, body)
}

// Delete is Do with DELETE.
func (c Client) Delete(t T, path string) Response {
	t.Helper()
	return c.Do(t, http.MethodDelete, path, nil)
}

// OK fails unless the status is 2xx.
func (r Response) OK(t T) Response {
	t.Helper()
	if r.Status/100 != 2 {
		t.Fatalf("want success, got %s", r)
	}
	return r
}

// Want fails unless the answer has this status.
func (r Response) Want(t T, status int) Response {
	t.Helper()
	if r.Status != status {
		t.Fatalf("want %d, got %s", status, r)
	}
	return r
}

// WantError fails unless the answer is an error with this status and code.
func (r Response) WantError(t T, status int, code string) Response {
	t.Helper()
	if r.Status != status || r.Str("code") != code {
		t.Fatalf("want %d %s, got %s", status, code, r)
	}
	return r
}

func (r Response) String() string {
	return fmt.Sprintf("%d from %s: %.4000s", r.Status, r.request, r.Body)
}
