package client_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/client"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// serve answers request n, from 1, with handle. It returns the count of requests too.
func serve(t *testing.T, handle func(n int, w http.ResponseWriter, r *http.Request), options ...client.Option) (*client.Client, *atomic.Int32) {
	t.Helper()
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(int(requests.Add(1)), w, r) }))
	t.Cleanup(server.Close)
	c, err := client.New(server.URL+"/", "key\n", options...)
	if err != nil {
		t.Fatal(err)
	}
	return c, &requests
}

func refuse(w http.ResponseWriter, code fault.Code) {
	w.WriteHeader(code.Status())
	_ = json.NewEncoder(w).Encode(api.Failure{Error: *fault.New(code, "no")})
}

func TestOnlyWhatIsSafeIsSentAgain(t *testing.T) {
	ctx := t.Context()
	for name, c := range map[string]struct {
		call func(*client.Client) error
		safe bool
	}{
		"a read":   {func(c *client.Client) error { return second(c.Run(ctx, "r")) }, true},
		"a cancel": {func(c *client.Client) error { return second(c.Cancel(ctx, "r")) }, true},
		"a start":  {func(c *client.Client) error { return second(c.StartRun(ctx, api.RunRequest{IdempotencyKey: "k"})) }, true},
		"a click with a request id": {func(c *client.Client) error {
			return second(c.Browser(ctx, browser.Action{Verb: browser.Click, RequestID: "request-1"}))
		}, true},
		"a click without": {func(c *client.Client) error { return second(c.Browser(ctx, browser.Action{Verb: browser.Click})) }, false},
		"a new key":       {func(c *client.Client) error { return second(c.Admin().CreateKey(ctx, "a", api.KeyRequest{})) }, false},
		"a rotation":      {func(c *client.Client) error { return second(c.RotateWebhookSecret(ctx)) }, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			gateway, requests := serve(t, func(n int, w http.ResponseWriter, _ *http.Request) {
				switch n {
				case 1:
					panic(http.ErrAbortHandler)
				case 2:
					http.Error(w, "<h1>Bad Gateway</h1>", http.StatusBadGateway)
				case 3:
					refuse(w, fault.Unavailable)
				default:
					_, _ = io.WriteString(w, "{}")
				}
			})
			err := c.call(gateway)
			_, unanswered := errors.AsType[*client.NoAnswerError](err)
			if sent := requests.Load(); (c.safe && (err != nil || sent != 4)) || (!c.safe && (!unanswered || sent != 1)) {
				t.Errorf("sent %d times, and gave %v", sent, err)
			}
		})
	}
}

func second[T any](_ T, err error) error { return err }

func TestARefusalIsTypedAndFinal(t *testing.T) {
	c, requests := serve(t, func(_ int, w http.ResponseWriter, r *http.Request) {
		if r.URL.EscapedPath() != "/api/runs/a%2Fb%3Fc" || r.Header.Get("Authorization") != "Bearer key" {
			t.Errorf("asked for %s as %q", r.URL, r.Header.Get("Authorization"))
		}
		refuse(w, fault.NotFound)
	})
	if _, err := c.Run(t.Context(), "a/b?c"); !fault.Is(err, fault.NotFound) || requests.Load() != 1 {
		t.Errorf("sent %d times, and gave %v", requests.Load(), err)
	}
	if _, err := c.Run(t.Context(), ""); !fault.Is(err, fault.InvalidRequest) {
		t.Errorf("an empty id gave %v", err)
	}
}

func TestPatienceEnds(t *testing.T) {
	c, _ := serve(t, func(_ int, w http.ResponseWriter, _ *http.Request) { refuse(w, fault.Unavailable) }, client.WithPatience(300*time.Millisecond))
	if _, err := c.Run(t.Context(), "r"); !fault.Is(err, fault.Unavailable) {
		t.Errorf("gave %v", err)
	}
}

func TestEventsGoOnWhereTheConnectionBroke(t *testing.T) {
	c, _ := serve(t, func(n int, w http.ResponseWriter, r *http.Request) {
		after, _ := strconv.Atoi(r.URL.Query().Get("after"))
		page, _ := json.Marshal(api.EventPage{Events: []api.Event{{ID: after + 1}, {ID: after + 2}}, NextAfter: after + 2, Ended: after == 5})
		if n%2 == 0 {
			w.Header().Set("Content-Length", strconv.Itoa(len(page)))
			page = page[:len(page)/2]
		}
		_, _ = w.Write(page)
	})
	var ids []int
	for event, err := range c.Events(t.Context(), "r", 1) {
		if err != nil {
			t.Fatal(err)
		}
		ids = append(ids, event.ID)
	}
	if !slices.Equal(ids, []int{2, 3, 4, 5, 6, 7}) {
		t.Errorf("got %v", ids)
	}
}

func TestCancellingEndsAWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	c, _ := serve(t, func(_ int, _ http.ResponseWriter, r *http.Request) { cancel(); <-r.Context().Done() })
	if _, err := c.Wait(ctx, "r"); !errors.Is(err, context.Canceled) {
		t.Errorf("gave %v", err)
	}
}

func TestAnUploadIsAForm(t *testing.T) {
	c, _ := serve(t, func(_ int, w http.ResponseWriter, r *http.Request) {
		if file, header, err := r.FormFile("file"); err == nil {
			content, _ := io.ReadAll(file)
			_ = json.NewEncoder(w).Encode(api.FileAnswer{File: api.File{Name: header.Filename, ID: string(content)}})
		}
	})
	answer, err := c.Upload(t.Context(), `a "b".txt`, strings.NewReader("content"))
	if err != nil || answer.File != (api.File{Name: `a "b".txt`, ID: "content"}) {
		t.Errorf("gave %+v, %v", answer, err)
	}
}
