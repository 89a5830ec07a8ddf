package llm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

const (
	// largestReply is far above the longest stream, whose every token comes in an envelope of its own.
	largestReply = 64 << 20
	largestError = 64 << 10
	// longestCall ends a stream that only ever says that it is still there.
	longestCall = time.Hour
	idleConns   = 64
)

var errCutShort = errors.New("the reply ended before it was complete (if the server cannot stream, set RAM_BRAIN_STREAM=false)")

// wire is the SDKs' HTTP client. It gives up on silence, bounds what it reads,
// and keeps a refusal whole, since compatible servers shape theirs in ways that the SDKs drop.
type wire struct {
	client   *http.Client
	patience time.Duration
}

func newWire(patience time.Duration) wire {
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true,
		MaxIdleConnsPerHost: idleConns, IdleConnTimeout: time.Minute,
	}
	// A redirect would carry the key to wherever it points.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return wire{&http.Client{Transport: transport, CheckRedirect: stay, Timeout: longestCall}, patience}
}

func (w wire) Do(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	silence := time.AfterFunc(w.patience, func() { cancel(fmt.Errorf("it was silent for %s (RAM_BRAIN_TIMEOUT)", w.patience)) })
	release := func() { silence.Stop(); cancel(nil) }
	response, err := w.client.Do(request.WithContext(ctx)) //nolint:gosec // the operator sets the URL
	if err != nil {
		release()
		return nil, err
	}
	response.Body = watched{http.MaxBytesReader(nil, response.Body, largestReply), func() { silence.Reset(w.patience) }, release}
	if response.StatusCode < http.StatusMultipleChoices {
		return response, nil
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, largestError)) // the status is enough to go on
	return nil, &refusal{status: response.StatusCode, header: response.Header, body: string(body)}
}

// watched is a body that reports each sign of life.
type watched struct {
	io.ReadCloser
	heard, release func()
}

func (w watched) Read(p []byte) (int, error) {
	n, err := w.ReadCloser.Read(p)
	w.heard()
	return n, err
}

func (w watched) Close() error {
	defer w.release()
	return w.ReadCloser.Close()
}
