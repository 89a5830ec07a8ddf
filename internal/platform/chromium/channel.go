package chromium

import (
	"context"
	"encoding/json"
	"errors"
	"maps"

	"github.com/ramtrail/ramtrail/internal/platform/quickjson"
)

// ErrDetached says that a channel's page, frame or worker has gone.
var ErrDetached = errors.New("the page has closed")

// ProtocolError is Chromium's refusal of a command.
type ProtocolError struct {
	Message string `json:"message"`
}

func (e *ProtocolError) Error() string { return e.Message }

// Channel is a DevTools session with the browser, a page, a frame or a worker.
// It does not pass through Playwright, which makes a round trip several times
// shorter and lets commands follow each other without waiting for replies.
type Channel struct {
	pipe   *pipe
	parent *Channel
	id     string
	life   context.Context
	end    context.CancelCauseFunc
	// The pipe's lock guards handlers.
	handlers map[string][]func(json.RawMessage)
}

// Call is a command that has been sent.
type Call struct {
	channel *Channel
	reply   chan message
}

// Child returns the channel of a target that was attached through this one.
func (c *Channel) Child(id string) *Channel {
	p := c.pipe
	p.mu.Lock()
	defer p.mu.Unlock()
	if known := p.channels[id]; known != nil {
		return known
	}
	child := &Channel{pipe: p, parent: c, id: id, handlers: map[string][]func(json.RawMessage){}}
	child.life, child.end = context.WithCancelCause(c.life)
	p.channels[id] = child
	context.AfterFunc(child.life, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.channels, id)
		maps.DeleteFunc(p.calls, func(_ int, call *Call) bool { return call.channel == child })
	})
	return child
}

// Attach opens a channel to a target.
func (c *Channel) Attach(ctx context.Context, target string) (*Channel, error) {
	var attached struct{ SessionID string }
	if err := c.Send(ctx, "Target.attachToTarget", map[string]any{"targetId": target, "flatten": true}, &attached); err != nil {
		return nil, err
	}
	return c.Child(attached.SessionID), nil
}

// Detach closes the channel and leaves its target as it is.
func (c *Channel) Detach() {
	c.parent.Start("Target.detachFromTarget", map[string]any{"sessionId": c.id})
}

// Life ends with the channel.
func (c *Channel) Life() context.Context { return c.life }

// On handles an event. Handlers run in order on the goroutine that reads the
// pipe, so they may Start a command but never wait for one.
func (c *Channel) On(event string, handle func(params json.RawMessage)) {
	c.pipe.mu.Lock()
	defer c.pipe.mu.Unlock()
	c.handlers[event] = append(c.handlers[event], handle)
}

func (c *Channel) emit(event string, params json.RawMessage) {
	c.pipe.mu.Lock()
	handlers := c.handlers[event]
	c.pipe.mu.Unlock()
	if event == "Target.attachedToTarget" || event == "Target.detachedFromTarget" {
		var about struct{ SessionID string }
		if quickjson.Unmarshal(params, &about) == nil {
			if child := c.Child(about.SessionID); event == "Target.detachedFromTarget" {
				child.end(ErrDetached)
			}
		}
	}
	for _, handle := range handlers {
		handle(params)
	}
}

// Start sends a command and returns at once. Chromium gets commands in the
// order in which they were started.
func (c *Channel) Start(method string, params map[string]any) *Call {
	p, call := c.pipe, &Call{channel: c, reply: make(chan message, 1)}
	p.mu.Lock()
	p.sent = (p.sent + 1) % firstID
	id, alive := firstID+p.sent, c.life.Err() == nil
	if alive {
		p.calls[id] = call
	}
	p.mu.Unlock()
	data, err := json.Marshal(struct {
		message
		Params map[string]any `json:"params,omitempty"`
	}{message{ID: id, Method: method, SessionID: c.id}, params})
	switch {
	case err != nil:
		p.deliver(message{ID: id, Error: &ProtocolError{err.Error()}})
	case alive:
		p.put(p.queue, data)
	}
	return call
}

// Wait decodes the command's result into out, unless that is nil.
func (c *Call) Wait(ctx context.Context, out any) error {
	var m message
	select {
	case m = <-c.reply:
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-c.channel.life.Done():
		return context.Cause(c.channel.life)
	}
	if m.Error != nil {
		return m.Error
	}
	if out == nil {
		return nil
	}
	return quickjson.Unmarshal(m.Result, out)
}

// Send gives a command and waits for its result.
func (c *Channel) Send(ctx context.Context, method string, params map[string]any, out any) error {
	return c.Start(method, params).Wait(ctx, out)
}
