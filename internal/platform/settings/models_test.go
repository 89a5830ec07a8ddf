package settings

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"
)

func aBrain(change func(*Brain)) Brain {
	b := Brain{Provider: "openai", Model: "big", APIKey: "secret", Context: 24000, MaxOutput: 8192, Timeout: time.Minute, Deadline: time.Hour, PriceIn: 1, PriceOut: 4}
	change(&b)
	return b
}

func TestTheDefaultAPIFollowsTheURL(t *testing.T) {
	for address, want := range map[string]bool{
		"": true, "https://api.openai.com/v1": true, "https://eu.api.openai.com/v1": true,
		"https://acme.openai.azure.com": true, "https://acme.services.ai.azure.com/openai/v1/": true,
		"https://acme.openai.azure.com/openai/deployments/big?api-version=2024-10-21": false,
		"http://127.0.0.1:11434/v1": false, "https://openrouter.ai/api/v1": false, "https://api.openai.com.example/v1": false,
	} {
		if got := (Brain{URL: address}).UsesResponses(); got != want {
			t.Errorf("%q uses the Responses API: %t", address, got)
		}
		if (Brain{URL: address, API: ChatAPI}).UsesResponses() || !(Brain{URL: address, API: ResponsesAPI}).UsesResponses() {
			t.Errorf("%q ignores RAM_BRAIN_API", address)
		}
	}
}

func TestFurtherModelsShareAKeyOnlyWithTheSameServer(t *testing.T) {
	models, err := aBrain(func(b *Brain) {
		b.Headers, b.Fallback = "X-Team: a", "local"
		b.Others = `[{"model": "small", "price_in": 0.5}, {"name": "local", "model": "q", "url": "http://127.0.0.1:1/v1", "vision": false},
			{"model": "other", "provider": "anthropic", "api_key": "own", "timeout": "9s"}]`
	}).Models()
	if err != nil {
		t.Fatal(err)
	}
	small, local, other := models[1], models[2], models[3]
	if small.APIKey != "secret" || small.Headers == "" || small.Fallback != "" || small.Price(100, 0, 1) != 54 {
		t.Errorf("small is %+v", small)
	}
	if local.APIKey+local.Headers != "" || local.Model != "q" || other.APIKey != "own" || other.Timeout != 9*time.Second {
		t.Errorf("got %+v and %+v", local, other)
	}
	if got := aBrain(func(b *Brain) { b.Others = "small, tiny," }).ModelNames(); !slices.Equal(got, []string{"big", "small", "tiny"}) {
		t.Errorf("the names are %v", got)
	}
}

func TestBadModelSettingsAreNamed(t *testing.T) {
	for want, change := range map[string]func(*Brain){
		"RAM_BRAIN_API must":      func(b *Brain) { b.API = "completions" },
		"RAM_BRAIN_HEADERS":       func(b *Brain) { b.Headers = "just words" },
		"HTTP does not allow":     func(b *Brain) { b.Headers = `{"A": "x\r\nB: y"}` },
		`must not set "input"`:    func(b *Brain) { b.Options = `{"input": ""}` },
		"set RAM_BRAIN_MODEL to":  func(b *Brain) { b.Model, b.Others = "", "small" },
		"is taken":                func(b *Brain) { b.Others = "big" },
		`unknown field "key"`:     func(b *Brain) { b.Others = `[{"model": "m", "key": "k"}]` },
		"entry 1: RAM_BRAIN_URL":  func(b *Brain) { b.Others = `[{"model": "m", "url": "here"}]` },
		"not in RAM_BRAIN_MODELS": func(b *Brain) { b.Fallback = "absent" },
	} {
		if err := aBrain(change).Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %s, got %v", want, err)
		}
	}
}

func TestHeadersAreReadInEachForm(t *testing.T) {
	for _, text := range []string{`{"A": "x=1", "B": "y: z"}`, "A: x=1\r\n\r\nB: y: z\r\n", "A=x=1\nB=y: z"} {
		if got, err := (Brain{Headers: text}).ExtraHeaders(); err != nil || !maps.Equal(got, map[string]string{"A": "x=1", "B": "y: z"}) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

func TestCachedTokensHaveTheirOwnPrice(t *testing.T) {
	if got := aBrain(func(*Brain) {}).Price(100, 30, 10); got != 70+3+40 {
		t.Errorf("by default the call costs %d", got)
	}
	if got := aBrain(func(b *Brain) { b.PriceCached = new(0.0) }).Price(100, 30, 10); got != 70+40 {
		t.Errorf("with free cached tokens the call costs %d", got)
	}
}

func FuzzModelSettings(f *testing.F) {
	f.Add(`[{"model": "m", "headers": {"A": "b"}}]`, "A: b")
	f.Add("a,b", `{"A": 1}`)
	f.Fuzz(func(t *testing.T, others, headers string) {
		models, err := aBrain(func(b *Brain) { b.Others, b.Headers = others, headers }).Models()
		if (err == nil) != (len(models) > 0) {
			t.Fatalf("%d models, and %v", len(models), err)
		}
	})
}
