// Package scriptfile reads the files that `ramtrail run --script` takes: JSON or
// YAML, holding a list of steps, a saved recipe or a whole run request.
package scriptfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	steps "github.com/ramtrail/ramtrail/internal/domain/script"
	"github.com/ramtrail/ramtrail/pkg/api"
	"github.com/ramtrail/ramtrail/pkg/browser"
)

// MaxSize bounds a file, and what its YAML aliases expand to.
const MaxSize = 4 << 20

var errTooLarge = fmt.Errorf("the script is larger than %d MB", MaxSize>>20)

// Script is what a file holds.
type Script struct {
	api.RunRequest
}

// AsRecipe is the part of the file that a recipe keeps, beside its start_url.
func (s Script) AsRecipe() api.Recipe {
	return api.Recipe{Steps: s.Steps, Variables: s.Variables, AllowMutations: s.AllowMutations, Policy: s.Policy, Gaps: s.Gaps, ResultSchema: s.ResultSchema}
}

// Read reads a script, and checks each of its steps.
func Read(r io.Reader) (Script, error) {
	text, err := ReadJSON(r)
	if err != nil {
		return Script{}, err
	}
	return decode(text)
}

// ReadJSON reads one JSON or YAML document as JSON.
func ReadJSON(r io.Reader) (json.RawMessage, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(encoding.UTF8Validator)), MaxSize+1))
	switch {
	case errors.Is(err, encoding.ErrInvalidUTF8):
		return nil, fmt.Errorf("line %d is not UTF-8; save the file in that encoding", lineAt(text, int64(len(text))))
	case err != nil:
		return nil, err
	case len(text) > MaxSize:
		return nil, errTooLarge
	}
	if !json.Valid(text) {
		return fromYAML(text)
	}
	tokens := json.NewDecoder(bytes.NewReader(text))
	tokens.UseNumber()
	return bytes.TrimSpace(text), checkKeys(text, tokens)
}

func decode(text []byte) (Script, error) {
	var file struct {
		Script
		Steps []json.RawMessage `json:"steps"`
		// A saved recipe is printed with these.
		Name          json.RawMessage `json:"name"`
		Version       json.RawMessage `json:"version"`
		LatestVersion json.RawMessage `json:"latest_version"`
		SourceRunID   json.RawMessage `json:"source_run_id"`
		SavedAt       json.RawMessage `json:"saved_at"`
		SavedBy       json.RawMessage `json:"saved_by"`
		Proposals     json.RawMessage `json:"proposals"`
	}
	var err error
	switch text[0] {
	case '[':
		err = strictly(text, &file.Steps)
	case '{':
		err = strictly(text, &file)
	}
	if err != nil {
		return Script{}, err
	}
	if len(file.Steps) == 0 {
		return Script{}, errors.New(`there are no steps: a script is a list of them, or an object with "steps"`)
	}
	// Sent on, an empty list would be left out, and so allow every origin.
	if origins := file.Policy.AllowedOrigins; origins != nil && len(origins) == 0 {
		return Script{}, errors.New("policy.allowed_origins is empty, which could mean all or none: name an origin, or leave it out")
	}
	script := file.Script
	script.Steps = make([]browser.Action, len(file.Steps))
	for i, raw := range file.Steps {
		if err = strictly(raw, &script.Steps[i]); err == nil {
			steps.Respell(script.Steps[i : i+1])
			err = script.Steps[i].ValidateStep()
		}
		if err != nil {
			return Script{}, fmt.Errorf("step %d: %s", i+1, err) //nolint:errorlint // the fault's advice is for callers of the API
		}
	}
	return script, nil
}

// strictly refuses unknown fields, since a misspelt policy must not pass silently.
func strictly(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return fmt.Errorf(`it must be an object with an "action", not a JSON %s`, mismatch.Value)
		}
		return fmt.Errorf("%s cannot be a JSON %s", mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:], mismatch.Value)
	} else if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}
