package driver

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/mxschmitt/playwright-go"
)

var (
	errDisconnected = errors.New("the browser has gone")
	errClosed       = errors.New("the session is closed")
	errTabClosed    = errors.New("the tab has closed")
	errTabCrashed   = errors.New("the tab has crashed")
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
func send(ctx, life context.Context, cdp playwright.CDPSession, method string, p params, out any) error {
	if p == nil {
		p = params{}
	}
	result, err := fetch(ctx, life, func() (any, error) { return cdp.Send(method, p) })
	if err != nil || out == nil {
		return err
	}
	return recode(result, out)
}

func recode(from, into any) error {
	data, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// on handles a DevTools event. Handlers run in order on Playwright's one
// reading goroutine, so they never wait for the browser.
func on[Event any](cdp playwright.CDPSession, name string, handle func(Event)) {
	cdp.On(name, func(raw any) {
		var event Event
		if recode(raw, &event) == nil {
			handle(event)
		}
	})
}

// point is a place in a viewport, in CSS pixels.
type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}
