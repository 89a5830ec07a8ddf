package gate

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
)

func rewritten(sent string) string {
	d := &disguising{from: bufio.NewReader(strings.NewReader(sent))}
	d.next = d.line
	got, _ := io.ReadAll(d)
	return string(got)
}

func TestOnlyAPathsStrayPercentsAreDisguised(t *testing.T) {
	const body = "GET /% HTTP/1.1\r\n\r\n"
	const requests = "POST /50%[1]s-%%2F%[1]s?q=%% HTTP/1.1\r\nReferer: /%%\r\ncontent-length: %[2]d\r\n\r\n%[3]sGET /%[1]sz HTTP/1.1\r\nUpgrade: websocket\r\n\r\n%[3]s"
	if got, want := rewritten(fmt.Sprintf(requests, "%", len(body), body)), fmt.Sprintf(requests, disguise, len(body), body); got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestLongHeadersPass(t *testing.T) {
	long := strings.Repeat("~", 100_000)
	overEach(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Header.Get("X-Long") == long) }, func(r *rig) {
		for range 2 {
			if got := r.do(r.request("GET", "/", "", "X-Long", long)); got.body != "true" {
				r.Errorf("got %v", got)
			}
		}
	})
}

func FuzzDisguising(f *testing.F) {
	f.Add("POST /% HTTP/1.1\r\nContent-Length: 1\r\n\r\n%")
	f.Add("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\x00\x00\x04\x01\x05\x00\x00\x00\x01\x04\x02/%")
	f.Fuzz(func(t *testing.T, sent string) {
		same := strings.NewReplacer(disguise, "%")
		if got := rewritten(sent); !strings.Contains(sent, "PRI ") && !strings.HasPrefix(same.Replace(sent), same.Replace(got)) {
			t.Errorf("%q became %q", sent, got)
		}
	})
}
