// Package devtools makes calls to Chromium, by the DevTools protocol or through
// Playwright, that end when their caller or their subject does.
package devtools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/ramtrail/ramtrail/internal/platform/chromium"
	"github.com/ramtrail/ramtrail/internal/platform/quickjson"
)

// Await runs a Playwright call, which knows no context and never returns on a
// hung page, until the caller's context or the life of its subject ends. An
// abandoned call returns when its session is closed.
func Await(ctx, life context.Context, call func() error) error {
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

// Fetch is Await for a call that gives a value.
func Fetch[T any](ctx, life context.Context, call func() (T, error)) (T, error) {
	var got, none T
	err := Await(ctx, life, func() (err error) {
		got, err = call()
		return err
	})
	if err != nil {
		return none, err
	}
	return got, nil
}

// Send gives one DevTools command, and decodes its result into out unless that is nil.
func Send(ctx, life context.Context, cdp *chromium.Channel, method string, p map[string]any, out any) error {
	if err := cmp.Or(context.Cause(life), ctx.Err()); err != nil {
		return err
	}
	return Outcome(ctx, life, cdp.Start(method, p), out)
}

// Outcome waits for a command that has been started.
func Outcome(ctx, life context.Context, call *chromium.Call, out any) error {
	both, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(life, cancel)()
	if err := call.Wait(both, out); err != nil {
		return cmp.Or(context.Cause(life), ctx.Err(), err)
	}
	return nil
}

// On handles a DevTools event. Handlers never wait for the browser.
func On[Event any](cdp *chromium.Channel, name string, handle func(Event)) {
	cdp.On(name, func(raw json.RawMessage) {
		var event Event
		if quickjson.Unmarshal(raw, &event) == nil {
			handle(event)
		}
	})
}
