package demoshop

import (
	"encoding/json"

	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// receiptSchema makes both runtimes end with the receipt in result.data.receipt.
const receiptSchema = `{"type":"object","properties":{"receipt":{"type":"string","description":"The receipt's line, word for word."}},"required":["receipt"]}`

// ScriptedOrder is a run that orders two tins of jasmine tea from the shop at
// shopURL with no model. It lacks only its computer and its idempotency key.
func ScriptedOrder(shopURL, address string) api.RunRequest {
	r := order(api.Script, shopURL)
	r.Variables = api.Variables{"tea": "Jasmine tea", "tins": "2", "address": address}
	r.Steps = []browser.Action{
		{Verb: browser.Click, Locator: browser.Locator{Role: "link", Name: "{{tea}}"}},
		{Verb: browser.Fill, Locator: browser.Locator{Label: "Tins"}, Value: json.RawMessage(`"{{tins}}"`)},
		{Verb: browser.Fill, Locator: browser.Locator{Label: "Street address"}, Value: json.RawMessage(`"{{address}}"`)},
		{Verb: browser.Select, Locator: browser.Locator{Label: "Delivery"}, Value: json.RawMessage(`"Express"`)},
		{Verb: browser.Click, Locator: browser.Locator{Role: "button", Name: "Place order"}},
		{Verb: browser.Extract, Locator: browser.Locator{Selector: "#receipt"}, As: "receipt"},
	}
	return r
}

// AgentOrder is the same order as a goal in words.
func AgentOrder(shopURL, address string) api.RunRequest {
	r := order(api.Agent, shopURL)
	r.Prompt = "Order two tins of jasmine tea to " + address + ", by express delivery, and report the receipt."
	return r
}

func order(runtime api.Runtime, shopURL string) api.RunRequest {
	return api.RunRequest{
		Runtime: runtime, StartURL: shopURL, AllowMutations: true, ResultSchema: json.RawMessage(receiptSchema),
		Policy: api.Policy{AllowedOrigins: []string{shopURL}, Authorize: []browser.Effect{browser.Purchase}},
	}
}
