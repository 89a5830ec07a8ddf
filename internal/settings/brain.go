package settings

// Brain is the model that drives agent runs.
type Brain struct {
	Provider string  `env:"RAM_BRAIN_PROVIDER" name:"brain-provider" default:"openai" enum:"openai,anthropic" help:"openai (any Chat Completions server) or anthropic."`
	URL      string  `env:"RAM_BRAIN_URL" name:"brain-url" help:"The provider's base URL."`
	Model    string  `env:"RAM_BRAIN_MODEL" name:"brain-model" help:"The model. Agent runs need one."`
	APIKey   string  `env:"RAM_BRAIN_API_KEY" name:"brain-api-key" help:"The provider's key."`
	Stream   bool    `env:"RAM_BRAIN_STREAM" name:"brain-stream" default:"true" negatable:"" help:"Ask for streamed replies."`
	PriceIn  float64 `env:"RAM_BRAIN_PRICE_IN" name:"brain-price-in" default:"1" help:"Credits for each input token."`
	PriceOut float64 `env:"RAM_BRAIN_PRICE_OUT" name:"brain-price-out" default:"1" help:"Credits for each output token."`
}

// Configured reports whether there is a model to call.
func (b Brain) Configured() bool { return b.Model != "" }
