package gate

import (
	"bufio"
	"context"
	"crypto/x509"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"go.uber.org/goleak"

	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	_, _ = w.Write(body)
}

func TestAWriteIsOnRecordBeforeItLeaves(t *testing.T) {
	body := strings.Repeat("0123456789", 1<<20)
	overEach(t, echo, func(r *rig) {
		if got := r.do(r.request("PUT", "/file", body)); got.body != body {
			r.Errorf("%d of %d bytes came back", len(got.body), len(body))
		}
		r.hearOnly(fmt.Sprint("sent PUT ", len(body)), "site PUT /file", "answered 200")
	})
}

func TestARefusedWriteDoesNotLeave(t *testing.T) {
	overEach(t, echo, func(r *rig) {
		r.refuse.Store(true)
		if got := r.do(r.request("POST", "/", "a")); got.status != http.StatusServiceUnavailable || len(got.header["Location"]) != 2 || !strings.Contains(got.body, "not now") {
			r.Errorf("a fetch got %v", got)
		}
		for name, value := range map[string]string{"Sec-Fetch-Mode": "navigate", "Upgrade-Insecure-Requests": "1"} {
			if got := r.do(r.request("POST", "/", "a", name, value)); got.status != http.StatusNoContent {
				r.Errorf("a navigation got %v", got)
			}
		}
		r.hearOnly()
	})
}

func TestRequestsAndAnswersPassUnchanged(t *testing.T) {
	const path = "/a%2Fb/c|d^?x=1;y=%zz&"
	overEach(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Content-Type"] = nil
		w.Header().Set("Content-Encoding", "br")
		w.Header().Set("Set-Cookie", "a=1")
		w.Header().Set(driver.FailureHeader, "made up by the site")
		fmt.Fprint(w, "<html>", r.Header["Accept-Encoding"], r.Header["X-Forwarded-For"], r.ProtoMajor)
	}, func(r *rig) {
		request := r.request("GET", path, "", "Accept-Encoding", "br")
		if request.URL.Opaque = request.URL.RawPath; r.site.TLS == nil {
			request.URL.Opaque = "//" + request.URL.Host + request.URL.RawPath
		}
		got, want := r.do(request), "<html>[br] [] 1"
		if r.site.EnableHTTP2 {
			want = "<html>[br] [] 2"
		}
		if got.body != want || got.header.Get("Content-Encoding") != "br" || got.header.Get("Content-Type")+got.header.Get(driver.FailureHeader) != "" {
			r.Errorf("got %v", got)
		}
		r.hearOnly("site GET "+path, "cookie")
	})
}

func TestAnAnswerStreams(t *testing.T) {
	overEach(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintln(w, "first")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	}, func(r *rig) {
		for _, method := range []string{"GET", "POST"} {
			response, err := r.browser.Do(r.request(method, "/", ""))
			if err != nil {
				r.Fatal(err)
			}
			if line, _ := bufio.NewReader(response.Body).ReadString('\n'); line != "first\n" {
				r.Errorf("%s: got %q", method, line)
			}
			response.Body.Close()
		}
	})
}

func TestADroppedWriteIsAnsweredAndNotSentAgain(t *testing.T) {
	overEach(t, func(_ http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			panic(http.ErrAbortHandler)
		}
	}, func(r *rig) {
		for _, body := range []string{"", "a"} {
			// Go repeats a request that has this header, if its connection had been used.
			r.do(r.request("GET", "/", ""))
			got := r.do(r.request("POST", "/", body, "Idempotency-Key", "1"))
			if got.status != http.StatusBadGateway || got.header.Get(driver.FailureHeader) == "" || got.header.Get(driver.TransientHeader) != "" {
				r.Errorf("got %v", got)
			}
			r.hearOnly("site GET", "sent POST", "site POST", "answered 0 the connection")
		}
	})
}

func TestStatusesThatMakeChromiumResendAreChanged(t *testing.T) {
	overEach(t, func(w http.ResponseWriter, r *http.Request) {
		status, _ := strconv.Atoi(r.URL.RawQuery)
		w.WriteHeader(status)
	}, func(r *rig) {
		for status, want := range map[string]int{"408": 400, "421": 400, "503": 503} {
			if got := r.do(r.request("POST", "/?"+status, "a")); got.status != want {
				r.Errorf("%s became %d, want %d", status, got.status, want)
			}
			r.hearOnly("sent POST", "site POST", "answered "+status)
		}
	})
}

