package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"time"
)

// The least that leaves room for the instructions and a page, and for a tool call.
const (
	leastContext = 4000
	leastOutput  = 256
)

// Brain is the model that drives agent runs.
type Brain struct {
	Provider string  `env:"RAM_BRAIN_PROVIDER" name:"brain-provider" default:"openai" enum:"openai,anthropic" help:"openai (any Chat Completions server) or anthropic."`
	URL      string  `env:"RAM_BRAIN_URL" name:"brain-url" help:"The provider's base URL."`
	Model    string  `env:"RAM_BRAIN_MODEL" name:"brain-model" help:"The model. Agent runs need one."`
	APIKey   string  `env:"RAM_BRAIN_API_KEY" name:"brain-api-key" help:"The provider's key."`
	Stream   bool    `env:"RAM_BRAIN_STREAM" name:"brain-stream" default:"true" negatable:"" help:"Ask for streamed replies."`
	PriceIn  float64 `env:"RAM_BRAIN_PRICE_IN" name:"brain-price-in" default:"1" help:"Credits for each input token."`
	PriceOut float64 `env:"RAM_BRAIN_PRICE_OUT" name:"brain-price-out" default:"1" help:"Credits for each output token."`

	Vision    bool          `env:"RAM_BRAIN_VISION" name:"brain-vision" default:"true" negatable:"" help:"Show the model the screenshots that it asks for."`
	Context   int           `env:"RAM_BRAIN_CONTEXT" name:"brain-context" default:"24000" help:"Tokens that a request may grow to before it is compacted."`
	MaxOutput int64         `env:"RAM_BRAIN_MAX_OUTPUT" name:"brain-max-output" default:"8192" help:"Tokens that one reply may have, its reasoning included."`
	Timeout   time.Duration `env:"RAM_BRAIN_TIMEOUT" name:"brain-timeout" default:"5m" help:"How long the provider may be silent before a call is given up and tried again."`
	Options   string        `env:"RAM_BRAIN_OPTIONS" name:"brain-options" placeholder:"JSON" help:"A JSON object whose fields are added to every request, such as temperature or reasoning_effort."`
}

// Configured reports whether there is a model to call.
func (b Brain) Configured() bool { return b.Model != "" }

// Validate names a setting that no call could succeed with. The command line's parser calls it.
func (b Brain) Validate() error {
	if !b.Configured() {
		return nil
	}
	base, err := url.Parse(b.URL)
	switch {
	case b.URL != "" && (err != nil || base.Host == "" || (base.Scheme != "http" && base.Scheme != "https")):
		return errors.New("RAM_BRAIN_URL must be an http or https URL, such as http://127.0.0.1:11434/v1")
	case b.Context < leastContext:
		return fmt.Errorf("RAM_BRAIN_CONTEXT must be at least %d", leastContext)
	case b.MaxOutput < leastOutput:
		return fmt.Errorf("RAM_BRAIN_MAX_OUTPUT must be at least %d", leastOutput)
	case b.Timeout <= 0:
		return errors.New("RAM_BRAIN_TIMEOUT must be more than zero")
	case b.PriceIn < 0 || b.PriceOut < 0:
		return errors.New("RAM_BRAIN_PRICE_IN and RAM_BRAIN_PRICE_OUT must not be negative")
	}
	_, err = b.Extra()
	return err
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
	for _, own := range []string{"model", "messages", "system", "tools", "stream", "n", "max_tokens", "max_completion_tokens"} {
		if _, set := fields[own]; set {
			return nil, fmt.Errorf("RAM_BRAIN_OPTIONS must not set %q, which follows from the run and the other RAM_BRAIN settings", own)
		}
	}
	return fields, nil
}
