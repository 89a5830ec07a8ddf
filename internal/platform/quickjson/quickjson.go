// Package quickjson encodes and decodes as encoding/json does, in about half the time. It
// is for the paths that every commit and every observation take.
package quickjson

import (
	"github.com/go-json-experiment/json"
	v1 "github.com/go-json-experiment/json/v1"
)

// The old way with errors costs a pass of its own over the input.
var options = json.JoinOptions(v1.DefaultOptionsV1(), v1.ReportErrorsWithLegacySemantics(false))

// Unmarshal differs from encoding/json's in its errors alone, after which v may be partly filled.
func Unmarshal(data []byte, v any) error { return json.Unmarshal(data, v, options) }

// Marshal gives the same bytes as encoding/json's.
func Marshal(v any) ([]byte, error) { return json.Marshal(v, options) }
