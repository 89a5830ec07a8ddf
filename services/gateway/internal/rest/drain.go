package rest

import (
	"io"
	"net/http"

	"github.com/labstack/echo/v4"
)

// longestDrain is how much of a body that is too large is read and thrown away.
const longestDrain = 256 << 20

// drainRefused reads the rest of a body that was refused as too large. Many clients read nothing until they have
// sent all, and would see a reset connection in place of the 413. One that asked first is listening already.
func drainRefused(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		body := c.Request().Body
		if err := next(c); err != nil {
			c.Error(err)
		}
		if c.Response().Status == http.StatusRequestEntityTooLarge && c.Request().Header.Get("Expect") == "" {
			_, _ = io.CopyN(io.Discard, body, longestDrain) // the answer is the same however this ends
		}
		return nil
	}
}
