package llm

import (
	"cmp"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ramtrail/ramtrail/internal/domain/chat"
	"github.com/ramtrail/ramtrail/internal/platform/settings"
)

// providerError is a provider's error. One that arrives inside a successful response has no status.
type providerError struct {
	status int
	header http.Header
	body   string
}

func (r *providerError) Error() string { return r.body }

// Servers agree on no code for these, so they are known by their words. The tests hold each server's own.
var (
	aboutQuota = regexp.MustCompile(`(?i)insufficient_quota|billing_error|billing_hard_limit|spend_limit_reached|credit balance|` +
		`credits are depleted|spending cap|insufficient (credits|balance)|specified (workspace )?API usage limits`)
	aboutLength = regexp.MustCompile(`(?i)context[ _](length|size|window|limit)|(prompt|input) (is )?too long|maximum (model|prompt) length|` +
		`request_too_large|request too large|input token count|reduce the length`)
	aboutKey    = regexp.MustCompile(`(?i)api[ _-]?key`)
	aboutOutput = regexp.MustCompile(`max_(completion_|output_)?tokens`)
	aboutImages = regexp.MustCompile(`(?i)image|vision|multi-?modal`)
	aboutTools  = regexp.MustCompile(`(?i)support tool|tool[ _-]choice|--jinja`)
	aboutModel  = regexp.MustCompile(`(?i)model`)
	// aboutBadCall is Groq's answer when its model writes a call that it cannot parse.
	aboutBadCall = regexp.MustCompile(`"(tool_use_failed|output_parse_failed)"`)
	aboutPolicy  = regexp.MustCompile(`"(content_filter|invalid_prompt|\w+_policy|\w*policy_violation|ResponsibleAIPolicyViolation)"`)
	aboutAPI     = regexp.MustCompile(`(?i)v1/responses|responses api`)
	// retryDelay is where Gemini says how long to wait.
	retryDelay = regexp.MustCompile(`"retryDelay":\s*"([\d.]+)s"`)
)

// statusOfType stands in for the status of an error that arrives in a stream.
var statusOfType = map[string]int{
	"invalid_request_error": http.StatusBadRequest, "authentication_error": http.StatusUnauthorized,
	"permission_error": http.StatusForbidden, "not_found_error": http.StatusNotFound,
}

func complains(err error, about *regexp.Regexp) bool {
	refused, ok := errors.AsType[*providerError](err)
	return ok && about.MatchString(refused.body)
}

// classify says what can be done about an error, in words that a run's owner may read.
func classify(err error, brain settings.Brain) *chat.Failure {
	if known, ok := errors.AsType[*chat.Failure](err); ok {
		return known
	}
	refused, ok := errors.AsType[*providerError](err)
	if !ok {
		return unreachable(err, brain)
	}
	status, words := refused.read()
	failure := &chat.Failure{Message: fmt.Sprintf("The provider answered %d: %s", status, publishable(words, brain))}
	switch {
	case aboutPolicy.MatchString(refused.body):
		failure.Kind, failure.Message = chat.Declined, publishable(words, brain)
	case status == http.StatusPaymentRequired || aboutQuota.MatchString(refused.body):
		failure.Kind = chat.Quota
	case status == http.StatusRequestEntityTooLarge || aboutLength.MatchString(refused.body):
		failure.Kind = chat.Overflow
	case status >= http.StatusInternalServerError, status == http.StatusTooManyRequests,
		status == http.StatusRequestTimeout, status == http.StatusConflict:
		failure.Kind, failure.RetryAfter = chat.Transient, refused.retryAfter()
	default:
		failure.Kind, failure.Message = chat.Rejected, "Check "+suspect(status, words)+". "+failure.Message
	}
	return failure
}

