package upstream

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/http/httptrace"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"

	"golang.org/x/net/http/httpguts"
)

// MaxHead bounds an answer's status line and headers, in bytes.
const MaxHead = 1 << 20

// errMalformed is an answer that Chromium would refuse too.
var errMalformed = errors.New("its answer is not valid HTTP")

// statusLine allows what Chromium allows: four stray bytes before it, any case, and no status at all, which means 200.
var statusLine = regexp.MustCompile(`(?is)^.{0,4}?http(?:/(\d)\.(\d))?\S*(?:\s+(\d+))?`)

// lenient is an HTTP/1.1 connection that rewrites a site's answers into the strict form that Go's
// client reads. Each answer is framed here alone, so the two cannot disagree on where it ends.
type lenient struct {
	net.Conn
	from *bufio.Reader
	// method is that of the request whose answer is awaited.
	method atomic.Pointer[string]
	// answered says that the last head was a final one.
	answered bool
	// ready is what has been rewritten, and is followed by passing bytes that need no rewriting.
	ready   bytes.Buffer
	passing int64
	// next reads whatever comes after those.
	next func() error
	// room is what is left of MaxHead.
	room int
}

func newLenient(conn net.Conn) *lenient {
	l := &lenient{Conn: conn, from: bufio.NewReader(conn)}
	l.next = l.head
	return l
}

// expecting tells the connection that a request gets of its method, on which the answer's framing depends.
func expecting(method string) *httptrace.ClientTrace {
	return &httptrace.ClientTrace{GotConn: func(got httptrace.GotConnInfo) {
		if l, ok := got.Conn.(*lenient); ok {
			l.method.Store(&method)
		}
	}}
}

func (l *lenient) Read(p []byte) (int, error) {
	for l.ready.Len() == 0 && l.passing == 0 {
		l.room = MaxHead
		if err := l.next(); err != nil {
			l.ready.Reset()
			l.next = func() error { return err }
			return 0, err
		}
	}
	if l.ready.Len() > 0 {
		return l.ready.Read(p)
	}
	n, err := l.from.Read(p[:min(int64(len(p)), l.passing)])
	l.passing -= int64(n)
	return n, err
}

// line reads up to a line feed, whether or not a carriage return stands before it.
func (l *lenient) line() (string, error) {
	var line []byte
	for {
		part, err := l.from.ReadSlice('\n')
		if l.room -= len(part); l.room < 0 {
			return "", errMalformed
		}
		if line = append(line, part...); !errors.Is(err, bufio.ErrBufferFull) {
			return string(bytes.TrimRight(line, "\r\n")), err
		}
	}
}

func (l *lenient) head() error {
	// What came with the last answer, before this request was sent, cannot be the answer to it.
	if stale, _ := l.from.Peek(l.from.Buffered()); l.answered && len(bytes.Trim(stale, "\r\n")) > 0 {
		return io.EOF
	}
	for next, err := l.from.Peek(1); err != nil || next[0] == '\r' || next[0] == '\n'; next, err = l.from.Peek(1) {
		if l.room--; err != nil {
			return err
		} else if l.room < 0 {
			return errMalformed
		}
		_, _ = l.from.Discard(1) // It has been seen.
	}
	method := l.method.Load()
	if method == nil {
		return io.EOF // More than was asked for: the connection cannot be used again.
	}
	first, err := l.line()
	parts := statusLine.FindStringSubmatch(first)
	if parts == nil {
		return errMalformed
	} else if err != nil {
		return err
	}
	version, status := "1.0", http.StatusOK
	if parts[1]+parts[2] >= "11" {
		version = "1.1"
	}
	if parts[3] != "" {
		if status, _ = strconv.Atoi(parts[3]); status < 100 || status > 999 {
			return errMalformed
		}
	}
	fmt.Fprintf(&l.ready, "HTTP/%s %d %s\r\n", version, status, http.StatusText(status))
	length, chunked, err := l.headers()
	if err != nil {
		return err
	}
	if status >= http.StatusOK {
		l.method.Store(nil)
	}
	l.answered = status >= http.StatusOK
	chunked = chunked && version == "1.1"
	if length >= 0 && !chunked {
		fmt.Fprintf(&l.ready, "Content-Length: %d\r\n", length)
	}
	switch {
	case status == http.StatusSwitchingProtocols:
		l.passing = math.MaxInt64
	case status < http.StatusOK || status == http.StatusNoContent || status == http.StatusNotModified || *method == http.MethodHead:
	case chunked:
		l.ready.WriteString("Transfer-Encoding: chunked\r\n")
		l.next = l.chunk
	case length >= 0:
		l.passing = length
	default:
		l.ready.WriteString("Connection: close\r\n")
		l.passing = math.MaxInt64
	}
	l.ready.WriteString("\r\n")
	return nil
}

