package driver

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

const (
	largestResult = 8 << 20
	// serialize runs on an expression's value. One that is a function is called, as in Playwright.
	serialize = `async function () { return JSON.stringify(typeof this === "function" ? await this() : this) ?? "null" }`
)

var functionStatement = regexp.MustCompile(`^\s*(async\s+)?function\s*\(`)

func (j *job) extract(ctx context.Context) error {
	var got struct {
		Text   string
		Secret bool
		Target browser.Target
	}
	if j.a.Each != "" {
		return j.extractEach(ctx)
	}
	h, err := j.aim(ctx, func(h handle) (err error) {
		if err = h.call(ctx, "read", j.at(h), &got); err == nil && !got.Secret {
			got.Text, err = between(got.Text, j.a.After, j.a.Before)
			return about(h.name, err)
		}
		return err
	})
	if err != nil {
		return err
	}
	if got.Secret && got.Text != "" {
		got.Text = browser.Mask
	}
	j.operated(h, got.Target)
	text, err := json.Marshal(got.Text)
	if err != nil {
		return err
	}
	return j.setResult(text)
}

func (j *job) setResult(result []byte) error {
	if len(result) > largestResult {
		return fault.New(fault.TooLarge, "the result has %d bytes, and the limit is %d", len(result), largestResult)
	}
	if !json.Valid(result) {
		return fault.New(fault.ActionFailed, "the result is not JSON: the page has replaced JSON.stringify")
	}
	j.result.Answer.Result = result
	return nil
}

// evaluate runs the caller's script in the page's own world.
func (j *job) evaluate(ctx context.Context) error {
	top, err := j.top(ctx)
	if err == nil {
		err = top.world().call(ctx, "begin", j.number, nil)
	}
	if err != nil {
		return err
	}
	budget := ctx
	if j.a.TimeoutMS != nil {
		var cancel context.CancelFunc
		budget, cancel = context.WithTimeout(ctx, j.timeout())
		defer cancel()
	}
	j.dispatch(top.path...)
	result, err := j.tab.evaluate(budget, j.a.Expression)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return fault.New(fault.ActionTimeout, "the expression gave no value within %v", j.timeout())
	}
	if err != nil {
		return err
	}
	return j.setResult(result)
}

func (t *tab) evaluate(ctx context.Context, expression string) ([]byte, error) {
	if functionStatement.MatchString(expression) {
		expression = "(" + strings.TrimRight(expression, "; \t\r\n") + "\n)"
	}
	run := func(method string, p params) (e evaluation, err error) {
		p["awaitPromise"] = true
		if err := t.send(ctx, method, p, &e); err != nil {
			return evaluation{}, err
		}
		if err := e.thrown(); err != nil {
			cause, _, _ := strings.Cut(err.Error(), "\n    at ")
			return e, fault.New(fault.ActionFailed, "the expression threw %s", cause).Advise("Correct the expression.")
		}
		return e, nil
	}
	e, err := run("Runtime.evaluate", params{"expression": expression})
	switch {
	case err != nil:
		return nil, err
	case e.Result.ObjectID == "" && e.Result.Value == nil:
		return []byte("null"), nil
	case e.Result.ObjectID == "":
		return e.Result.Value, nil
	}
	defer t.cdp.Start("Runtime.releaseObject", params{"objectId": e.Result.ObjectID})
	encoded, err := run("Runtime.callFunctionOn", params{"objectId": e.Result.ObjectID, "functionDeclaration": serialize})
	if err != nil {
		return nil, err
	}
	var text string
	err = json.Unmarshal(encoded.Result.Value, &text)
	return []byte(text), err
}
