package chromium

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A page decides how long Chromium's messages are: 40 MB of zeros in a request
// become an event of 290 MB. Playwright hangs up on a message over 256 MB and
// Chromium on one over 100 MB, and either would end every session.
const (
	largestMessage = 96 << 20
	// Once an event has wholeEvent bytes, each string in it is cut to clippedString.
	wholeEvent    = 8 << 20
	clippedString = 256 << 10
	// tailSize is room for the session id with which a message ends.
	tailSize = 128
)

var errTooLarge = &ProtocolError{fmt.Sprintf("the page's answer is over the limit of %d MB", largestMessage>>20)}

// TooLarge reports whether a command, ours or Playwright's, failed for the size of its reply.
func TooLarge(err error) bool {
	return err != nil && strings.Contains(err.Error(), errTooLarge.Message)
}

var (
	replyID     = regexp.MustCompile(`^\{"id":(\d+),`)
	lastSession = regexp.MustCompile(`"sessionId":"(\w+)"\}$`)
)

type message struct {
	ID        int             `json:"id,omitempty"`
	Method    string          `json:"method,omitempty"`
	SessionID string          `json:"sessionId,omitempty"`
	Params    json.RawMessage `json:"params,omitempty"`
	Result    json.RawMessage `json:"result,omitempty"`
	Error     *ProtocolError  `json:"error,omitempty"`
}

// readMessage returns the next message within the limits. An event that is too
// large even when clipped is passed over, and such a reply becomes a refusal.
func readMessage(from *bufio.Reader) ([]byte, error) {
	for {
		var g gathering
		for whole := false; !whole; {
			piece, err := from.ReadSlice(0)
			if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
				return nil, err
			}
			if piece, whole = bytes.CutSuffix(piece, []byte{0}); whole && g.kept == nil {
				return bytes.Clone(piece), nil
			}
			g.add(piece)
		}
		if len(g.kept) <= largestMessage {
			return g.kept, nil
		}
		if g.id != "" {
			return refusal(g.id, g.tail)
		}
	}
}

func refusal(id string, tail []byte) (_ []byte, err error) {
	m := message{Error: errTooLarge}
	if m.ID, err = strconv.Atoi(id); err != nil {
		return nil, err
	}
	if session := lastSession.FindSubmatch(tail); session != nil {
		m.SessionID = string(session[1])
	}
	if m.ID < firstID {
		// Playwright passes on the words of an exception, but takes an error for a navigation.
		m.Error, m.Result = nil, fmt.Appendf(nil, `{"exceptionDetails":{"text":%q}}`, errTooLarge.Message)
	}
	return json.Marshal(m)
}

// gathering is a long message as far as it has come.
type gathering struct {
	kept, tail []byte
	// id is a reply's. An event has none.
	id string

	// quoted says that a string is open, and length how many characters it has had.
	quoted bool
	length int
	// escape is how many bytes of an escape sequence are to come, or -1 before its letter.
	escape   int
	clipping bool
}

func (g *gathering) add(piece []byte) {
	if g.kept == nil {
		if id := replyID.FindSubmatch(piece); id != nil {
			g.id = string(id[1])
		}
	}
	g.tail = slices.Concat(last(g.tail, tailSize), last(piece, tailSize))
	switch {
	case len(g.kept) > largestMessage:
	case g.id != "":
		g.kept = append(g.kept, piece...)
	default:
		for _, b := range piece {
			if g.step(b); !g.clipping {
				g.kept = append(g.kept, b)
			}
		}
	}
}

// step follows the JSON by one byte, so that clipping never begins inside an escape sequence.
func (g *gathering) step(b byte) {
	switch {
	case g.escape < 0 && b == 'u':
		g.escape = 4
	case g.escape < 0:
		g.escape = 0
	case g.escape > 0:
		g.escape--
	case b == '"':
		g.quoted, g.length, g.clipping = !g.quoted, 0, false
	case g.quoted:
		if b == '\\' {
			g.escape = -1
		}
		g.length++
		g.clipping = len(g.kept) >= wholeEvent && g.length > clippedString
	}
}

func last(data []byte, n int) []byte { return data[max(0, len(data)-n):] }
