package console

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/gateway/internal/core"
)

// visit is one request to the console.
type visit struct {
	*console
	w     http.ResponseWriter
	r     *http.Request
	ctx   context.Context
	route route

	who core.Caller
	// name is the account's. It is empty until the visitor is known.
	name string
	// problem is why the form that was sent failed.
	problem *fault.Error
	// refill says that the page is to show what the form that was sent held.
	refill bool
	// known is the account, once a name has been looked up in it.
	known *account.Account
}

type handler func(*visit) error

// serve answers a route, and shows a failure as a page.
func (c *console) serve(at route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		v := &visit{console: c, w: w, r: r, ctx: r.Context(), route: at}
		if err := v.enter(); err != nil && r.Context().Err() == nil {
			v.report(err)
			_ = v.show("problem", nil) // the visitor has left
		}
	})
}

// enter lets in a visitor who has the route's right.
func (v *visit) enter() (err error) {
	isForm := v.route.method == http.MethodPost
	if !v.route.public {
		v.who, v.name, err = v.core.Visitor(v.ctx, v.cookie(sessionCookie))
	}
	switch {
	case fault.Is(err, fault.Unauthorized):
		return v.askToSignIn()
	case err != nil:
		return err
	case isForm:
		return v.receiveForm()
	case v.route.public:
	case v.who.May(v.route.right) != nil:
		return v.who.May(v.route.right)
	}
	return v.attempt()
}

// askToSignIn sends a stranger to sign in, and afterwards back to the page that they were on.
func (v *visit) askToSignIn() error {
	if v.route.method == http.MethodGet {
		return v.goTo("/sign-in?" + url.Values{"next": {strings.TrimPrefix(v.r.URL.RequestURI(), home)}}.Encode())
	}
	// The form is not read, since anyone may have sent it. Its page is known from the browser.
	from, err := url.Parse(v.r.Referer())
	next := ""
	if err == nil && strings.HasPrefix(from.Path, home) {
		next = strings.TrimPrefix(from.RequestURI(), home)
	}
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, core.MaxBody)
	next = cmp.Or(v.r.PostFormValue(pageField), next)
	return v.goTo("/sign-in?" + url.Values{"done": {"signed-out"}, "next": {withQuery(next, "done", "unsent")}}.Encode())
}

// attempt runs the route's handler. If that fails, it shows the form's page again with the cause, and with what was chosen.
func (v *visit) attempt() error {
	err := v.route.handle(v)
	if q, asks := errors.AsType[*question](err); asks {
		return v.showQuestion(q)
	} else if err == nil || v.route.again == nil {
		return err
	}
	v.report(err)
	v.refill = true
	return v.route.again(v)
}

func (v *visit) report(err error) {
	if v.problem = fault.From(err); v.problem.Code.Status() >= http.StatusInternalServerError {
		v.logger.Error("a console request failed", "route", v.r.Pattern, "error", err)
	}
	if v.problem.RetryAfter > 0 {
		v.w.Header().Set("Retry-After", strconv.Itoa(v.problem.RetryAfter))
	}
}

func (v *visit) id() string { return v.r.PathValue("id") }

// goTo leads to a path below /console, so never to another site.
func (v *visit) goTo(path string) error {
	if (!strings.HasPrefix(path, "/") && !strings.HasPrefix(path, "?")) || strings.Contains(strings.Split(path, "?")[0], "..") {
		path = ""
	}
	v.w.Header().Set("Location", home+path)
	v.w.WriteHeader(http.StatusSeeOther)
	return nil
}

// withQuery is an address with one parameter set, or with an empty value removed.
func withQuery(address, name, value string) string {
	path, query, _ := strings.Cut(address, "?")
	values, _ := url.ParseQuery(query) // what cannot be read is left out
	if values.Del(name); value != "" {
		values.Set(name, value)
	}
	return strings.TrimSuffix(path+"?"+values.Encode(), "?")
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
