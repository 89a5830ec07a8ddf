package settings

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Model is one model that a run may choose, with all of its settings.
type Model struct {
	// Name is what runs and fallbacks call it.
	Name string
	Brain
}

// modelEntry is an item of RAM_BRAIN_MODELS. What it leaves out is the default model's.
type modelEntry struct {
	Name, Model, Provider, URL, API, Fallback string
	Timeout, Deadline                         string
	Headers, Options                          json.RawMessage
	Stream, Vision                            *bool
	Context                                   int

	APIKey      string   `json:"api_key"`
	MaxOutput   int64    `json:"max_output"`
	PriceIn     *float64 `json:"price_in"`
	PriceCached *float64 `json:"price_cached"`
	PriceOut    *float64 `json:"price_out"`
}

// Models is the default model and then the others. It is empty if none is configured.
func (b Brain) Models() ([]Model, error) {
	if !b.Configured() {
		if b.Others != "" {
			return nil, errors.New("RAM_BRAIN_MODELS lists further models; set RAM_BRAIN_MODEL to the one that runs use by default")
		}
		return nil, nil
	}
	entries, err := readModelEntries(b.Others)
	if err = cmp.Or(b.check(), err); err != nil {
		return nil, err
	}
	models := []Model{{b.Model, b}}
	known := func(name string) bool {
		return slices.ContainsFunc(models, func(m Model) bool { return m.Name == name })
	}
	for i, entry := range entries {
		model, err := entry.over(b)
		if err == nil && known(model.Name) {
			err = fmt.Errorf(`the name %q is taken; give it a "name" of its own`, model.Name)
		}
		if err != nil {
			return nil, fmt.Errorf("RAM_BRAIN_MODELS, entry %d: %w", i+1, err)
		}
		models = append(models, model)
	}
	for _, m := range models {
		if m.Fallback != "" && !known(m.Fallback) {
			return nil, fmt.Errorf("the fallback of %q is %q, which is not in RAM_BRAIN_MODELS", m.Name, m.Fallback)
		}
	}
	return models, nil
}

// ModelNames is the names of the models, the default first. Settings are validated at start.
func (b Brain) ModelNames() (names []string) {
	models, _ := b.Models()
	for _, m := range models {
		names = append(names, m.Name)
	}
	return names
}

func readModelEntries(text string) (entries []modelEntry, err error) {
	if !strings.ContainsAny(text, "[{") {
		for name := range strings.SplitSeq(text, ",") {
			if name = strings.TrimSpace(name); name != "" {
				entries = append(entries, modelEntry{Model: name})
			}
		}
		return entries, nil
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&entries); err != nil {
		return nil, fmt.Errorf(`RAM_BRAIN_MODELS must be names, or a JSON list such as [{"name": "fast", "model": "small-1"}]: %w`, err)
	}
	return entries, nil
}

// over lays an entry over the default model's settings.
func (e modelEntry) over(b Brain) (Model, error) {
	if e.Model = cmp.Or(e.Model, e.Name); e.Model == "" {
		return Model{}, errors.New(`it needs a "model"`)
	}
	if e.Provider = cmp.Or(e.Provider, b.Provider); e.Provider != "openai" && e.Provider != "anthropic" {
		return Model{}, fmt.Errorf("its provider must be openai or anthropic, not %q", e.Provider)
	}
	// One server's key, headers and options never go to another.
	if e.Provider != b.Provider || (e.URL != "" && e.URL != b.URL) {
		b.Provider, b.URL, b.API, b.APIKey, b.Headers, b.Options = e.Provider, e.URL, "", "", "", ""
	}
	if e.PriceIn != nil || e.PriceCached != nil {
		b.PriceCached = e.PriceCached
	}
	b.Model, b.Fallback, b.Others = e.Model, e.Fallback, ""
	b.API, b.APIKey = cmp.Or(e.API, b.API), cmp.Or(e.APIKey, b.APIKey)
	b.Headers, b.Options = cmp.Or(string(e.Headers), b.Headers), cmp.Or(string(e.Options), b.Options)
	b.Stream, b.Vision = *cmp.Or(e.Stream, &b.Stream), *cmp.Or(e.Vision, &b.Vision)
	b.PriceIn, b.PriceOut = *cmp.Or(e.PriceIn, &b.PriceIn), *cmp.Or(e.PriceOut, &b.PriceOut)
	b.Context, b.MaxOutput = cmp.Or(e.Context, b.Context), cmp.Or(e.MaxOutput, b.MaxOutput)
	var badTimeout, badDeadline error
	b.Timeout, badTimeout = time.ParseDuration(cmp.Or(e.Timeout, b.Timeout.String()))
	b.Deadline, badDeadline = time.ParseDuration(cmp.Or(e.Deadline, b.Deadline.String()))
	return Model{cmp.Or(e.Name, e.Model), b}, cmp.Or(badTimeout, badDeadline, b.check())
}
