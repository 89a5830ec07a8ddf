package llm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/ramtrail/ramtrail/internal/platform/settings"
)

const (
	// largestReply bounds a whole reply, one event of a stream, and the text that a stream adds up to.
	largestReply = 2 << 20
	// largestStream is far above the longest stream, whose every token comes in an envelope of its own.
	largestStream = 64 << 20
	largestError  = 64 << 10
	idleConns     = 64
)

var (
	errCutShort = errors.New("the reply ended before it was complete (if the server cannot stream, set RAM_BRAIN_STREAM=false)")
	errTooLong  = errors.New("the reply is too long")
)

// wire is the SDKs' HTTP client. It gives up on silence, bounds what it reads,
// and keeps a provider's error whole, since compatible servers shape theirs in ways that the SDKs drop.
type wire struct {
	client   *http.Client
	patience time.Duration
	stream   bool
	headers  map[string]string
}

func newWire(brain settings.Brain) wire {
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true,
		MaxIdleConnsPerHost: idleConns, IdleConnTimeout: time.Minute,
	}
	// A redirect would carry the key to wherever it points.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	headers, _ := brain.ExtraHeaders() // settings are validated at start
	return wire{&http.Client{Transport: transport, CheckRedirect: stay}, brain.Timeout, brain.Stream, headers}
}

func (w wire) Do(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancelCause(request.Context())
	silence := time.AfterFunc(w.patience, func() { cancel(fmt.Errorf("it was silent for %s (RAM_BRAIN_TIMEOUT)", w.patience)) })
	release := func() { silence.Stop(); cancel(nil) }
	request = request.Clone(ctx)
	for name, value := range w.headers {
		request.Header.Set(name, value)
	}
	response, err := w.client.Do(request) //nolint:gosec // the operator sets the URL
	if err != nil {
		release()
		return nil, err
	}
	response.Body = &boundedBody{ReadCloser: response.Body, stream: w.stream, heard: func() { silence.Reset(w.patience) }, release: release}
	if response.StatusCode < http.StatusMultipleChoices {
		return response, nil
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, largestError)) // the status is enough to go on
	return nil, &providerError{status: response.StatusCode, header: response.Header, body: string(body)}
}

// boundedBody is a body that reports each sign of life, and ends before an SDK has to hold too much of it.
type boundedBody struct {
	io.ReadCloser
	heard, release func()
	stream         bool
	// total counts all bytes, event those since the last blank line, and line those since the last line feed.
	total, event, line int
}

func (b *boundedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.heard()
	for _, c := range p[:n] {
		b.event++
		switch {
		case c == '\n' && b.line == 0 && b.stream:
			b.event = 0
		case c == '\n':
			b.line = 0
		case c != '\r':
			b.line++
		}
	}
	if b.total += n; b.event > largestReply || b.total > largestStream {
		return 0, errTooLong
	}
	return n, err
}

func (b *boundedBody) Close() error {
	defer b.release()
	return b.ReadCloser.Close()
}
