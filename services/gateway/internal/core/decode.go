package core

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// The limits of a JSON body.
const (
	MaxBody  = 1 << 20
	maxDepth = 64
)

// Decode reads one JSON object into a struct, or says which field is wrong. An
// unknown or repeated field is an error, so that a slip in a policy cannot pass
// silently. No data at all is an empty object.
func Decode(data []byte, into any) error {
	// Some editors begin a file with a byte order mark.
	if data = bytes.TrimPrefix(data, []byte("\ufeff")); len(bytes.TrimSpace(data)) == 0 {
		return nil
	}
	if !utf8.Valid(data) {
		return invalid("the body is not valid UTF-8")
	}
	var fields map[string]json.RawMessage
	err := json.Unmarshal(data, &fields)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return invalid("the body is not valid JSON: %v, at byte %d", syntax, syntax.Offset)
	} else if err != nil || fields == nil {
		return invalid("the body must be a JSON object")
	}
	tokens := json.NewDecoder(bytes.NewReader(data))
	tokens.UseNumber()
	if err := walk(tokens, "", 0); err != nil {
		return err
	}
	if err = strictly(bytes.NewReader(data), into); err == nil {
		return nil
	}
	// Not every error says where it arose, so each field is tried alone.
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		alone, _ := json.Marshal(map[string]json.RawMessage{name: fields[name]}) // it was parsed above
		if err := strictly(bytes.NewReader(alone), reflect.New(reflect.TypeOf(into).Elem()).Interface()); err != nil {
			return explain(name, err)
		}
	}
	return explain("the body", err)
}

func strictly(r io.Reader, into any) error {
	decoder := json.NewDecoder(r)
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

// walk reads one value of valid JSON, and refuses deep nesting and repeated keys.
func walk(tokens *json.Decoder, field string, depth int) error {
	token, err := tokens.Token()
	opening, nested := token.(json.Delim)
	if err != nil || !nested {
		return err
	}
	if depth == maxDepth {
		return invalid("%s is nested more than %d levels deep", field, maxDepth)
	}
	seen := map[string]bool{}
	for tokens.More() {
		inner := field
		if opening == '{' {
			token, _ = tokens.Token() // the JSON is valid
			key, _ := token.(string)
			if depth == 0 {
				inner = key
			}
			// The decoder takes a field's name in any letter case. The caller's own keys lie deeper.
			if depth == 0 || strings.EqualFold(field, "policy") {
				key = strings.ToLower(key)
			}
			if seen[key] {
				return invalid("the field %.80q is given twice", key)
			}
			seen[key] = true
		}
		if err := walk(tokens, inner, depth+1); err != nil {
			return err
		}
	}
	_, err = tokens.Token()
	return err
}

func explain(field string, err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" && strings.HasPrefix(err.Error(), "json: ") {
		// The path names embedded structs too, which JSON does not show.
		path := slices.DeleteFunc(strings.Split(wrong.Field, "."), func(step string) bool { return step != strings.ToLower(step) })
		return invalid("%s must be %s", strings.Join(path, "."), kindOf(wrong.Type))
	}
	if _, ok := errors.AsType[*time.ParseError](err); ok || strings.HasPrefix(err.Error(), "Time.") {
		return invalid("%s must be a time such as 2030-01-31T09:00:00Z", field)
	}
	if name, ok := strings.CutPrefix(err.Error(), "json: unknown field "); ok {
		if name == `"`+field+`"` {
			return invalid("there is no field %.80s", name)
		}
		return invalid("%.80s has no field %.80s", field, name)
	}
	return invalid("%.80s is not valid: %.300s", field, err)
}

func kindOf(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Int, reflect.Int64:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Slice:
		return "a list"
	}
	return "an object"
}
