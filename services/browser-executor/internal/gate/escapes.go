package gate

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"

	h2 "golang.org/x/net/http2"
	"golang.org/x/net/http2/hpack"
)

// Browsers send a path such as /sale-50%-off as it is, and Go's server refuses it before any
// handler runs. So each stray % is disguised on its way in, and put back before the request is judged.
// The disguise is a character that browsers always escape in a path.
const disguise = "<"

// longestHead bounds a request's line and headers, as the server does.
const longestHead = 2 * http.DefaultMaxHeaderBytes

var (
	percent     = regexp.MustCompile(`%([0-9A-Fa-f]{2})?`)
	errLongHead = errors.New("the request's headers are too long")
)

// disguised is a request's target, or its whole first line, with no stray % before the query.
func disguised(target string) string {
	if !strings.Contains(target, "%") {
		return target
	}
	path, _, _ := strings.Cut(target, "?")
	return percent.ReplaceAllStringFunc(path, func(escape string) string {
		if escape == "%" {
			return disguise
		}
		return escape
	}) + target[len(path):]
}

// undisguising gives a handler each request with the path that the browser sent.
func undisguising(serve http.HandlerFunc) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if u := r.URL; strings.Contains(u.RawPath, disguise) {
			u.Path, u.RawPath = strings.ReplaceAll(u.Path, disguise, "%"), strings.ReplaceAll(u.RawPath, disguise, "%")
			if !strings.HasPrefix(u.RawPath, "//") {
				u.Opaque = u.RawPath
			}
		}
		serve(w, r)
	})
}

// disguisingListener accepts connections whose stray percent signs are disguised.
type disguisingListener struct{ net.Listener }

func (l disguisingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	d := &disguising{Conn: conn, from: bufio.NewReader(conn)}
	d.next = d.line
	return d, nil
}

// disguising is a connection from the browser, in HTTP/1.1 or HTTP/2.
type disguising struct {
	net.Conn
	from *bufio.Reader
	// ready is what has been rewritten, and is followed by passing bytes that need no rewriting.
	ready   bytes.Buffer
	passing int64
	// next reads whatever comes after those.
	next func() error

	// partial is the line read so far. The server interrupts a read, and takes it up again.
	partial []byte
	inHead  bool
	// body is the length of what follows the head.
	body int64

	frames  *h2.Framer
	decoder *hpack.Decoder
	encoder *hpack.Encoder
	block   bytes.Buffer
}

func (d *disguising) Read(p []byte) (int, error) {
	for d.ready.Len() == 0 && d.passing == 0 {
		if err := d.next(); err != nil {
			return 0, err
		}
	}
	if d.ready.Len() > 0 {
		return d.ready.Read(p)
	}
	n, err := d.from.Read(p[:min(int64(len(p)), d.passing)])
	d.passing -= int64(n)
	return n, err
}

// line takes one line of an HTTP/1.1 request's head.
func (d *disguising) line() error {
	part, err := d.from.ReadSlice('\n')
	if d.partial = append(d.partial, part...); len(d.partial) > longestHead {
		return errLongHead
	} else if errors.Is(err, bufio.ErrBufferFull) {
		return nil
	} else if err != nil {
		return err
	}
	line := string(d.partial)
	d.partial = d.partial[:0]
	switch name, value, _ := strings.Cut(line, ":"); {
	case line == "\r\n":
		d.inHead, d.passing, d.body = false, d.body, 0
	case !d.inHead && line == "PRI * HTTP/2.0\r\n":
		d.passing, d.next = int64(len(h2.ClientPreface)-len(line)), d.frame
		d.frames, d.decoder, d.encoder = h2.NewFramer(&d.ready, d.from), hpack.NewDecoder(tableSize, nil), hpack.NewEncoder(&d.block)
	case !d.inHead && strings.HasPrefix(line, http.MethodConnect+" "):
		d.passing = math.MaxInt64
	case !d.inHead:
		d.inHead, line = true, disguised(line)
	case strings.EqualFold(name, "Content-Length"):
		length, _ := strconv.ParseInt(strings.TrimSpace(value), 10, 64) // The server refuses what is no length.
		d.body = max(d.body, length)
	case strings.EqualFold(name, "Upgrade"), strings.EqualFold(name, "Transfer-Encoding"):
		d.body = math.MaxInt64
	}
	d.ready.WriteString(line)
	return nil
}

// HTTP/2's defaults, and the size of a frame's header.
const (
	tableSize   = 4096
	frameSize   = 16 << 10
	frameHeader = 9
)

// frame takes one HTTP/2 frame. Headers are compressed against those before them, so all are written anew.
func (d *disguising) frame() error {
	head, err := d.from.Peek(frameHeader)
	if err != nil {
		return err
	}
	if h2.FrameType(head[3]) != h2.FrameHeaders {
		d.passing = frameHeader + int64(head[0])<<16 + int64(head[1])<<8 + int64(head[2])
		return nil
	}
	var first h2.FrameHeader
	var block []byte
	for ended := false; !ended; {
		frame, err := d.frames.ReadFrame()
		if err != nil {
			return err
		}
		part, ok := frame.(interface {
			HeaderBlockFragment() []byte
			HeadersEnded() bool
		})
		if !ok {
			return io.ErrUnexpectedEOF
		} else if frame.Header().Type == h2.FrameHeaders {
			first = frame.Header()
		}
		if block, ended = append(block, part.HeaderBlockFragment()...), part.HeadersEnded(); len(block) > longestHead {
			return errLongHead
		}
	}
	fields, err := d.decoder.DecodeFull(block)
	if err != nil {
		return err
	}
	for _, field := range fields {
		if field.Name == ":path" {
			field.Value = disguised(field.Value)
		}
		_ = d.encoder.WriteField(field) // A buffer takes all that it is given.
	}
	part := d.block.Next(frameSize)
	err = d.frames.WriteHeaders(h2.HeadersFrameParam{
		StreamID: first.StreamID, BlockFragment: part, EndStream: first.Flags.Has(h2.FlagHeadersEndStream), EndHeaders: d.block.Len() == 0,
	})
	for err == nil && d.block.Len() > 0 {
		part = d.block.Next(frameSize)
		err = d.frames.WriteContinuation(first.StreamID, d.block.Len() == 0, part)
	}
	return err
}
