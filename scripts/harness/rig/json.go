package rig

import (
	"encoding/json"
	"strconv"
	"strings"
)

// M is a JSON object to send.
type M = map[string]any

// JSON is a decoded value, read by paths such as "run.result.outcome" or
// "events.0.type". What is missing, or of another type, reads as zero.
type JSON struct{ Value any }

// ParseJSON decodes one value.
func ParseJSON(data []byte) (j JSON, err error) {
	err = json.Unmarshal(data, &j.Value)
	return j, err
}

// At is the value at a path. The empty path is the value itself.
func (j JSON) At(path string) JSON {
	if path == "" {
		return j
	}
	step, rest, _ := strings.Cut(path, ".")
	switch value := j.Value.(type) {
	case map[string]any:
		return JSON{value[step]}.At(rest)
	case []any:
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(value) {
			return JSON{value[i]}.At(rest)
		}
	}
	return JSON{}
}

// Has reports whether there is a value other than null at a path.
func (j JSON) Has(path string) bool { return j.At(path).Value != nil }

// Str is the string at a path.
func (j JSON) Str(path string) string { return as[string](j.At(path)) }

// Int is the number at a path.
func (j JSON) Int(path string) int { return int(as[float64](j.At(path))) }

// Bool is the boolean at a path.
func (j JSON) Bool(path string) bool { return as[bool](j.At(path)) }

// List is the array at a path.
func (j JSON) List(path string) (list []JSON) {
	for _, item := range as[[]any](j.At(path)) {
		list = append(list, JSON{item})
	}
	return list
}

// Decode puts the value into a type of the caller's.
func (j JSON) Decode(t T, into any) {
	t.Helper()
	must(t, json.Unmarshal([]byte(j.String()), into))
}

// MarshalJSON lets a value that was read be sent on.
func (j JSON) MarshalJSON() ([]byte, error) { return json.Marshal(j.Value) }

func (j JSON) String() string {
	text, _ := j.MarshalJSON() // it was decoded from JSON
	return string(text)
}

func as[V any](j JSON) V {
	value, _ := j.Value.(V)
	return value
}
