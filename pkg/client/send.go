package client

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const (
	// attemptTimeout outlasts the longest wait and the longest browser action.
	attemptTimeout = (api.MaxWaitSeconds + 30) * time.Second
	maxAnswer      = 256 << 20
)

// request is one call of a route.
type request struct {
	method string
	// path is the route's segments, unescaped.
	path  []string
	query url.Values
	body  any
	// repeatable says that sending it twice does no more than sending it once.
	repeatable bool
}

func get(query url.Values, path ...string) request {
	return request{method: http.MethodGet, path: path, query: query, repeatable: true}
}

func post(body any, path ...string) request {
	return request{method: http.MethodPost, path: path, body: body}
}

func (r request) repeatableIf(safe bool) request {
	r.repeatable = safe
	return r
}

// call sends a request, again if need be, and decodes its answer.
func call[T any](ctx context.Context, c *Client, r request) (answer T, err error) {
	var body []byte
	if r.body != nil {
		if body, err = json.Marshal(r.body); err != nil {
			return answer, err
		}
	}
	err = c.retry(ctx, r.repeatable, func() error {
		ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
		defer cancel()
		answer = *new(T)
		return c.exchange(ctx, r, "application/json", bytes.NewReader(body), &answer)
	})
	return answer, err
}

// exchange makes one attempt. A refusal's body is decoded too, for the browser API's recovery fields.
func (c *Client) exchange(ctx context.Context, r request, contentType string, body io.Reader, into any) error {
	response, err := c.open(ctx, r, contentType, body)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return c.read(response, into)
}

func (c *Client) open(ctx context.Context, r request, contentType string, body io.Reader) (*http.Response, error) {
	address := c.base + "/api"
	for _, segment := range r.path {
		if strings.Trim(segment, ".") == "" {
			return nil, fault.New(fault.InvalidRequest, "%q is not an id", segment)
		}
		address += "/" + url.PathEscape(segment)
	}
	if len(r.query) > 0 {
		address += "?" + r.query.Encode()
	}
	sent, err := http.NewRequestWithContext(ctx, r.method, address, body)
	if err != nil {
		return nil, err
	}
	sent.Header.Set("Authorization", "Bearer "+c.key)
	if sent.Body != nil && sent.Body != http.NoBody {
		sent.Header.Set("Content-Type", contentType)
	}
	response, err := c.http.Do(sent)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		dial, _ := errors.AsType[*net.OpError](err)
		return nil, &NoAnswerError{URL: c.base, Err: failure.Err, Unsent: dial != nil && dial.Op == "dial"}
	}
	c.met.Store(true)
	return response, err
}

func (c *Client) read(response *http.Response, into any) error {
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if err != nil {
		return &NoAnswerError{URL: c.base, Err: err}
	}
	var refusal fault.Error
	switch err := json.Unmarshal(body, into); {
	case response.StatusCode/100 == 2 && err == nil:
		return nil
	case json.Unmarshal(body, &refusal) == nil && refusal.Code != "":
		return &refusal
	}
	return &NoAnswerError{URL: c.base, Status: response.StatusCode, Err: fmt.Errorf("something else answered %s", response.Status)}
}

func (c *Client) retry(ctx context.Context, repeatable bool, attempt func() error) error {
	pauses := backoff.ExponentialBackOff{
		InitialInterval: 100 * time.Millisecond, Multiplier: 2, MaxInterval: 2 * time.Second, RandomizationFactor: 0.3,
	}
	var giveUp time.Time
	for unsent := true; ; {
		err := attempt()
		if lost, ok := errors.AsType[*NoAnswerError](err); ok {
			lost.Unsent = lost.Unsent && unsent
			unsent = lost.Unsent
		} else {
			unsent = false
		}
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		if !repeatable || !c.passing(err) {
			return err
		}
		if giveUp.IsZero() {
			giveUp = time.Now().Add(c.patience)
		}
		pause := max(pauses.NextBackOff(), time.Duration(fault.From(err).RetryAfter)*time.Second)
		if time.Until(giveUp) < pause {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

// passing reports whether the same request may fare better in a moment.
func (c *Client) passing(err error) bool {
	lost, ok := errors.AsType[*NoAnswerError](err)
	switch {
	case !ok:
		return fault.Is(err, fault.Unavailable) || fault.Is(err, fault.RateLimited)
	case lost.Status != 0:
		return lost.Status >= http.StatusInternalServerError || lost.Status == http.StatusTooManyRequests
	}
	// A connection that broke reached something. One that never opened, or failed its handshake, did not.
	broken, _ := errors.AsType[*net.OpError](err)
	return c.met.Load() || errors.Is(err, io.EOF) || (broken != nil && (broken.Op == "read" || broken.Op == "write"))
}
