// Package browserapi is the gateway's side of the browser API. It checks a
// request, commits it to ACTIONS, and answers from what the ledger then holds.
//
// It keeps no state but its rate limits: request ids are in the log, and
// sessions in their executors, so every gateway gives the same answers.
package browserapi

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/ramtrail/ramtrail/internal/store/eventlog"
	"github.com/ramtrail/ramtrail/internal/store/node"
	"github.com/ramtrail/ramtrail/pkg/browser"
	"github.com/ramtrail/ramtrail/pkg/fault"
	"github.com/ramtrail/ramtrail/services/gateway/internal/allowance"
)

// Caller is an authenticated key. The key owns sessions and request ids; its account owns profiles and files.
type Caller struct{ Account, Key string }

// API serves the browser API.
type API struct {
	node  *node.Node
	log   *eventlog.Log
	rates *allowance.Table
}

// New makes the browser API of a gateway.
func New(n *node.Node) *API {
	rates := allowance.New(n.Settings.BrowserAPI.Rate, "this key may send %d browser requests a minute (RAM_BROWSER_RATE)")
	return &API{node: n, log: n.Log.Public(), rates: rates}
}

// Do carries out one action, and returns its answer with the HTTP status that goes with it.
func (b *API) Do(ctx context.Context, caller Caller, a browser.Action) (browser.Answer, int) {
	if err := b.rates.Take(caller.Key); err != nil {
		return present(refusal(err), a)
	}
	if err := a.Validate(); err != nil {
		return present(refusal(err), a)
	}
	perform := b.request
	if a.Verb == browser.Sessions {
		perform = b.list
	}
	answer, err := perform(ctx, caller, a)
	if err != nil {
		answer = refusal(err)
		if errors.Is(err, errInDoubt) {
			answer.Rejected, answer.Uncertain = false, true
		}
		if ctx.Err() == nil && (answer.Uncertain || answer.Code.Status() == fault.Internal.Status()) {
			b.node.Logger.Error("a browser request failed", "action", a.Verb, "key", caller.Key, "error", err)
		}
	}
	if answer.ActionOK && cmp.Or(answer.Verb, a.Verb) == browser.Takeover {
		base := cmp.Or(b.node.Settings.Gateway.PublicURL, b.node.GatewayURL)
		answer.TakeoverURL = strings.TrimRight(base, "/") + "/console/sessions/" + answer.SessionID + "/viewer"
	}
	return present(answer, a)
}
