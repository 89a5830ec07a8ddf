package upstream

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ramtrail/ramtrail/internal/platform/egress"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
)

// canned is a site that gives every request the same bytes. It counts its connections.
func canned(t *testing.T, answer string, closes bool) (client *http.Client, url string, connections *atomic.Int32) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	connections = new(atomic.Int32)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			connections.Add(1)
			go func() {
				defer conn.Close()
				for from := bufio.NewReader(conn); ; {
					if _, err := http.ReadRequest(from); err != nil {
						return
					}
					if _, err := io.WriteString(conn, answer); err != nil || closes {
						return
					}
				}
			}()
		}
	}()
	dialer, err := egress.New(settings.Browser{EgressAllow: []string{listener.Addr().String()}}, func(int) bool { return false })
	if err != nil {
		t.Fatal(err)
	}
	return &http.Client{Transport: NewNetwork(dialer, nil).Client(t.Context()).Reads()}, "http://" + listener.Addr().String(), connections
}

const ok = "HTTP/1.1 200 OK\r\n"

var framed = map[string]string{
	"no colon":             ok + "junk\r\nX-A: b\r\nContent-Length: 2\r\n\r\nhi",
	"a bad name":           ok + "Bad Name: 1\r\n: 2\r\nX-A : b\r\nContent-Length: 2\r\n\r\nhi",
	"a control byte":       ok + "Set-Cookie: a=\x01\r\nX-A: b\r\nX-B: \x00\r\nContent-Length: 2\r\n\r\nhi",
	"a folded line":        ok + "X-A:\r\n b\r\nContent-Length: 2\r\n\r\nhi",
	"chunked twice":        ok + "X-A: b\r\nTransfer-Encoding: chunked\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n",
	"chunked and a length": ok + "X-A: b\r\nContent-Length: 9\r\nTransfer-Encoding: identity, chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n",
	"identity":             ok + "X-A: b\r\nTransfer-Encoding: identity\r\nContent-Length: 2\r\n\r\nhi",
	"a length twice":       ok + "X-A: b\r\nContent-Length: 2, 2\r\n\r\nhi",
	"a leading CRLF":       "\r\n" + ok + "X-A: b\r\nContent-Length: 2\r\n\r\nhi",
	"LF alone":             "HTTP/1.1 200\nX-A: b\nTransfer-Encoding: chunked\n\n1;x=y\nh\n1 \ni\n0\nTrailing: 1\n\n",
	"an odd status":        "  http/1.1  200OK\r\nX-A: b\r\nContent-Length: 2\r\n\r\nhi",
	"an early answer":      "HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + ok + "X-A: b\r\nContent-Length: 2\r\n\r\nhi",
}

func wantHi(t *testing.T, client *http.Client, url string) {
	t.Helper()
	response, err := client.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if got := fmt.Sprintf("%d %s %q %s %v", response.StatusCode, response.Header.Get("X-A"), response.Header["Set-Cookie"], body, err); got != "200 b [] hi <nil>" {
		t.Fatalf("got %s", got)
	}
}

func TestSloppyAnswersAreReadAndKeepTheirConnection(t *testing.T) {
	for name, answer := range framed {
		t.Run(name, func(t *testing.T) {
			client, url, connections := canned(t, answer, false)
			for range 10 {
				wantHi(t, client, url)
			}
			if connections.Load() > 5 {
				t.Errorf("%d connections for 10 requests", connections.Load())
			}
		})
	}
}

func TestAnAnswerWithNoUsableLengthEndsWithItsConnection(t *testing.T) {
	for _, framing := range []string{"", "Content-Length: -1\r\n", "Content-Length: two\r\n", "Transfer-Encoding: identity\r\n"} {
		client, url, _ := canned(t, ok+"X-A: b\r\n"+framing+"\r\nhi", true)
		wantHi(t, client, url)
	}
}

func TestWhatFollowsAnAnswerIsNeverTakenForTheNext(t *testing.T) {
	client, url, _ := canned(t, ok+"X-A: b\r\nContent-Length: 2\r\n\r\nhi"+ok+"Content-Length: 5\r\n\r\nextra", false)
	for range 20 {
		wantHi(t, client, url)
	}
}

func TestAHeadHasNoBody(t *testing.T) {
	client, url, _ := canned(t, ok+"Content-Length: 2\r\n\r\n", false)
	for range 2 {
		response, err := client.Head(url)
		if err != nil || response.ContentLength != 2 {
			t.Fatalf("got %v, %v", response, err)
		}
		response.Body.Close()
	}
}

func TestWhatChromiumRefusesIsRefused(t *testing.T) {
	for _, answer := range []string{"<html>\n", ok + "Content-Length: 2\r\nContent-Length: 3\r\n\r\nhi!", ok + strings.Repeat("X: y\r\n", MaxHead/5)} {
		client, url, _ := canned(t, answer, true)
		if response, err := client.Get(url); err == nil {
			response.Body.Close()
			t.Errorf("%.60q was taken", answer)
		} else if cause, _ := Explain(err); cause != errMalformed.Error() {
			t.Errorf("%.60q: %s", answer, cause)
		}
	}
}

// Whatever gets through has a head that Go reads.
func FuzzLenient(f *testing.F) {
	for _, answer := range framed {
		f.Add([]byte(answer))
	}
	f.Fuzz(func(t *testing.T, answer []byte) {
		l := &lenient{from: bufio.NewReader(bytes.NewReader(answer))}
		l.next = l.head
		l.method.Store(new(http.MethodGet))
		strict, _ := io.ReadAll(l)
		if len(strict) == 0 {
			return
		}
		response, err := http.ReadResponse(bufio.NewReader(bytes.NewReader(strict)), nil)
		if err != nil {
			t.Fatalf("%q became %q: %v", answer, strict, err)
		}
		response.Body.Close()
		parseIssuers(answer)
	})
}
