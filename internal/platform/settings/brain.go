package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/url"
	"regexp"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
)

// The least that leaves room for the instructions and a page, and for a tool call.
const (
	leastContext = 4000
	leastOutput  = 256
)

// The APIs of the provider openai.
const (
	ResponsesAPI = "responses"
	ChatAPI      = "chat"
)

// Brain is the model that drives agent runs.
type Brain struct {
	Provider    string   `env:"RAM_BRAIN_PROVIDER" name:"brain-provider" default:"openai" enum:"openai,anthropic" help:"openai (OpenAI, Azure, or any compatible server) or anthropic."`
	URL         string   `env:"RAM_BRAIN_URL" name:"brain-url" help:"The provider's base URL."`
	API         string   `env:"RAM_BRAIN_API" name:"brain-api" help:"For the provider openai: responses or chat. Default: responses for OpenAI and Azure, and chat for any other URL."`
	Model       string   `env:"RAM_BRAIN_MODEL" name:"brain-model" help:"The model. Agent runs need one."`
	APIKey      string   `env:"RAM_BRAIN_API_KEY" name:"brain-api-key" help:"The provider's key."`
	Headers     string   `env:"RAM_BRAIN_HEADERS" name:"brain-headers" help:"Headers for every model request: a JSON object, or a 'Name: value' on each line."`
	Stream      bool     `env:"RAM_BRAIN_STREAM" name:"brain-stream" default:"true" negatable:"" help:"Ask for streamed replies."`
	PriceIn     float64  `env:"RAM_BRAIN_PRICE_IN" name:"brain-price-in" default:"1" help:"Credits for each input token."`
	PriceCached *float64 `env:"RAM_BRAIN_PRICE_CACHED" name:"brain-price-cached" help:"Credits for each input token that the provider read from its cache. Default: a tenth of the input price."`
	PriceOut    float64  `env:"RAM_BRAIN_PRICE_OUT" name:"brain-price-out" default:"1" help:"Credits for each output token."`

	Vision    bool          `env:"RAM_BRAIN_VISION" name:"brain-vision" default:"true" negatable:"" help:"Show the model the screenshots that it asks for."`
	Context   int           `env:"RAM_BRAIN_CONTEXT" name:"brain-context" default:"24000" help:"Tokens that a request may grow to before it is compacted."`
	MaxOutput int64         `env:"RAM_BRAIN_MAX_OUTPUT" name:"brain-max-output" default:"8192" help:"Tokens that one reply may have, its reasoning included."`
	Timeout   time.Duration `env:"RAM_BRAIN_TIMEOUT" name:"brain-timeout" default:"5m" help:"How long the provider may be silent before a call is given up and tried again. Keep-alives alone get three times as long."`
	Deadline  time.Duration `env:"RAM_BRAIN_DEADLINE" name:"brain-deadline" default:"1h" help:"How long one call may take in all."`
	Options   string        `env:"RAM_BRAIN_OPTIONS" name:"brain-options" placeholder:"JSON" help:"A JSON object whose fields are added to every request, such as temperature or reasoning_effort."`

	Others   string `env:"RAM_BRAIN_MODELS" name:"brain-models" placeholder:"LIST" help:"Further models that a run may choose: names at the same provider, comma-separated, or a JSON list of their settings."`
	Fallback string `env:"RAM_BRAIN_FALLBACK" name:"brain-fallback" placeholder:"NAME" help:"The one of those models that takes a run over when this one is down."`
}

// Configured reports whether there is a model to call.
func (b Brain) Configured() bool { return b.Model != "" }

// Validate names a setting that no call could succeed with. The command line's parser calls it.
func (b Brain) Validate() error {
	_, err := b.Models()
	return err
}

