package admission

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/ramtrail/ramtrail/internal/domain/account"
	"github.com/ramtrail/ramtrail/internal/domain/check"
	"github.com/ramtrail/ramtrail/internal/domain/schemacheck"
	"github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// The limits of a run's request.
const (
	MaxPrompt   = 100_000
	MaxCalls    = 10_000
	maxSteps    = 5000
	maxDocument = 64 << 10
	maxPatterns = 200
	maxGaps     = 1000
	// maxExpanded bounds a script's steps once its variables stand in them.
	maxExpanded = 16 << 20
)

// Check returns a valid request in the one form in which it is stored and compared.
func Check(r api.RunRequest) (api.RunRequest, error) {
	r, err := checkRequest(r, nil)
	if bad, ok := errors.AsType[*script.StepError](err); ok {
		if undefined, ok := errors.AsType[script.UndefinedError](bad.Err); ok {
			return r, check.Invalid("%s %v", bad.Field(), undefined)
		}
		return r, check.Invalid("%s: %v", bad.Field(), bad.Err)
	}
	return r, err
}

// checkRequest leaves a step's fault as a *script.StepError. Supplied are variables whose values are not known yet.
func checkRequest(r api.RunRequest, supplied []string) (api.RunRequest, error) {
	r.StartURL, r.WebhookURL = strings.TrimSpace(r.StartURL), strings.TrimSpace(r.WebhookURL)
	r.Metadata, r.ResultSchema = unlessNull(r.Metadata), unlessNull(r.ResultSchema)
	if r.StartBy != nil {
		r.StartBy = new(r.StartBy.UTC())
	}
	var badPolicy error
	r.Policy, badPolicy = checkPolicy(r.Policy)
	err := check.First(
		check.OneOf("runtime", r.Runtime, api.Agent, api.Script), check.Line("computer_id", r.ComputerID, check.MaxName), check.Key(r.IdempotencyKey),
		check.Text("prompt", r.Prompt, MaxPrompt), check.Between("max_calls", cmp.Or(r.MaxCalls, 1), 1, MaxCalls),
		check.AtMost("metadata", len(r.Metadata), maxDocument, "bytes"), check.AtMost("result_schema", len(r.ResultSchema), maxDocument, "bytes"),
		check.AtMost("steps", len(r.Steps), maxSteps, "entries"), checkAddress("webhook_url", r.WebhookURL), badPolicy)
	if err == nil && r.StartBy != nil {
		err = check.Between("the year of start_by", r.StartBy.Year(), 1970, 9999)
	}
	if err == nil && r.StartURL != "about:blank" {
		err = checkAddress("start_url", r.StartURL)
	}
	if err != nil {
		return r, err
	}
	if r.ResultSchema != nil {
		if _, err := schemacheck.Compile(r.ResultSchema); err != nil {
			return r, check.Invalid("result_schema is not a usable JSON Schema: %.1000s", err)
		}
	}
	return r, checkWork(r, supplied)
}

func checkWork(r api.RunRequest, supplied []string) error {
	switch {
	case r.Runtime == api.Agent && r.Recipe != "":
		return check.Invalid("recipe belongs to the script runtime")
	case r.Runtime == api.Agent && strings.TrimSpace(r.Prompt) == "":
		return check.Invalid("prompt is required for the agent runtime")
	case r.Runtime == api.Agent && len(r.Steps)+len(r.Variables) > 0:
		return check.Invalid("steps and variables belong to the script runtime")
	case r.Record && (r.Runtime != api.Script || len(r.Steps) > 0):
		return check.Invalid("record belongs to the script runtime, in place of steps")
	case r.Runtime == api.Script && len(r.Steps) == 0 && !r.Record:
		return check.Invalid("steps is required for the script runtime, or else recipe")
	case len(r.Gaps) > maxGaps:
		return check.AtMost("gaps", len(r.Gaps), maxGaps, "entries")
	}
	if size := expandedSize(r); size > maxExpanded {
		return check.Invalid("steps could grow to %d MB with these variables, and the limit is %d", size>>20, maxExpanded>>20)
	}
	if err := script.Check(r.Steps, r.Variables, supplied); err != nil {
		return err
	}
	return nil
}

// expandedSize is how much the variables add to the steps, before escaping. It expands nothing.
func expandedSize(r api.RunRequest) (size int) {
	if len(r.Variables) == 0 {
		return 0
	}
	steps, _ := json.Marshal(r.Steps) // they were decoded from JSON
	// A loop's item has no variable of its own, and its values add up to its list.
	longestList := 0
	for _, value := range r.Variables {
		if strings.HasPrefix(value, "[") {
			longestList = max(longestList, len(value))
		}
	}
	for _, match := range placeholder.FindAllSubmatch(steps, -1) {
		value, given := r.Variables[string(match[1])]
		if size += len(value); !given {
			size += longestList
		}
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
			return check.Invalid("webhook_url is not an http or https URL")
		}
	}
	if err != nil {
		return check.Invalid("%s", field+strings.TrimPrefix(err.Error(), "url"))
	}
	return nil
}

func checkPolicy(p api.Policy) (api.Policy, error) {
	err := check.First(check.AtMost("policy.allowed_origins", len(p.AllowedOrigins), maxPatterns, "entries"),
		check.AtMost("policy.read_requests", len(p.ReadRequests), maxPatterns, "entries"),
		check.AtMost("policy.authorize", len(p.Authorize), maxPatterns, "entries"))
	if p.AllowedOrigins != nil && len(p.AllowedOrigins) == 0 {
		err = check.First(err, check.Invalid("policy.allowed_origins is empty, which could mean all or none: name an origin, or leave it out"))
	}
	if err != nil {
		return p, err
	}
	clean := api.Policy{ApproveWrites: p.ApproveWrites}
	for i, raw := range p.AllowedOrigins {
		origin, bad := account.ParseOrigin(raw)
		// A path would seem to narrow the rule, and does not.
		if bad != nil || strings.Count(strings.TrimRight(strings.TrimSpace(raw), "/"), "/") > 2 {
			err = check.First(err, check.Invalid("policy.allowed_origins[%d] must be an origin such as https://example.com, with no path or wildcard", i))
		}
		clean.AllowedOrigins = append(clean.AllowedOrigins, origin)
	}
	for i, pattern := range p.ReadRequests {
		pattern = strings.TrimSpace(pattern)
		err = check.First(err, check.Line(fmt.Sprintf("policy.read_requests[%d]", i), pattern, browser.MaxURL))
		clean.ReadRequests = append(clean.ReadRequests, pattern)
	}
	for i, effect := range p.Authorize {
		err = check.First(err, check.OneOf(fmt.Sprintf("policy.authorize[%d]", i), effect, browser.Purchase, browser.Transfer, browser.Delete, browser.Send))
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
