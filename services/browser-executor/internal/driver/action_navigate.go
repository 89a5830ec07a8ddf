package driver

import (
	"context"
	"errors"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/browser-executor/internal/driver/devtools"
)

const (
	navigationBudget = 30 * time.Second
	blankPage        = "about:blank"
)

var transientError = regexp.MustCompile(`ERR_(CONNECTION_(RESET|CLOSED|REFUSED|ABORTED)|EMPTY_RESPONSE|NETWORK_CHANGED)`)

// userinfo matches a URL's beginning if a user name or password follows it.
var userinfo = regexp.MustCompile(`^(\w+:)?//[^/\\?#]*@`)

func hasUserinfo(address string) bool { return userinfo.MatchString(address) }

// checkURL lets only web addresses through, and returns the address without
// the white space that a copy brings along.
func checkURL(raw string) (string, error) {
	raw = strings.TrimSpace(raw)
	if raw == blankPage {
		return raw, nil
	}
	// Only the part before the path is parsed: browsers take a stray % further on.
	scheme, rest, _ := strings.Cut(raw, ":")
	if scheme = strings.ToLower(scheme); scheme != "http" && scheme != "https" {
		return "", fault.New(fault.DestinationBlocked, "only URLs that begin with http:// or https:// can be opened")
	}
	authority, slashes := strings.CutPrefix(rest, "//")
	if end := strings.IndexAny(authority, `/\?#`); end >= 0 {
		authority = authority[:end]
	}
	if strings.Contains(authority, "@") {
		return "", fault.New(fault.DestinationBlocked, "a URL may not hold a user name or password")
	}
	if u, err := url.Parse("//" + authority); err != nil || !slashes || u.Hostname() == "" {
		return "", fault.New(fault.InvalidRequest, "the URL has no valid host")
	}
	return raw, nil
}

func (j *job) open(ctx context.Context) error {
	if j.a.URL == "" {
		return nil
	}
	return j.navigate(ctx)
}

// navigate tries a second time after a transient failure. Nothing else is ever repeated.
func (j *job) navigate(ctx context.Context) error {
	address, err := checkURL(j.a.URL)
	if err != nil {
		return err
	}
	if j.a.SignIn && read(j.s, func() bool { return j.tab.signIn.ledTo(address) && !j.tab.posted }) {
		j.result.Answer.Skipped = true
		return nil
	}
	budget, cancel := context.WithTimeout(ctx, navigationBudget)
	defer cancel()
	transient, err := j.goTo(budget, address)
	if transient {
		j.s.update(j.s.activity.begin)
		_, err = j.goTo(budget, address)
	}
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return errors.Join(
			fault.New(fault.ActionTimeout, "the site did not answer within %v", navigationBudget),
			j.tab.stopLoading(ctx))
	}
	return err
}

func (j *job) goTo(ctx context.Context, address string) (transient bool, err error) {
	if address != blankPage && strings.Contains(address, "#") {
		j.armTop(ctx) // The document may stay, and react.
	}
	j.dispatch()
	var outcome struct {
		ErrorText  string
		IsDownload bool
	}
	if err := j.tab.send(ctx, "Page.navigate", params{"url": address}, &outcome); err != nil {
		return false, err
	}
	var failure *fault.Error
	j.s.update(func() {
		a := &j.s.activity
		failure, transient = a.failure, a.transient
		if outcome.IsDownload {
			a.expectDownloads(1, framePatience)
		}
		if strings.Contains(outcome.ErrorText, "ERR_ABORTED") {
			j.tab.navigationOver(j.tab.mainFrame)
		}
	})
	switch {
	case outcome.ErrorText == "" || outcome.IsDownload:
		return false, nil
	case failure != nil:
		return transient, failure
	case strings.Contains(outcome.ErrorText, "ERR_ABORTED"):
		return false, fault.New(fault.NavigationFailed, "the navigation brought no page, so the tab shows what it did before")
	case strings.Contains(outcome.ErrorText, "ERR_HTTP_RESPONSE_CODE_FAILURE"):
		return false, nil // The site answered, with an error status and no body.
	}
	return transientError.MatchString(outcome.ErrorText), fault.New(fault.NavigationFailed, "the page could not be opened: %s", outcome.ErrorText)
}

func (t *tab) stopLoading(ctx context.Context) error {
	defer t.s.update(func() { t.navigationOver(t.mainFrame) })
	return t.send(ctx, "Page.stopLoading", nil, nil)
}

// armTop makes the top document put what it does next down to this action. A
// document that is busy or leaving cannot, and need not.
func (j *job) armTop(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, promisePatience)
	defer cancel()
	if w, err := j.tab.world(ctx, j.tab.mainFrame); err == nil {
		_ = w.call(ctx, "begin", j.number, nil)
	}
}

func (j *job) travel(ctx context.Context) error {
	entry, err := j.tab.historyEntry(ctx, j.a.Verb == browser.Back)
	if err != nil {
		return err
	}
	j.armTop(ctx)
	return j.leaveBy(ctx, "Page.navigateToHistoryEntry", entry)
}

func (j *job) reload(ctx context.Context) error {
	if read(j.s, func() bool { return j.tab.posted }) {
		return fault.New(fault.ActionFailed, "this page answers a form, and a reload would send the form again").
			Advise("Navigate to the page's URL instead.")
	}
	return j.leaveBy(ctx, "Page.reload", nil)
}

// leaveBy gives a command that answers before its navigation has begun.
func (j *job) leaveBy(ctx context.Context, method string, p params) error {
	j.dispatch()
	j.s.update(func() { j.s.activity.navigationRequested(j.tab.mainFrame) })
	return j.tab.send(ctx, method, p, nil)
}

type navigationHistory struct {
	CurrentIndex int
	Entries      []struct {
		ID  int
		URL string
	}
}

func (t *tab) history(ctx context.Context) (history navigationHistory, err error) {
	err = t.send(ctx, "Page.getNavigationHistory", nil, &history)
	return history, err
}

func (t *tab) historyEntry(ctx context.Context, back bool) (params, error) {
	history, err := t.history(ctx)
	if err != nil {
		return nil, err
	}
	at, side := history.CurrentIndex+1, "later"
	if back {
		at, side = history.CurrentIndex-1, "earlier"
	}
	if at < 0 || at >= len(history.Entries) {
		return nil, fault.New(fault.ActionFailed, "this tab has no %s page", side)
	}
	return params{"entryId": history.Entries[at].ID}, nil
}

func (j *job) newTab(ctx context.Context) error {
	if _, err := checkURL(j.a.URL); err != nil && j.a.URL != "" {
		return err
	}
	t, err := j.s.openTab(ctx)
	if err != nil {
		return err
	}
	j.tab = t
	j.dispatch()
	return j.open(ctx)
}

func (j *job) closeTab(ctx context.Context) error {
	j.dispatch()
	t := j.tab
	t.gone(errTabClosed)
	return devtools.Await(ctx, j.s.life, func() error { t.close(); return nil })
}
