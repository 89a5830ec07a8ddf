package chromium

import (
	"bufio"
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/ramtrail/ramtrail/internal/platform/quickjson"
)

const (
	// Our commands count from here and Playwright's from 1, so a reply's id says whose it is.
	firstID   = 1 << 30
	queueSize = 1024
	readSize  = 64 << 10
)

// These say why a Process's life has ended.
var (
	errStopped      = errors.New("the browser has gone: it was stopped")
	errChromiumGone = errors.New("the browser has gone: Chromium exited")
	errZygoteGone   = errors.New("the browser has gone: Chromium lost its zygote process")
	errDriverGone   = errors.New("the browser has gone: the Playwright driver hung up")
)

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
	defer p.end(errChromiumGone)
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
	defer p.end(errChromiumGone)
	for {
		data, err := readMessage(from)
		if err != nil {
			return
		}
		var m message
		if quickjson.Unmarshal(data, &m) != nil || (!p.deliver(m) && !slices.Contains(spared, m.Method)) {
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