// headers copies those that are sound, but for the framing. A length that is absent or no number is -1.
func (l *lenient) headers() (length int64, chunked bool, err error) {
	lines, err := l.unfolded()
	length = -1
	var lengths []string
	for _, line := range lines {
		name, value, found := strings.Cut(line, ":")
		name, value = strings.TrimRight(name, " \t"), strings.Trim(value, " \t")
		switch {
		case !found || !httpguts.ValidHeaderFieldName(name):
		case strings.EqualFold(name, "Transfer-Encoding"):
			chunked = chunked || httpguts.HeaderValuesContainsToken([]string{value}, "chunked")
		case strings.EqualFold(name, "Content-Length"):
			lengths = append(lengths, strings.Split(value, ",")...)
		case strings.EqualFold(name, "Trailer"):
		case httpguts.ValidHeaderFieldValue(value):
			l.ready.WriteString(name + ": " + value + "\r\n")
		case !strings.EqualFold(name, "Set-Cookie"): // Chromium drops a cookie with a control byte too.
			l.ready.WriteString(name + ": " + controlBytes.ReplaceAllString(value, " ") + "\r\n")
		}
	}
	for _, each := range lengths {
		if strings.TrimSpace(each) != strings.TrimSpace(lengths[0]) && !chunked {
			return 0, false, errMalformed
		}
		if n, bad := strconv.ParseUint(strings.TrimSpace(each), 10, 63); bad == nil {
			length = int64(n)
		}
	}
	return length, chunked, err
}

var controlBytes = regexp.MustCompile(`[\x00-\x1f\x7f]`)

// unfolded reads the lines up to an empty one. One that begins with a space goes on from the one before.
func (l *lenient) unfolded() ([]string, error) {
	var lines [][]string
	for {
		line, err := l.line()
		if err != nil {
			return nil, err
		} else if line == "" {
			break
		}
		if last := len(lines) - 1; last >= 0 && (line[0] == ' ' || line[0] == '\t') {
			lines[last] = append(lines[last], strings.TrimLeft(line, " \t"))
		} else {
			lines = append(lines, []string{line})
		}
	}
	joined := make([]string, len(lines))
	for i, parts := range lines {
		joined[i] = strings.Join(parts, " ")
	}
	return joined, nil
}

func (l *lenient) chunk() error {
	line, err := l.line()
	if err != nil {
		return err
	}
	digits, _, _ := strings.Cut(line, ";")
	size, err := strconv.ParseUint(strings.TrimSpace(digits), 16, 63)
	if err != nil {
		return errMalformed
	}
	if size > 0 {
		fmt.Fprintf(&l.ready, "%x\r\n", size)
		l.passing, l.next = int64(size), l.chunkEnd
		return nil
	}
	// Pages cannot read trailers, and a site may close in place of the last empty line.
	if _, err := l.unfolded(); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	l.ready.WriteString("0\r\n\r\n")
	l.next = l.head
	return nil
}

func (l *lenient) chunkEnd() error {
	line, err := l.line()
	if err == nil && line != "" {
		return errMalformed
	}
	l.ready.WriteString("\r\n")
	l.next = l.chunk
	return err
}
