package driver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/ramtrail/ramtrail/internal/platform/chromium"
	"github.com/ramtrail/ramtrail/internal/platform/quickjson"
)

var (
	errClosed    = errors.New("the session is closed")
	errTabClosed = chromium.ErrDetached
	errCrashed   = errors.New("the page has crashed")
	// errLeft says that a document was replaced, or is about to be.
	errLeft = errors.New("the page is going to another document")
)

// params are a protocol command's parameters, or a page call's.
type params = map[string]any

// await runs a Playwright call, which knows no context and never returns on a
// hung page, until the caller's context or the life of its subject ends. An
// abandoned call returns when its session is closed.
func await(ctx, life context.Context, call func() error) error {
	if err := errors.Join(context.Cause(life), ctx.Err()); err != nil {
		return err
	}
	done := make(chan error, 1)
	go func() { done <- call() }()
	select {
	case err := <-done:
		if err != nil && life.Err() != nil {
			return context.Cause(life)
		}
		return err
	case <-ctx.Done():
		return ctx.Err()
	case <-life.Done():
		return context.Cause(life)
	}
}

// fetch is await for a call that gives a value.
func fetch[T any](ctx, life context.Context, call func() (T, error)) (T, error) {
	var got, none T
	err := await(ctx, life, func() (err error) {
		got, err = call()
		return err
	})
	if err != nil {
		return none, err
	}
	return got, nil
}

// send gives one DevTools command, and decodes its result into out unless that is nil.
func send(ctx, life context.Context, cdp *chromium.Channel, method string, p params, out any) error {
	if err := cmp.Or(context.Cause(life), ctx.Err()); err != nil {
		return err
	}
	return outcomeOf(ctx, life, cdp.Start(method, p), out)
}

func outcomeOf(ctx, life context.Context, call *chromium.Call, out any) error {
	both, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(life, cancel)()
	if err := call.Wait(both, out); err != nil {
		return cmp.Or(context.Cause(life), ctx.Err(), err)
	}
	return nil
}

// on handles a DevTools event. Handlers never wait for the browser.
func on[Event any](cdp *chromium.Channel, name string, handle func(Event)) {
	cdp.On(name, func(raw json.RawMessage) {
		var event Event
		if quickjson.Unmarshal(raw, &event) == nil {
			handle(event)
		}
	})
}

// point is a place in a viewport, in CSS pixels.
type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}