// suspect names the settings that a lasting refusal points to.
func suspect(status int, words string) string {
	switch {
	case strings.Contains(words, "anthropic-workspace-id"):
		return "that RAM_BRAIN_HEADERS has the right anthropic-workspace-id"
	case aboutAPI.MatchString(words):
		return "RAM_BRAIN_API"
	case status == http.StatusUnauthorized || aboutKey.MatchString(words):
		return "RAM_BRAIN_API_KEY"
	case status == http.StatusForbidden:
		return "that RAM_BRAIN_API_KEY may use RAM_BRAIN_MODEL"
	case aboutOutput.MatchString(words):
		return "RAM_BRAIN_MAX_OUTPUT"
	case aboutTools.MatchString(words):
		return "that RAM_BRAIN_MODEL and its server can call tools"
	case aboutModel.MatchString(words):
		return "RAM_BRAIN_MODEL"
	case status < http.StatusBadRequest || status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		return "RAM_BRAIN_URL (it ends in /v1 for openai, and not for anthropic), RAM_BRAIN_PROVIDER, RAM_BRAIN_API and RAM_BRAIN_MODEL"
	}
	return "RAM_BRAIN_MODEL and RAM_BRAIN_OPTIONS"
}

func unreachable(err error, brain settings.Brain) *chat.Failure {
	// The URL may hold a credential, and is the operator's business.
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	failure := &chat.Failure{Kind: chat.Transient, Message: "The server at RAM_BRAIN_URL gave no reply: " + publishable(err.Error(), brain)}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted || errors.Is(err, http.ErrSchemeMismatch) {
		failure.Kind = chat.Rejected
	}
	return failure
}

// read finds the status and the words. The error is an object or a string under "error", or the body itself.
// Gemini puts that in a list, and OpenRouter passes on its own provider's words as metadata.
func (r *providerError) read() (status int, words string) {
	var body struct {
		Error    json.RawMessage
		Message  string
		Type     string
		Code     any
		Metadata struct{ Raw string }
	}
	raw := json.RawMessage(r.body)
	if list := []json.RawMessage{}; json.Unmarshal(raw, &list) == nil && len(list) > 0 {
		raw = list[0]
	}
	// A body of another shape leaves the fields empty, and is quoted as it is.
	_ = json.Unmarshal(raw, &body)
	if inner := body.Error; json.Unmarshal(inner, &body.Message) != nil {
		_ = json.Unmarshal(inner, &body)
	}
	code, _ := body.Code.(float64)
	if code < http.StatusBadRequest || code > 599 {
		code = 0
	}
	status = cmp.Or(r.status, int(code), statusOfType[body.Type], http.StatusBadGateway)
	return status, cmp.Or(strings.TrimSpace(body.Message+" "+body.Metadata.Raw), r.body, http.StatusText(status))
}

// keyLike matches a key, also as OpenAI quotes one: its ends, with stars between.
var keyLike = regexp.MustCompile(`\bsk-[\w*-]+|[\w-]+\*{4,}[\w-]*`)

// publishable is a provider's words on one short line, without the key.
func publishable(words string, brain settings.Brain) string {
	// Keyless servers are often given a word such as "ollama" or "x", which is no secret.
	const longest, shortestKey = 500, 8
	headers, _ := brain.ExtraHeaders() // settings are validated at start
	for _, secret := range append(slices.Collect(maps.Values(headers)), brain.APIKey) {
		if secret = strings.TrimPrefix(secret, "Bearer "); len(secret) >= shortestKey {
			words = strings.ReplaceAll(words, secret, "[key]")
		}
	}
	words = strings.Join(strings.Fields(keyLike.ReplaceAllString(words, "[key]")), " ")
	return strings.ToValidUTF8(words[:min(len(words), longest)], "")
}

func (r *providerError) retryAfter() time.Duration {
	const day = 24 * 60 * 60
	header, after := r.header, r.header.Get("Retry-After")
	if found := retryDelay.FindStringSubmatch(r.body); found != nil {
		after = found[1]
	}
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil && ms > 0 {
		return time.Duration(min(ms/1000, day) * float64(time.Second))
	}
	if seconds, err := strconv.ParseFloat(after, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, day) * float64(time.Second))
	}
	if at, err := http.ParseTime(after); err == nil {
		return max(time.Until(at), 0)
	}
	return 0
}
