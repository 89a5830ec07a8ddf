// Package quickjson encodes and decodes as encoding/json does, in about half the time. It
// is for the paths that every commit and every observation take.
package quickjson

import (
	"errors"
	"reflect"

	"github.com/go-json-experiment/json"
	v1 "github.com/go-json-experiment/json/v1"
)

// The old way with errors costs a pass of its own over the input.
var options = json.JoinOptions(v1.DefaultOptionsV1(), v1.ReportErrorsWithLegacySemantics(false))

// Unmarshal differs from encoding/json's in its errors alone, after which v may be partly filled.
func Unmarshal(data []byte, v any) error { return json.Unmarshal(data, v, options) }

// Marshal gives the same bytes as encoding/json's.
func Marshal(v any) ([]byte, error) { return json.Marshal(v, options) }

var strict = json.JoinOptions(options, json.RejectUnknownMembers(true))

// UnmarshalNoting is Unmarshal into a pointer. It also gives the JSON pointer of the first member that has no field, if there is one.
func UnmarshalNoting(data []byte, v any) (unknown string, err error) {
	err = json.Unmarshal(data, v, strict)
	if where, ok := errors.AsType[*json.SemanticError](err); ok && errors.Is(err, json.ErrUnknownName) {
		reflect.ValueOf(v).Elem().SetZero()
		return string(where.JSONPointer), Unmarshal(data, v)
	}
	return "", err
}