// check is Validate for one model.
func (b Brain) check() error {
	base, err := url.Parse(b.URL)
	switch {
	case b.URL != "" && (err != nil || base.Host == "" || (base.Scheme != "http" && base.Scheme != "https")):
		return errors.New("RAM_BRAIN_URL must be an http or https URL, such as http://127.0.0.1:11434/v1")
	case b.API != "" && b.API != ResponsesAPI && b.API != ChatAPI:
		return fmt.Errorf("RAM_BRAIN_API must be responses or chat, not %q", b.API)
	case b.Context < leastContext:
		return fmt.Errorf("RAM_BRAIN_CONTEXT must be at least %d", leastContext)
	case b.MaxOutput < leastOutput:
		return fmt.Errorf("RAM_BRAIN_MAX_OUTPUT must be at least %d", leastOutput)
	case b.Timeout <= 0 || b.Deadline <= 0:
		return errors.New("RAM_BRAIN_TIMEOUT and RAM_BRAIN_DEADLINE must be more than zero")
	case b.PriceIn < 0 || b.PriceOut < 0 || b.cachedPrice() < 0:
		return errors.New("RAM_BRAIN_PRICE_IN, RAM_BRAIN_PRICE_CACHED and RAM_BRAIN_PRICE_OUT must not be negative")
	}
	_, badOptions := b.Extra()
	_, badHeaders := b.ExtraHeaders()
	return errors.Join(badOptions, badHeaders)
}

var (
	openaiURL = regexp.MustCompile(`(?i)^$|^https://[^/]+\.openai\.com(:443)?(/|$)`)
	azureURL  = regexp.MustCompile(`(?i)^https://[^/]+\.azure\.(com|us|cn)(:443)?(/|\?|$)`)
	// Azure's routes for one deployment, and for other makers' models, have Chat Completions alone.
	azureChatOnly = regexp.MustCompile(`/openai/deployments/|/models/?(\?|$)|\.(models\.ai|inference\.ai|ml)\.azure\.`)
)

// Azure reports whether the URL is Azure's.
func (b Brain) Azure() bool { return azureURL.MatchString(b.URL) }

// FirstParty reports whether the URL is OpenAI's own or Azure's, rather than that of a compatible server.
func (b Brain) FirstParty() bool { return openaiURL.MatchString(b.URL) || b.Azure() }

// UsesResponses reports whether calls go to the Responses API.
func (b Brain) UsesResponses() bool {
	byDefault := b.FirstParty() && !azureChatOnly.MatchString(b.URL)
	return b.Provider != "anthropic" && (b.API == ResponsesAPI || (b.API == "" && byDefault))
}

func (b Brain) cachedPrice() float64 {
	const share = 10
	if b.PriceCached == nil {
		return b.PriceIn / share
	}
	return *b.PriceCached
}

// Price is the credits for a call's tokens. The cached ones are a part of the input.
func (b Brain) Price(input, cached, output int64) int64 {
	// Without the allowance, 30 tokens at 0.1 would round up to 4.
	const roundingError = 1e-9
	return int64(math.Ceil(float64(input-cached)*b.PriceIn + float64(cached)*b.cachedPrice() + float64(output)*b.PriceOut - roundingError))
}

// Extra is the fields of Options.
func (b Brain) Extra() (map[string]json.RawMessage, error) {
	var fields map[string]json.RawMessage
	if b.Options == "" {
		return fields, nil
	}
	if err := json.Unmarshal([]byte(b.Options), &fields); err != nil {
		return nil, fmt.Errorf(`RAM_BRAIN_OPTIONS must be a JSON object, such as {"temperature": 0}: %w`, err)
	}
	reserved := []string{"model", "messages", "system", "tools", "stream", "n", "max_tokens", "max_completion_tokens"}
	if b.UsesResponses() {
		reserved = append(reserved, "input", "instructions", "max_output_tokens", "previous_response_id", "conversation", "background")
	}
	for _, own := range reserved {
		if _, set := fields[own]; set {
			return nil, fmt.Errorf("RAM_BRAIN_OPTIONS must not set %q, which follows from the run and the other RAM_BRAIN settings", own)
		}
	}
	return fields, nil
}

// ExtraHeaders is the names and values of Headers. Its errors quote no value, which may be a secret.
func (b Brain) ExtraHeaders() (map[string]string, error) {
	const form = `RAM_BRAIN_HEADERS must be a JSON object of strings, or a "Name: value" on each line`
	headers, text := map[string]string{}, strings.TrimSpace(b.Headers)
	if strings.HasPrefix(text, "{") {
		if json.Unmarshal([]byte(text), &headers) != nil {
			return nil, errors.New(form)
		}
		text = ""
	}
	for line := range strings.Lines(text) {
		if at := strings.IndexAny(line, ":="); at >= 0 {
			headers[strings.TrimSpace(line[:at])] = strings.TrimSpace(line[at+1:])
		} else if strings.TrimSpace(line) != "" {
			return nil, errors.New(form)
		}
	}
	for name, value := range headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, errors.New(form + "; a name or a value has a character that HTTP does not allow")
		}
	}
	return headers, nil
}
