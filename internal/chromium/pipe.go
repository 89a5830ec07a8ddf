package chromium

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync"

	"github.com/ramtrail/ramtrail/internal/quickjson"
)

const (
	// Our commands count from here and Playwright's from 1, so a reply's id says whose it is.
	firstID   = 1 << 30
	queueSize = 1024
	readSize  = 64 << 10
)

// ErrGone says that Chromium or the Playwright driver has exited.
var ErrGone = errors.New("the browser has gone")

// pipe carries the DevTools protocol to Chromium, for us and for Playwright.
// Unlike a debugging port, it is closed to the machine's other users.
type pipe struct {
	life  context.Context
	end   context.CancelCauseFunc
	queue chan []byte
	// others takes the messages that are Playwright's.
	others chan []byte

	mu       sync.Mutex
	sent     int
	calls    map[int]*Call
	channels map[string]*Channel
}

type message struct {
	ID        int             `json:"id,omitempty"`
	Method    string          `json:"method,omitempty"`
	SessionID string          `json:"sessionId,omitempty"`
	Params    json.RawMessage `json:"params,omitempty"`
	Result    json.RawMessage `json:"result,omitempty"`
	Error     *ProtocolError  `json:"error,omitempty"`
}

func newPipe(from io.Reader, to io.Writer) *pipe {
	p := &pipe{
		queue: make(chan []byte, queueSize), others: make(chan []byte, queueSize),
		calls: map[int]*Call{}, channels: map[string]*Channel{},
	}
	p.life, p.end = context.WithCancelCause(context.Background())
	go p.read(bufio.NewReaderSize(from, readSize))
	go p.write(to)
	return p
}

// write has a goroutine of its own so that a frozen Chromium blocks no caller.
func (p *pipe) write(to io.Writer) {
	defer p.end(ErrGone)
	for {
		select {
		case data := <-p.queue:
			if _, err := to.Write(append(data, 0)); err != nil {
				return
			}
		case <-p.life.Done():
			return
		}
	}
}

func (p *pipe) put(into chan<- []byte, data []byte) {
	select {
	case into <- data:
	case <-p.life.Done():
	}
}

func (p *pipe) read(from *bufio.Reader) {
	defer p.end(ErrGone)
	for {
		data, err := from.ReadBytes(0)
		if err != nil {
			return
		}
		data = data[:len(data)-1]
		var m message
		if quickjson.Unmarshal(data, &m) != nil || !p.deliver(m) {
			p.put(p.others, data)
		}
	}
}

// deliver reports whether the message is ours.
func (p *pipe) deliver(m message) bool {
	p.mu.Lock()
	call, channel := p.calls[m.ID], p.channels[m.SessionID]
	delete(p.calls, m.ID)
	p.mu.Unlock()
	switch {
	case call != nil:
		call.reply <- m
	case channel != nil && m.Method != "":
		channel.emit(m.Method, m.Params)
	}
	return m.ID >= firstID || channel != nil
}

// browserChannel opens the channel from which all of ours descend. The pipe's
// nameless one is left to Playwright.
func (p *pipe) browserChannel(ctx context.Context) (*Channel, error) {
	root := &Channel{pipe: p, life: p.life}
	var attached struct{ SessionID string }
	if err := root.Send(ctx, "Target.attachToBrowserTarget", nil, &attached); err != nil {
		return nil, err
	}
	return root.Child(attached.SessionID), nil
}
