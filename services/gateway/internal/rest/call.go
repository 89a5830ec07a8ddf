package rest

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

// writeLimit is how long a reader may take over one answer, or one page of a stream.
const writeLimit = 2 * time.Minute

// call is a request whose key is known.
type call struct {
	echo.Context
	ctx context.Context
	who core.Caller
}

// id is the one variable in the route's path. Echo leaves it escaped if the path has a raw form.
func (c call) id() string {
	value := c.ParamValues()[0]
	if plain, err := url.PathUnescape(value); err == nil && c.Request().URL.RawPath != "" {
		return plain
	}
	return value
}

func (c call) allowWriting() {
	_ = http.NewResponseController(c.Response().Writer).SetWriteDeadline(time.Now().Add(writeLimit)) // the write reports a dead connection
}

func (c call) send(status int, body any) error {
	c.allowWriting()
	c.Response().Header().Set("Content-Type", "application/json")
	c.Response().WriteHeader(status)
	encoder := json.NewEncoder(c.Response())
	encoder.SetEscapeHTML(false)
	return encoder.Encode(body)
}

// reply returns a function that sends what a method of the core returned.
func (c call) reply(status int) func(any, error) error {
	return func(body any, err error) error {
		if err != nil {
			return err
		}
		if run, ok := body.(api.RunAnswer); ok && run.Duplicate {
			return c.send(http.StatusOK, body)
		}
		return c.send(status, body)
	}
}

func (c call) ok(body any, err error) error      { return c.reply(http.StatusOK)(body, err) }
func (c call) created(body any, err error) error { return c.reply(http.StatusCreated)(body, err) }
func (c call) done(err error) error              { return c.ok(api.Done{OK: true}, err) }

// taking makes a handler that is given the request's JSON body.
func taking[Body any](handle func(call, Body) error) func(call) error {
	return func(c call) error {
		data, err := io.ReadAll(http.MaxBytesReader(c.Response().Writer, c.Request().Body, core.MaxBody))
		if err != nil {
			return unread(err, "the body is larger than 1 MB")
		}
		var body Body
		if err := core.Decode(data, &body); err != nil {
			return err
		}
		if err := c.mergeKey(&body); err != nil {
			return err
		}
		return handle(c, body)
	}
}

func unread(err error, tooLarge string) error {
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return fault.New(fault.TooLarge, "%s", tooLarge)
	}
	return fault.New(fault.InvalidRequest, "the body cannot be read: %.200s", err)
}

// mergeKey lets the Idempotency-Key header stand for the field of a body that has one.
func (c call) mergeKey(body any) error {
	header := c.Request().Header.Get("Idempotency-Key")
	field := new(header)
	switch b := body.(type) {
	case *api.RunRequest:
		field = &b.IdempotencyKey
	case *api.ContinueRequest:
		field = &b.IdempotencyKey
	case *api.BatchRequest:
		field = &b.IdempotencyKey
	case *api.TriggerRequest:
		field = &b.IdempotencyKey
	case *api.GrantRequest:
		field = &b.IdempotencyKey
	}
	if *field == "" {
		*field = header
	} else if header != "" && header != *field {
		return fault.New(fault.InvalidRequest, "the Idempotency-Key header and idempotency_key differ")
	}
	return nil
}

// query reads a request's parameters, and keeps the first that was wrong.
type query struct {
	url.Values
	err error
}

func (c call) query() *query { return &query{Values: c.QueryParams()} }

func parse[T any](q *query, name, kind string, read func(string) (T, error)) (value T) {
	text := strings.TrimSpace(q.Get(name))
	if text == "" {
		return value
	}
	value, err := read(text)
	if err != nil && q.err == nil {
		q.err = fault.New(fault.InvalidRequest, "%s must be %s, not %.40q", name, kind, text)
	}
	return value
}

func (q *query) whole(name string) int { return parse(q, name, "a whole number", strconv.Atoi) }

// limit turns a zero, which would mean the default, into a value that the core refuses.
func (q *query) limit() int {
	if n := q.whole("limit"); n != 0 || strings.TrimSpace(q.Get("limit")) == "" {
		return n
	}
	return -1
}

func (q *query) wait() float64 {
	return parse(q, "wait", "a number of seconds", func(text string) (float64, error) { return strconv.ParseFloat(text, 64) })
}

func (q *query) time(name string) time.Time {
	return parse(q, name, "a time such as 2030-01-31T09:00:00Z", func(text string) (time.Time, error) {
		// The plus sign of an offset arrives as a space unless it was escaped.
		return time.Parse(time.RFC3339, strings.ToUpper(strings.ReplaceAll(text, " ", "+")))
	})
}
