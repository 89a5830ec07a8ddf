package core

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/run"
	"github.com/ramtrail/ramtrail/internal/domain/schemacheck"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// The limits of a run's request.
const (
	maxPrompt   = 100_000
	maxCalls    = 10_000
	maxSteps    = 5000
	maxDocument = 64 << 10
	maxPatterns = 200
	// maxExpanded bounds a script's steps once its variables stand in them.
	maxExpanded = 16 << 20
)

// checkRequest returns a valid request in the one form in which it is stored and compared.
func checkRequest(r api.RunRequest) (api.RunRequest, error) {
	r.StartURL, r.WebhookURL = strings.TrimSpace(r.StartURL), strings.TrimSpace(r.WebhookURL)
	r.Metadata, r.ResultSchema = unlessNull(r.Metadata), unlessNull(r.ResultSchema)
	if r.StartBy != nil {
		r.StartBy = new(r.StartBy.UTC())
	}
	var badPolicy error
	r.Policy, badPolicy = checkPolicy(r.Policy)
	err := first(
		oneOf("runtime", r.Runtime, api.Agent, api.Script), checkLine("computer_id", r.ComputerID, maxName), checkKey(r.IdempotencyKey),
		checkText("prompt", r.Prompt, maxPrompt), between("max_calls", cmp.Or(r.MaxCalls, 1), 1, maxCalls),
		atMost("metadata", len(r.Metadata), maxDocument, "bytes"), atMost("result_schema", len(r.ResultSchema), maxDocument, "bytes"),
		atMost("steps", len(r.Steps), maxSteps, "entries"), checkAddress("webhook_url", r.WebhookURL), badPolicy)
	if err == nil && r.StartBy != nil {
		err = between("the year of start_by", r.StartBy.Year(), 1970, 9999)
	}
	if err == nil && r.StartURL != "about:blank" {
		err = checkAddress("start_url", r.StartURL)
	}
	if err != nil {
		return r, err
	}
	if r.ResultSchema != nil {
		if _, err := schemacheck.Compile(r.ResultSchema); err != nil {
			return r, invalid("result_schema is not a usable JSON Schema: %.1000s", err)
		}
	}
	return r, checkWork(r)
}

func checkWork(r api.RunRequest) error {
	switch {
	case r.Runtime == api.Agent && strings.TrimSpace(r.Prompt) == "":
		return invalid("prompt is required for the agent runtime")
	case r.Runtime == api.Agent && len(r.Steps)+len(r.Variables) > 0:
		return invalid("steps and variables belong to the script runtime")
	case r.Runtime == api.Script && len(r.Steps) == 0:
		return invalid("steps is required for the script runtime")
	}
	if size := expandedSize(r); size > maxExpanded {
		return invalid("steps could grow to %d MB with these variables, and the limit is %d", size>>20, maxExpanded>>20)
	}
	for i, step := range r.Steps {
		if names := run.Undefined(step, r.Variables); len(names) > 0 {
			return invalid("steps[%d] uses {{%.80s}}, which variables does not define", i, names[0])
		}
		if err := first(step.ValidateStep(), run.Expand(step, r.Variables).ValidateStep()); err != nil {
			return invalid("steps[%d]: %v", i, err)
		}
	}
	return nil
}

// expandedSize is how much the variables add to the steps, before escaping. It expands nothing.
func expandedSize(r api.RunRequest) (size int) {
	if len(r.Variables) == 0 {
		return 0
	}
	steps, _ := json.Marshal(r.Steps) // they were decoded from JSON
	for _, match := range placeholder.FindAllSubmatch(steps, -1) {
		size += len(r.Variables[string(match[1])])
	}
	return size
}

// placeholder finds a {{name}} in JSON, where the blanks around it may be escaped.
var placeholder = regexp.MustCompile(`\{\{(?: |\\[nrtf])*([\p{L}\p{N}_.-]+)`)

func checkAddress(field, address string) error {
	if address == "" {
		return nil
	}
	err := browser.Action{Verb: browser.Navigate, URL: address}.Validate()
	if field == "webhook_url" && err == nil {
		if u, bad := url.Parse(address); bad != nil || u.Host == "" {
			return invalid("webhook_url is not an http or https URL")
		}
	}
	if err != nil {
		return invalid("%s", field+strings.TrimPrefix(err.Error(), "url"))
	}
	return nil
}

func checkPolicy(p api.Policy) (api.Policy, error) {
	err := first(atMost("policy.allowed_origins", len(p.AllowedOrigins), maxPatterns, "entries"),
		atMost("policy.read_requests", len(p.ReadRequests), maxPatterns, "entries"),
		atMost("policy.authorize", len(p.Authorize), maxPatterns, "entries"))
	if p.AllowedOrigins != nil && len(p.AllowedOrigins) == 0 {
		err = first(err, invalid("policy.allowed_origins is empty, which could mean all or none: name an origin, or leave it out"))
	}
	if err != nil {
		return p, err
	}
	clean := api.Policy{ApproveWrites: p.ApproveWrites}
	for i, raw := range p.AllowedOrigins {
		origin, bad := account.ParseOrigin(raw)
		// A path would seem to narrow the rule, and does not.
		if bad != nil || strings.Count(strings.TrimRight(strings.TrimSpace(raw), "/"), "/") > 2 {
			err = first(err, invalid("policy.allowed_origins[%d] must be an origin such as https://example.com, with no path or wildcard", i))
		}
		clean.AllowedOrigins = append(clean.AllowedOrigins, origin)
	}
	for i, pattern := range p.ReadRequests {
		pattern = strings.TrimSpace(pattern)
		err = first(err, checkLine(fmt.Sprintf("policy.read_requests[%d]", i), pattern, browser.MaxURL))
		clean.ReadRequests = append(clean.ReadRequests, pattern)
	}
	for i, effect := range p.Authorize {
		err = first(err, oneOf(fmt.Sprintf("policy.authorize[%d]", i), effect, browser.Purchase, browser.Transfer, browser.Delete, browser.Send))
		clean.Authorize = append(clean.Authorize, effect)
	}
	return clean, err
}

func unlessNull(document json.RawMessage) json.RawMessage {
	if len(document) == 0 || string(document) == "null" {
		return nil
	}
	return document
}
