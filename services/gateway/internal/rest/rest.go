// Package rest is the gateway's HTTP surface: the REST routes, and the way to its other doors.
package rest

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/ramtrail/ramtrail/internal/ops/upkeep"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/schemas"
	"github.com/ramtrail/ramtrail/services/gateway/internal/browserapi"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
	"github.com/ramtrail/ramtrail/services/gateway/internal/mcp"
	"github.com/ramtrail/ramtrail/services/gateway/internal/oauth"
)

// Doors are what the routes lead to.
type Doors struct {
	Core    *core.Core
	Browser *browserapi.API
	MCP     *mcp.Server
	// Console serves /console and all below it.
	Console http.Handler
	// OAuth serves all below /oauth and /.well-known.
	OAuth http.Handler
}

type router struct {
	Doors
	echo   *echo.Echo
	logger *slog.Logger
	// stalled says why the log takes no writes, if it does not.
	stalled func() error
}

// New makes the handler of every route.
func New(n *node.Node, d Doors) *echo.Echo {
	r := router{Doors: d, echo: echo.New(), logger: n.Logger, stalled: n.Stalled}
	r.echo.HTTPErrorHandler = r.fail
	r.echo.Use(drainRefused, guard)
	r.echo.GET("/healthz", echo.WrapHandler(upkeep.Alive()))
	r.echo.GET("/readyz", echo.WrapHandler(upkeep.Ready(n)))
	r.echo.GET("/metrics", echo.WrapHandler(upkeep.Metrics(n)))
	for path, document := range map[string][]byte{"/api/openapi.json": schemas.OpenAPI, "/api/browser.openapi.json": schemas.BrowserOpenAPI} {
		r.echo.GET(path, func(c echo.Context) error { return c.JSONBlob(http.StatusOK, document) })
	}
	r.runs()
	r.recipes()
	r.batches()
	r.schedules()
	r.account()
	r.sites()
	r.admin()
	for _, path := range []string{"/api/browser", "/api/browser.php"} {
		r.echo.Match([]string{http.MethodGet, http.MethodPost}, path, r.keyed(core.Browse, func(c call) error {
			r.Browser.Serve(c.Response(), c.Request(), browserapi.Caller{Account: c.who.Account, Key: c.who.Key})
			return nil
		}))
	}
	r.echo.Any("/mcp", r.keyed(core.Observe, func(c call) error {
		r.MCP.Serve(c.Response(), c.Request(), c.who)
		return nil
	}))
	r.echo.Any("/oauth/*", echo.WrapHandler(d.OAuth))
	r.echo.Any("/.well-known/*", echo.WrapHandler(d.OAuth))
	r.echo.GET("/", func(c echo.Context) error { return c.Redirect(http.StatusFound, "/console") })
	r.echo.Any("/console", echo.WrapHandler(d.Console))
	r.echo.Any("/console/*", echo.WrapHandler(d.Console))
	return r.echo
}

// guard gives every answer safe headers, and turns a panic into a failure of that request alone.
func guard(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		defer func() {
			if cause := recover(); cause == http.ErrAbortHandler { //nolint:errorlint // net/http compares it so
				panic(cause)
			} else if cause != nil {
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
		}()
		c.Response().Header().Set("X-Content-Type-Options", "nosniff")
		c.Response().Header().Set("Cache-Control", "no-store")
		return next(c)
	}
}

// keyed lets through a key that has a right, before anything of the request is read.
func (r router) keyed(right core.Right, handle func(call) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		// Room is kept back for a cancel.
		if err := r.stalled(); err != nil && c.Request().Method != http.MethodGet && c.Path() != "/api/runs/:id/cancel" {
			return err
		}
		scheme, secret, _ := strings.Cut(strings.TrimSpace(c.Request().Header.Get("Authorization")), " ")
		if scheme != "" && !strings.EqualFold(scheme, "Bearer") {
			return fault.New(fault.Unauthorized, "the Authorization header does not begin with Bearer")
		}
		who, err := r.Core.Authenticate(c.Request().Context(), strings.TrimSpace(secret))
		if err == nil {
			err = who.May(right)
		}
		if err != nil {
			return err
		}
		return handle(call{Context: c, ctx: c.Request().Context(), who: who})
	}
}

// fail answers in the one shape of every error.
func (r router) fail(err error, c echo.Context) {
	request := c.Request()
	switch {
	case errors.Is(err, echo.ErrNotFound):
		err = fault.New(fault.NotFound, "there is no route %.200q", request.URL.Path).Advise("See /api/openapi.json for the routes.")
	case errors.Is(err, echo.ErrMethodNotAllowed):
		err = fault.New(fault.MethodNotAllowed, "%s does not take %.20s", c.Path(), request.Method)
	case fault.Is(err, fault.Unavailable) && r.stalled() != nil:
		err = errors.Join(r.stalled(), err)
	case errors.Is(request.Context().Err(), context.Canceled):
		return
	}
	failure := fault.From(err)
	status := failure.Code.Status()
	if status >= http.StatusInternalServerError {
		r.logger.Error("a request failed", "method", request.Method, "route", c.Path(), "id", c.Param("id"), "error", err)
	}
	if c.Response().Committed {
		return
	}
	if failure.RetryAfter > 0 {
		c.Response().Header().Set("Retry-After", strconv.Itoa(failure.RetryAfter))
	}
	if status == http.StatusUnauthorized && c.Path() == "/mcp" {
		c.Response().Header().Set("WWW-Authenticate", `Bearer resource_metadata="`+r.Core.PublicURL+oauth.ResourceMetadata+`"`)
	} else if status == http.StatusUnauthorized {
		c.Response().Header().Set("WWW-Authenticate", "Bearer")
	}
	_ = call{Context: c}.send(status, api.Failure{Error: *failure}) // the caller has gone
}
