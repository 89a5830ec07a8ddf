package driver

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/action"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
)

// expect waits until the page is as a step describes it. If it never is, the error has what the page says instead.
func (j *job) expect(ctx context.Context) error {
	err := j.patiently(ctx, func() error {
		top, err := j.top(ctx)
		if err != nil {
			return err
		}
		if address := read(j.s, func() string { return j.tab.url }); j.a.URL != "" && !isAt(address, j.a.URL) {
			return fault.New(fault.TargetNotFound, "the page is at %s, and not at %s", j.s.show(address, longestLabel), j.a.URL)
		}
		if !j.a.Located() {
			return nil
		}
		return j.expectElement(ctx, top)
	})
	if !fault.Is(err, fault.TargetNotFound) {
		return err
	}
	var said string
	if top, lost := j.top(ctx); lost == nil && top.world().call(ctx, "siteMessage", nil, &said) == nil && said != "" {
		return fault.New(fault.ExpectationFailed, "%v. The page says: %q", err, j.s.show(said, longestError/2))
	}
	return fault.New(fault.ExpectationFailed, "%v", err)
}

// isAt takes a pattern as a step's sends do, or else a part of an address.
func isAt(address, pattern string) bool {
	if !strings.Contains(pattern, "#") {
		address, _, _ = strings.Cut(address, "#")
	}
	if strings.HasPrefix(pattern, "/") || strings.HasPrefix(pattern, "http") || strings.Contains(pattern, "*") {
		return action.Matches(browser.Write{URL: pattern}, "", address) || address == pattern+"/"
	}
	return strings.Contains(address, pattern)
}

func (j *job) expectElement(ctx context.Context, top place) error {
	expected := struct {
		browser.Locator
		State string  `json:"state"`
		Value *string `json:"value,omitempty"`
	}{Locator: j.a.Locator, State: cmp.Or(j.a.State, "visible")}
	if j.a.Value != nil {
		if expected.Value = new(string(j.a.Value)); j.a.Value[0] == '"' {
			_ = json.Unmarshal(j.a.Value, expected.Value) // It is a JSON string.
		}
	}
	absent := expected.State == "hidden" || expected.State == "detached"
	p, err := j.enterFrame(ctx, j.a.Frame)
	if err != nil && (!absent || !fault.Is(err, fault.TargetNotFound)) {
		return err
	} else if err != nil {
		return nil
	}
	var difference string
	if err := j.queryWith(ctx, p, "differs", j.a.Locator, expected, &difference); err != nil || difference == "" {
		return about(describe(j.a.Locator), err)
	}
	// Words are the page's, whichever of its frames shows them.
	if j.a.Text != "" && j.a.Frame == "" && !absent {
		for _, inner := range j.placesFrom(ctx, top)[1:] {
			other := difference
			if inner.world().ask(ctx, "differs", expected, &other) == nil && other == "" {
				return nil
			}
		}
	}
	return fault.New(fault.TargetNotFound, "%s %s", describe(j.a.Locator), difference)
}
