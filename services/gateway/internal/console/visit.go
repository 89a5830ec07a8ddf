package console

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

// maxForm leaves room for a body of the API's largest size, percent-encoded.
const maxForm = 3 * core.MaxBody

// visit is one request to the console.
type visit struct {
	*console
	w   http.ResponseWriter
	r   *http.Request
	ctx context.Context

	who core.Caller
	// name is the account's. It is empty until the visitor is known.
	name string
	// problem is why the form that was sent failed.
	problem *fault.Error
}

type handler func(*visit) error

// open serves anyone, and shows a failure as a page.
func (c *console) open(handle handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := &visit{console: c, w: w, r: r, ctx: r.Context()}
		if err := handle(v); err != nil && v.ctx.Err() == nil {
			v.report(err)
			_ = v.show("problem", nil) // the visitor has left
		}
	})
}

func (v *visit) report(err error) {
	if v.problem = fault.From(err); v.problem.Code.Status() >= http.StatusInternalServerError {
		v.logger.Error("a console request failed", "route", v.r.Pattern, "error", err)
	}
	if v.problem.RetryAfter > 0 {
		v.w.Header().Set("Retry-After", strconv.Itoa(v.problem.RetryAfter))
	}
}

// signedIn sends a stranger to sign in, and afterwards back to the page that they asked for.
func signedIn(handle handler) handler {
	return func(v *visit) (err error) {
		v.who, v.name, err = v.core.Visitor(v.ctx, v.cookie(sessionCookie))
		switch {
		case err == nil:
			return handle(v)
		case !fault.Is(err, fault.Unauthorized):
			return err
		case v.r.Method != http.MethodGet:
			return v.goTo("/sign-in")
		}
		return v.goTo("/sign-in?" + url.Values{"next": {strings.TrimPrefix(v.r.URL.RequestURI(), home)}}.Encode())
	}
}

// form does what a form asks. If that fails, it shows the form's page again with the cause, and with what was typed.
func form(do, again handler) handler {
	return func(v *visit) error {
		v.r.Body = http.MaxBytesReader(v.w, v.r.Body, maxForm)
		err := v.r.ParseForm()
		if _, over := errors.AsType[*http.MaxBytesError](err); over {
			return fault.New(fault.TooLarge, "the form is larger than %d MB", maxForm>>20)
		} else if err != nil {
			return fault.New(fault.InvalidRequest, "the form cannot be read")
		}
		if err = do(v); err == nil {
			return nil
		}
		v.report(err)
		return again(v)
	}
}

func (v *visit) id() string { return v.r.PathValue("id") }

// text is a field as the person meant it, without the space around it or a browser's line ends.
func (v *visit) text(field string) string {
	return strings.TrimSpace(strings.ReplaceAll(v.r.PostFormValue(field), "\r\n", "\n"))
}

func (v *visit) ticked(field string) bool { return v.text(field) != "" }

// number is zero for a field that was left empty.
func (v *visit) number(field, label string) (int, error) {
	if !v.ticked(field) {
		return 0, nil
	}
	n, err := strconv.Atoi(v.text(field))
	if err != nil || n < 1 {
		return 0, fault.New(fault.InvalidRequest, "%s must be a whole number above zero", label)
	}
	return n, nil
}

// goTo leads to a path below /console, so never to another site.
func (v *visit) goTo(path string) error {
	if !strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "?") {
		path = ""
	}
	v.w.Header().Set("Location", home+path)
	v.w.WriteHeader(http.StatusSeeOther)
	return nil
}

// then leads on to a page if err is nil.
func (v *visit) then(path string, err error) error {
	if err != nil {
		return err
	}
	return v.goTo(path)
}

// cookieOf is a cookie that scripts cannot read and other sites cannot post with. Over HTTPS no other host can set it.
func (v *visit) cookieOf(name string) *http.Cookie {
	cookie := &http.Cookie{Name: name, Path: home, HttpOnly: true, SameSite: http.SameSiteLaxMode} //nolint:gosec // plain HTTP is served on loopback alone
	if strings.HasPrefix(v.core.PublicURL, "https://") {
		cookie.Name, cookie.Path, cookie.Secure = "__Host-"+name, "/", true
	}
	return cookie
}

func (v *visit) cookie(name string) string {
	cookie, err := v.r.Cookie(v.cookieOf(name).Name)
	if err != nil {
		return ""
	}
	return cookie.Value
}

// setCookie removes the cookie if its life is negative.
func (v *visit) setCookie(name, value string, life time.Duration) {
	cookie := v.cookieOf(name) //nolint:gosec // as above
	cookie.Value, cookie.MaxAge = value, int(life.Seconds())
	http.SetCookie(v.w, cookie)
}