func TestTheAnswerIsRecordedAfterThePageHasLeft(t *testing.T) {
	answer := make(chan struct{})
	overEach(t, func(w http.ResponseWriter, _ *http.Request) {
		<-answer
		w.WriteHeader(http.StatusCreated)
	}, func(r *rig) {
		ctx, leave := context.WithCancel(r.Context())
		left := make(chan error)
		go func() {
			_, err := r.browser.Do(r.request("POST", "/", "a").WithContext(ctx)) //nolint:bodyclose // It fails.
			left <- err
		}()
		r.hear("sent POST", "site POST")
		leave()
		_ = <-left //nolint:staticcheck // that the client left is all that matters
		answer <- struct{}{}
		r.hear("answered 201")
	})
}

func TestABadCertificateIsRefused(t *testing.T) {
	r := newRig(t, http1, echo, func(o *Options) { o.Roots = x509.NewCertPool() })
	if got := r.do(r.request("GET", "/", "")); got.status != http.StatusBadGateway || !strings.Contains(got.header.Get(driver.FailureHeader), "certificate") {
		t.Errorf("got %v", got)
	}
	r.hearOnly()
}

func TestAForbiddenSiteGetsNothing(t *testing.T) {
	for name, change := range map[string]func(*Options){
		"private":     func(o *Options) { o.Allow = nil },
		"own port":    func(o *Options) { o.Own = func(int) bool { return true } },
		"passthrough": func(o *Options) { o.Allow, o.Passthrough = nil, []string{"127.0.0.1"} },
	} {
		r := newRig(t, http1, echo, change)
		for _, method := range []string{"GET", "POST"} {
			if got := r.do(r.request(method, "/", "")); got.status != http.StatusForbidden {
				t.Errorf("%s: %s got %v", name, method, got)
			}
			r.hearOnly("refused destination_blocked")
		}
	}
}

func TestAGateIsOneOfTheProductsPorts(t *testing.T) {
	r := newRig(t, plain, echo, func(o *Options) { o.Allow = []string{"127.0.0.1"} })
	request := r.request("GET", "/", "")
	request.URL.Host = strings.TrimPrefix(r.gate.URL(), "http://")
	request.Host = request.URL.Host
	if got := r.do(request); !strings.Contains(got.body, "own ports") {
		t.Errorf("got %v", got)
	}
}

func TestAWebSocketIsAWriteUntilItIsCut(t *testing.T) {
	overEach(t, func(w http.ResponseWriter, r *http.Request) {
		if socket, err := websocket.Accept(w, r, nil); err == nil {
			conn := websocket.NetConn(r.Context(), socket, websocket.MessageText)
			defer conn.Close()
			_, _ = io.Copy(conn, conn)
		}
	}, func(r *rig) {
		socket, _, err := websocket.Dial(r.Context(), r.site.URL, &websocket.DialOptions{HTTPClient: r.browser}) //nolint:bodyclose // The socket has it.
		if err != nil {
			r.Fatal(err)
		}
		defer func() { _ = socket.CloseNow() }()
		_ = socket.Write(r.Context(), websocket.MessageText, []byte("hello"))
		if _, got, err := socket.Read(r.Context()); string(got) != "hello" {
			r.Fatalf("got %q, %v", got, err)
		}
		r.hearOnly("sent GET 0 websocket", "site GET", "answered 101")
		r.gate.CutChannels()
		r.hearOnly("closed")
	})
}

func TestPassthroughIsRecordedAsItOpens(t *testing.T) {
	r := newRig(t, http1, echo, func(o *Options) { o.Passthrough = []string{"*.example", " 127.0.0.1"} })
	r.refuse.Store(true)
	if got := r.do(r.request("GET", "/", "")); got.status != http.StatusServiceUnavailable {
		t.Errorf("got %v", got)
	}
	r.hearOnly("refused write_blocked")
	r.refuse.Store(false)
	r.do(r.request("POST", "/", "a"))
	r.hearOnly("sent CONNECT 0 tunnel", "answered 200", "site POST")
	r.gate.CutChannels()
	r.hearOnly("closed")
}

func TestABodyPastTheLimitIsRefused(t *testing.T) {
	r := newRig(t, plain, echo, func(*Options) {})
	r.gate.buffered.Store(MaxBodies - 4)
	if got := r.do(r.request("POST", "/", "12345")); got.status != http.StatusForbidden {
		t.Errorf("got %v", got)
	}
	r.hearOnly("refused too_large")
}
